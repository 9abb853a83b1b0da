"""`discas find`: the concordance."""

import json

import pytest
from findings_support import CONCESSION, essay, stored
from support import tokenised

import discas
from discas.core.values import Relation


def test_a_hit_has_its_context_arguments_and_place(command, folder):
    lines = command("find", folder, "--connective=because", "--where=id=one").splitlines()
    assert [line.strip() for line in lines] == [
        "one, sentence 3, character 56  Explicit  Contingency.Cause.Reason  0.90",
        "stay. It shakes But we stay. It shakes [because] we stay.",
        "Arg1: It shakes",
        "Arg2: we stay",
        "",
        "1 found.",
    ]


@pytest.mark.parametrize(
    ("options", "places"),
    [
        ("--connective=BUT", ["four 0", "one 0", "one 1"]),
        ("--connective=yet --connective=so", ["three 1", "two 0"]),
        ("--sense=result", ["three 1", "two 1"]),
        ("--sense=result --type=Implicit", ["two 1"]),
        ("--sense=Comparison --min-confidence=0.5 --where=grade=A", ["one 0", "one 1"]),
        ("--limit=3", ["four 0", "four 1", "one 0"]),
        ("--connective=although", []),
    ],
)
def test_each_hit_is_a_row(command, folder, options, places):
    rows = command.rows("find", folder, *options.split())
    assert [f"{row['document']} {row['relation']}" for row in rows] == places


def test_rows_and_json_point_into_the_text(command, folder):
    (row,) = command.rows("find", folder, "--connective=yet")
    (hit,) = json.loads(command("find", folder, "--connective=yet", "--to=json"))
    text = json.loads((folder / "two.json").read_text())["text"]
    assert text[hit["begin"] : hit["end"]] == text[int(row["begin"]) : int(row["end"])] == "yet"
    assert hit["arg2"] == {"spans": [[14, 21]], "text": "we stay"}
    assert (hit["senses"], hit["metadata"]) == ([CONCESSION], {"grade": "A", "score": 70.5})
    assert (row["arg1"], row["left"], row["grade"]) == ("It shakes", "It shakes", "A")
    assert json.loads(command("find", folder, "--connective=if", "--to=json")) == []


def test_a_hit_leads_to_its_relation_in_the_browser(command, folder, tmp_path):
    discas.convert(folder, tmp_path / "pages", to=["json", "html"])
    (row,) = command.rows("find", tmp_path / "pages", "--type=Implicit")
    assert row["page"] == f"{tmp_path / 'pages/two.html'}#r2"
    assert 'id="r2"' in (tmp_path / "pages/two.html").read_text("utf-8")


def test_text_stays_text_in_a_terminal_and_a_spreadsheet(command, tmp_path):
    document = tokenised("=A1 \x1b[2J yet, we stay.")
    document.relations = [Relation("Explicit", (5,), (0, 1, 2, 3, 4), (7, 8))]
    folder = stored(tmp_path, document, essay("other", "so"))
    assert "=A1 \\x1b[2J [yet], we stay." in command("find", folder)
    assert command.rows("find", folder)[0]["arg1"].startswith("'=A1")
