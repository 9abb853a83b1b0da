"""The task of finding which earlier segment each one resumes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Final

import numpy as np
from numpy.typing import ArrayLike

from discas.core.spans import edu_parts
from discas.neural.encoders.windows import Indices
from discas.neural.passage import Passage
from discas.neural.task import IGNORED, Example, Task
from discas.neural.tasks.head_inputs import (
    Inputs,
    bucket,
    codes_of,
    segment_inputs,
    segment_starts,
    text_bounds,
    unit_of,
)

if TYPE_CHECKING:
    from torch import nn

LONGEST_LINK: Final = 10
"""How many segments back a segment may find the part of an EDU that it resumes."""


def link_inputs(passage: Passage, starts: Indices, edges: ArrayLike = (0,)) -> Inputs:
    """Column d of `earlier` is the segment d + 2 back: an EDU resumes after an interruption.

    `edges` are where the passage's texts start.
    """
    firsts = text_bounds(starts, edges, starts)[0][:, None]
    distances = np.arange(2, LONGEST_LINK + 1)
    earlier = np.arange(len(starts))[:, None] - distances
    reachable = np.maximum(earlier, firsts)
    sentence = np.cumsum(passage.sentence_starts)[starts]
    between = starts[:, None] - starts[np.maximum(earlier + 1, firsts)]
    pairs = codes_of(
        distances, (sentence[:, None] - sentence[reachable]).clip(0, 3), bucket(between)
    )
    return segment_inputs(passage, starts) | {
        "earlier": reachable,
        "pair_codes": pairs,
        "penalty": np.where(earlier < firsts, -1e4, 0).astype(np.float32),
    }


class LinkTask(Task):
    """For each segment, 0 if it starts an EDU, and else how far back it resumes, less 1."""

    name = "links"
    layers = frozenset({"EDU"})
    weight = 1.5

    def head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.edu_heads import Linker

        return Linker(size, 128)

    def small_head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.edu_heads import Linker

        return Linker(size, 64)

    def example(self, passage: Passage, labels: Sequence[str]) -> Example | None:
        if not passage.edus:
            return None
        starts = segment_starts(passage)
        answers = np.zeros(len(starts), np.int64)
        for parts in edu_parts(passage.edus):
            for earlier, later in pairwise(unit_of(starts, [part.start for part in parts])):
                distance = later - earlier
                answers[later] = distance - 1 if 1 < distance <= LONGEST_LINK else IGNORED
        return Example(link_inputs(passage, starts), answers)
