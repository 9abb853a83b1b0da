import csv

import pytest
from format_support import write
from support import bridge, tokenised

from discas.core.layers import Relation


def rows(document, folder):
    write([document], folder, "csv")
    assert (folder / "relations.csv").read_bytes().startswith(b"\xef\xbb\xbfdocument,")
    with (folder / "relations.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_one_relation_a_row(tmp_path):
    document = bridge()
    document.relations = [document.relations[0]._replace(arg1=(0, 1, 7), sense_confidence=0.5)]
    assert rows(document, tmp_path) == [
        {
            "document": "note",
            "type": "Explicit",
            "senses": "Temporal.Synchronous",
            "confidence": "0.5",
            "connective": "when",
            "arg1": "The bridge … shakes",
            "arg2": "trucks pass.",
            "implicit_connective": "",
            "connective_spans": "33..37",
            "arg1_spans": "0..10;26..32",
            "arg2_spans": "38..50",
        }
    ]


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("- item", "'- item"),
        ("@name", "'@name"),
        ("a;=1", "a;'=1"),
        ('a\r\n="b"', 'a ="b"'),
    ],
)
def test_text_never_starts_a_formula(tmp_path, text, cell):
    document = tokenised("Go " + text, id="=id")
    document.relations = [Relation("EntRel", (), (0,), tuple(range(1, len(document.tokens))))]
    [row] = rows(document, tmp_path)
    assert (row["document"], row["arg2"]) == ("'=id", cell)
