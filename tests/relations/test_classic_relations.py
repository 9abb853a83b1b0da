import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import bridge, tokenised

from discas.core.values import ROOT, Edu, Relation, Span
from discas.decoding.arguments.candidates import arg1_runs, arg2_runs
from discas.decoding.sense_choice import best_senses
from discas.features.segments import segments_of
from discas.learners.parameters import Classifier
from discas.learners.ranking import Ranker
from discas.learners.rows import name_keys

STAGES = [f"{stage}-classic-en" for stage in ("connective", "arguments", "nonexplicit", "sense")]


def parsed(rows):
    """One sentence from form/tag/head/relation, with heads counted from 1."""
    words = [row.split("/") for row in rows.split()]
    document = tokenised(" ".join(word[0] for word in words))
    document.tokens = [
        token._replace(xpos=tag, head=int(head) - 1, deprel=deprel)
        for token, (_, tag, head, deprel) in zip(document.tokens, words, strict=True)
    ]
    return document


def conditional(marker):
    return parsed(
        f"We/PRP/2/nsubj stay/VBP/0/root {marker}/IN/5/mark it/PRP/5/nsubj rains/VBZ/2/advcl "
        "././2/punct"
    )


def test_explicit_relations_without_trees(town, run, said):
    town.constituents = ()
    for stage in STAGES:
        run(stage, town)
    explicit = {said(town, r): r.senses[0] for r in town.relations if r.connective}
    assert [connective for connective, _, _ in explicit] == "when because but If However".split()  # noqa: SIM905
    because = "because", "The town closed it in March", "an engineer found a crack ."
    condition = "If", "work will start in June .", "the council finds the money ,"
    assert explicit[because] == "Contingency.Cause.Reason"
    assert explicit[condition] == "Contingency.Condition.Arg2-as-cond"
    for relation in town.relations:
        assert all(0 < part <= 1 for part in relation.confidences)


def test_an_argument_keeps_its_embedded_edu(run, said):
    document = bridge()
    document.clear("Arg1", "Arg2")
    (relation,) = run("arguments-classic-en", document)
    assert said(document, relation)[1:] == ("The bridge , which is old , shakes", "trucks pass .")


def test_arguments_follow_the_edus_where_there_are_any():
    document = bridge()
    document.edus = [Edu(0, 2), Edu(2, 8), Edu(8, 12)]
    assert segments_of(document).edges == [0, 2, 8, 12]
    document.edus = ()
    assert segments_of(document).edges == [0, 3, 7, 8, 12]


def test_a_conjunction_cuts_the_edu_that_holds_both_its_arguments(run, said):
    document = conditional("if")
    document.edus, document.relations = [Edu(0, 6)], [Relation(connective=(2,))]
    (relation,) = run("arguments-classic-en", document)
    assert said(document, relation) == ("if", "We stay", "it rains .")


def test_a_connective_that_is_a_segment_of_its_own_finds_arg1_before_it(run, said):
    document = parsed(
        "We/PRP/2/nsubj walk/VBP/0/root ././2/punct But/CC/10/cc if/IN/7/mark it/PRP/7/nsubj "
        "rains/VBZ/10/advcl ,/,/7/punct we/PRP/10/nsubj stay/VBP/0/root ././10/punct"
    )
    document.sentences = [Span(0, 3), Span(3, 11)]
    document.edus = [Edu(0, 3), Edu(3, 11), Edu(4, 8)]
    document.relations = [Relation(connective=(3,))]
    (relation,) = run("arguments-classic-en", document)
    assert said(document, relation) == ("But", "We walk .", "if it rains , we stay .")


def test_a_discontinuous_connective(run, said):
    document = parsed(
        "If/IN/3/mark it/PRP/3/nsubj rains/VBZ/7/advcl ,/,/3/punct then/RB/7/advmod "
        "we/PRP/7/nsubj stay/VBP/0/root ././7/punct"
    )
    run("connective-classic-en", document)
    (relation,) = run("arguments-classic-en", document)
    assert said(document, relation) == ("If then", "we stay .", "it rains ,")


def test_a_users_lexicon_brings_a_connective_that_training_never_saw(run, said, tmp_path):
    (tmp_path / "mine.txt").write_text("Insomuch\nrains\n")
    document = conditional("insomuch")
    assert run("connective-classic-en", document) == ()
    run("connective-classic-en", document, lexicon=tmp_path / "mine.txt")
    run("arguments-classic-en", document)
    (relation,) = run("sense-classic-en", document)
    assert said(document, relation) == ("insomuch", "We stay", "it rains .")
    assert relation.senses


def test_non_explicit_relations_keep_within_paragraphs(town, run, said):
    explicit = run("connective-classic-en", town)
    relations = run("nonexplicit-classic-en", town, threshold=0.3)
    assert tuple(r for r in relations if r.connective) == explicit
    pairs = [said(town, r)[1:] for r in relations if not r.connective]
    farmers = "Farmers who sell milk across the river are angry ."
    assert (farmers, "They lose an hour every morning .") in pairs
    assert not any(arg2.startswith(("Drivers", "If", "However")) for _, arg2 in pairs)


def test_a_question_and_its_answer(run):
    document = tokenised("Who left? Kim left.")
    arcs = [("WP", 1, "nsubj"), ("VBD", ROOT, "root"), (".", 1, "punct")]
    arcs += [("NNP", 4, "nsubj"), ("VBD", ROOT, "root"), (".", 4, "punct")]
    document.tokens = [
        token._replace(xpos=tag, head=head, deprel=deprel)
        for token, (tag, head, deprel) in zip(document.tokens, arcs, strict=True)
    ]
    run("nonexplicit-classic-en", document)
    (relation,) = run("sense-classic-en", document)
    assert relation[:5] == ("Hypophora", (), (0, 1, 2), (3, 4, 5), ("Hypophora",))


def test_the_sense_comes_from_the_likeliest_class():
    senses = ["Contingency.Cause.Reason", "Contingency.Cause.Result", "Expansion.Conjunction"]
    assert best_senses(senses, np.array([[0.25, 0.35, 0.4], [0.1, 0.2, 0.7]])) == [
        (senses[1], 0.35),
        (senses[2], 0.7),
    ]


@given(st.lists(st.booleans(), min_size=1, max_size=30), st.booleans())
def test_candidate_runs_stay_in_the_document_and_leave_room_for_both_arguments(breaks, implicit):
    sentence, anchors = np.append(np.cumsum(breaks), -1), np.arange(len(breaks))
    arg2 = arg2_runs(sentence, anchors, implicit)
    assert {(a, a, a) for a in anchors} <= set(zip(*arg2, strict=True))
    arg1 = arg1_runs(sentence, arg2, implicit)
    for owner, first, last in (arg1, arg2):
        assert ((first >= 0) & (first <= last) & (last < len(breaks))).all()
        assert (np.diff(owner) >= 0).all()
    _, first, last = arg2.take(arg1.owner)
    around = (arg1.first < first) & (arg1.last > last)
    assert ((arg1.last < first) | (arg1.first > last) | around).all()
    assert set(np.flatnonzero(arg2.first > 0)) <= set(arg1.owner)


@pytest.mark.parametrize("classifier", ["LogisticRegression", "LinearSVC", "ExtraTreesClassifier"])
def test_any_classifier_ranks(classifier):
    words = ["good", "bad", "bad", "bad", "good"] * 10
    groups = np.repeat(np.arange(20), [2, 3] * 10)
    right = np.array(words) == "good"
    ranker = Ranker.fit(Classifier(use=classifier), name_keys(words)[:, None], groups, right, 0)
    keys = name_keys(["bad", "good", "bad", "new", "new"])[:, None]
    best, shares = ranker.choose(keys, np.array([0, 0, 0, 4, 4]))
    assert best.tolist() == [1, 3]
    assert shares[0] > 0.6
    assert shares[1] == pytest.approx(0.5)
