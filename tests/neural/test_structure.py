"""Headings bound relations and trees, and the tree is evidence for arguments."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import discas
from discas.core.tree_shape import disagreement
from discas.core.values import Block, Edu, Link, Token, TreeNode
from discas.decoding.arguments.tree_evidence import EVIDENCE, fitted_weights, tree_evidence
from discas.decoding.tree_splitting import Splitter

EXAMPLES = Path(__file__).parents[2] / "examples"
PARTS = [
    (1, "The ferry"),
    (0, "The ferry is old. It leaks."),
    (2, "It stops because the pier is dark"),
    (0, "But nobody minds. The evenings are long."),
    (3, "The lamps failed"),
    (0, "They were never mended. Money was short."),
    (2, "Fares went up"),
    (0, "As a result, few people ride it. However, the crew stays."),
    (1, "The bridge was closed"),
    (0, "Then the town grew quiet."),
]


def places():
    begin = 0
    for level, text in PARTS:
        yield level, begin, begin + len(text)
        begin += len(text) + 2


@pytest.fixture(scope="module")
def sectioned():
    document = discas.Document("\n\n".join(text for _, text in PARTS))
    document.structure = [Block(a, b, "heading", level) for level, a, b in places() if level]
    return discas.load("fast-en").document(document)


def halves(document):
    """The relations that lie partly in a heading."""

    def heading(index):
        begin = document.tokens[index].begin
        return next((b for b in document.structure if b.begin <= begin < b.end), None)

    return [
        r for r in document.relations if len({*map(heading, r.connective + r.arg1 + r.arg2)}) > 1
    ]


def test_a_heading_holds_a_whole_relation_or_none_of_it(sectioned):
    assert halves(sectioned) == []
    marked = {sectioned.tokens[r.anchor].form: r for r in sectioned.relations if r.connective}
    assert {"because", "But", "As", "However"} <= set(marked)
    assert marked["because"].arg1 and marked["because"].arg2


@pytest.mark.parametrize("pipeline", ["fast-en", "classic-en", "paper-clac"])
def test_no_pipeline_links_a_heading_to_the_text(pipeline):
    parser = discas.load(pipeline)
    plain, headed = (parser.document(EXAMPLES / "bridge.conllu") for _ in range(2))
    headed.structure = plain.structure = [
        Block(plain.tokens[start].begin, plain.tokens[stop - 1].end, "heading", 1)
        for start, stop in plain.sentences[::2]
    ]
    parser.document(headed)
    assert halves(plain) and not halves(headed)
    assert all(r.arg1 and r.arg2 for r in headed.relations if not r.connective)
    assert [r.connective for r in headed.relations if r.connective] == [
        r.connective for r in plain.relations if r.connective
    ]


def test_each_section_is_a_subtree_nested_by_level(sectioned):
    tokens, parts = sectioned.tokens, list(places())
    nodes = {(tokens[n.start].begin, tokens[n.stop - 1].end): n for n in sectioned.tree}
    for first, last in (0, 7), (2, 5), (4, 5), (6, 7), (8, 9):
        assert (parts[first][1], parts[last][2]) in nodes
        assert nodes[parts[first][1:]].relation == "organization-heading"
    assert disagreement(sectioned.tree, sectioned.edus, len(tokens)) is None


def test_the_search_prefers_the_nodes_that_most_trees_share():
    # The likeliest first cut breaks up segments 0 and 1, which the two others both lead to.
    first = {1: 0.4, 2: 0.3, 3: 0.3}

    def score(rows):
        shares = [first[m] if (a, b) == (0, 4) else 1 if m == 2 else 1e-3 for a, m, b in rows]
        return np.log(np.array(shares, np.float32))

    def nodes(least_share):
        splitter = Splitter([[n] for n in range(4)], np.zeros(5, np.int64))
        return {(split.start, split.stop) for split in splitter.splits(score, least_share)}

    assert nodes(1) == {(0, 4), (1, 4), (2, 4)}
    assert nodes(0.05) == {(0, 4), (0, 2), (2, 4)}


@given(st.integers(0, 10_000), st.integers(2, 30), st.sampled_from([1, 0.3, 0.02]))
def test_any_search_gives_one_whole_tree(seed, size, least_share):
    random = np.random.default_rng(seed)
    splitter = Splitter([[n] for n in range(size)], np.zeros(size + 1, np.int64))
    splits = splitter.splits(lambda rows: random.normal(size=len(rows)).astype("f4"), least_share)
    halves = {half for a, m, b, *_ in splits for half in ((a, m), (m, b)) if half[1] - half[0] > 1}
    assert sorted(split.middle for split in splits) == list(range(1, size))
    assert {(split.start, split.stop) for split in splits} == halves | {(0, size)}


def test_the_evidence_tells_a_pair_that_fits_the_tree_from_one_that_does_not():
    document = discas.Document("a b c")
    document.tokens = [Token(2 * n, 2 * n + 1, form) for n, form in enumerate("abc")]
    document.edus = [Edu(n, n + 1) for n in range(3)]
    spans = (0, 3, -1, "root"), (0, 2, 0, "nucleus"), (0, 1, 1, "nucleus"), (1, 2, 1, "satellite")
    document.tree = [TreeNode(*span, "span") for span in (*spans, (2, 3, 0, "satellite"))]
    document.links = [Link(0, 1, "elaboration"), Link(0, 2, "causal")]
    around, roles = (
        np.array([[-1, 0, 1, 2]]),
        np.array([[[0, 1, 1, 2], [0, 0, 1, 2], [0, 1, 0, 2]]]),
    )
    [rows] = tree_evidence(document, np.arange(4), np.zeros(3, int), around, roles)
    whole, unlinked, short = ({n for n, v in zip(EVIDENCE, row, strict=True) if v} for row in rows)
    nodes = {"Arg1 is a node", "Arg2 is a node"}
    assert whole == nodes | {"a link joins the arguments", "both make a node"}
    assert unlinked == nodes
    assert short == whole | {"dependents left out of Arg1"}


def test_weights_are_learnt_for_evidence_and_not_for_noise():
    random, right = np.random.default_rng(0), np.array([True, False, False])
    columns = ([right + random.normal(size=3), right, random.random(3)] for _ in range(200))
    cases = [(np.stack(own, 1), right) for own in columns]
    _, evidence, noise = fitted_weights(cases)
    assert evidence > 2 > 0.5 > abs(noise)
    assert fitted_weights(cases[:10]) == []
