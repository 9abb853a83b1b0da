"""The most probable well-formed bracketing.

A bracketing is a walk that goes up where an EDU opens and down where one closes, and ends on the
level at which it began. With a bound on the depth, Viterbi finds the best in linear time.
"""

from collections.abc import Iterable, Sequence
from math import inf
from typing import Final

import numpy as np

from discas.core.values import Span
from discas.decoding.brackets import BOTH, FLOOR, LEFT, NOTHING, RIGHT, Decisions, Floats, bonus

NONE: Final = 0
OPEN: Final = 1
RESUME: Final = 2
NEXT: Final = 3
"""What happens in the gap before a token: nothing, an embedded EDU opens, the outer EDU resumes,
or one EDU follows another."""


def gap_table(decisions: Decisions, starts: Floats) -> Floats:
    """The probability of NONE, OPEN, RESUME and NEXT before each token.

    A segment starts exactly where an EDU opens or has just closed, which fixes how often both
    happen. Where the layer's figures disagree, `starts` says whether and the others say how.
    """
    opens, closed = decisions.opens, np.roll(decisions.closes, 1)
    both = np.clip(opens + closed - starts, 0, np.minimum(opens, closed))
    neither = (starts - opens - closed).clip(0)
    kinds = np.stack([opens - both, closed - both, both + neither], axis=1)
    kinds *= (starts / kinds.sum(axis=1).clip(FLOOR))[:, None]
    return np.column_stack([1 - starts, kinds])


def token_table(gaps: Floats) -> Floats:
    """Each token's class probabilities, from those of the gaps on its two sides."""
    opens = gaps[:, OPEN] + gaps[:, NEXT]
    closes = np.append(gaps[1:, RESUME] + gaps[1:, NEXT], 1)
    columns = (1 - opens) * (1 - closes), opens * (1 - closes), (1 - opens) * closes, opens * closes
    return np.stack(columns, axis=1).clip(0, 1)


def best_classes(
    decisions: Decisions, blocks: Iterable[Span], max_depth: int, threshold: float = 0.5
) -> list[int]:
    """Each token's class. `blocks` cover the tokens in order, and no EDU leaves its block."""
    if decisions.starts is None:
        return _best_by_tokens(decisions.log_scores(threshold), blocks, max_depth)
    scores = np.log(gap_table(decisions, decisions.starts).clip(FLOOR))
    scores[:, NONE] -= bonus(threshold)
    return _best_by_gaps(scores, blocks, max_depth)


def _best_by_tokens(scores: Floats, blocks: Iterable[Span], max_depth: int) -> list[int]:
    # A level is the number of EDUs that are open between two tokens.
    level_class = np.full((len(scores), max_depth + 1), NOTHING)
    level_class[scores[:, BOTH] > scores[:, NOTHING], :-1] = BOTH
    level_class[:, 0] = BOTH
    staying = np.take_along_axis(scores, level_class, axis=1)
    steps = np.column_stack([scores[:, LEFT], scores[:, RIGHT], staying]).tolist()
    levels = np.array([0, *(level for a, b in blocks for level in _best_walk(steps[a:b]))])
    change, stayed = np.diff(levels), level_class[np.arange(len(scores)), levels[1:]]
    classes: list[int] = np.select([change > 0, change < 0], [LEFT, RIGHT], stayed).tolist()
    return classes


def _best_by_gaps(scores: Floats, blocks: Iterable[Span], max_depth: int) -> list[int]:
    # A level is the number of EDUs around a token's own.
    cut = scores[:, NEXT] > scores[:, NONE]
    staying = np.maximum(scores[:, NEXT], scores[:, NONE])
    steps = np.column_stack([scores[:, OPEN], scores[:, RESUME], *[staying] * max_depth]).tolist()
    levels = []
    for start, stop in blocks:
        cut[start] = True
        levels += [0, *_best_walk(steps[start + 1 : stop])]
    change = np.diff(levels, prepend=0)
    opens, closed = ((change == way) | (cut & (change == 0)) for way in (1, -1))
    classes: list[int] = (LEFT * opens + RIGHT * np.roll(closed, -1)).tolist()
    return classes


def _best_walk(steps: Sequence[Sequence[float]]) -> list[int]:
    """The level after each step, from 0 back to 0.

    A step holds the score of going up, of going down, and of staying on each level.
    """
    if not steps:
        return []
    # Levels count from 1 here, between two that cannot be reached.
    levels = range(1, len(steps[0]) - 1)
    best = [-inf, 0.0, *[-inf] * len(levels)]
    trail = []
    for step in steps:
        up, down = step[0], step[1]
        reached, came_from = best.copy(), [0]
        for level in levels:
            score, source = best[level] + step[level + 1], level
            if (other := best[level - 1] + up) > score:
                score, source = other, level - 1
            if (other := best[level + 1] + down) > score:
                score, source = other, level + 1
            reached[level] = score
            came_from.append(source)
        best = reached
        trail.append(came_from)
    walk, level = [], 1
    for came_from in reversed(trail):
        walk.append(level - 1)
        level = came_from[level]
    return walk[::-1]
