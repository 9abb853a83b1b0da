from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import bridge, tokenised

from discas.core.document import Document
from discas.core.values import Edu, Relation, Span
from discas.decoding.arguments.span_pairs import SpanPairs
from discas.decoding.nesting import chain_segments
from discas.lexicons.known_connectives import mine_phrases, nearest_known
from discas.lexicons.matching import Text
from discas.lexicons.paired_connectives import join_pairs, mine_pairs
from discas.neural.encoders.windows import Subwords
from discas.neural.passage import Passage
from discas.neural.tasks.head_inputs import REACH
from discas.text.tokenizer.rules import tokenize


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(2, 6))))
def test_chains_cover_every_segment_and_nest(proposals):
    links = [(earlier, earlier + distance) for earlier, distance in proposals]
    chains = chain_segments(16, links)
    assert sorted(segment for chain in chains for segment in chain) == list(range(16))
    taken = [link for chain in chains for link in pairwise(chain)]
    assert set(links[:1]) <= set(taken) <= set(links)
    assert not any(a < c < b < d for (a, b), (c, d) in combinations(sorted(taken), 2))


def best_roles(scores, anchored, barred=None):
    pairs = SpanPairs(scores, anchored, barred)
    best = pairs.totals.argmax(axis=1)
    return pairs.roles(best[:, None])[:, 0], np.exp(pairs.ends[np.arange(len(best)), best])


@given(st.integers(0, 10_000))
def test_a_barred_unit_is_in_no_argument(seed):
    random = np.random.default_rng(seed)
    scores = 3 * random.normal(size=(1, 2 * REACH + 1, 7)).astype(np.float32)
    barred = (random.random(scores.shape[:2]) < 0.3) & (np.arange(2 * REACH + 1) != REACH)
    roles, _ = best_roles(scores, np.array([False]), barred)
    assert {1, 2} <= set(roles[0]) and not roles[barred].any()


@given(st.integers(0, 10_000), st.booleans())
def test_any_scores_give_two_arguments(seed, anchored):
    scores = np.random.default_rng(seed).normal(size=(2 * REACH + 1, 7)).astype(np.float32)
    [roles], [probability] = best_roles(3 * scores[None], np.array([anchored]))
    assert {1, 2} <= set(roles)
    assert 0 <= probability <= 1
    assert not anchored or np.flatnonzero(roles == 2)[0] == REACH


def test_arg1_may_surround_arg2():
    scores = np.zeros((2 * REACH + 1, 7), np.float32)
    scores[:, 0] = 1
    scores[[REACH - 1, REACH + 1, REACH, REACH], [3, 4, 5, 6]] = 9
    [roles], [probability] = best_roles(scores[None], np.array([False]))
    assert roles[REACH - 2 : REACH + 3].tolist() == [0, 1, 2, 1, 0]
    assert probability > 0.95


def test_parts_of_a_connective_are_joined_within_a_sentence():
    def text(words):
        return Text(words.split(), np.cumsum([w == "." for w in words.split()]).tolist())

    corpus = [
        (text("either go or stay"), [Relation(connective=(0, 2))]),
        (text("both a and b"), [Relation(connective=(0, 2))]),
        *[(text("both came and went"), [Relation(connective=(2,))])] * 2,
        (text("if so , then go"), [Relation(connective=(0, 3))]),
    ]
    pairs = mine_pairs(corpus)
    assert pairs == [("either", "or"), ("if", "then")]
    new = text("if we can then either sing or hum or go . if so . go then")
    found = [Relation(connective=(index,)) for index in (0, 3, 6, 8, 11, 15)]
    joined = [relation.connective for relation in join_pairs(new, found, pairs)]
    assert joined == [(0, 3), (4, 6), (8,), (11,), (15,)]


def test_only_explicit_connectives_and_their_parts_are_known():
    text = Text(["either", "go", "or", "else", "that", "means"], [0] * 6)
    relations = [Relation("Explicit", (0, 2, 3)), Relation("AltLex", (4, 5))]
    assert mine_phrases([(text, relations)]) == {"either", "or else"}


@pytest.mark.parametrize(
    ("span", "room", "expected"),
    [
        ((0, 1), (0, 9), (0, 2)),
        ((0, 1), (0, 1), None),
        ((3, 6), (0, 9), (3, 5)),
        ((3, 5), (0, 9), (3, 5)),
        ((2, 3), (0, 9), None),
        ((7, 8), (0, 9), None),
    ],
    ids=["grows", "no room", "shrinks", "known", "unknown", "sentence end"],
)
def test_a_span_is_fitted_to_a_known_connective(span, room, expected):
    words = ["no", "matter", "what", "in", "addition", "to", "this", "no", "matter"]
    text = Text(words, [0] * 8 + [1])
    assert nearest_known(text, Span(*span), Span(*room), {"no matter", "in addition"}) == expected


def test_a_piece_of_a_passage_keeps_what_lies_in_it():
    piece = Passage.of(bridge()).select(range(7, 12))
    assert "".join(piece.words) == " shakes when trucks pass."
    assert piece.edus == [Edu(0, 1), Edu(1, 5)]
    assert piece.relations[0][:4] == ("Explicit", (1,), (), (2, 3, 4))


def test_tokenised_and_raw_french_read_the_same():
    def words(text):
        document = Document(text)
        document.tokens = tokenize(text, "fr")
        return "".join(Passage.of(document).words)

    assert words("« L' été ( enfin ) ! »") == words("«\xa0L’e\u0301té (enfin)\u202f!\xa0»")


@pytest.mark.parametrize(
    "text", ["Go on. " * 900, "word " * 2000, "x" * 5000, "😀" * 700, "<s> </s>"]
)
def test_windows_cover_every_token_once_and_fit_the_encoder(text, tiny_base):
    passage = Passage.of(tokenised(text))
    windows = list(Subwords(tiny_base / "tokenizer.json").windows(passage))
    assert [index for window in windows for index in window.tokens] == list(range(len(passage)))
    for window in windows:
        assert 1 <= window.ends.min() <= window.ends.max() < len(window.ids) - 1 < 512
        assert not {0, 2} & set(window.ids[1:-1].tolist())
