"""The runs of flat segments that may be an argument."""

from typing import Final, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Numbers: TypeAlias = NDArray[np.intp]
WIDEST: Final = 10
"""The most segments in an argument. With FARTHEST, it keeps work linear in long sentences."""
FARTHEST: Final = 12
"""The most segments between the two arguments."""

_ARG2: Final = np.array(
    [(first, last) for first in range(-3, 2) for last in range(max(first, -1), first + WIDEST)]
).T
_BEFORE: Final = np.array(
    [(-gap - width, -gap - 1) for gap in range(FARTHEST + 1) for width in range(1, WIDEST + 1)]
).T
_AFTER: Final = np.array([(gap + 1, gap + width) for gap in (0, 1) for width in range(1, WIDEST)]).T
_AROUND: Final = np.array([(-before, after) for before in range(1, 5) for after in range(1, 6)]).T


class Runs(NamedTuple):
    """Segments `first` to `last`, both included, as candidates for relation number `owner`."""

    owner: Numbers
    first: Numbers
    last: Numbers

    def take(self, chosen: NDArray[np.intp] | NDArray[np.bool_]) -> "Runs":
        return Runs(self.owner[chosen], self.first[chosen], self.last[chosen])


def _grid(firsts: Numbers, lasts: Numbers, offsets: Numbers, count: int) -> Runs:
    first, last = firsts[:, None] + offsets[0], lasts[:, None] + offsets[1]
    owner, column = np.nonzero((first >= 0) & (last < count))
    return Runs(owner, first[owner, column], last[owner, column])


def arg2_runs(sentence: Numbers, anchors: Numbers, from_anchor: bool) -> Runs:
    """Runs that start in the anchor's sentence and end in it, or with a later one.

    `sentence` holds each segment's sentence number, and then -1.
    """
    offsets = _ARG2[:, _ARG2[0] == 0] if from_anchor else _ARG2
    owner, first, last = runs = _grid(anchors, anchors, offsets, len(sentence) - 1)
    own = sentence[anchors[owner]]
    whole = (first == anchors[owner]) & (sentence[last + 1] == own + 2) & (sentence[last] > own)
    return runs.take((sentence[first] == own) & ((sentence[last] == own) | whole))


def arg1_runs(sentence: Numbers, arg2: Runs, adjacent: bool) -> Runs:
    """Runs before each Arg2, and runs after or around it within its sentence."""
    count = len(sentence) - 1
    offsets = _BEFORE[:, _BEFORE[1] == -1] if adjacent else _BEFORE
    owner, first, last = runs = _grid(arg2.first, arg2.first, offsets, count)
    opens, closes = sentence[first] != sentence[first - 1], sentence[last] != sentence[last + 1]
    touches = last + 1 == arg2.first[owner]
    near = sentence[last] == sentence[arg2.first[owner]]
    fresh = sentence[arg2.first] != sentence[arg2.first - 1]
    back = sentence[arg2.first[owner]] - sentence[last]
    likely = touches | near | (fresh[owner] & (back <= 4) & (opens | (closes & (back == 1))))
    parts = [runs.take(np.where(sentence[first] == sentence[last], likely, adjacent & opens))]
    for start, offsets in ((arg2.last, _AFTER), (arg2.first, _AROUND)):
        owner, first, last = runs = _grid(start, arg2.last, offsets, count)
        own = sentence[arg2.first[owner]]
        parts.append(runs.take((sentence[first] == own) & (sentence[last] == own)))
    joined = Runs(*(np.concatenate(column) for column in zip(*parts, strict=True)))
    return joined.take(np.argsort(joined.owner, kind="stable"))
