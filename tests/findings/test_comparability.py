"""What must not be counted together, and which confidence a filter goes by."""

import json

import pytest
from findings_support import CONCESSION, analysed, essay, stored

from discas.engine.output.workspace import WORKSPACE
from discas.findings.corpus.json_outline import skim
from discas.findings.corpus.outline import Outline

COMMANDS = pytest.mark.parametrize("name", ["stats", "find"])


@COMMANDS
def test_unlike_analyses_are_refused_before_any_result(command, tmp_path, name):
    documents = analysed(essay("a", "so")), analysed(essay("b", "so"), "toy", "bbbbbbbb")
    folder = stored(tmp_path, *documents)
    assert command(name, folder, status=2) == ""
    assert "a has 'toy' (aaaaaaaa" in command.messages and "--allow-mixed" in command.messages
    assert command(name, folder, "--limit=1" if name == "find" else "--top=1", status=2) == ""
    assert len(command.rows(name, folder, "--by=pipeline")) == 2
    assert len(command.rows(name, folder, "--where=id=b")) == 1
    assert command.counts(folder, "--allow-mixed") == {"so": 2}


def test_each_language_may_have_its_own_analysis(command, tmp_path):
    french = analysed(essay("b", "so"), "fr", "bbbbbbbb")
    french.language = "fr"
    assert command.counts(stored(tmp_path, analysed(essay("a", "so")), french)) == {"so": 2}


@COMMANDS
def test_an_unfinished_run_is_refused(command, folder, tmp_path, name):
    out = tmp_path / "out" / "run"
    command("convert", folder, "-o", out, "--to=json")
    command(name, out)
    (out / WORKSPACE).mkdir()
    for path in (out, out.parent, out / "one.json"):
        assert command(name, path, status=2) == ""
        assert "has not finished" in command.messages


@COMMANDS
def test_a_text_in_the_wrong_language_is_left_out_and_named(command, tmp_path, name):
    stray = analysed(essay("lettre", "but"), language="en", detected_language="fr")
    folder = stored(tmp_path, analysed(essay("letter", "so")), stray)
    (row,) = command.rows(name, folder)
    assert "so" in row.values()
    assert "Left out lettre: its text is in French" in command.messages
    assert len(command.rows(name, folder, "--any-language")) == 2
    command(name, folder / "lettre.json", status=1)


def scored(id, *confidences, **metadata):
    """A concession for each triple of confidences: being there, the arguments and the sense."""
    document = essay(id, *["but"] * len(confidences), **metadata)
    pairs = zip(document.relations, confidences, strict=True)
    document.relations = []
    document.relations = [type(relation)(*relation[:6], *own) for relation, own in pairs]
    return analysed(document)


@pytest.mark.parametrize("form", ["json", "xmi"])
def test_the_filter_goes_by_what_is_counted_and_not_by_the_arguments(command, tmp_path, form):
    tidy = scored("tidy", (0.95, 0.95, 0.95), (0.5, 1, 1), grade="A")
    run_on = scored("run-on", (0.95, 0.1, 0.95), (0.95, 0.1, 0.5), grade="B")
    folder = tmp_path / "out"
    command("convert", stored(tmp_path / "in", tidy, run_on), "-o", folder, "--to", form)
    options = folder, "--min-confidence=0.8", "--by=grade"
    rows = command.rows("stats", *options)
    assert [(row["count"], row["kept"]) for row in rows] == [("1", "0.5"), ("2", "1.0")]
    assert "A 1 of 2 50% B 2 of 2 100%" in command.messages
    assert [row["count"] for row in command.rows("stats", *options, "--of=senses")] == ["1", "1"]
    assert len(command.rows("find", *options)) == 3
    assert len(command.rows("find", *options, "--sense=concession")) == 2
    assert "A 1 of 2 50% B 1 of 2 50%" in command.messages


def test_a_changed_part_has_no_confidence_in_the_quick_reading_either():
    document = scored("a", (0.9, 0.8, 0.7), (0.9, 0.8, 0.7), (0.9, 0.8, 0.7))
    first, second, third = document.relations
    document.relations = [
        first._replace(senses=("Comparison.Contrast",)),
        second._replace(arg1=second.arg1[:1]),
        third,
    ]
    quick, whole = skim(json.dumps(document.to_json()).encode(), "a", ()), Outline.of(document)
    assert (quick.relations, quick.confidences) == (whole.relations, whole.confidences)
    assert [relation.confidence for relation in quick.relations] == [None, None, 0.504]
    assert [sure.with_sense for sure in quick.confidences] == [0.9, 0.63, 0.63]


def test_a_filter_that_could_leave_out_nothing_is_refused(command, tmp_path):
    folder = stored(tmp_path, scored("a", (0.9, 0.9, None)))
    assert command.counts(folder, "--of=senses", "--level=3") == {CONCESSION: 1}
    command("stats", folder, "--of=senses", "--min-confidence=0.5", status=2)
    assert "none of these senses has a confidence" in command.messages


@pytest.mark.parametrize(
    ("values", "condition", "chosen"),
    [
        (["02/07/2024", "14/05/2024", "13/06/2024"], ">=13/06/2024", [0, 2]),
        (["2024-07-02", "2024-05-14"], ">=13/06/2024", [0]),
        (["2.7.2024", "14.5.2024"], "<2024-06", [1]),
        (["2024-06-13T09:00:00", "2024-06-14"], "<=2024-06-13", [0]),
        (["02/07/2024", "14/05/2024"], ">=2024-06-13", None),
        (["2024-07-02"], ">=01/06/2024", None),
        (["2 July 2024"], ">=2024-06-13", None),
        (["007", "7"], "=7", [1]),
        (["a", "A"], "=a", [0]),
    ],
)
def test_where_compares_dates_as_dates_or_refuses(command, tmp_path, values, condition, chosen):
    folder = stored(tmp_path, *(essay(f"e{n}", "so", key=key) for n, key in enumerate(values)))
    rows = command.rows("find", folder, f"--where=key{condition}", status=0 if chosen else 2)
    assert [row["document"] for row in rows] == [f"e{number}" for number in chosen or ()]
