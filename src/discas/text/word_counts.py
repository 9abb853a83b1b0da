"""Lengths in words. A word is a token that holds a letter or a digit."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from discas.core.document import Document
from discas.core.spans import edu_parents, edu_parts
from discas.core.values import Edu, Span


class EduShape(NamedTuple):
    edu: Edu
    parent: int | None
    depth: int
    """The number of EDUs around it."""
    parts: list[Span]
    words: int
    """Without those of the EDUs inside it."""


def word_flags(forms: Iterable[str]) -> list[bool]:
    """Whether each token is a word."""
    return [form.isalnum() or (len(form) > 1 and any(map(str.isalnum, form))) for form in forms]


def word_count(document: Document) -> int:
    return sum(word_flags(token.form for token in document.tokens))


def edu_shapes(edus: Sequence[Edu], is_word: Iterable[bool]) -> Iterator[EduShape]:
    before = [0, *accumulate(is_word)]
    depths: list[int] = []
    for edu, parent, parts in zip(edus, edu_parents(edus), edu_parts(edus), strict=True):
        depths.append(0 if parent is None else depths[parent] + 1)
        words = sum([before[stop] - before[start] for start, stop in parts])
        yield EduShape(edu, parent, depths[-1], parts, words)
