"""How a multiword token, such as don't or French du, becomes tokens."""

from collections.abc import Sequence
from typing import NamedTuple

from discas.core.values import ROOT


class Piece(NamedTuple):
    """One token of a surface form. Words are numbered within their sentence."""

    offset: int
    form: str
    words: range
    leader: int
    """The word whose tags and head the token takes."""


def uncut(surface: str, words: range, heads: Sequence[int | None]) -> Piece:
    """One token, led by its first word whose head lies outside it. `heads` have no cycle."""
    outward = [word for word in words if heads[word] not in words]
    # A word that hangs from the token by way of other words would make the token its own ancestor.
    leader = next((word for word in outward[:-1] if not _under(words, word, heads)), outward[-1])
    return Piece(0, surface, words, leader)


def _under(words: range, word: int, heads: Sequence[int | None]) -> bool:
    head = heads[word]
    while head is not None and head != ROOT and head not in words:
        head = heads[head]
    return head in words


def cut(surface: str, forms: Sequence[str], start: int, heads: Sequence[int | None]) -> list[Piece]:
    """A token for each of the words from `start` on, if they spell the surface; otherwise one."""
    if "".join(forms) != surface:
        return [uncut(surface, range(start, start + len(forms)), heads)]
    pieces, offset = [], 0
    for word, form in enumerate(forms, start):
        pieces.append(Piece(offset, form, range(word, word + 1), word))
        offset += len(form)
    return pieces
