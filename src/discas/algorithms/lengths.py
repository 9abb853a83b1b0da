"""Lengths in words. A word is a token that holds a letter or a digit."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from discas.core.document import Document
from discas.core.layers import Span
from discas.core.spans import edu_parents, edu_parts


class EduShape(NamedTuple):
    parent: int | None
    depth: int
    """The number of EDUs around it."""
    parts: list[Span]
    words: int
    """Without those of the EDUs inside it."""


def word_flags(document: Document) -> list[bool]:
    """Whether each token is a word."""
    forms = [token.form for token in document.tokens]
    return [form.isalnum() or any(map(str.isalnum, form)) for form in forms]


def word_count(document: Document) -> int:
    return sum(word_flags(document))


def edu_shapes(document: Document) -> Iterator[EduShape]:
    before = [0, *accumulate(word_flags(document))]
    depths: list[int] = []
    for parent, parts in zip(edu_parents(document.edus), edu_parts(document.edus), strict=True):
        depths.append(0 if parent is None else depths[parent] + 1)
        words = sum(before[stop] - before[start] for start, stop in parts)
        yield EduShape(parent, depths[-1], parts, words)
