"""Edits, and what they leave in the folder."""

import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from review_support import Person
from support import tokenised

from discas.cli.main import execute
from discas.core.errors import ConfigurationError
from discas.core.layers.edus import EDUS
from discas.core.spans import edu_parts
from discas.core.values import ROOT, Edu, Span, TreeNode
from discas.review import edu_edits
from discas.review.checks import read_checks
from discas.review.coverage import checked_ranges
from discas.review.edits import Request
from discas.review.errors import RefusedEdit
from discas.storage.corrections import checkers, correction_path, remove_corrections


def stored(folder, name="anna", document="story"):
    return json.loads(correction_path(folder, name, document).read_text(encoding="utf-8"))


def test_the_models_analysis_stays_beside_the_correction(folder, story):
    before = (folder / "story.json").read_bytes()
    Person(folder).do("sense", label="Contingency.Condition.Arg2-as-cond").do("confirm")
    assert (folder / "story.json").read_bytes() == before
    [(corrected, model, checker)] = read_checks(folder)
    assert (checker, model.relations) == ("anna", story.relations)
    assert corrected.relations[0].senses == ("Contingency.Condition.Arg2-as-cond",)
    assert corrected.relations[0].confidences == (None, None, None)
    assert corrected.relations[1:] == story.relations[1:]
    assert corrected.analysis == story.analysis


def test_only_confirmed_sentences_count_as_checked(folder):
    anna = Person(folder).do("accept")
    assert read_checks(folder) == []
    anna.do("confirm").do("show", position=2).do("confirm", tasks=["relations", "edus"])
    [check] = read_checks(folder)
    assert checked_ranges(check.corrected) == [(0, 50), (78, 102)]
    assert checked_ranges(check.corrected, "edus") == [(78, 102)]
    assert check.corrected.metadata["checked"] is False
    assert anna.do("confirm").view["position"] == 1
    anna.do("confirm")
    assert stored(folder)["metadata"]["checked"] is True
    assert anna.do("reopen").view["done"] == 3


def test_a_drawn_sentence_is_all_there_is_to_check_in_its_document(sample):
    anna = Person(sample).do("confirm")
    assert (anna.view["size"], anna.view["sentence"]) == (4, (12, 20))
    assert "must start in the sentence" in anna.attempt("add", words=[22], label="Comparison")
    assert stored(sample, document="sample-1")["metadata"]["checked"] is True
    assert Person(sample).view["position"] == 1


def test_a_type_takes_its_connective_and_sense_along(folder):
    anna = Person(folder).do("show", position=2)

    def shown():
        [relation] = (own for own in anna.view["relations"] if own["status"] != "rejected")
        return relation["type"], relation["connective"], relation["senses"]

    assert "Select the connective" in anna.attempt("type", label="Explicit")
    anna.do("type", label="EntRel")
    assert shown() == ("EntRel", (), ("EntRel",))
    assert "sense first" in anna.attempt("type", label="AltLex", words=[22])
    anna.do("type", label="AltLex", words=[22], sense="Contingency.Cause.Result")
    assert shown() == ("AltLex", (22,), ("Contingency.Cause.Result",))
    assert "not a sense" in anna.attempt("sense", label="Because")
    assert "not in this text" in anna.attempt("arg1", words=[99])


def test_a_second_tab_overwrites_nothing(folder):
    first = Person(folder)
    second = Person(folder, editor=first.editor, tab="b")
    first.do("sense", label="Comparison.Contrast")
    assert "another tab" in second.attempt("reject")
    assert second.view["relations"][0]["senses"] == ("Comparison.Contrast",)
    second.do("arg2", words=[9])
    assert "another tab" in first.attempt("undo")
    assert stored(folder)["relations"][0]["arg2"]["text"] == "trucks"


def test_a_request_that_is_sent_again_is_carried_out_once(folder):
    anna = Person(folder).do("confirm").do("confirm")
    again = Request(action="undo", tab="a", number=7)
    assert [anna.editor.answer(again)["done"] for _ in range(2)] == [1, 1]


def test_a_full_disk_is_said_and_changes_nothing(folder, monkeypatch):
    anna = Person(folder).do("accept")
    before = stored(folder)

    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    assert anna.attempt("reject") == "Not saved: No space left on device."
    assert (stored(folder), anna.view["relations"][0]["status"]) == (before, "accepted")


def test_blind_checking_shows_nothing_of_the_model_and_stays_blind(folder):
    bo = Person(folder, "bo", blind=True)
    assert bo.view["relations"] == []
    assert bo.view["html"].count('class="edu') == bo.view["html"].count('class="line')
    assert "Temporal" not in json.dumps(bo.view)
    bo.do("confirm")
    assert stored(folder, "bo")["metadata"]["checked_blind"] is True
    assert Person(folder, "bo").editor.blind


def test_two_people_are_kept_apart(folder):
    Person(folder).do("confirm")
    Person(folder, "bo").do("reject").do("confirm")
    assert list(checkers(folder)) == ["anna", "bo"]
    assert [len(read_checks(folder, n)[0].corrected.relations) for n in ("anna", "bo")] == [3, 2]
    assert read_checks(checkers(folder)["bo"])[0].checker == "bo"
    with pytest.raises(ConfigurationError, match="anna and bo have both checked story"):
        read_checks(folder)
    assert remove_corrections(folder, "story") == 2
    assert [path.name for path in folder.iterdir()] == ["story.json"]


def test_a_later_run_keeps_a_correction_and_an_edited_text_is_said(tmp_path):
    texts, out = tmp_path / "texts", tmp_path / "out"
    texts.mkdir()
    run = ["run", "fast-en", str(texts), "-o", str(out), "--workers", "1"]
    (texts / "note.txt").write_text("We stayed in because it rained.", encoding="utf-8")
    assert execute(run) == 0
    Person(out).do("sense", label="Comparison.Contrast").do("confirm")
    before = stored(out, document="note")
    (texts / "note.txt").write_text("We stayed in. It rained.", encoding="utf-8")
    assert execute(run) == 0
    assert stored(out, document="note") == before
    anna = Person(out)
    assert anna.view["outdated"]
    assert (anna.do("restart").view["size"], anna.view["done"], checkers(out)) == (2, 0, {})


def test_a_withdrawn_text_is_not_written_back(folder):
    anna = Person(folder)
    (folder / "story.json").unlink()
    assert "removed" in anna.attempt("confirm")
    assert list(folder.iterdir()) == []


def test_a_tree_stays_while_it_agrees_with_the_edus(store):
    document = tokenised("We swim when it falls.", id="story")
    document.edus = [Edu(0, 2), Edu(2, 6)]
    document.tree = [
        TreeNode(0, 6, ROOT, "root", ""),
        TreeNode(0, 2, 0, "nucleus", "span"),
        TreeNode(2, 6, 0, "satellite", "circumstance"),
    ]
    folder = store(document)
    anna = Person(folder).do("split", words=[4])
    assert "tree" not in stored(folder)
    anna.do("undo")
    assert len(stored(folder)["tree"]) == 3


def test_the_likeliest_senses_are_the_models_and_then_the_lexicons(folder):
    anna = Person(folder)
    suggested = anna.do("suggest", words=[8]).view["suggested"]
    assert suggested[0] == "Temporal.Synchronous" and len(suggested) > 1
    assert anna.do("suggest", words=[12, 16]).view["suggested"][0].startswith("Contingency.Cond")


@pytest.mark.parametrize(
    ("before", "words", "after"),
    [
        ([(0, 9)], (3, 5), [(0, 9), (3, 5)]),
        ([(0, 3), (3, 5), (5, 9)], (3, 5), [(0, 9), (3, 5)]),
        ([(0, 1), (1, 4), (4, 9)], (3, 5), [(0, 1), (1, 9), (3, 5)]),
        ([(0, 9), (2, 4)], (3, 6), [(0, 9), (2, 3), (3, 6)]),
    ],
)
def test_nesting(before, words, after):
    nested = edu_edits.nest([Edu(*own) for own in before], Span(0, 9), Span(*words))
    assert [edu[:2] for edu in nested] == after


@given(st.lists(st.tuples(st.sampled_from("sjn"), st.integers(0, 11), st.integers(1, 5))))
def test_any_edits_leave_every_word_in_well_nested_edus(steps):
    document, edus, sentence = tokenised("word " * 12), [Edu(0, 12)], Span(0, 12)
    for kind, at, length in steps:
        try:
            if kind == "n":
                edus = edu_edits.nest(edus, sentence, Span(at, at + length))
            else:
                edus = (
                    edu_edits.join(edus, at) if kind == "j" else edu_edits.split(edus, sentence, at)
                )
        except RefusedEdit:
            continue
        assert list(EDUS.faults(edus, document)) == []
        parts = edu_parts(edus)
        assert sorted(t for own in parts for part in own for t in range(*part)) == [*range(12)]
        assert [(own[0].start, own[-1].stop) for own in parts] == [edu[:2] for edu in edus]
