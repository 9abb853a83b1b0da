"""An edit is never lost, and a changed value does not keep the confidence of the old one."""

import pickle

import pytest

from discas import Document, Edu, Link, Relation, Span, Token
from discas.core.cas import uima
from discas.testing.trial import through_json, through_xmi

CAUSE, RESULT = "Contingency.Cause.Reason", "Contingency.Cause.Result"
WHOLE = Relation("Explicit", (2,), (0, 1), (3, 4), (CAUSE,), "", 0.9, 0.8, 0.5)


@pytest.fixture
def document():
    document = Document("We left as it rained", "note", "en")
    edges = [(0, 2), (3, 7), (8, 10), (11, 13), (14, 20)]
    document.tokens = [Token(begin, end, document.text[begin:end]) for begin, end in edges]
    document.sentences = [Span(0, 5)]
    document.edus = [Edu(0, 2, 0.7), Edu(2, 5, 0.6)]
    document.relations = [WHOLE]
    return document


def first(cas, name):
    return uima.select(cas, name)[0]


def test_edits_show_although_the_layers_were_read_since(document):
    cas = document.cas
    edu, relation = first(cas, uima.EDU), first(cas, uima.RELATION)
    for label in ("a", "b"):
        assert document.edus and document.relations
        edu.label = label
        assert document.edus[0].label == label
    relation.arg1.elements.clear()
    assert document.relations[0].arg1 == ()
    cas.remove(edu)
    assert document.edus == (Edu(2, 5, 0.6),)
    cas.add(new := uima.create(cas, uima.EDU, begin=0, end=2))
    assert document.edus[0] == Edu(0, 1)
    new.end = 7
    assert document.edus[0] == Edu(0, 2)
    cas.document_language = "de"
    assert document.language == "de"
    assert through_json(document).edus == document.edus


def test_an_edit_after_the_block_shows_too(document):
    with document.edit_cas() as cas:
        pass
    assert document.edus
    first(cas, uima.EDU).label = "late"
    assert document.edus[0].label == "late"


def test_an_edit_that_an_assignment_would_undo_is_refused(document):
    edu = first(document.cas, uima.EDU)
    document.edus = [Edu(0, 5)]
    with pytest.raises(RuntimeError, match="since this CAS was taken"):
        edu.label = "lost"
    first(document.cas, uima.EDU).label = "kept"
    with pytest.raises(RuntimeError, match="since this CAS was taken"):
        edu.label = "lost"
    assert document.edus == (Edu(0, 5, label="kept"),)


def test_the_text_cannot_be_edited(document):
    with pytest.raises(ValueError, match="text cannot change"):
        document.cas.sofa_string = "other"


def test_a_copy_does_not_follow_edits(document):
    cas = document.cas
    twins = [document.copy(), pickle.loads(pickle.dumps(document))]
    first(cas, uima.EDU).label = "mine"
    assert [twin.edus[0].label for twin in twins] == ["", ""]


@pytest.mark.parametrize(
    ("change", "confidences"),
    [
        ({"senses": (RESULT,)}, (0.9, 0.8, None)),
        ({"senses": (RESULT,), "sense_confidence": None}, (0.9, 0.8, None)),
        ({"arg1": (1,)}, (0.9, None, 0.5)),
        ({"type": "AltLex"}, (None, 0.8, 0.5)),
        ({"connective": (2, 3), "arg2": (4,)}, (None, None, 0.5)),
        ({"arg1": (1,), "senses": (RESULT,)}, (0.9, None, None)),
    ],
)
def test_a_changed_relation_has_no_confidence(document, change, confidences):
    document.relations = [WHOLE._replace(**change)]
    for each in (document, through_json(document), through_xmi(document)):
        assert (each.relations[0].confidences, each.relations[0].confidence) == (confidences, None)


def test_a_change_with_a_new_confidence_keeps_it(document):
    document.relations = [WHOLE._replace(senses=(RESULT,), sense_confidence=0.25)]
    assert document.relations[0].confidence == 0.18


@pytest.mark.parametrize(("given", "expected"), [(None, None), (0.25, 0.18)])
@pytest.mark.parametrize("was_cleared", [False, True])
def test_a_sense_that_is_set_in_the_cas(document, was_cleared, given, expected):
    if was_cleared:
        document.clear("Relation:sense")
    with document.edit_cas() as cas:
        relation = first(cas, uima.RELATION)
        relation.sense = RESULT
        if given:
            relation.senseConfidence = given
    assert document.relations[0].confidence == relation.confidence == expected
    assert through_xmi(document).relations == document.relations


def test_a_resized_edu_and_a_relabelled_link_lose_theirs(document):
    document.links = [Link(0, 1, "causal-cause", 0.4)]
    document.links = [document.links[0]._replace(relation="joint-list")]
    assert document.links[0].confidence is None
    document.edus = [Edu(0, 2, 0.7, "labelled"), Edu(2, 4, 0.6), Edu(4, 5)]
    assert [edu.confidence for edu in document.edus] == [0.7, None, None]
