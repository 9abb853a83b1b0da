"""Discontinuous connectives (either … or, if … then), joined from their parts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from discas.core.spans import runs
from discas.core.values import Relation, Span
from discas.lexicons.matching import Text

Pair = tuple[str, str]


def _parts(relations: Iterable[Relation]) -> Iterator[Span]:
    return (part for relation in relations for part in runs(relation.connective))


def mine_pairs(corpus: Sequence[tuple[Text, Sequence[Relation]]]) -> list[Pair]:
    """The pairs that are one connective at least half the times that the second is a connective
    and the first comes before it.
    """
    joined = Counter(
        (text.phrase(first), text.phrase(second))
        for text, relations in corpus
        for relation in relations
        for first, second in pairwise(runs(relation.connective))
    )
    chances = Counter(
        (first, second)
        for text, relations in corpus
        for part in _parts(relations)
        for first, second in joined
        if text.phrase(part) == second and text.before(part, first)
    )
    return sorted(pair for pair, count in joined.items() if 0 < chances[pair] <= 2 * count)


def join_pairs(text: Text, relations: Sequence[Relation], pairs: Iterable[Pair]) -> list[Relation]:
    """Join each continuous connective, in text order, to an earlier part that it pairs with."""
    firsts: dict[str, list[str]] = {}
    for first, second in pairs:
        firsts.setdefault(second, []).append(first)
    joined: list[Relation] = []
    owner: dict[int, int] = {}
    for relation in relations:
        [span] = runs(relation.connective)
        places = (text.before(span, first) for first in firsts.get(text.phrase(span), ()))
        # A part that is already followed by another is taken.
        free = [
            place
            for place in places
            if place
            and all(
                joined[owner[index]].connective[-1] < place.stop
                for index in range(*place)
                if index in owner
            )
        ]
        number = len(joined)
        if free:
            earlier = set(range(*max(free)))
            number = min((owner[index] for index in earlier if index in owner), default=number)
            if number < len(joined):
                earlier.update(joined[number].connective)
            relation = relation._replace(connective=(*sorted(earlier), *relation.connective))
        joined[number : number + 1] = [relation]
        owner.update(dict.fromkeys(relation.connective, number))
    return joined
