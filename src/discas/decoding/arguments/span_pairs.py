"""The argument decoder: from scores for the units around an anchor to two spans of them."""

from functools import lru_cache
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from discas.decoding.probabilities import log_softmax

Floats: TypeAlias = NDArray[np.float32]
Flags: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.int64]

SPANS_TRIED: Final = 5
NEVER: Final = -1e4
_ROLE_WEIGHT: Final = 0.5


@lru_cache(4)
def _spans(width: int) -> tuple[Indices, Indices, Flags, Flags]:
    """Every span's first and last unit, and masks of its units and of its two ends."""
    places, (firsts, lasts) = np.arange(width), np.triu_indices(width)
    inside = (firsts[:, None] <= places) & (lasts[:, None] >= places)
    return firsts, lasts, inside, (firsts[:, None] == places) | (lasts[:, None] == places)


class SpanPairs:
    """For each relation, the likeliest spans of each argument, in all their pairs.

    Inside a span, the role scores may leave holes, and give units to the other argument.

    Args:
        scores: For each relation and each unit around its anchor, which is the middle one: the
            three roles (neither, Arg1, Arg2), then as the first and last unit of each argument.
        anchored: For each relation, whether its Arg2 starts at the anchor.
        barred: The units that are in neither argument of a relation.

    Attributes:
        ends: For each relation and pair, the log probability of its four ends.
        totals: The same with the roles' scores, by which the best pair is chosen.
    """

    def __init__(self, scores: Floats, anchored: Flags, barred: Flags | None = None) -> None:
        count, width, _ = scores.shape
        (firsts, lasts, inside, edge), middle = _spans(width), width // 2
        # The long axis goes last, where numpy's reductions are fast.
        columns = np.ascontiguousarray(scores.transpose(2, 0, 1))
        roles, ends = log_softmax(columns[:3], axis=0), log_softmax(columns[3:])
        if barred is not None:
            # What the head gave them is not shared out, so the second best stays as doubtful.
            roles[1:, barred] = ends[:, barred] = NEVER
        ends[2, anchored] = np.where(np.arange(width) == middle, 0, NEVER)
        ends[3, anchored, :middle] = NEVER
        ends[:2, anchored, middle] = NEVER
        spans = ends[0::2].take(firsts, axis=-1) + ends[1::2].take(lasts, axis=-1)
        best, likelihoods = _highest(spans, SPANS_TRIED)
        inside, edge = inside[best], edge[best]
        # The axes are the relation, Arg1's span, Arg2's span and the unit.
        free1, free2 = ~edge[0][:, :, None], ~edge[1][:, None]
        allowed = free1 & free2, inside[0][:, :, None] & free2, inside[1][:, None] & free1
        self._choices = [
            np.where(ok, own[:, None, None], NEVER).reshape(count, -1, width)
            for ok, own in zip(allowed, roles, strict=True)
        ]
        neither, first, second = self._choices
        self.ends: Floats = (likelihoods[0][:, :, None] + likelihoods[1][:, None]).reshape(
            count, -1
        )
        best_roles = np.maximum(np.maximum(neither, first), second)
        self.totals: Floats = self.ends + _ROLE_WEIGHT * best_roles.sum(axis=-1)

    def roles(self, pairs: Indices) -> Indices:
        """0, 1 or 2 for each unit. `pairs` has a row of pairs' numbers for each relation."""
        rows = np.arange(len(pairs))[:, None]
        neither, first, second = (choice[rows, pairs] for choice in self._choices)
        return np.where(second > np.maximum(neither, first), 2, first > neither)


def _highest(values: Floats, count: int) -> tuple[Indices, Floats]:
    """The places and values of the highest along the last axis, the earlier of equals first."""
    rows = values.reshape(-1, values.shape[-1]).copy()
    places, found, each = [], [], np.arange(len(rows))
    for _ in range(count):
        places.append(best := rows.argmax(axis=1))
        found.append(rows[each, best])
        rows[each, best] = -np.inf
    shape = *values.shape[:-1], count
    return np.stack(places, 1).reshape(shape), np.stack(found, 1).reshape(shape)
