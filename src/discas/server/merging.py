"""Fitting predictions around what a person has annotated so far, which always wins."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from discas.core.cas.discourse import anchor, own_spans, well_nested
from discas.core.spans import edu_parents, runs
from discas.core.values import Edu, Relation, Span


class Given(NamedTuple):
    """A person's relation. Its type is empty if they have not chosen one."""

    relation: Relation
    place: Span | None
    """Where its Relation annotation lies; None for a connective on its own."""


class Rejected(NamedTuple):
    """What a person left behind when they deleted uploaded relations."""

    connective_tokens: frozenset[int] = frozenset()
    second_arguments: frozenset[Span] = frozenset()

    def covers(self, relation: Relation) -> bool:
        if relation.connective:
            return not self.connective_tokens.isdisjoint(relation.connective)
        return not self.second_arguments.isdisjoint(runs(relation.arg2)[:1])


def merge_edus(predicted: Sequence[Edu], given: Sequence[Edu]) -> list[Edu]:
    """The given EDUs, and what they leave of the predicted ones."""
    covered: list[list[int]] = []
    for edu in given:
        if covered and edu.start <= covered[-1][1]:
            covered[-1][1] = max(covered[-1][1], edu.stop)
        else:
            covered.append([edu.start, edu.stop])
    starts = [start for start, _ in covered]
    spans = {edu[:2] for edu in given}
    edges = sorted({edge for span in spans for edge in span})

    def stretch_at(token: int) -> list[int] | None:
        index = bisect_right(starts, token) - 1
        return covered[index] if index >= 0 and token < covered[index][1] else None

    merged = list(given)
    for edu, parent in zip(predicted, edu_parents(predicted), strict=True):
        if parent is not None and predicted[parent][:2] in spans:
            # The person has the EDU around it, and may not have come to this one yet.
            if bisect_left(edges, edu.start) == bisect_right(edges, edu.stop):
                merged.append(edu)
            continue
        first, last = stretch_at(edu.start), stretch_at(edu.stop - 1)
        start, stop = first[1] if first else edu.start, last[0] if last else edu.stop
        merged.append(edu._replace(start=start, stop=stop))
    return well_nested(merged)


def _completed(own: tuple[int, ...], predicted: tuple[int, ...]) -> tuple[int, ...]:
    """The parts of a discontinuous span are accepted one at a time, so some may yet follow."""
    return predicted if set(runs(own)) <= set(runs(predicted)) else own


def _filled(own: Relation, predicted: Relation) -> Relation:
    def argument(
        mine: tuple[int, ...], theirs: tuple[int, ...], other: Sequence[int]
    ) -> tuple[int, ...]:
        return _completed(mine, tuple(sorted(set(theirs).difference(other, own.connective))))

    return predicted._replace(
        type=own.type or predicted.type,
        arg1=argument(own.arg1, predicted.arg1, own.arg2),
        arg2=argument(own.arg2, predicted.arg2, own.arg1),
        senses=own.senses or predicted.senses,
    )


def _signs(given: Given) -> list[tuple[bool, Span]]:
    """By what to find its prediction: whether that has a connective, and where."""
    relation, place = given
    if relation.connective:
        return [(True, run) for run in runs(relation.connective)]
    places = ([anchor(relation)] if relation.arg2 else []) + ([place] if place else [])
    untyped = [(True, place)] if place and not relation.type else []
    return untyped + [(False, Span(start, start + 1)) for start, _ in places]


def merge_relations(
    predicted: Sequence[Relation], given: Sequence[Given], rejected: Rejected
) -> list[tuple[Relation, int | None]]:
    """The given relations with their gaps filled, each with its index in `given`, and the
    predicted ones that contradict none of them and were not rejected."""
    found: dict[tuple[bool, Span], list[int]] = defaultdict(list)
    for index, relation in enumerate(predicted):
        for span in runs(relation.connective) or [anchor(relation)]:
            found[bool(relation.connective), span].append(index)
    # A relation whose first word is taken is suggested on the next one.
    for index, span in enumerate(own_spans(predicted, 0)):
        if not predicted[index].connective and span != anchor(predicted[index]):
            found[False, span].append(index)
    merged: list[tuple[Relation, int | None]] = []
    taken: set[int] = set()
    for number, own in enumerate(given):
        relation = own.relation
        matches = [
            index
            for sign in _signs(own)
            for index in found[sign]
            if _completed(relation.connective, predicted[index].connective)
            == predicted[index].connective
        ]
        if (free := next((index for index in matches if index not in taken), None)) is not None:
            taken.add(free)
            merged.append((_filled(relation, predicted[free]), number))
        elif matches and own.place is None:
            continue  # A further part of a connective that is there already.
        elif relation.connective or (relation.arg1 and relation.arg2):
            kind = relation.type or ("Explicit" if relation.connective else "Implicit")
            merged.append((relation._replace(type=kind), number))
    connectives = {token for relation, _ in merged for token in relation.connective}
    second_arguments = {token for r, _ in merged if not r.connective for token in r.arg2}
    for index, relation in enumerate(predicted):
        if relation.connective:
            clashes = not connectives.isdisjoint(relation.connective)
        else:
            clashes = 2 * len(second_arguments.intersection(relation.arg2)) > len(relation.arg2)
        if index not in taken and not clashes and not rejected.covers(relation):
            merged.append((relation, None))
    return merged
