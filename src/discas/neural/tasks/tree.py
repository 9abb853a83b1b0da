"""The task of building an RST tree from the top, by splitting spans of segments."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, Final, NamedTuple

import numpy as np

from discas.core.document import Document
from discas.core.rst_relations import coarse_class
from discas.core.tree_shape import SPAN, UNATTACHED, children_of
from discas.neural.encoders.spelling import Flags, flags_at
from discas.neural.encoders.windows import Indices
from discas.neural.passage import Passage
from discas.neural.task import Example, Task
from discas.neural.tasks.head_inputs import (
    Inputs,
    bucket,
    codes_of,
    edu_shape,
    segment_inputs,
    segment_starts,
)
from discas.trees import binarised

if TYPE_CHECKING:
    from torch import Tensor, nn

_SPLIT_COLUMNS: Final = 9
_LARGEST_BUCKETS: Final = np.array([12, 9, 9])
_STRAY_SHARE: Final = 0.5
_STRAY_WEIGHT: Final = 0.5


def relation_class(label: str) -> str:
    """`NS context` of `NS context-circumstance`."""
    return label[:3] + coarse_class(label[3:])


def state_inputs(passage: Passage, starts: Indices) -> Inputs:
    return segment_inputs(passage, starts, *edu_shape(passage, starts))


class Layout:
    """Where the segments' sentences and paragraphs start, which the codes of splits tell."""

    def __init__(self, passage: Passage, starts: Indices, edges: Sequence[int] = ()) -> None:
        """If the passage has several texts, they start and stop at the segments `edges`."""
        self._edges = flags_at(edges or (0, len(starts)), len(starts) + 1)
        opens = [
            np.append(flags[starts], True)
            for flags in (passage.sentence_starts, passage.paragraph_starts)
        ]
        self.levels: Indices = np.maximum(opens[0], 2 * opens[1]).astype(np.int64)
        """Before each segment and after the last: 2 between paragraphs, 1 between sentences."""
        self._counts = np.stack([np.arange(len(self.levels)), *map(np.cumsum, opens)], axis=1)
        self._buckets = bucket(np.arange(len(self.levels) + 1))

    def codes(self, splits: Indices) -> Indices:
        # Each half's segments, sentences and paragraphs.
        lasts, firsts = (self._counts.take(at, axis=0) for at in (splits[:, 1:] - 1, splits[:, :2]))
        sizes = np.minimum(self._buckets.take(lasts - firsts + 1), _LARGEST_BUCKETS).T
        widest = np.count_nonzero(sizes[1:, 0] | sizes[1:, 1], axis=0)
        levels, edges = self.levels.take(splits), self._edges.take(splits)
        return codes_of(
            levels @ (9, 3, 1),
            3 * widest + levels[:, 1],
            *sizes.reshape(6, -1),
            edges[:, 0] + 2 * edges[:, 2],
        )


class _Gaps(NamedTuple):
    """Each gap between two segments: its token, and the depth and label of the node split there."""

    tokens: list[int]
    depths: list[int]
    labels: list[str]


def gold_gaps(document: Document) -> _Gaps:
    tree = binarised(document.tree)
    depths, rows = [0] * len(tree), [(0, 0, "")]
    for index, children in enumerate(children_of(tree)):
        if children:
            left, right = (tree[child] for child in children)
            depths[children[0]] = depths[children[1]] = depths[index] + 1
            relation = right.relation if left.relation == SPAN else left.relation
            label = f"{left.nuclearity[0]}{right.nuclearity[0]}".upper() + f" {relation}"
            rows.append((right.start, depths[index], "" if relation == UNATTACHED else label))
    return _Gaps(*map(list, zip(*sorted(rows), strict=True)))


def _gold_splits(depths: Indices) -> Iterator[tuple[int, int, int]]:
    """The highest gap splits any span, so a piece of a document has a tree too."""
    waiting = [(0, len(depths))]
    while waiting:
        start, stop = waiting.pop()
        if stop - start > 1:
            middle = start + 1 + int(depths[start + 1 : stop].argmin())
            yield start, middle, stop
            waiting += [(start, middle), (middle, stop)]


def _all_labels(language: str, labels: Sequence[str]) -> Flags:
    return np.ones(len(labels), bool)


class TreeTask(Task):
    name = "tree"
    layers = frozenset({"Tree", "EDU"})
    weight = 0.6
    parts = ("states", "splits", "labels")

    def __init__(self) -> None:
        self.open_labels: Callable[[str, Sequence[str]], Flags] = _all_labels
        """Given a language and all labels, those of its style."""

    def head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.tree_head import TreeParser

        return TreeParser(size, _SPLIT_COLUMNS, len(labels))

    def small_head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.tree_head import TreeParser

        return TreeParser(size, _SPLIT_COLUMNS, len(labels), 128, 64)

    def loss(self, scores: Any, *answers: "Tensor") -> "Tensor":
        from discas.neural.tasks.tree_head import tree_loss

        return tree_loss(scores, *answers)

    def labels(self, passages: Sequence[Passage]) -> list[str]:
        gaps = (each.document.derived(gold_gaps, "tree") for each in passages if each.document)
        return sorted({label for own in gaps for label in own.labels} - {""})

    def example(self, passage: Passage, labels: Sequence[str]) -> Example | None:
        import torch

        if passage.document is None or len(starts := segment_starts(passage)) < 2:
            return None
        gaps = passage.document.derived(gold_gaps, "tree")
        own = [bisect_right(gaps.tokens, passage.places[start]) - 1 for start in starts.tolist()]
        depths, names = np.array(gaps.depths)[own], [gaps.labels[gap] for gap in own]
        nodes = [split for split in _gold_splits(depths) if names[split[1]]]
        if not nodes:
            return None
        # Training seeds PyTorch at every step, so that a resumed run draws the same.
        random = Random(int(torch.randint(1 << 30, ())))
        strays = list(_stray_splits(nodes, depths, random))
        start, middle, stop = np.array([*nodes, *strays]).T
        spans = np.repeat(np.arange(len(start)), stop - start - 1)
        firsts = np.searchsorted(spans, np.arange(len(start)))
        cuts = np.arange(len(spans)) - firsts[spans] + start[spans] + 1
        splits, layout = np.stack([start[spans], cuts, stop[spans]], 1), Layout(passage, starts)
        inputs = state_inputs(passage, starts) | {
            "splits": splits,
            "split_codes": layout.codes(splits),
            "nodes": np.array(nodes),
            "node_codes": layout.codes(np.array(nodes)),
        }
        known, wanted = (
            np.array([(label, relation_class(label), label[:2]) for label in side])
            for side in (labels, [names[split[1]] for split in nodes])
        )
        weights = np.repeat(np.array([1, _STRAY_WEIGHT], "f4"), [len(nodes), len(strays)])
        kinds = wanted[:, :, None] == known.T
        chosen, allowed = firsts + middle - start - 1, self.open_labels(passage.language, labels)
        return Example(inputs, (spans, chosen, weights, kinds, allowed))


def _stray_splits(
    nodes: Sequence[tuple[int, int, int]], depths: Indices, random: Random
) -> Iterator[tuple[int, int, int]]:
    """The spans that a near miss would leave, with the best split that is still open to each."""
    for start, middle, stop in nodes:
        if stop - start > 3 and random.random() < _STRAY_SHARE:
            likely = start + 1 + np.argsort(depths[start + 1 : stop], kind="stable")[1:5]
            wrong = int(random.choice(likely.tolist()))
            yield (start, middle, wrong) if middle < wrong else (wrong, middle, stop)
