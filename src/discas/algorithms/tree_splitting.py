"""Building an RST tree from the top, so that it agrees with the nested EDUs whatever the scores."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discas.core.layers import ROOT, Span, TreeNode
from discas.core.trees import NUCLEUS, SATELLITE, SPAN, tidied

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
        self._next, self._first = np.full((2, len(levels) - 1), _NONE)
        for chain in chains:
            self._first[list(chain)] = chain[0]
            for earlier, later in pairwise(chain):
                self._next[earlier] = later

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

    def _crossed(self, span: _Open) -> tuple[Indices, Indices]:
        """The gaps at which a span may be cut, each with the part before it of an EDU it cuts."""
        start, stop, head = span
        gaps, cut = np.arange(start + 1, stop), np.full(stop - start - 1, _NONE)
        allowed = np.ones(len(gaps), bool)
        following = self._next[start:stop]
        for part in (start + np.flatnonzero((following > 0) & (following < stop))).tolist():
            between = slice(part - start, self._next[part] - start)
            others_head = head != _NONE and self._first[head] != self._first[part]
            allowed[between] &= (cut[between] == _NONE) & (not others_head)
            cut[between] = part
        if stop - start > WIDEST:
            off_centre = np.abs(2 * gaps - start - stop) / (stop - start)
            rank = 10 * (off_centre > 0.6) - self._levels[gaps] + off_centre + 100 * ~allowed
            allowed[np.argsort(rank, kind="stable")[_MOST_WIDE_CANDIDATES:]] = False
        return gaps[allowed], cut[allowed]

    def _best(
        self, spans: Sequence[_Open], score: Callable[[Indices], NDArray[np.float32]]
    ) -> Iterator[tuple[Split, _Open, _Open]]:
        options = list(map(self._crossed, spans))
        sizes = [len(gaps) for gaps, _ in options]
        starts, stops, _ = np.repeat(np.array(spans), sizes, axis=0).T
        scores = score(np.stack([starts, np.concatenate([g for g, _ in options]), stops], axis=1))
        ends = np.cumsum(sizes).tolist()
        for (start, stop, head), (gaps, cut), end in zip(spans, options, ends, strict=True):
            own = scores[end - len(gaps) : end]
            best = int(own.argmax())
            middle, part = int(gaps[best]), int(cut[best])
            shapes: tuple[str, ...]
            if part != _NONE:
                same = np.flatnonzero(self._first[start:middle] == self._first[part])
                heads, shapes = (start + int(same[0]), int(self._next[part])), ()
            elif head == _NONE:
                heads, shapes = (_NONE, _NONE), ("NS", "SN", "NN")
            else:
                left = head < middle
                heads, shapes = ((head, _NONE), ("NS", "NN")) if left else ((_NONE, head), ("SN",))
            probability = float(1 / np.exp(own - own[best]).sum())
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
    return tidied(nodes)
