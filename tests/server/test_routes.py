"""The routes of `discas serve` with a bundled pipeline, over real HTTP on loopback."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from server_support import form, serving

import discas
from discas.extracts.chunks import chunks
from discas.extracts.pairs import pairs
from discas.extracts.summaries import summary
from discas.system.loopback import foreign_request

ROOT = Path(__file__).parents[2]
WORD_FILE = ROOT / "examples/essays/essay01.docx"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
FORM = "application/x-www-form-urlencoded"
TEXT = "😀 We left because it rained. They stayed when we called. Nobody came to the café."


@pytest.fixture(scope="module")
def server():
    with serving("fast-en", "--max-request-mb=1") as running:
        yield running


@pytest.fixture(scope="module")
def parser():
    return discas.load("fast-en")


def test_a_text_is_answered_with_our_json(server, parser):
    expected = parser.document(TEXT).to_json()
    assert expected["relations"][0]["connective"]["text"] == "because"
    for body, kind in (
        (TEXT, "text/plain"),
        (TEXT, FORM),
        (TEXT, ""),
        (TEXT.encode("utf-8-sig"), "text/plain"),
        (TEXT.encode("utf-16"), "Text/Plain; charset=UTF-16"),
        (TEXT.encode("utf-16"), "text/plain"),
        ({"text": TEXT}, ""),
    ):
        assert server.ask("/analyse", body, kind) == (200, expected)
    named = {"id": "note", "metadata": {"year": 1999}}
    body = json.dumps(named | {"text": TEXT})
    assert server.ask("/analyse", body, "application/json; charset=utf-8") == (
        200,
        expected | named,
    )


def test_it_says_what_it_is(server, parser):
    about = server.ask("/version")[1]
    assert (about["discas"], about["pipeline"]) == (discas.__version__, "fast-en")
    assert about["fingerprint"] == parser.document(TEXT).analysis.fingerprint


def test_a_layer_that_is_not_sent_does_not_count_as_annotated(server):
    whole, some = (server.ask(f"/analyse{query}", TEXT)[1] for query in ("", "?layers=edus,tree"))
    assert set(whole) - set(some) == {"tokens", "sentences", "relations", "links"}
    assert (some["edus"], some["annotated"]) == (whole["edus"], ["EDU", "Tree"])


def test_the_three_functions_answer_as_in_python(server, parser):
    document = parser.document(WORD_FILE)
    body = WORD_FILE.read_bytes()
    assert server.ask("/summary?words=40", body, DOCX)[1]["summary"] == summary(document, 40) != ""
    pieces = server.ask("/chunks?words=40&filename=a.DOCX", body, FORM)[1]["chunks"]
    assert [piece["text"] for piece in pieces] == [piece.text for piece in chunks(document, 40)]
    found = server.ask("/pairs?kind=cause", *form(file=("essay.docx", body)))[1]
    assert found["pairs"] == [pair.to_json() for pair in pairs(document, "cause")] != []
    assert found["id"] == "essay"


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("<html><body><p>The <b>café</b> closed.</p></body></html>", "text/html"),
        ("<p>The café closed.</p>".encode("cp1252"), "text/html; charset=windows-1252"),
        ("The *café* closed.", "text/markdown"),
        ("id,text\na,The café closed.\n", "text/csv"),
        form(file=("../../up.html", "<p>The café closed.</p>".encode())),
        form(file=("", "The café closed.".encode())),
    ],
)
def test_a_body_is_read_by_its_type(server, body, kind):
    status, document = server.ask("/analyse", body, kind)
    assert (status, document["text"].strip()) == (200, "The café closed.")


def test_a_batch_keeps_its_order_and_a_bad_document_costs_only_itself(server):
    given = ["It rains.", {"id": "b", "txet": "x"}, {"id": "c", "text": "It snows."}]
    first, second, third = server.ask("/batch/summary", given)[1]["documents"]
    assert (first["summary"], third) == ("It rains.", {"id": "c", "summary": "It snows."})
    assert (second["id"], "text: field required" in second["error"]) == ("b", True)
    files = form(a=("z.txt", b"It rains."), b=("y.docx", b"no"), c=("x.csv", b"text\nIt snows."))
    first, second, third = server.ask("/batch/summary", *files)[1]["documents"]
    assert (first["id"], third["summary"]) == ("z", "It snows.")
    assert second["error"].startswith("y.docx: ")


def test_a_text_without_words_gets_an_empty_answer(server):
    for text in ("", " \n", "\x94"):
        answers = [server.ask(f"/{name}", text)[1][name] for name in ("summary", "chunks", "pairs")]
        assert answers == ["", [], []]


def test_a_batch_takes_files_of_one_name_a_picture_and_a_missing_text(server):
    files = form(a=("a.txt", b"It rains."), b=("a.png", b"\x89PNG"), c=("a.txt", b"It snows."))
    for body in (files, (["It rains.", None, "It snows."],)):
        answers = server.ask("/batch/summary", *body)[1]["documents"]
        assert [each.get("summary") for each in answers] == ["It rains.", None, "It snows."]


@pytest.mark.parametrize(
    ("path", "body", "kind", "status", "cause"),
    [
        ("/analyse", b"caf\xe9", "text/plain", 400, "not utf-8 text"),
        ("/analyse", b"\xe9", "text/plain; charset=zip", 400, "not zip text"),
        ("/analyse", b'{"txet": "a"}', "application/json", 400, "text: field required"),
        ("/analyse", b"{", "application/json", 400, "invalid JSON"),
        ("/analyse", ["One.", "Two."], "", 400, "Put /batch before"),
        ("/analyse", b"not a form", "multipart/form-data", 400, "form cannot be read"),
        ("/analyse?layers=edu", b"Hi.", "text/plain", 400, "'edus'"),
        ("/summary?word=5", b"Hi.", "text/plain", 400, "parameters are filename, words"),
        ("/analyse", b"a " * 500_001, "text/plain", 413, "--max-request-mb"),
        ("/analyse", b"Hi.", "image/png", 415, "type image/png is not read"),
        ("/analyse", b"Hi.", "application/octet-stream", 415, "?filename="),
        ("/analyse", b"<html><p>Hi.</p></html>", FORM, 415, "looks like HTML"),
        ("/analyse", WORD_FILE.read_bytes(), FORM, 415, "looks like a compressed file"),
        ("/analyse", b'{"text": "Hi."}', FORM, 415, "looks like JSON"),
        ("/analyse", b"text=It+rains.", FORM, 415, "fields of a form"),
        ("/analyse", *form(file=("a.png", b"\x89PNG")), 415, "type image/png is not read"),
        ("/batch/analyse", b"{", "application/json", 400, "invalid JSON"),
        ("/batch/analyse", *form(), 400, "no file"),
        ("/predict", b"{}", "text/plain", 415, "application/json"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_request_that_cannot_be_taken_gets_the_cause(server, path, body, kind, status, cause):
    answer = server.ask(path, body, kind)
    assert (answer[0], cause in answer[1]["error"]) == (status, True), answer


def test_web_pages_are_refused(server):
    assert server.ask("/analyse", "Hi.", Origin="https://page.example")[0] == 403
    assert server.ask("/version", Host="page.example")[0] == 403
    assert server.ask("/analyse", "Hi.", Origin=server.url)[0] == 200


@pytest.mark.parametrize(
    ("host", "origin", "is_refused"),
    [
        ("LOCALHOST:8765", None, False),
        ("[::1]:8765", "http://[::1]:8765", False),
        ("127.0.0.1", None, False),
        (None, None, True),
        ("localhost.page.example", None, True),
        ("127.0.0.1.page.example:8765", None, True),
        ("page.example:8765", "http://page.example:8765", True),
        ("localhost:8765", "null", True),
        ("localhost:8765", "http://localhost:3000", True),
    ],
)
def test_only_this_machine_s_names_and_the_server_s_own_origin_pass(host, origin, is_refused):
    assert bool(foreign_request(host, origin)) == is_refused


def test_schemathesis_finds_no_fault_against_the_description(server, tmp_path):
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    command += ["--checks=all", "--max-examples=3", "--seed=0", "--request-timeout=120"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-6000:]
