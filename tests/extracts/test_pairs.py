"""Pairs come the right way round."""

import pickle

import pytest
from support import tokenised

import discas
from discas.core.pdtb_senses import PDTB3_SENSES
from discas.core.values import Relation
from discas.extracts import pairs as module
from discas.extracts.pairs import pairs


@pytest.fixture(scope="module")
def parser():
    return discas.load("fast-en")


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("The road closed because the river rose.", {"cause": "river", "effect": "road"}),
        ("Because the river rose, the road closed.", {"cause": "river", "effect": "road"}),
        ("The river rose, so the road closed.", {"cause": "river", "effect": "road"}),
        ("If the river rises, we close the road.", {"condition": "river", "consequence": "road"}),
        ("We close the road unless the river falls.", {"unless": "river", "consequence": "road"}),
        ("We built a wall in order to stop the river.", {"goal": "river", "means": "wall"}),
        ("The road closed after the river rose.", {"earlier": "river", "later": "road"}),
        ("The river rose before the road closed.", {"earlier": "river", "later": "road"}),
        ("Floods do harm. For example, they close roads.", {"claim": "harm", "example": "roads"}),
        ("Although the river rose, the road is open.", {"concession": "river", "claim": "road"}),
    ],
)
def test_each_role_gets_its_words_whichever_is_arg1(parser, text, roles):
    [pair] = pairs(parser.document(text), next(iter(roles)))
    for role, word in roles.items():
        excerpt = getattr(pair, role)
        assert word in excerpt
        assert excerpt == excerpt.text == text[excerpt.begin : excerpt.end]
    assert 0 < pair.confidence <= 1


def with_relation(*senses, confidence=None):
    document = tokenised("The road, we hear, closed since it rained.")
    relation = Relation("Explicit", (7,), (0, 1, 6), (8, 9, 10), senses, "", confidence)
    document.relations = [relation]
    return document


def test_a_pair_has_offsets_gaps_and_both_names():
    document = with_relation("Contingency.Cause.Reason", "Temporal.Asynchronous.Succession")
    [pair] = pairs(document, "Effect")
    assert (pair.cause, pair.effect, pair.connective) == ("it rained", "The road … closed", "since")
    assert pair.effect.spans == ((0, 8), (19, 25))
    assert pickle.loads(pickle.dumps(pair)).to_json() == pair.to_json()
    assert [each.kind for each in pairs(document)] == ["cause", "earlier"]
    assert not hasattr(pair, "goal")
    assert list(discas.table([document], of="cause")["cause_begin"]) == [32]


@pytest.mark.parametrize(
    "sense",
    ["Contingency.Cause", "Contingency.Cause.NegResult", "Contingency.Cause+Belief.Reason+Belief"],
)
def test_a_sense_that_does_not_say_what_caused_what_gives_no_pair(sense):
    assert pairs(with_relation(sense), "cause") == []


def test_the_least_confidence_spares_what_a_person_has_annotated():
    sense = "Contingency.Cause.Reason"
    assert not pairs(with_relation(sense, confidence=0.4), min_confidence=0.5)
    assert pairs(with_relation(sense), min_confidence=0.5)


def test_every_sense_of_a_kind_exists():
    assert set(module._BY_SENSE) <= set(PDTB3_SENSES)


def test_a_wrong_call_is_told_what_to_do():
    with pytest.raises(discas.ConfigurationError, match="Did you mean 'cause'"):
        pairs(with_relation(), "causes")
    with pytest.raises(discas.InputError, match="relations with senses"):
        pairs(tokenised("It rains."), "cause")
