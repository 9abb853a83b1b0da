"""Building an RST tree from the top, so that it agrees with the nested EDUs whatever the scores."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discas.core.tree_shape import NUCLEUS, SATELLITE, SPAN, tidied
from discas.core.values import ROOT, Span, TreeNode

Indices = NDArray[np.int64]

WIDEST: Final = 300
"""A span of more segments is split near its middle, which keeps the time linear."""
_MOST_WIDE_CANDIDATES: Final = 64
_NONE: Final = -1


class Split(NamedTuple):
    """Segments `start` to `stop`, cut before `middle`. `shapes` are the nuclearities open to it."""

    start: int
    middle: int
    stop: int
    probability: float
    shapes: tuple[str, ...]
    """None at all if it joins the parts of one EDU."""


class _Open(NamedTuple):
    start: int
    stop: int
    head: int = _NONE
    """The part of an interrupted EDU that has to be the span's head."""


class Splitter:
    """`chains` are the segments of each EDU, and `levels` how strong the break before each is."""

    def __init__(self, chains: Sequence[Sequence[int]], levels: Indices) -> None:
        self._levels = levels
        self._next, self._first = [_NONE] * (len(levels) - 1), [_NONE] * (len(levels) - 1)
        for chain in chains:
            for segment in chain:
                self._first[segment] = chain[0]
            for earlier, later in pairwise(chain):
                self._next[earlier] = later
        self._resumed = [part for part, later in enumerate(self._next) if later != _NONE]

    def splits(self, score: Callable[[Indices], NDArray[np.float32]]) -> list[Split]:
        """Parents before their children. `score` takes rows of (start, middle, stop) that lie
        within WIDEST segments, or else within one span.
        """
        found: list[Split] = []
        waiting = [[_Open(0, len(self._next))]]
        while waiting:
            if spans := [span for span in waiting.pop() if span.stop - span.start > 1]:
                halves = []
                for split, left, right in self._best(spans, score):
                    found.append(split)
                    halves += [left, right]
                wide = spans[0].stop - spans[0].start > WIDEST
                waiting += [[half] for half in halves] if wide else [halves]
        return found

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
        if stop - start > WIDEST:
            gaps = np.arange(start + 1, stop)
            off_centre = np.abs(2 * gaps - start - stop) / (stop - start)
            rank = 10 * (off_centre > 0.6) - self._levels[gaps] + off_centre + 100 * ~allowed
            allowed[np.argsort(rank, kind="stable")[_MOST_WIDE_CANDIDATES:]] = False

    def _best(
        self, spans: Sequence[_Open], score: Callable[[Indices], NDArray[np.float32]]
    ) -> Iterator[tuple[Split, _Open, _Open]]:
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
        scores = np.full(len(gaps), -np.inf, np.float32)
        scores[allowed] = score(np.stack([starts[owners], gaps, stops[owners]], axis=1)[allowed])
        best = np.lexsort((-scores, ~allowed, owners))[firsts]
        chances = 1 / np.add.reduceat(np.exp(scores - scores[best][owners]), firsts)
        chosen = zip(spans, gaps[best].tolist(), cut[best].tolist(), chances.tolist(), strict=True)
        for (start, stop, head), middle, part, probability in chosen:
            shapes: tuple[str, ...]
            if part != _NONE:
                heads, shapes = (self._first.index(self._first[part], start), self._next[part]), ()
            elif head == _NONE:
                heads, shapes = (_NONE, _NONE), ("NS", "SN", "NN")
            else:
                left = head < middle
                heads, shapes = ((head, _NONE), ("NS", "NN")) if left else ((_NONE, head), ("SN",))
            split = Split(start, middle, stop, probability, shapes)
            yield split, _Open(start, middle, heads[0]), _Open(middle, stop, heads[1])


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
