"""Finding sentence starts from punctuation and layout."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Final

from discas.core.layers import Span, Token

_FINAL: Final = frozenset(".!?…")
_CLOSING: Final = frozenset("\"'”’»)]")
_OPENING: Final = frozenset("\"'“‘«([—–-")


def follows_final_mark(forms: Sequence[str], index: int) -> bool:
    """Whether a word that could open a sentence follows . ! or ?, closing marks aside."""
    first = forms[index][0]
    if not (first.isupper() or first.isdigit() or first in _OPENING):
        return False
    before = [form for form in forms[max(index - 3, 0) : index] if form not in _CLOSING]
    return bool(before) and set(before[-1]) <= _FINAL


def punctuated_starts(tokens: Sequence[Token]) -> list[int]:
    forms = [token.form for token in tokens]
    return [
        index
        for index in range(1, len(tokens))
        if tokens[index].begin > tokens[index - 1].end and follows_final_mark(forms, index)
    ]


def line_starts(text: str, tokens: Sequence[Token]) -> list[int]:
    return [
        index
        for index, (before, token) in enumerate(pairwise(tokens), 1)
        if not {"\n", "\r"}.isdisjoint(text[before.end : token.begin])
    ]


def spans_from_starts(starts: Iterable[int], token_count: int) -> list[Span]:
    return [Span(start, stop) for start, stop in pairwise(sorted({0, token_count, *starts}))]
