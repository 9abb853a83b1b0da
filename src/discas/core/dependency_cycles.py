"""Finding dependencies that are not a tree."""

from collections.abc import Sequence

from discas.core.values import ROOT


def first_in_cycle(heads: Sequence[int | None]) -> int | None:
    """A word that is its own ancestor, if there is one."""
    visited_from = [-1] * len(heads)
    for start in range(len(heads)):
        word: int | None = start
        while word is not None and word != ROOT and visited_from[word] < 0:
            visited_from[word] = start
            word = heads[word]
        if word is not None and word != ROOT and visited_from[word] == start:
            return word
    return None
