"""The task of marking a relation's arguments. `decoding/arguments/` decodes its scores."""

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from discas.core.values import Relation
from discas.neural.encoders.windows import Indices
from discas.neural.passage import Passage
from discas.neural.task import Example, Task
from discas.neural.tasks.head_inputs import (
    REACH,
    Inputs,
    anchor_masks,
    codes_of,
    text_bounds,
    type_code,
    unit_inputs,
    unit_of,
    unit_starts,
)

if TYPE_CHECKING:
    from torch import Tensor, nn


def argument_inputs(
    passage: Passage, starts: Indices, relations: Sequence[Relation], edges: ArrayLike = (0,)
) -> Inputs:
    """Row r of `around` lists the units around relation r's anchor, which is in column REACH.

    `edges` are where the passage's texts start.
    """
    places = [relation.anchor for relation in relations]
    anchors, steps = unit_of(starts, places), np.arange(-REACH, REACH + 1)
    firsts, stops = (bound[:, None] for bound in text_bounds(starts, edges, places))
    around = anchors[:, None] + steps
    exists = (around >= firsts) & (around < stops)
    around = around.clip(firsts, stops - 1)
    sentence = np.cumsum(passage.sentence_starts)[starts]
    paragraph = np.cumsum(passage.paragraph_starts)[starts]
    connective_end = unit_of(starts, [(r.connective or (r.anchor,))[-1] for r in relations])
    codes = codes_of(
        steps + REACH,
        exists,
        (sentence[around] - sentence[anchors, None]).clip(-4, 4) + 4,
        (paragraph[around] - paragraph[anchors, None]).clip(-2, 2) + 2,
        np.array([type_code(relation) for relation in relations])[:, None],
        around == connective_end[:, None],
    )
    return unit_inputs(passage, starts) | {
        "anchors": anchor_masks(passage, relations),
        "around": around,
        "around_codes": codes,
        "exists": exists.astype(np.float32),
    }


def _unit_roles(relations: Sequence[Relation], starts: Indices, length: int) -> Indices:
    """For each relation, 0, 1 or 2 for the units around its anchor.

    Its row is all 0 if an argument is missing or out of reach.
    """
    units = unit_of(starts, np.arange(length))
    rows = np.arange(len(relations)) * len(starts)

    def shares(parts: Sequence[tuple[int, ...]]) -> Indices:
        cells = np.repeat(rows, list(map(len, parts))) + units[[*chain.from_iterable(parts)]]
        return np.bincount(cells, minlength=len(rows) * len(starts)).reshape(len(rows), -1)

    first, second = shares([r.arg1 for r in relations]), shares([r.arg2 for r in relations])
    marked = first + second + shares([r.connective for r in relations])
    roles = np.stack([np.diff(starts, append=length) - marked, first, second]).argmax(axis=0)
    around = units[[r.anchor for r in relations]][:, None] + np.arange(2 * REACH + 1)
    near: Indices = np.take_along_axis(np.pad(roles, ((0, 0), (REACH, REACH))), around, 1)
    near[~((near == 1).any(1) & (near == 2).any(1) & (near.sum(1) == roles.sum(1)))] = 0
    return near


class ArgumentTask(Task):
    """Which units around a relation's anchor are its Arg1 and its Arg2."""

    name = "arguments"
    layers = frozenset({"Arg1", "Arg2"})
    weight = 0.4

    def head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.relation_heads import ArgumentFinder

        return ArgumentFinder(size, 192)

    def small_head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.relation_heads import ArgumentFinder

        return ArgumentFinder(size, 96)

    def loss(self, scores: Any, *answers: "Tensor") -> "Tensor":
        from discas.neural.tasks.relation_heads import argument_loss

        return argument_loss(scores, *answers)

    def example(self, passage: Passage, labels: Sequence[str]) -> Example | None:
        relations = [relation for relation in passage.relations if relation.arg1]
        if not (relations and passage.edus):
            return None
        starts = unit_starts(passage)
        roles = _unit_roles(relations, starts, len(passage))
        if not len(known := np.flatnonzero(roles.any(axis=1))):
            return None
        given = argument_inputs(passage, starts, [relations[at] for at in known.tolist()])
        return Example(given, roles[known])
