"""Choosing a relation's two arguments from the argument head's scores."""

from collections.abc import Callable, Sequence
from typing import Final

import numpy as np
from pydantic import Field

from discas.algorithms.relations import confidence
from discas.core.layers import Relation
from discas.neural import inputs
from discas.neural.inputs import REACH, Inputs
from discas.neural.passage import Passage
from discas.neural.probabilities import log_softmax
from discas.neural.quantise import Floats
from discas.neural.stage import HeadParameters
from discas.neural.windows import Indices

_SPANS_TRIED: Final = 5
_ROLE_WEIGHT: Final = 0.5
_WIDTH: Final = 2 * REACH + 1
_PLACES: Final = np.arange(_WIDTH)
_FIRSTS, _LASTS = np.triu_indices(_WIDTH)
_NEVER: Final = -1e4


class ArgumentParameters(HeadParameters):
    trim_punctuation: bool = Field(
        False, description="Leave out punctuation at the edges of arguments, as the PDTB does."
    )


def best_roles(scores: Floats, anchored: bool) -> tuple[Indices, float]:
    """0, 1 or 2 for each unit around an anchor, and the probability of the arguments' ends.

    The likeliest spans of each argument are tried in pairs. Inside a span, the role scores may
    leave holes, and give units to the other argument. If `anchored`, Arg2 starts at the anchor.
    """
    roles, ends = log_softmax(scores[:, :3]), log_softmax(scores[:, 3:].T)
    if anchored:
        ends[2] = np.where(_PLACES == REACH, 0, _NEVER)
        ends[3, :REACH] = _NEVER
        ends[:2, REACH] = _NEVER
    spans = ends[0::2, _FIRSTS] + ends[1::2, _LASTS]
    best = np.argsort(-spans, axis=1, kind="stable")[:, :_SPANS_TRIED]
    first, last = _FIRSTS[best][..., None], _LASTS[best][..., None]
    inside, edge = (first <= _PLACES) & (last >= _PLACES), (first == _PLACES) | (last == _PLACES)
    # The axes are Arg1's span, Arg2's span, the unit and its role.
    edge1, edge2 = edge[0][:, None], edge[1][None]
    allowed = np.stack([~edge1 & ~edge2, inside[0][:, None] & ~edge2, inside[1][None] & ~edge1], -1)
    choices = np.where(allowed, roles, _NEVER)
    ends_score = spans[0, best[0]][:, None] + spans[1, best[1]][None]
    totals = ends_score + _ROLE_WEIGHT * choices.max(axis=-1).sum(axis=-1)
    pair = np.unravel_index(totals.argmax(), totals.shape)
    return choices[pair].argmax(axis=-1), float(np.exp(ends_score[pair]))


def find_arguments(
    head: Callable[[Floats, Inputs], Floats],
    passage: Passage,
    vectors: Floats,
    relations: Sequence[Relation],
) -> list[Relation]:
    """The relations with their arguments. One is empty if the text leaves no room for it."""
    if not relations:
        return []
    starts = inputs.unit_starts(passage)
    edges = [*starts.tolist(), len(passage)]
    given = inputs.argument_inputs(passage, starts, relations)
    found = []
    for relation, scores, around, exists in zip(
        relations, head(vectors, given), given["around"], given["exists"], strict=True
    ):
        roles, probability = best_roles(scores, anchored=not relation.connective)
        arg1, arg2 = (
            tuple(
                index
                for unit in around[(roles == role) & (exists > 0)].tolist()
                for index in range(edges[unit], edges[unit + 1])
                if index not in relation.connective
            )
            for role in (1, 2)
        )
        sure = confidence(probability)
        found.append(relation._replace(arg1=arg1, arg2=arg2, argument_confidence=sure))
    return found
