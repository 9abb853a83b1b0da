"""The server's workers, its queue and its token, with stages that wait or die on cue."""

import os
import signal

import psutil
import pytest
from batch_support import Corpus, wait_for
from server_support import answer, serving

from discas.cli.main import execute

TOKEN = "a-token-for-the-tests"
BOOK = "Please WAIT. " + "It goes on. " * 1000


def toy(folder):
    corpus = Corpus(folder)
    cue = f"use: 'toy_stages:OnCue', folder: '{corpus.cues}'"
    corpus.pipeline.write_text(
        "stages: [{id: words, use: 'toy_stages:Words'}, "
        f"{{id: a, {cue}}}, {{id: b, {cue}}}, {{id: c, use: 'toy_stages:Segments'}}]"
    )
    return corpus


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    corpus = toy(tmp_path_factory.mktemp("queue"))
    with serving(corpus.pipeline, "--queue=2", token=TOKEN) as server:
        yield corpus, server


@pytest.fixture
def served(running):
    corpus, server = running
    for name in ("go", "waiting", "processed"):
        (corpus.cues / name).unlink(missing_ok=True)
    yield running
    corpus.release()
    wait_until_it_has(server, 0)


def wait_until_it_has(server, requests):
    wait_for(lambda: server.ask("/health") == (200, {"status": "ok", "requests": requests}))


def test_the_token_goes_in_a_header_or_in_the_path(served):
    _, server = served
    for wrong in ("", "Bearer wrong", f"Basic {TOKEN}", "Bearer é"):
        assert server.ask("/analyse", "Hi.", Authorization=wrong)[0] == 401
    assert server.ask("/token/wrong/analyse", "Hi.", Authorization="")[0] == 401
    assert server.ask("/openapi.json", Authorization="")[0] == 401
    assert server.ask("/health", Authorization="")[0] == 200
    assert server.ask("/analyse", "Hi.", Host="behind-a-proxy.example")[0] == 200
    assert server.ask(f"/token/{TOKEN}/analyse", "Hi.", Authorization="")[0] == 200
    assert "suggests" in server.ask(f"/token/{TOKEN}", Authorization="")[1]
    assert server.ask(f"/token/{TOKEN}/predict", {}, Authorization="")[0] == 400
    assert "/predict: " in server.log
    assert TOKEN not in server.log


@pytest.mark.parametrize(("token", "cause"), [("", "needs a token"), ("short", "at least 16")])
def test_off_loopback_it_does_not_start_without_a_good_token(token, cause, monkeypatch, capsys):
    monkeypatch.setenv("DISCAS_TOKEN", token)
    monkeypatch.setattr("discas.server.app.listen", lambda *place: pytest.fail("it listens"))
    assert execute(["serve", "fast-en", "--host", "0.0.0.0"]) == 2
    assert cause in capsys.readouterr().err


def test_books_hold_up_neither_the_health_check_nor_a_short_text(served):
    corpus, server = served
    books = [server.send("/analyse", BOOK) for _ in range(2)]
    corpus.waiting_process()
    wait_until_it_has(server, 2)
    assert server.ask("/analyse", "A short one.")[1]["text"] == "A short one."
    with server.send("/analyse", BOOK).getresponse() as refusal:
        assert (refusal.status, refusal.headers["Retry-After"]) == (503, "10")
    assert server.ask("/analyse", "Another.")[0] == 200
    assert len(corpus.diary("waiting")) == 1
    corpus.release()
    assert [answer(book)[1]["text"] for book in books] == [BOOK, BOOK]


def test_a_full_queue_answers_503_and_loses_nothing_that_it_took(served):
    corpus, server = served
    texts = [f"Please WAIT, number {number}." for number in range(4)]
    taken = [server.send("/analyse", text) for text in texts]
    wait_until_it_has(server, 4)
    with server.send("/analyse", "One too many.").getresponse() as refusal:
        assert (refusal.status, refusal.headers["Retry-After"]) == (503, "1")
    corpus.release()
    assert [answer(each)[1]["text"] for each in taken] == texts


def test_the_requests_of_clients_that_left_are_dropped(served):
    corpus, server = served
    running = server.send("/analyse", "Please WAIT.")
    corpus.waiting_process()
    behind = server.send("/analyse", "This one is behind it.")
    for left, connection in ((2, behind), (1, running)):
        wait_until_it_has(server, left)
        connection.close()
    wait_until_it_has(server, 0)
    corpus.release()
    assert server.ask("/analyse", "This one stays.")[1]["text"] == "This one stays."
    assert len(corpus.diary("processed")) == 1 + 2


def test_a_stage_that_fails_or_dies_costs_only_its_own_document(served):
    _, server = served
    status, batch = server.ask("/batch/analyse", ["Please RAISE.", "Please EXIT.", "Please PRINT."])
    assert (status, ["error" in each for each in batch["documents"]]) == (200, [True, True, False])
    assert server.ask("/analyse", "Please RAISE.")[0] == 500
    status, died = server.ask("/analyse", "Please DIE.")
    assert (status, "the worker died" in died["error"]) == (500, True)
    assert server.ask("/analyse", "It goes on.")[0] == 200


def test_only_what_the_pipeline_can_answer_is_offered(served):
    _, server = served
    status, refusal = server.ask("/summary", "Hi.")
    assert (status, "POST to /analyse, /chunks." in refusal["error"]) == (404, True)
    assert "/summary" not in server.ask("/openapi.json")[1]["paths"]


def test_workers_share_the_load_and_sigterm_does_not_wait_for_them(tmp_path):
    corpus = toy(tmp_path)
    with serving(corpus.pipeline, "--workers=2") as server:
        workers = psutil.Process(server.process.pid).children()
        running = [server.send("/analyse", "Please WAIT.") for _ in range(2)]
        wait_for(lambda: len(set(corpus.diary("waiting"))) == 2)
        os.kill(server.process.pid, signal.SIGTERM)
        assert [answer(each)[0] for each in running] == [503, 503]
        assert wait_for(server.process.poll) == -signal.SIGTERM
        wait_for(lambda: not any(map(is_alive, workers)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
