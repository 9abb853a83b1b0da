"""How a multiword token, such as don't or French du, becomes tokens."""

from collections.abc import Sequence
from typing import NamedTuple


class Piece(NamedTuple):
    """One token of a surface form. Words are numbered within their sentence."""

    offset: int
    form: str
    words: range
    leader: int
    """The word whose tags and head the token takes."""


def uncut(surface: str, words: range, heads: Sequence[int | None]) -> Piece:
    """One token, led by its first word whose head lies outside it."""
    return Piece(0, surface, words, next((w for w in words if heads[w] not in words), words[0]))


def cut(surface: str, forms: Sequence[str], start: int, heads: Sequence[int | None]) -> list[Piece]:
    """A token for each of the words from `start` on, if they spell the surface; otherwise one."""
    if "".join(forms) != surface:
        return [uncut(surface, range(start, start + len(forms)), heads)]
    pieces, offset = [], 0
    for word, form in enumerate(forms, start):
        pieces.append(Piece(offset, form, range(word, word + 1), word))
        offset += len(form)
    return pieces
