"""Short texts go through the stages together, and each gets what it would get alone."""

import json
import random
from pathlib import Path

import pytest

import discas

ROWS = [
    "I liked it.",
    "We left because it rained.",
    "",
    "The bridge, which is old, shakes when trucks pass.",
    "no",
    "It was cheap. It broke in a week, so we sent it back.",
    "1. Although it is slow, it works",
]


@pytest.fixture(scope="module")
def parser():
    return discas.load("fast-en")


def layers(fields):
    return {key: value for key, value in fields.items() if key not in ("id", "metadata")}


def test_no_result_depends_on_its_neighbours(parser, corpus):
    alone = {row: layers(parser.document(row).to_json()) for row in ROWS}
    assert len(alone[ROWS[3]]["edus"]) == 3
    rows = random.Random(0).choices(ROWS, k=90)
    assert [layers(each.to_json()) for each in parser.pipe(rows)] == [alone[row] for row in rows]
    rows = list(filter(None, rows))
    corpus.add("rows.jsonl", "".join(json.dumps({"text": row}) + "\n" for row in rows))
    discas.run("fast-en", corpus.texts, "out", to="jsonl")
    written = map(json.loads, Path("out/output.jsonl").read_text().splitlines())
    assert list(map(layers, written)) == [alone[row] for row in rows]


def test_a_bad_text_fails_in_its_turn_and_costs_only_itself(parser, monkeypatch):
    monkeypatch.setattr("discas.core.limits.MAX_DOCUMENT_CHARACTERS", 20)
    documents = parser.pipe(["One.", "Two.", "Three.", "Four.", ROWS[3], "Five.", None, "Six."])
    assert [next(documents).text for _ in range(4)] == ["One.", "Two.", "Three.", "Four."]
    with pytest.raises(discas.InputError, match="limit"):
        next(documents)
    assert next(documents).edus
    with pytest.raises(TypeError, match="item 6"):
        next(documents)
    assert [each.text for each in documents] == ["Six."]
