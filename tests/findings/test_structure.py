"""Counting and searching by speaker and section, and without notes."""

import pytest
from findings_support import essay, stored

from discas.core.values import Block


@pytest.fixture(params=["json", "xmi"])
def talk(command, tmp_path, request):
    """Six sentences of five words: a heading, two turns, a subheading, a turn and a note."""
    document = essay("talk", "yet", "but", "so", "yet", "but", "because")
    kinds = [("heading", 1), ("turn", 0, "Ann"), ("turn", 0, "Bo"), ("heading", 2)]
    kinds += [("turn", 0, "Ann"), ("note",)]
    tokens = document.tokens
    document.structure = [
        Block(tokens[start].begin, tokens[stop - 1].end, *kind)
        for (start, stop), kind in zip(document.sentences, kinds, strict=True)
    ]
    command(
        "convert", stored(tmp_path / "in", document), "-o", tmp_path / "out", "--to", request.param
    )
    return tmp_path / "out"


def test_a_speaker_s_rate_is_of_that_speaker_s_words(command, talk):
    rows = command.rows("stats", talk, "--by=speaker", "--connective=but")
    names = "speaker", "count", "words", "per_1000_words"
    assert [[row[name] for name in names] for row in rows] == [
        ["Ann", "2", "10", "200.0"],
        ["Bo", "0", "5", "0.0"],
        ["", "0", "15", "0.0"],
    ]
    (hit,) = command.rows("find", talk, "--where=speaker=Bo")
    assert (hit["connective"], hit["speaker"], hit["relation"]) == ("so", "Bo", "2")


def test_a_section_lasts_until_the_next_heading_and_holds_no_notes(command, talk):
    def words(key):
        return [row["words"] for row in command.rows("stats", talk, "--top=1", "--by", key)]

    assert words("section1") == ["25", "5"]
    assert words("block") == ["10", "5", "15"]


def test_notes_are_left_out_with_their_words(command, talk):
    assert command.counts(talk)["because"] == 1
    rows = command.rows("stats", talk, "--without-notes")
    assert {row["item"]: row["per_1000_words"] for row in rows} == {
        "but": "80.0",
        "yet": "80.0",
        "so": "40.0",
    }
    assert len(command.rows("find", talk, "--without-notes")) == 5
    assert command.counts(talk, "--of=edus", "--without-notes")["all"] == 10


def test_a_row_for_each_speaker_of_each_document(command, talk):
    rows = command.rows("stats", talk, "--per-document", "--by=speaker")
    assert {row["speaker"]: row["count_but"] for row in rows} == {"Ann": "2", "Bo": "0", "": "0"}
