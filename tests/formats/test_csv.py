import csv

import pytest
from format_support import write
from support import bridge, tokenised

from discas.core.values import Relation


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


def test_metadata_follows_the_fixed_columns(tmp_path):
    first, second = bridge(), bridge()
    first.metadata = {"grade": "=A", "type": "essay", "change": -1.5}
    second.id, second.metadata = "other", {"grade": "B", "late": True}
    write([first, second], tmp_path, "csv")
    lines = (tmp_path / "relations.csv").read_text("utf-8-sig").splitlines()
    header, *body = csv.reader(lines)
    assert header[10:] == ["arg2_spans", "grade", "metadata.type", "change", "late"]
    assert [row[11:] for row in body] == [["'=A", "essay", "-1.5", ""], ["B", "", "", "true"]]


def test_one_edu_a_row(tmp_path):
    document = bridge()
    document.metadata = {"year": 1999}
    write([document], tmp_path, "edus-csv")
    found = csv.DictReader((tmp_path / "edus.csv").read_text("utf-8-sig").splitlines())
    shown = ("edu", "parent", "depth", "words", "text", "spans", "year")
    assert [[row[column] for column in shown] for row in found] == [
        ["0", "", "0", "3", "The bridge, … shakes", "0..11;26..32", "1999"],
        ["1", "0", "1", "3", "which is old,", "12..25", "1999"],
        ["2", "", "0", "3", "when trucks pass.", "33..50", "1999"],
    ]
