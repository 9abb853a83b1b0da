import io
import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from batch_support import ENVIRONMENT

from discas.cli.main import execute
from discas.engine.config import registry

EXAMPLES = Path(__file__).parents[2] / "examples"
HEAVY = "numpy scipy sklearn cassis lxml onnx onnxruntime torch tokenizers jinja2 pydantic stanza"
UNUSED = """
    asyncio cassis filelock huggingface_hub jinja2 joblib lxml matplotlib msgspec multiprocessing
    onnx openpyxl pandas rich scipy sklearn spacy stanza torch transformers
"""


@pytest.fixture
def discas(capsys):
    def call(*arguments):
        status = execute(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return call


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "discas", *map(str, arguments)]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_help_imports_no_model_library():
    modules = imported_by("--help")
    assert "typer" in modules and not modules & set(HEAVY.split())


def test_predicting_to_json_imports_neither_scikit_learn_nor_cassis():
    modules = imported_by("run", "classic-en", EXAMPLES / "bridge.conllu", "--to", "json")
    assert "numpy" in modules and not modules & {"sklearn", "cassis", "onnxruntime", "torch"}


def test_a_run_from_text_to_a_folder_imports_only_what_it_uses(tmp_path):
    (tmp_path / "note.txt").write_text("It shakes. It is old.")
    stages = "[{id: tokens, use: tokenizer}, {id: sentences, use: sentences-rules}]"
    (tmp_path / "p.yaml").write_text(f"{{language: en, reader: {{use: text}}, stages: {stages}}}")
    modules = imported_by("run", tmp_path / "p.yaml", tmp_path / "note.txt", "-o", tmp_path / "out")
    assert "pydantic" in modules and not modules & set(UNUSED.split())


def test_counting_the_cores_imports_no_library():
    code = "import sys, discas.system.threads as t; t.thread_count(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not set(modules) & {*HEAVY.split(), *UNUSED.split()}


def test_without_a_folder_the_analysis_is_printed_and_nothing_else(corpus, discas):
    corpus.add("note.txt", "It shakes. It is old.")
    status, out, error = discas("run", corpus.pipeline, corpus.texts)
    assert (status, error) == (0, "")
    assert "# note" in out and "[It shakes.]" in out
    assert not corpus.out.exists()


def test_standard_input_and_output(corpus, discas, monkeypatch):
    def piped(content, *options):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
        return discas("run", corpus.pipeline, "-", *options)

    found = json.loads(piped("Été.".encode("cp1252"), "--to", "json", "--encoding", "cp1252")[1])
    assert (found["id"], found["text"]) == ("stdin", "Été.")
    lines = b'{"id": "a", "text": "One."}\n{"id": "b", "text": "Two."}\n'
    out = piped(lines, "--from", "jsonl", "--to", "jsonl")[1]
    assert [json.loads(line)["id"] for line in out.splitlines()] == ["a", "b"]
    status, _, error = piped(b"\xff")
    assert status == 1 and error.startswith("error: stdin:1: the text is not utf-8")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--to xmi", "-o DIR"),
        ("--to conll", "-o DIR"),
        ("--to json --to csv", "-o DIR"),
        ("--resume", "-o DIR"),
        ("--to jsno", "Did you mean 'json'?"),
        ("--from txt", "Did you mean 'text'?"),
        ("--keep edu", "Did you mean 'edus'?"),
        ("--workers 0", "1 or more"),
        ("--encoding utf-9", "unknown encoding"),
        ("--encoding hex", "unknown encoding"),
        ("--threshold 2", "less than or equal to 1"),
        ("--trim-punctuation", "would do nothing"),
        ("--sentence-per-line", "would do nothing"),
        ("--colour", "No such option"),
        ("gone.txt", "gone.txt: there is no such file"),
        ("-o toy.yaml", "toy.yaml: cannot write to it"),
    ],
)
def test_a_wrong_call(corpus, discas, options, expected):
    corpus.fill(2)
    status, out, error = discas("run", corpus.pipeline, corpus.texts, *options.split())
    assert (status, out) == (2, "") and expected in error


def test_an_empty_folder_is_not_passed_in_silence(corpus, discas):
    status, _, error = discas(*corpus.arguments())
    assert status == 1 and "no documents were found" in error


def test_raw_text_for_a_pipeline_that_needs_parses(discas):
    status, _, error = discas("run", "classic-en", EXAMPLES / "bridge.txt")
    assert status == 1 and "bridge.txt: the document has no tokens" in error
    status, _, error = discas("run", "classic-en", EXAMPLES / "bridge.txt", "--from", "text")
    assert status == 2 and "requires Dependency" in error


def test_the_input_s_reader_counts_in_the_check(write, discas):
    path = write("p.yaml", "reader: {use: text}\nstages: [{id: chunks, use: chunker}]")
    assert discas("run", path, EXAMPLES / "bridge.conllu")[0] == 0
    assert discas("run", path, EXAMPLES / "bridge.txt")[0] == 2


def test_gold_marks_are_read_only_as_far_as_they_are_kept(corpus, discas):
    def result(*arguments):
        status, out, _ = discas(*arguments, EXAMPLES / "corpus/bridge.json", "--to", "json")
        assert status == 0
        found = json.loads(out)
        return [(edu["begin"], edu["end"]) for edu in found["edus"]], found["relations"]

    gold_edus, gold_relations = result("convert")
    assert gold_relations
    edus, relations = result("run", corpus.pipeline)
    assert edus != gold_edus and relations == []
    assert result("run", corpus.pipeline, "--keep", "edus") == (gold_edus, [])
    assert result("run", corpus.pipeline, "--keep", "relations") == (edus, gold_relations)


def test_the_layers_of_xmi_survive_whatever_is_kept(corpus, discas):
    assert discas("convert", EXAMPLES / "corpus/bridge.json", "-o", "xmi", "--to", "xmi")[0] == 0
    gold = json.loads(discas("convert", "xmi", "--to", "json")[1])["relations"]
    for keep in ([], ["--keep", "edus"]):
        out = discas("run", corpus.pipeline, "xmi", "--to", "json", *keep)[1]
        assert json.loads(out)["relations"] == gold != []


def test_shorthands(write, discas):
    path = write(
        "p.yaml",
        "stages: [{id: tokens, use: tokenizer}, {id: sentences, use: sentences-rules},"
        " {id: edus, use: 'toy_stages:Segments'}]",
    )
    text = write("a.txt", "one. Two\nthree\n")
    out = discas("run", path, text, "--to", "json", "--sentence-per-line", "--threshold", ".25")[1]
    edus = [(edu["begin"], edu["end"], edu["confidence"]) for edu in json.loads(out)["edus"]]
    assert edus == [(0, 8, 0.25), (9, 14, 0.25)]


def test_writers_take_parameters(discas):
    def senses(*options):
        out = discas("convert", EXAMPLES / "corpus", "--to", "conll-json", *options)[1]
        return {json.loads(line)["Sense"][0] for line in out.splitlines()}

    assert "Temporal.Synchrony" in senses()
    assert "Temporal.Synchronous" in senses("--set", "conll-json.senses=pdtb3")


def test_convert_says_in_one_line_a_format_what_was_lost(discas, tmp_path):
    formats = "--to", "brackets", "--to", "json", "--to", "csv"
    status, _, error = discas("convert", EXAMPLES / "corpus", "-o", tmp_path, *formats)
    assert status == 0
    assert [line.split()[0] for line in error.splitlines()] == ["brackets", "csv"]
    assert "relations" in error


def test_profile_names_every_step(corpus, discas):
    corpus.fill(2)
    error = discas(*corpus.arguments("--profile"))[2]
    for step in ("load", "read", "stage tokens", "stage edus", "writer json", "16 words in"):
        assert step in error


def test_a_terminal_gets_progress_and_no_escape_from_a_text(corpus):
    corpus.add("a.jsonl", json.dumps({"id": "\x1b]0;[red]x", "text": "RAISE"}))
    corpus.fill(3)
    ours, terminal = pty.openpty()
    command = [sys.executable, "-m", "discas", *corpus.arguments()]
    environment = ENVIRONMENT | {"TERM": "xterm", "COLUMNS": "200"}
    with subprocess.Popen(command, stderr=terminal, env=environment):
        os.close(terminal)
        shown = b""
        with suppress(OSError), open(ours, "rb", buffering=0) as screen:  # noqa: PTH123
            while piece := screen.read(4096):
                shown += piece
    assert b"4/4" in shown and b"words/s" in shown and b"Wrote 3 document(s)" in shown
    assert rb"\x1b]0;[red]x" in shown and b"\x1b]0;" not in shown


def test_list_names_all_that_is_bundled(discas):
    status, out, _ = discas("list")
    listed = {line.split()[0] for line in out.splitlines() if line}
    assert status == 0 and "Broken" not in out
    for kind in ("annotator", "reader", "writer"):
        assert listed >= {*registry.bundled_pipelines(), *registry.bundled_descriptors(kind)}


def test_describe_shows_stages_layers_and_parameters(corpus, discas):
    out = discas("describe", corpus.pipeline, "--set", "edus.threshold=0.75")[1]
    assert "stage edus (use: toy_stages:Segments)\n  One EDU a sentence." in out
    assert "requires: Token, Sentence\n  provides: EDU" in out
    assert "threshold = 0.75\n      The confidence of each EDU." in out
    assert "provides: Chunk" in discas("describe", "chunker")[1]


def test_download_asks_each_resource(write, discas):
    path = write("p.yaml", "resources: [{id: r, use: 'toy_stages:Fetcher', model: got}]")
    assert discas("download", path)[0] == 0
    assert (path.parent / "got").read_text() == "fetched"
