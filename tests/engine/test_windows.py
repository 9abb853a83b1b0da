"""What Windows does differently, imitated on this system."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from batch_support import ENVIRONMENT, collected, contents

import discas
from discas.cli.main import execute
from discas.system.processes import deaf_to_ctrl_c


@pytest.fixture
def held(monkeypatch):
    """Names of files that Excel has open, and that nobody else may open, replace or remove."""
    names = set()

    def guard(owner, name):
        original = getattr(owner, name)

        def guarded(*arguments, **options):
            for path in (each for each in arguments if isinstance(each, Path)):
                if path.name in names and path.exists():
                    raise PermissionError(errno.EACCES, "Permission denied", os.fspath(path))
            return original(*arguments, **options)

        monkeypatch.setattr(owner, name, guarded)

    for name in ("open", "replace", "unlink"):
        guard(Path, name)
    return names


def test_an_open_output_stops_the_run_before_any_work(corpus, held, capsys):
    corpus.fill(1)
    assert corpus.run("--to", "csv") == 0
    before, loads = contents(corpus.out), corpus.diary("loads")
    held.add("relations.csv")
    assert corpus.run("--to", "csv", "--overwrite") == 2
    assert "relations.csv: it cannot be replaced. Another program" in capsys.readouterr().err
    held.clear()
    assert contents(corpus.out) == before and corpus.diary("loads") == loads


def test_an_output_that_is_opened_during_the_run_costs_no_work(corpus, held):
    def open_it(summary):
        if summary.done:
            held.add("output.jsonl")

    corpus.fill(1)
    assert corpus.run() == 0
    corpus.add("d000.txt", "Changed.")
    with pytest.raises(discas.DiscasError, match=r"output\.jsonl.*such as Excel.*--resume"):
        discas.run(corpus.pipeline, corpus.texts, corpus.out, progress=open_it)
    held.clear()
    assert corpus.redone() == [] and collected(corpus.out) == ["Changed."]


@pytest.mark.parametrize("name", ["rows.csv", "a.txt"])
def test_an_open_input_is_named(corpus, held, capsys, name):
    held.add(corpus.add(name, "id,text\n1,One.\n").name)
    assert corpus.run() == 1
    assert "such as Excel" in capsys.readouterr().err


def test_open_counts_are_named(corpus, held, capsys):
    corpus.fill(1)
    assert corpus.run() == 0
    call = ["stats", "out", "--of", "edus", "-o", "counts.csv"]
    assert execute(call) == 0
    held.add("counts.csv")
    assert execute(call) == 2 and "such as Excel" in capsys.readouterr().err


def test_a_redirected_console_gets_utf_8(corpus):
    corpus.add("桥.jsonl", "Not JSON")
    done = subprocess.run(
        [sys.executable, "-m", "discas", "convert", "texts", "--to", "text"],
        env=ENVIRONMENT | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert done.returncode == 1 and "桥.jsonl".encode() in done.stderr


def test_workers_get_a_process_group_of_their_own(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    assert deaf_to_ctrl_c() == {"creationflags": 0x200}
