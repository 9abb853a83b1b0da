"""A real scheduler and two workers on loopback, started as the docs say."""

import json
import os
import signal
import socket
import subprocess
import sys

import pytest
from batch_support import ENVIRONMENT, contents, wait_for

distributed = pytest.importorskip("distributed", reason="needs the extra discas[dask]")


@pytest.fixture
def scheduler(tmp_path):
    def start(*arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *local]
        processes.append(subprocess.Popen(command, env=ENVIRONMENT, cwd=elsewhere))

    processes = []
    elsewhere = tmp_path / "cluster"
    elsewhere.mkdir()
    try:
        start("scheduler", "--port", "0", "--scheduler-file", "address.json")
        file = elsewhere / "address.json"
        wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        address = json.loads(file.read_text())["address"]
        for _ in range(2):
            start("worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", ".")
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=240)
        yield address
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_bytes_even_if_a_worker_is_killed(corpus, scheduler):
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
