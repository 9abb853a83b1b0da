"""Building an RST tree from the top, so that it agrees with the nested EDUs whatever the scores."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discas.core.tree_shape import NUCLEUS, SATELLITE, SPAN, tidied
from discas.core.values import ROOT, Span, TreeNode

Indices = NDArray[np.int64]
Scorer = Callable[[Indices], NDArray[np.float32]]

WIDEST: Final = 300
"""A span of more segments is split near its middle, which keeps the time linear."""
_MOST_WIDE_CANDIDATES: Final = 64
_NONE: Final = -1
_LEAST_POSITIVE: Final = 1e-12


class Split(NamedTuple):
    """Segments `start` to `stop`, cut before `middle`. `shapes` are the nuclearities open to it."""

    start: int
    middle: int
    stop: int
    probability: float
    shapes: tuple[str, ...]
    """None at all if it joins the parts of one EDU."""
    share: float = 1.0
    """The probability that its span is a node at all."""

    def counted_from(self, first: int) -> "Split":
        return Split(self.start - first, self.middle - first, self.stop - first, *self[3:])


class _Open(NamedTuple):
    start: int
    stop: int
    head: int = _NONE
    """The part of an interrupted EDU that has to be the span's head."""


class _Choice(NamedTuple):
    split: Split
    left: _Open
    right: _Open


_Forest = dict[_Open, list[_Choice]]
"""The splits that are considered for each span, the likeliest first."""


class Splitter:
    """Finds the splits of a tree.

    `chains` are the segments of each EDU, and `levels` how strong the break before each is.
    `depths` count the sections that each break lies in; a span is cut where it is least.
    """

    def __init__(
        self, chains: Sequence[Sequence[int]], levels: Indices, depths: Indices | None = None
    ) -> None:
        self._levels, self._depths = levels, depths
        self._next, self._first = [_NONE] * (len(levels) - 1), [_NONE] * (len(levels) - 1)
        for chain in chains:
            for segment in chain:
                self._first[segment] = chain[0]
            for earlier, later in pairwise(chain):
                self._next[earlier] = later
        self._resumed = [part for part, later in enumerate(self._next) if later != _NONE]

    def splits(
        self, score: Scorer, least_share: float = 1, edges: Sequence[int] = ()
    ) -> list[Split]:
        """The splits of one tree, parents before their children.

        `score` takes rows of (start, middle, stop) that lie within WIDEST segments, or else within
        one span. Each span's likeliest split is followed, and so is any other that has
        `least_share` of the probability of all trees. Of the trees that those make, the result is
        the one with the most nodes that are expected to be right.

        With `edges`, the segments between each two get a tree of their own. They are all narrow.
        """
        roots = [_Open(*span) for span in pairwise(edges or (0, len(self._next)))]
        forest = self._forest(roots, score, least_share)
        by_size = sorted(forest, key=lambda span: span.start - span.stop)
        shares: dict[_Open, float] = defaultdict(float, dict.fromkeys(roots, 1.0))
        for span in by_size:
            for split, left, right in forest[span]:
                shares[left] += shares[span] * split.probability
                shares[right] += shares[span] * split.probability
        expected: dict[_Open, float] = defaultdict(float)
        best: dict[_Open, _Choice] = {}
        for span in reversed(by_size):
            choice = best[span] = max(
                forest[span], key=lambda own: expected[own.left] + expected[own.right]
            )
            expected[span] = shares[span] + expected[choice.left] + expected[choice.right]
        found, reached = [], roots
        for span in reached:
            if span in best:
                found.append(best[span].split._replace(share=shares[span]))
                reached += best[span][1:]
        return found

    def _forest(self, roots: Sequence[_Open], score: Scorer, least_share: float) -> _Forest:
        forest: _Forest = {}
        waiting = [dict.fromkeys(roots, 1.0)]
        while waiting:
            shares = waiting.pop()
            if spans := [s for s in shares if s.stop - s.start > 1 and s not in forest]:
                wide = spans[0].stop - spans[0].start > WIDEST
                least = np.array([np.inf if wide else least_share / shares[s] for s in spans])
                halves: dict[_Open, float] = defaultdict(float)
                for span, choice in self._choices(spans, score, least):
                    forest.setdefault(span, []).append(choice)
                    share = max(shares[span] * choice.split.probability, _LEAST_POSITIVE)
                    halves[choice.left] += share
                    halves[choice.right] += share
                waiting += [{half: 1.0} for half in halves] if wide else [halves]
        return forest

    def _restrict(self, span: _Open, allowed: NDArray[np.bool_], cut: Indices) -> None:
        """Mark, of a span's gaps, those that may be cut, and the part before each of an EDU."""
        start, stop, head = span
        for part in self._resumed[
            bisect_left(self._resumed, start) : bisect_left(self._resumed, stop)
        ]:
            if self._next[part] < stop:
                between = slice(part - start, self._next[part] - start)
                others_head = head != _NONE and self._first[head] != self._first[part]
                allowed[between] &= (cut[between] == _NONE) & (not others_head)
                cut[between] = part
        if self._depths is not None:
            depths = self._depths[start + 1 : stop]
            allowed &= depths == depths[allowed].min()
        if stop - start > WIDEST:
            gaps = np.arange(start + 1, stop)
            off_centre = np.abs(2 * gaps - start - stop) / (stop - start)
            rank = 10 * (off_centre > 0.6) - self._levels[gaps] + off_centre + 100 * ~allowed
            allowed[np.argsort(rank, kind="stable")[_MOST_WIDE_CANDIDATES:]] = False

    def _choices(
        self, spans: Sequence[_Open], score: Scorer, least: NDArray[np.float64]
    ) -> Iterator[tuple[_Open, _Choice]]:
        """Each span's likeliest split, and any others that have over its `least` probability."""
        # One row for each gap of each span.
        starts, stops, _ = np.array(spans).T
        owners = np.repeat(np.arange(len(spans)), stops - starts - 1)
        firsts = np.searchsorted(owners, np.arange(len(spans)))
        gaps = np.arange(len(owners)) + (starts + 1 - firsts)[owners]
        allowed, cut = np.ones(len(gaps), bool), np.full(len(gaps), _NONE)
        for span, first in zip(spans, firsts.tolist(), strict=True):
            if span.stop - span.start > 2:
                own = slice(first, first + span.stop - span.start - 1)
                self._restrict(span, allowed[own], cut[own])
        scores = np.where(allowed, 0, -np.inf).astype(np.float32)
        rivals = allowed & (np.bincount(owners, allowed) > 1)[owners]
        if rivals.any():
            scores[rivals] = score(np.stack([starts[owners], gaps, stops[owners]], axis=1)[rivals])
        ranked = np.lexsort((-scores, ~allowed, owners))
        chances = np.exp(scores - scores[ranked[firsts]][owners])
        chances /= np.add.reduceat(chances, firsts)[owners]
        kept = chances[ranked] > least[owners]
        kept[firsts] = True
        columns = (column[ranked[kept]].tolist() for column in (owners, gaps, cut, chances))
        for owner, middle, part, probability in zip(*columns, strict=True):
            start, stop, head = spans[owner]
            shapes: tuple[str, ...]
            if part != _NONE:
                heads, shapes = (self._first.index(self._first[part], start), self._next[part]), ()
            elif head == _NONE:
                heads, shapes = (_NONE, _NONE), ("NS", "SN", "NN")
            else:
                left = head < middle
                heads, shapes = ((head, _NONE), ("NS", "NN")) if left else ((_NONE, head), ("SN",))
            split = Split(start, middle, stop, probability, shapes)
            halves = _Open(start, middle, heads[0]), _Open(middle, stop, heads[1])
            yield spans[owner], _Choice(split, *halves)


def tree_of(
    segments: Sequence[Span], splits: Sequence[Split], labels: Sequence[tuple[str, str, float]]
) -> list[TreeNode]:
    """From each split's nuclearity, relation and confidence. A (B C) in one list becomes A B C."""
    nodes = [TreeNode(segments[0].start, segments[-1].stop, ROOT, "root", "")]
    node_of = {(0, len(segments)): 0}
    for (start, middle, stop, *_), (shape, relation, sure) in zip(splits, labels, strict=True):
        parent = node_of[start, stop]
        own = nodes[parent]
        halves = [(start, middle), (middle, stop)]
        goes_on = own.parent != ROOT and own.start > nodes[own.parent].start
        if shape == "NN" and goes_on and (own.nuclearity, own.relation) == (NUCLEUS, relation):
            nodes[parent] = own._replace(stop=segments[middle - 1].stop)
            node_of[halves.pop(0)], parent = parent, own.parent
        for first, last in halves:
            kind = NUCLEUS if shape[first == middle] == "N" else SATELLITE
            name = SPAN if kind == NUCLEUS and shape != "NN" else relation
            node_of[first, last] = len(nodes)
            span = segments[first].start, segments[last - 1].stop
            nodes.append(TreeNode(*span, parent, kind, name, sure))
    # In pre-order, `tidied` has only to check it.
    order = sorted(range(len(nodes)), key=lambda at: (nodes[at].start, -nodes[at].stop))
    place = {ROOT: ROOT} | {index: at for at, index in enumerate(order)}
    ordered = map(nodes.__getitem__, order)
    return tidied([node._replace(parent=place[node.parent]) for node in ordered])
