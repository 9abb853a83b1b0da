"""Scoring the relations of links whose ends are given, as DISRPT's relation task gives them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from discas.core.document import Document
from discas.core.spans import edu_parts, flat_segments
from discas.core.tree_shape import SAME_UNIT
from discas.core.values import Link
from discas.decoding.probabilities import softmax
from discas.neural.encoders.quantise import Floats
from discas.neural.encoders.windows import Indices


def relation_chances(labels: Sequence[tuple[str, bool]], scores: Floats) -> dict[str, float]:
    """`labels` has each score's relation, and whether the link's direction allows it."""
    allowed = [i for i, (name, fits) in enumerate(labels) if fits and name != SAME_UNIT]
    allowed = allowed or list(range(len(labels)))
    chances: dict[str, float] = defaultdict(float)
    for index, chance in zip(allowed, softmax(scores[allowed]).tolist(), strict=True):
        chances[labels[index][0]] += chance
    return chances


def splits_of(document: Document, links: Sequence[Link], levels: Indices) -> Indices:
    """For each link, the (start, middle, stop) in segments of the node that it would stand for.

    One half is the dependent with all that depends on it. The other is the head with what joins it
    first: its nearer dependents, and those on its other side that a weaker break divides from it.
    """
    segments = flat_segments(document.edus, len(document.tokens))
    number = {segment.start: index for index, segment in enumerate(segments)}
    own = [
        (number[parts[0].start], number[parts[-1].start] + 1) if parts else (0, 1)
        for parts in edu_parts(document.edus)
    ]
    below = defaultdict(list)
    for link in links:
        below[link.head].append(link.dependent)
    whole = _with_dependents(own, links)

    def strongest_break(head: int, dependent: int) -> int:
        first, last = sorted((own[head][0], own[dependent][0]))
        return int(levels[first + 1 : last + 1].max(initial=0))

    splits = []
    for head, dependent, *_ in links:
        level, (start, stop) = strongest_break(head, dependent), own[head]
        is_after = dependent > head
        for other in below[head]:
            if (other > head) != is_after and strongest_break(head, other) + is_after <= level:
                start, stop = min(start, whole[other][0]), max(stop, whole[other][1])
        first, last = sorted((own[head], own[dependent]))
        split = (start, *whole[dependent]) if is_after else (*whole[dependent], stop)
        # Links that cross, or an EDU inside another, make no such halves.
        fits = split[0] <= first[0] < split[1] <= last[0] < split[2]
        splits.append(split if fits else (first[0], last[0], last[1]))
    return np.array(splits, np.int64)


def _with_dependents(own: list[tuple[int, int]], links: Sequence[Link]) -> list[tuple[int, int]]:
    """Each EDU's segments, widened by all that depend on it."""
    head_of = {link.dependent: link.head for link in reversed(links)}
    sides = []
    for side, order in (
        (0, range(len(own))),
        (1, sorted(range(len(own)), key=lambda e: -own[e][1])),
    ):
        edges: dict[int, int] = {}
        for first in order:
            edu: int | None = first
            while edu is not None and edu not in edges:
                edges[edu], edu = own[first][side], head_of.get(edu)
        sides.append(edges)
    return [(sides[0][edu], sides[1][edu]) for edu in range(len(own))]
