from random import Random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from discas.core.tree_shape import SAME_UNIT, disagreement, links_of
from discas.core.values import Edu, Span
from discas.decoding.nesting import chain_segments
from discas.decoding.tree_splitting import WIDEST, Splitter, tree_of


def built(chains, size, score, random):
    splits = Splitter(chains, np.zeros(size + 1, np.int64)).splits(score)
    labels = [
        (random.choice(split.shapes), random.choice("ab"), 0.5)
        if split.shapes
        else ("NN", SAME_UNIT, 0.5)
        for split in splits
    ]
    return tree_of([Span(at, at + 1) for at in range(size)], splits, labels)


@given(
    st.sampled_from([1, 2, 16, WIDEST + 40]),
    st.lists(st.tuples(st.integers(0, 400), st.integers(2, 6)), max_size=60),
    st.integers(0, 10_000),
)
def test_any_scores_give_one_tree_that_agrees_with_the_edus(size, proposals, seed):
    links = [(at % size, at % size + step) for at, step in proposals if at % size + step < size]
    chains = sorted(chain_segments(size, links))
    edus = [Edu(chain[0], chain[-1] + 1) for chain in chains]
    numbers = np.random.default_rng(seed)
    tree = built(chains, size, lambda rows: numbers.normal(size=len(rows)), Random(seed))
    assert tree[0][:2] == (0, size)
    assert disagreement(tree, edus, size) is None
    dependents = [link.dependent for link in links_of(tree, edus)]
    assert len(set(dependents)) == len(dependents) == len(edus) - 1


def test_the_best_split_is_taken_and_a_list_is_one_node():
    splits = Splitter([[0], [1], [2]], np.zeros(4, np.int64)).splits(lambda rows: -1.0 * rows[:, 1])
    assert [split[:3] for split in splits] == [(0, 1, 3), (1, 2, 3)]
    tree = tree_of([Span(n, n + 1) for n in range(3)], splits, [("NN", "joint-list", 0.5)] * 2)
    assert [(node.parent, node.relation) for node in tree[1:]] == [(0, "joint-list")] * 3


def test_the_splits_scored_grow_linearly_even_if_each_peels_off_one_segment():
    def scored(size):
        counts = []

        def score(rows):
            counts.append(len(rows))
            return -1.0 * rows[:, 1]

        built([[at] for at in range(size)], size, score, Random(0))
        return sum(counts)

    assert scored(4000) < 6 * scored(1000)
