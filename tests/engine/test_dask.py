"""A real scheduler and two workers on loopback, started as the docs say."""

import json
import os
import signal
import socket
import sys
from contextlib import suppress

import psutil
import pytest
from batch_support import ENVIRONMENT, contents, wait_for

distributed = pytest.importorskip("distributed", reason="needs the extra discas[dask]")


@pytest.fixture
def cluster(tmp_path):
    """Starts a scheduler and workers, and gives the address."""

    def start(*arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *local]
        processes.append(psutil.Popen(command, env=ENVIRONMENT | settings, cwd=elsewhere))

    def with_workers(count, *options, **environment):
        settings.update(environment)
        start("scheduler", "--port", "0", "--scheduler-file", "address.json")
        file = elsewhere / "address.json"
        wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        address = json.loads(file.read_text())["address"]
        for _ in range(count):
            start("worker", address, "--nthreads", "1", "--local-directory", ".", *options)
        with distributed.Client(address) as client:
            client.wait_for_workers(count, timeout=240)
        return address

    processes, settings = [], {}
    with_workers.processes = processes
    elsewhere = tmp_path / "cluster"
    elsewhere.mkdir()
    yield with_workers
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            for each in [process, *process.children(recursive=True)]:
                each.kill()
        process.wait()


def test_a_cluster_gives_the_same_bytes_even_if_a_worker_is_killed(corpus, cluster):
    scheduler = cluster(2, "--no-nanny")
    corpus.fill(300, d150="WAIT")
    corpus.add("same.jsonl", '{"id": "d001", "text": "Again."}\n' * 3)
    run = corpus.start("--scheduler", scheduler)
    os.kill(corpus.waiting_process(), signal.SIGKILL)
    corpus.release()
    error = run.communicate()[1]
    assert run.returncode == 0, error
    loads = corpus.diary("loads")
    assert len(loads) == len(set(loads)) == 2
    assert contents(corpus.out) == corpus.undisturbed()
    corpus.add("d005.txt", "Changed.")
    assert corpus.redone("--scheduler", scheduler) == ["d005"]


def test_no_scheduler_there(corpus, capsys):
    import dask

    corpus.fill(1)
    with socket.socket() as ours, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        ours.bind(("127.0.0.1", 0))
        assert corpus.run("--scheduler", f"tcp://127.0.0.1:{ours.getsockname()[1]}") == 2
    assert "Start one with `dask scheduler`" in capsys.readouterr().err


def test_a_worker_with_older_code_is_refused_and_a_lost_scheduler_is_named(
    corpus, cluster, write, monkeypatch
):
    plugin = write(
        "plugins/own_stage.py",
        "import discas\nfrom own_helper import LABEL\n"
        "class Stage(discas.Annotator):\n    def process(self, document): pass\n",
    )
    helper = write("plugins/own_helper.py", "LABEL = 'old'")
    paths = os.pathsep.join([str(plugin.parent), ENVIRONMENT["PYTHONPATH"]])
    monkeypatch.setitem(ENVIRONMENT, "PYTHONPATH", paths)
    address = cluster(1, "--no-nanny")

    def run(*more):
        return corpus.start("--scheduler", address, "--resume", *more)

    corpus.fill(1)
    own = write("own.yaml", "reader: {use: text}\nstages: [{id: a, use: 'own_stage:Stage'}]")
    corpus.pipeline, usual = own, corpus.pipeline
    assert run().communicate()[1] == ""
    helper.write_text("LABEL = 'newer'")
    assert "restart the workers" in run().communicate()[1]

    corpus.pipeline = usual
    corpus.fill(2, d001="WAIT")
    waiting = run()
    corpus.waiting_process()
    cluster.processes[0].kill()
    error = waiting.communicate()[1]
    assert error.count("\n") == 1, error
    assert "scheduler was lost" in error and waiting.returncode == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--no-nanny"], "stay paused"), (["--nanny"], "die while they load the models")],
)
def test_too_little_memory_is_no_fault_of_the_documents(
    corpus, cluster, capsys, monkeypatch, options, cause
):
    monkeypatch.setattr("discas.engine.workers.cluster._LOOK_SECONDS", 1)
    corpus.fill(40)
    (corpus.cues / "ballast").write_text("400000000")
    failures = {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}
    address = cluster(1, "--memory-limit", "400MB", *options, **failures)
    assert corpus.run("--scheduler", address) == 2
    error = capsys.readouterr().err
    assert cause in error and "--memory-limit" in error and ".txt" not in error


def test_a_document_that_kills_its_workers_costs_only_itself(corpus, cluster, capsys):
    corpus.fill(30, d002="DIE")
    address = cluster(1, "--nanny", DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES="0")
    assert corpus.run("--scheduler", address) == 1
    assert "texts/d002.txt: the worker died" in capsys.readouterr().err
    assert len(list(corpus.out.glob("*.json"))) == 29
