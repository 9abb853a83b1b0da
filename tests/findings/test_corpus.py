"""Which documents `stats` and `find` take from their inputs."""

import io
import json
import sys

import pytest
from findings_support import essay, essays, stored
from format_support import EXAMPLES, read, saved
from support import tokenised
from tree_support import tower

import discas
from discas.core.layers.built_in import DISCOURSE_LAYERS
from discas.findings.corpus.json_outline import skim
from discas.findings.corpus.outline import Outline

TYPES = {"Explicit": 8, "Implicit": 1}


def test_a_document_counts_once_in_however_many_formats(command, folder, tmp_path):
    out = tmp_path / "out"
    formats = "json", "jsonl", "xmi", "pdtb", "html", "csv", "text"
    command("convert", folder, "-o", out, *(f"--to={name}" for name in formats))
    assert command.counts(out, out / "one.json", "--of=types") == TYPES
    assert command.messages == ""


@pytest.mark.parametrize("format", ["jsonl", "xmi"])
def test_other_formats_give_the_same_findings(command, folder, tmp_path, format):
    discas.convert(folder, tmp_path / "out", to=format)
    for call in (["stats", "--of=senses", "--by=grade"], ["find", "--min-confidence=0.5"]):
        assert command(*call, tmp_path / "out") == command(*call, folder)


def test_standard_input_is_json_lines(command, monkeypatch):
    lines = "".join(json.dumps(document.to_json()) + "\n" for document in essays())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    assert command.counts("-", "--of=types") == TYPES


def test_findings_that_are_saved_beside_the_documents_are_no_documents(command, folder):
    for name in ("counts.json", "counts.csv", "counts.txt"):
        command("stats", folder, "-o", folder / name, "--plot", folder / "chart.svg")
    assert command.counts(folder, "--of=types") == TYPES
    assert command.messages == ""
    assert len(read(folder)) == 4
    (folder / "counts.txt").write_text("Now it is a text.")
    assert len(read(folder)) == 5


def test_a_text_without_relations_counts_and_an_unanalysed_one_does_not(command, folder):
    empty = tokenised("Five words with no relation.", "empty")
    empty.mark_annotated("Connective")
    saved(stored(folder, empty, tokenised("Only cut into tokens.", "cut")) / "raw.txt", "Raw.")
    assert command("stats", folder).startswith("Connectives in 5 document(s) of 50 words")
    assert "Left out 2 text(s)" in command.messages


def test_with_nothing_to_count_it_says_what_to_run(command, folder):
    command("stats", EXAMPLES / "essays", status=1)
    assert "discas run en" in command.messages
    command("stats", folder, "--of=links", status=1)
    assert "have no links" in command.messages


def test_a_damaged_file_is_named_and_the_rest_is_counted(command, folder):
    saved(folder / "cut.json", (folder / "one.json").read_text()[:99])
    assert command.counts(folder, "--of=types", status=1) == TYPES
    assert "cut.json" in command.messages


def test_a_table_is_joined_after_the_analysis(command, folder, tmp_path):
    table = saved(tmp_path / "years.csv", "Years\n\nFile;year\none.docx;1\ntwo;2\nten;2\n")
    assert command.counts(folder, "--metadata", table, "--where=year=2") == {"yet": 1}
    assert "have no row: four, three" in command.messages
    assert "match no document: ten" in command.messages


def test_skimming_gives_what_reading_does():
    for document in (*essays(), tower(0.5), *read(EXAMPLES / "corpus")):
        content = json.dumps(document.to_json()).encode()
        assert skim(content, document.id, DISCOURSE_LAYERS) == _with_lists(Outline.of(document))


def _with_lists(outline):
    outline.links = list(outline.links)
    return outline


@pytest.mark.parametrize(
    ("old", "new"),
    [("Contingency.Cause.Result", "contingency.cause.result "), ('"Explicit"', '"explicit"')],
)
def test_an_edited_file_is_read_in_full(command, tmp_path, old, new):
    content = json.dumps(essay("one", "so").to_json())
    assert old in content
    saved(tmp_path / "one.json", "\ufeff" + content.replace(old, new))
    assert command.counts(tmp_path, "--of=senses", "--type=Explicit") == {"Contingency.Cause": 1}
