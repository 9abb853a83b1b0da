"""The task of linking each EDU to earlier ones, which makes a graph as in SDRT."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Final

import numpy as np

from discas.core.document import Document
from discas.core.spans import edu_parents, edu_parts
from discas.core.values import Span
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
    unit_of,
)

if TYPE_CHECKING:
    from torch import Tensor, nn

FARTHEST: Final = 20
"""How many EDUs back an EDU may find the other end of a link."""
HEAD_FIRST, HEAD_LAST = ">", "<"
"""What a label starts with, before its relation."""
_PAIR_COLUMNS: Final = 6


def own_ends(passage: Passage) -> Indices:
    """The first and the last token of each EDU that are in no EDU inside it."""
    parts = (
        own or [Span(edu.start, edu.stop)]
        for own, edu in zip(edu_parts(passage.edus), passage.edus, strict=True)
    )
    return np.array([(own[0].start, own[-1].stop - 1) for own in parts], np.int64)


def graph_inputs(passage: Passage) -> Inputs:
    """Column d of `earlier` is the EDU d + 1 back."""
    starts, ends = segment_starts(passage), own_ends(passage)
    later = np.arange(len(ends))[:, None]
    earlier = (later - np.arange(1, FARTHEST + 1)).clip(0)
    sentence, paragraph = (
        np.cumsum(flags)[ends[:, 0]]
        for flags in (passage.sentence_starts, passage.paragraph_starts)
    )
    parent = np.array([-1 if each is None else each for each in edu_parents(passage.edus)])
    # Not counting the EDUs that an interrupted one holds, it is the neighbour of the next.
    gap = ends[later, 0] - ends[earlier, 1]
    pairs = codes_of(
        bucket(later - earlier),
        (sentence[later] - sentence[earlier]).clip(0, 5),
        (paragraph[later] - paragraph[earlier]).clip(0, 2),
        np.where(gap > 0, 1 + bucket(gap) // 2, 0),
        (parent[later] == earlier) + 2 * (parent[later] == parent[earlier]),
        passage.sentence_starts[ends[later, 0]] + 2 * passage.sentence_starts[ends[earlier, 0]],
    )
    return segment_inputs(passage, starts, *edu_shape(passage, starts)) | {
        "ends": unit_of(starts, ends),
        "earlier": earlier,
        "pair_codes": pairs,
        "penalty": np.where(later < np.arange(1, FARTHEST + 1), -1e4, 0).astype(np.float32),
    }


def _owners(document: Document) -> Indices:
    """For each token, the innermost EDU around it."""
    owners = np.full(len(document.tokens), -1, np.int64)
    for index, edu in enumerate(document.edus):
        owners[edu.start : edu.stop] = index
    return owners


def _labelled_pairs(document: Document) -> dict[tuple[int, int], set[str]]:
    pairs: dict[tuple[int, int], set[str]] = {}
    for head, dependent, relation, *_ in document.links:
        own = pairs.setdefault((min(head, dependent), max(head, dependent)), set())
        own.add((HEAD_FIRST if head < dependent else HEAD_LAST) + relation)
    return pairs


class GraphTask(Task):
    name = "graph"
    layers = frozenset({"Link", "EDU"})
    weight = 0.6

    def head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.links_head import GraphParser

        return GraphParser(size, _PAIR_COLUMNS, len(labels))

    def loss(self, scores: Any, *answers: "Tensor") -> "Tensor":
        from discas.neural.tasks.links_head import graph_loss

        return graph_loss(scores, *answers)

    def labels(self, passages: Sequence[Passage]) -> list[str]:
        found = (_labelled_pairs(each.document).values() for each in passages if each.document)
        return sorted({label for pairs in found for own in pairs for label in own})

    def example(self, passage: Passage, labels: Sequence[str]) -> Example | None:
        if passage.document is None or len(passage.edus) < 2:
            return None
        gold = passage.document.derived(_labelled_pairs, "links")
        places = np.asarray(passage.places)[own_ends(passage)[:, 0]]
        edus = passage.document.derived(_owners, "edus")[places].tolist()
        answers = np.zeros((len(edus), FARTHEST, len(labels)), np.float32)
        for later, edu in enumerate(edus):
            for back in range(min(later, FARTHEST)):
                for label in gold.get((edus[later - back - 1], edu), ()):
                    answers[later, back, labels.index(label)] = 1
        return Example(graph_inputs(passage), answers) if answers.any() else None
