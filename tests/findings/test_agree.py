"""`discas agree`."""

import json
import re
from collections import Counter

import pytest
from findings_support import REASON, RESULT, essay, stored
from format_support import saved
from hypothesis import given
from hypothesis import strategies as st
from inception_support import Editor, Inception, project, xmi_of, zipped
from review_support import Person
from sklearn.metrics import cohen_kappa_score
from tree_support import tower

import discas
from discas.core.cas import uima
from discas.core.values import Edu, Token
from discas.findings.agreement.coefficients import cohen_kappa, krippendorff_alpha
from discas.storage.corrections import CORRECTIONS

WORDS = "but", "because", "so", "yet"


def second_opinion():
    """It misses `yet`, has another sense for `so`, a shorter first Arg2, and one boundary less."""
    document = essay("one", *WORDS)
    but, because, so, _ = document.relations
    document.relations = [but._replace(arg2=(4,)), because, so._replace(senses=(REASON,))]
    document.edus = [*document.edus[:6], Edu(18, 24)]
    return document


@pytest.fixture
def pair(tmp_path):
    return stored(tmp_path / "a", essay("one", *WORDS)), stored(tmp_path / "b", second_opinion())


@given(st.lists(st.tuples(*[st.sampled_from("abc")] * 2), min_size=1))
def test_kappa_is_scikit_learn_s(pairs):
    if len({label for pair in pairs for label in pair}) == 1:
        assert cohen_kappa(Counter(pairs)) is None
    else:
        expected = cohen_kappa_score(*zip(*pairs, strict=True))
        assert cohen_kappa(Counter(pairs)) == pytest.approx(expected)


@given(st.lists(st.text("abc", min_size=1, max_size=4), max_size=12))
def test_alpha_follows_its_definition(units):
    def unlike(labels):
        return sum(a != b for a in labels for b in labels) / max(len(labels) - 1, 1)

    paired = [unit for unit in units if len(unit) > 1]
    by_chance = unlike("".join(paired))
    expected = pytest.approx(1 - sum(map(unlike, paired)) / by_chance) if by_chance else None
    assert krippendorff_alpha(Counter(map(tuple, units))) == expected


def test_figures_that_were_worked_out_by_hand(command, pair):
    measures = json.loads(command("agree", *pair, "--json"))["measures"]
    f1 = {"segment": 14 / 15, "nested_edu": 12 / 15, "connective": 6 / 7, "arg2": 4 / 7}
    assert {key: measures[key]["f1"] / 100 for key in f1} == pytest.approx(f1, abs=1e-5)
    # Of 24 tokens, one marks 8 and the other 7 of those.
    chance = (8 * 7 + 16 * 17) / 24**2
    expected = 24, (23 / 24 - chance) / (1 - chance), 1 - 47 / (15 * 33)
    for key, figures in {"segment": expected, "sense_3": (3, 0.5, 6 / 11)}.items():
        found = [measures[key][name] for name in ("units", "kappa", "alpha")]
        assert found == pytest.approx(figures, abs=1e-4)
    assert (measures["sense_2"]["kappa"], measures["inner_segment"]["units"]) == (1, 20)


def test_each_disagreement_is_listed_once(command, pair):
    a, b = map(str, pair)
    assert [(row["measure"], row[a], row[b]) for row in command.rows("agree", a, b)] == [
        ("arg2", "we stay", "stay"),
        ("sense_3", RESULT, REASON),
        ("nested_edu", "not marked", "marked"),
        ("segment", "marked", "not marked"),
        ("connective", "marked", "not marked"),
    ]
    assert "It shakes [yet] we stay." in command("agree", a, b)


def test_links_are_compared(command, tmp_path):
    other = tower()
    other.tree, other.links = (), [other.links[0]._replace(relation="else"), *other.links[1:]]
    folders = stored(tmp_path / "a", tower()), stored(tmp_path / "b", other)
    measures = json.loads(command("agree", *folders, "--json"))["measures"]
    assert measures["attachment"]["f1"] == 100
    assert measures["link_relation"]["observed"] == pytest.approx(200 / 3, abs=1e-3)
    assert "connective" not in measures


def test_other_tokens_and_formats_are_no_disagreement(command, tmp_path):
    recut = essay("one", "but")
    (relation,) = recut.relations
    recut.tokens = [Token(0, 1, "I"), Token(1, 2, "t"), *recut.tokens[1:]]
    recut.sentences, recut.edus = [discas.Span(0, 7)], [Edu(0, 3), Edu(3, 7)]
    recut.relations = [relation.shifted(1)._replace(arg1=(0, 1, 2))]
    discas.convert(stored(tmp_path / "b", recut), tmp_path / "xmi", to="xmi")
    first = stored(tmp_path / "a", essay("one", "but"))
    assert command("agree", first, tmp_path / "xmi").endswith("\n0 disagreement(s).\n")


def test_the_annotators_of_an_inception_project(command, tmp_path):
    same, other = (Editor(xmi_of(each)) for each in (essay("one", *WORDS), second_opinion()))
    work = project(first=[same], second=[same], third=[other], CURATION_USER=[same])
    export = saved(tmp_path / "project.zip", zipped(work))
    report = json.loads(command("agree", export, "--json"))
    assert report["annotators"] == ["first", "second", "third"]
    assert [each["measures"]["sense_3"]["kappa"] for each in report["pairs"]] == [1, 0.5, 0.5]
    assert report["measures"]["sense_3"]["kappa"] == pytest.approx(2 / 3, abs=1e-4)
    (row, *_) = command.rows("agree", export, "--annotator=third", "--annotator=CURATION_USER")
    assert (row["third"], row["CURATION_USER"]) == ("stay", "we stay")


def test_what_cannot_be_compared_is_named(command, pair):
    a, b = pair
    command("agree", a, status=2)
    assert "one annotator" in command.messages
    stored(a, essay("alone", "so"), essay("edited", "so"))
    stored(b, essay("edited", "because", "but"))
    assert "on 1 document(s)" in command("agree", a, b, status=1)
    assert "such as alone" in command.messages and "edited" in command.messages


def changed(report):
    return {
        (annotator, task): tuple(counts.values())
        for annotator, own in report["pre_annotation"].items()
        for task, counts in own.items()
    }


def test_what_each_changed_is_counted_and_what_was_hidden_is_not(command, tmp_path):
    folder = stored(tmp_path / "essays", essay("one", *WORDS, None))
    command("inception-project", folder, "-o", tmp_path / "project.zip")
    inception = Inception(tmp_path / "project.zip")
    inception.open("anna", "one.xmi")
    inception.open("curious", "one.xmi", finish=False)
    editor = inception.open("ben", "one.xmi")
    editor.find(uima.RELATION, "so").sense = REASON
    editor.resize(last := uima.select(editor.cas, uima.ARG2)[-1], (last.end - 4, last.end))
    editor.delete(editor.find(uima.RELATION, "yet"))
    editor.add(uima.CONNECTIVE, "and")
    export = inception.export(tmp_path / "export.zip")
    report = json.loads(command("agree", export, "--json"))
    assert "Left out curious, who finished no document" in command.messages
    assert changed(report) == {
        ("anna", "relations"): (5, 0, 0, 0),
        ("ben", "relations"): (5, 2, 1, 1),
    }
    assert "connective" in report["measures"] and "segment" not in report["measures"]
    assert re.search(r"\nben +relations +5 +2 +1 +1\n", command("agree", export))
    report = json.loads(command("agree", export, "--json", "--set=reader.unfinished=true"))
    assert report["annotators"] == ["anna", "ben", "curious"]


def test_checkers_of_one_sample_are_compared_where_both_have_checked(command, folder, tmp_path):
    command("sample", folder, "-n", 9, "-o", sample := tmp_path / "sample")
    anna, ben, blind = Person(sample), Person(sample, "ben"), Person(sample, "cy", blind=True)
    for position in range(3):
        anna.do("show", position=position).do("confirm")
    ben.do("show", position=0).do("reject").do("confirm")
    ben.do("show", position=1).do("confirm")
    ben.do("show", position=2).do("reject")
    blind.do("show", position=2).do("confirm")
    report = json.loads(command("agree", sample, "--json", "--annotator=anna", "--annotator=ben"))
    assert (report["documents"], len(report["disagreements"])) == (2, 1)
    assert changed(report) == {
        ("anna", "relations"): (2, 0, 0, 0),
        ("ben", "relations"): (2, 0, 1, 0),
    }
    # Each drawn sentence has six tokens. Nobody has checked the context or the EDUs.
    assert report["measures"]["connective_word"]["units"] == 12
    assert "segment" not in report["measures"]
    own = [sample / CORRECTIONS / name for name in ("anna", "ben")]
    assert json.loads(command("agree", *own, "--json")) == report
    everyone = json.loads(command("agree", sample, "--json"))
    assert (everyone["documents"], list(everyone["pre_annotation"])) == (3, ["anna", "ben"])
    command("agree", sample, "--annotator=ben", "--annotator=cy", status=1)
    assert "only the sentences that are marked as checked" in command.messages


def test_only_the_checked_sentences_of_a_whole_document_are_compared(command, tmp_path):
    folder = stored(tmp_path / "essays", essay("one", *WORDS))
    anna, ben = Person(folder), Person(folder, "ben")
    for position in range(3):
        anna.do("show", position=position).do("reject").do("confirm")
    ben.do("show", position=2).do("confirm").do("show", position=3).do("confirm")
    (row,) = command.rows("agree", folder)
    assert ("[so]" in row["text"], row["anna"], row["ben"]) == (True, "not marked", "marked")
