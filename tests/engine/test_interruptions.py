"""Real processes, stopped in the middle of a run."""

import os
import resource
import signal

import psutil
from batch_support import contents, visible, wait_for

from discas.engine.output.contents import output_folders
from discas.system.threads import usable_cores


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def assert_whole_and_resumable(corpus, finished, total):
    left = visible(corpus.out)
    assert not output_folders(corpus.out)[0].finished
    expected = corpus.undisturbed()
    assert left == {f"d{n:03}.json": expected[f"d{n:03}.json"] for n in range(finished)}
    assert corpus.redone() == [f"d{n:03}" for n in range(finished, total)]
    assert contents(corpus.out) == expected
    assert output_folders(corpus.out)[0].finished


def test_workers_give_the_same_bytes_even_if_one_is_killed(corpus, monkeypatch):
    corpus.fill(150, d003="PRINT", d070="WAIT")
    corpus.add("same.jsonl", '{"id": "d001", "text": "Again."}\n' * 3)
    run = corpus.start("--workers", "2")
    victim = corpus.waiting_process()
    os.kill(victim, signal.SIGKILL)
    corpus.release()
    error = run.communicate()[1]
    assert run.returncode == 0, error
    loads = corpus.diary("loads")
    share = os.environ.get("DISCAS_THREADS", max(1, usable_cores() // 2))
    assert 2 <= len(loads) <= 3 and f"{victim}:{share}" in loads
    assert contents(corpus.out) == corpus.undisturbed()


def test_a_document_that_kills_its_workers_costs_only_itself(corpus, capsys):
    corpus.fill(60, d007="DIE")
    assert corpus.run("--workers", "2") == 1
    assert "texts/d007.txt: the worker died" in capsys.readouterr().err
    assert len(list(corpus.out.glob("*.json"))) == 59


def test_a_model_that_cannot_load_stops_the_workers_run(corpus, capsys):
    corpus.fill(1)
    (corpus.model / "label").unlink()
    assert corpus.run("--workers", "2") == 2
    assert "'edus' cannot load" in capsys.readouterr().err
    assert not corpus.out.exists()


def test_ctrl_c(corpus):
    corpus.fill(6, d003="WAIT")
    run = corpus.start(
        "--workers", "2", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    corpus.waiting_process()
    wait_for((corpus.out / "d002.json").exists)
    workers = psutil.Process(run.pid).children()
    run.send_signal(signal.SIGINT)
    assert run.communicate()[1] == "Interrupted. Add --resume to finish the job.\n"
    assert run.returncode == 130
    assert workers and all(map(is_gone, workers))
    assert_whole_and_resumable(corpus, 3, 6)


def test_kill_9(corpus, capsys):
    corpus.fill(6, d003="WAIT")
    run = corpus.start("--workers", "2")
    corpus.waiting_process()
    wait_for((corpus.out / "d002.json").exists)
    assert corpus.run() == 2
    assert "another discas is writing" in capsys.readouterr().err
    workers = psutil.Process(run.pid).children()
    run.kill()
    run.wait()
    wait_for(lambda: all(map(is_gone, workers)))
    assert "Traceback" not in run.communicate()[1]
    (corpus.out / ".0123.discas-partial").write_text("what a kill during a write leaves")
    assert_whole_and_resumable(corpus, 3, 6)


def test_a_write_that_runs_out_of_room(corpus):
    corpus.fill(6, d003="Long. " * 5000)
    room = 100_000
    run = corpus.start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    error = run.communicate()[1]
    assert run.returncode == 1
    assert "cannot write: File too large" in error and "--resume" in error
    assert not list(corpus.out.rglob("*.discas-partial"))
    assert_whole_and_resumable(corpus, 3, 6)
