"""Chunks cover the text, fit their budget and are cut at weak joints."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import tokenised
from tree_support import chain

import discas
from discas.core.values import Block, Edu, Link, Relation
from discas.extracts.chunks import chunks
from discas.extracts.summaries import summary


def segmented(text):
    document = tokenised(text)
    document.edus = [Edu(*sentence) for sentence in document.sentences]
    return document


def texts(*arguments, **options):
    return [piece.text.strip() for piece in chunks(*arguments, **options)]


MEASURES = {
    "words": None,
    "characters": len,
    "with marks": lambda text: 2 + len(text.encode()) // 3,
    "more than its parts": lambda text: len(text.split()) ** 2,
}


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(
        st.sampled_from(["a", "word", "é😀", " ", " ", ". ", "\n\n", "-", "x" * 30]), max_size=40
    ),
    st.integers(4, 25),
    st.sampled_from(list(MEASURES)),
    st.sets(st.integers(0, 12), max_size=4),
)
def test_chunks_cover_any_text_within_any_measure(parts, limit, name, headings):
    document = segmented("".join(parts))
    tokens = document.tokens
    document.structure = [
        Block(*tokens[i][:2], "heading", 1 + i % 3) for i in headings if i < len(tokens)
    ]
    pieces = chunks(document, limit, measure=MEASURES[name])
    assert "".join(piece.text for piece in pieces) == document.text * bool(tokens)
    for piece in pieces:
        assert piece.text == document.text[piece.begin : piece.end] != ""
        assert (MEASURES[name] or (lambda text: len(text.split())))(piece.text) <= limit


@pytest.mark.parametrize("layer", ["links", "relations"])
def test_a_claim_stays_with_its_reason(layer):
    document = segmented("The town is old. The bridge is closed. Its deck has cracked.")
    document.links = [Link(0, 1, "elaboration-additional", 0.9)]
    assert texts(document, 8) == ["The town is old. The bridge is closed.", "Its deck has cracked."]
    if layer == "links":
        document.links += (Link(1, 2, "causal-cause", 0.4),)
    else:
        reason = Relation("Implicit", (), (5, 6, 7, 8), (10, 11, 12), ("Contingency.Cause.Reason",))
        document.relations = [reason]
    assert texts(document, 8) == ["The town is old.", "The bridge is closed. Its deck has cracked."]


def test_only_a_sentence_that_is_too_long_is_cut_and_then_between_its_clauses():
    document = tokenised("Go home. We close the old bridge when the river rises.")
    document.edus = [Edu(0, 3), Edu(3, 8), Edu(8, 13)]
    assert texts(document, 9) == ["Go home.", "We close the old bridge when the river rises."]
    assert texts(document, 8) == ["Go home. We close the old bridge", "when the river rises."]


def test_a_heading_starts_a_chunk_and_each_chunk_has_those_above_it():
    text = "Intro.|# Dam.|## Wall.|It leaks. It is old.|## Gate.|It sticks.|# End.|Bye."
    text = text.replace("|", "\n\n")
    document = segmented(text)
    levels = {"Dam.": 1, "Wall.": 2, "Gate.": 2, "End.": 1}
    document.structure = [
        Block(text.index(name), text.index(name) + len(name), "heading", level)
        for name, level in levels.items()
    ]
    assert [(" ".join(piece.text.split()), piece.headings) for piece in chunks(document, 6)] == [
        ("Intro.", ()),
        ("# Dam. ## Wall. It leaks.", ("Dam.", "Wall.")),
        ("It is old.", ("Dam.", "Wall.")),
        ("## Gate. It sticks.", ("Dam.", "Gate.")),
        ("# End. Bye.", ("End.",)),
    ]


def test_no_tree_is_too_deep():
    document = chain(3000)
    assert len(chunks(document, 1000)) == 3
    assert summary(document, 3000) == document.text


@pytest.mark.parametrize("extract", [chunks, summary])
def test_a_wrong_call_is_told_what_to_do(extract):
    with pytest.raises(discas.InputError, match="Analyse it with a pipeline"):
        extract(discas.Document("It rains."), 5)
    with pytest.raises(TypeError, match=r"discas\.load"):
        extract("It rains.", 5)
    with pytest.raises(discas.ConfigurationError, match="1 or more"):
        extract(chain(3), 0)
    assert not extract(discas.Document(" "), 5)


def test_a_measure_that_nothing_meets_is_refused():
    with pytest.raises(discas.ConfigurationError, match="single character"):
        chunks(chain(3), 2, measure=lambda text: len(text) + 2)
