"""Keeping headings out of relations: one may hold a whole relation, but never a part of one."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from discas.core.document import Document
from discas.core.values import Relation


def _numbers(document: Document) -> NDArray[np.int64] | None:
    if not (headings := [block for block in document.structure if block.kind == "heading"]):
        return None
    numbers = np.zeros(len(document.tokens), np.int64)
    for number, heading in enumerate(headings, 1):
        start, stop = document.token_offsets.span(heading.begin, heading.end)
        numbers[start:stop] = number
    return numbers


def heading_numbers(document: Document) -> NDArray[np.int64] | None:
    """For each token, its heading's number from 1, or 0 in the body. None without headings."""
    return document.derived(_numbers, "tokens", "structure")


def apart_from_headings(relations: Iterable[Relation], document: Document) -> list[Relation]:
    """The relations with their arguments inside their anchor's heading, or outside all headings.

    One that has no connective goes if that leaves an argument empty.
    """
    if (found := heading_numbers(document)) is None:
        return list(relations)
    numbers, kept = found.tolist(), []
    for relation in relations:
        own = numbers[relation.anchor]
        arg1, arg2 = (
            tuple(index for index in part if numbers[index] == own)
            for part in (relation.arg1, relation.arg2)
        )
        if relation.connective or (arg1 and arg2):
            kept.append(relation._replace(arg1=arg1, arg2=arg2))
    return kept
