"""Shaping a relation's arguments."""

import unicodedata
from collections.abc import Sequence

from discas.core.spans import runs
from discas.core.values import Token


def is_punctuation(form: str) -> bool:
    # Unicode counts % and & as punctuation, but they are read as words.
    return all(unicodedata.category(char)[0] == "P" and char not in "%&#@" for char in form)


def is_word(form: str) -> bool:
    return any(map(str.isalnum, form))


def trim_punctuation(indices: Sequence[int], tokens: Sequence[Token]) -> tuple[int, ...]:
    """An argument without the punctuation at the edges of its parts, as in the Penn Discourse
    Treebank. An argument that is all punctuation stays as it is.
    """
    kept: list[int] = []
    for start, stop in runs(indices):
        words = [index for index in range(start, stop) if not is_punctuation(tokens[index].form)]
        if words:
            kept += range(words[0], words[-1] + 1)
    return tuple(kept or indices)
