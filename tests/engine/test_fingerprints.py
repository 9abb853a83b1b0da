"""What `--resume` and a cluster take for the same job."""

import importlib
import sys

import pytest

from discas.engine import loaded_code
from discas.engine.loaded_code import plugin_code
from discas.engine.workers.executors import threads_each
from discas.system.threads import thread_count

PLUGIN = """
import discas
from edited_helper import LABEL

class Stage(discas.Annotator):
    def process(self, document):
        return "{}"
"""


@pytest.fixture
def import_anew(write, tmp_path, monkeypatch):
    def import_anew():
        for name in ("edited_plugin", "edited_helper"):
            monkeypatch.delitem(sys.modules, name, raising=False)
        importlib.invalidate_caches()
        return importlib.import_module("edited_plugin").Stage

    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    write("edited_plugin.py", PLUGIN.format("old"))
    write("edited_helper.py", "LABEL = 'old'")
    return import_anew


def test_it_is_the_loaded_code_that_counts_with_its_helpers(import_anew, write):
    first = plugin_code(import_anew())
    stage = import_anew()
    assert plugin_code(stage) == first
    write("edited_helper.py", "LABEL = 'new'")
    assert plugin_code(stage) == first != plugin_code(import_anew())


def test_code_that_was_edited_after_its_import_does_not_pass_for_the_new(import_anew, write):
    stage = import_anew()
    write("edited_plugin.py", PLUGIN.format("new"))
    assert plugin_code(stage) != plugin_code(import_anew())


def test_another_version_of_a_library_is_another_job(corpus, monkeypatch):
    corpus.fill(1)
    assert (corpus.redone(), corpus.redone()) == (["d000"], [])
    real = loaded_code.library_version
    monkeypatch.setattr(loaded_code, "library_version", lambda n: "0" if n == "numpy" else real(n))
    monkeypatch.setattr("discas.engine.fingerprints.own_code", loaded_code.own_code.__wrapped__)
    assert corpus.redone() == ["d000"]


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"cpu.max": "350000 100000\n"}, 4),
        ({"cpu/cpu.cfs_quota_us": "400000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 4),
        ({"cpu.max": "max 100000\n"}, 64),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 64),
    ],
)
def test_threads_follow_a_containers_quota(monkeypatch, tmp_path, files, cores):
    monkeypatch.delenv("DISCAS_THREADS", raising=False)
    monkeypatch.setattr("os.cpu_count", lambda: 64)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr("discas.system.threads._CGROUP", tmp_path)
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert (thread_count(), threads_each(2), threads_each(128)) == (cores, str(cores // 2), "1")
