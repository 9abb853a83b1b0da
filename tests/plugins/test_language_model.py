"""The example plug-in that asks a language model: its faults by a mock, and a real server."""

import json
import shutil
import socket
import time
from email.utils import formatdate
from importlib import import_module
from pathlib import Path

import pytest
from llm_support import (
    HANG_UP,
    STALL,
    completion,
    llama_server,
    mock_endpoint,
    pipeline_file,
    write_gguf,
)
from support import tokenised

import discas
from discas.cli.main import execute
from discas.core.pdtb_senses import PDTB3_SENSES
from discas.core.values import Relation
from discas.testing import check_annotator

ROOT = Path(__file__).parents[2]
KEY = "sk-a-key-for-the-tests"
REASON = "Contingency.Cause.Reason"


@pytest.fixture
def plugin(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/llm")
    return import_module("discas_llm")


@pytest.fixture
def mock():
    with mock_endpoint() as running:
        yield running


@pytest.fixture
def waits(monkeypatch):
    asked = []
    monkeypatch.setattr("tenacity.nap.time", type("Clock", (), {"sleep": asked.append}))
    return asked


@pytest.fixture
def stage(plugin, mock, tmp_path):
    def make(**given):
        settings = {"url": mock.url, "model_name": "small", "key": KEY, "cache": tmp_path / "cache"}
        return plugin.LlmSenses(plugin.LlmParameters(**settings | given))

    return make


def senses(stage):
    document = tokenised("The road, we hear, closed since it rained.")
    document.relations = [
        Relation("Explicit", (7,), (0, 1, 6), (8, 9)),
        Relation("EntRel", (), (0, 1), (8, 9)),
    ]
    stage.load()
    stage.process(document)
    return [sense for relation in document.relations for sense in relation.senses]


def test_it_asks_for_one_of_its_labels_and_says_where_the_text_goes(plugin, stage, mock, caplog):
    assert senses(stage()) == [REASON, "EntRel"]
    [(path, headers, body)] = mock.requests
    assert (path, headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert body["messages"][1]["content"] == "A: The road … closed\nConnective: since\nB: it rained"
    schema = body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["label"]["enum"] == list(plugin.LABELS)
    assert {sense for sense, _ in plugin.LABELS.values()} <= set(PDTB3_SENSES)
    assert f"Your texts are sent to {mock.url}" in caplog.text


def test_the_cache_spares_a_request_and_holds_neither_text_nor_key(stage, mock, tmp_path):
    assert senses(stage()) == senses(stage(key="another key", timeout=5))
    assert len(mock.requests) == 1
    senses(stage(model_name="large"))
    assert len(mock.requests) == 2
    stored = b"".join(path.read_bytes() for path in (tmp_path / "cache").iterdir())
    assert (b"reason" in stored, b"rained" in stored, KEY.encode() in stored) == (
        True,
        False,
        False,
    )


def test_it_waits_as_long_as_it_is_asked_to_and_tries_again(stage, mock, waits):
    later = formatdate(time.time() + 200, usegmt=True)
    mock.replies = [(429, {"Retry-After": "7"}, ""), (503, {"Retry-After": later}, ""), HANG_UP]
    mock.replies.append((500, {"Retry-After": "soon"}, ""))
    assert senses(stage())[0] == REASON
    assert waits[0] == 7
    assert 140 < waits[1] <= 200
    assert len(waits) == 4


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        ([STALL, STALL], "did not answer within 0.5 seconds"),
        ([(503, {}, "busy")] * 2, "answered 503: 'busy'"),
        ([(429, {"Retry-After": "3600"}, "")], "a wait of 3600 seconds"),
        ([(401, {}, f"{'x' * 285} {KEY}")], "answered 401"),
        ([(307, {"Location": "/elsewhere"}, "")], "answered 307"),
        ([completion('{"label": "sarcasm"}')], "none of the labels"),
        ([completion('{"label": ["reason"]}')], "none of the labels"),
        ([completion("It is a reason.")], "none of the labels"),
        ([completion(None)], "none of the labels"),
        ([(200, {}, "<html>")], "none of the labels"),
    ],
)
def test_a_fault_fails_the_document_and_is_not_cached(stage, mock, waits, replies, cause):
    mock.replies = list(replies)
    with pytest.raises(discas.DiscasError, match=cause) as raised:
        senses(stage(retries=1, timeout=0.5 if STALL in replies else 60))
    assert KEY[:8] not in str(raised.value)
    assert senses(stage())[0] == REASON
    assert len(mock.requests) == len(replies) + 1


def test_an_endpoint_that_is_not_up_is_named(stage, waits):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        with pytest.raises(discas.DiscasError, match=f"{url}/chat/completions cannot be reached"):
            senses(stage(url=url))


def test_a_key_in_the_url_is_refused(stage, mock):
    for url in (f"{mock.url}?key=1", mock.url.replace("//", "//me:word@")):
        with pytest.raises(ValueError, match="give the key in `key`"):
            stage(url=url)


def test_it_keeps_the_contract(stage):
    check_annotator(stage())


def test_evaluate_compares_it_and_prints_no_key(mock, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("LLM_KEY", KEY)
    command = ["evaluate", "fast-en", pipeline_file(tmp_path, mock.url)]
    assert execute([*command, str(ROOT / "examples/corpus"), "--gold=arguments", "--json"]) == 0
    printed = capsys.readouterr()
    assert KEY not in printed.out + printed.err
    assert mock.requests[0][1]["Authorization"] == f"Bearer {KEY}"
    bundled, own = (each["metrics"]["parser"]["f1"] for each in json.loads(printed.out)["systems"])
    assert bundled > own > 0


@pytest.mark.skipif(not shutil.which("llama-server"), reason="llama.cpp is not installed")
def test_a_real_server_with_a_small_model_gives_valid_senses(tmp_path, monkeypatch):
    write_gguf(tmp_path / "small.gguf")
    text = "The road closed because the river rose. If it rains, we stay."
    with llama_server(tmp_path / "small.gguf", KEY) as url:
        monkeypatch.setenv("LLM_KEY", "a wrong key")
        with pytest.raises(discas.DiscasError, match="answered 401"):
            discas.load(pipeline_file(tmp_path, url)).document(text)
        monkeypatch.setenv("LLM_KEY", KEY)
        parser = discas.load(pipeline_file(tmp_path, url))
        relations = parser.document(text).relations
    explicit = [relation for relation in relations if relation.type == "Explicit"]
    assert [(r.senses[0] in PDTB3_SENSES, r.confidence) for r in explicit] == [(True, None)] * 2
    assert parser.document(text).relations == relations
