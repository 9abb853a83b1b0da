"""Whether a piece of a text runs left to right or right to left.

A browser's `dir="auto"` goes by the first letter, and so turns round an English sentence that opens
with a Hebrew word.
"""

from collections import Counter
from typing import Final
from unicodedata import bidirectional

from discas.core.document import Document

_RIGHT_TO_LEFT_LANGUAGES: Final = frozenset(
    {"ar", "ara", "ckb", "dv", "fa", "fas", "he", "heb", "ps", "sd", "ug", "ur", "urd", "yi"}
)
_UNNAMED_LANGUAGES: Final = frozenset({"", "mul", "multi", "und", "x", "xx"})
_OF_CLASS: Final = {"L": "ltr", "R": "rtl", "AL": "rtl"}


class Direction:
    def __init__(self, document: Document) -> None:
        letters: Counter[str | None] = Counter()
        for character, count in Counter(document.text).items():
            letters[_OF_CLASS.get(bidirectional(character))] += count
        language = document.language.lower().replace("_", "-").partition("-")[0]
        leftward = language in _RIGHT_TO_LEFT_LANGUAGES or (
            language in _UNNAMED_LANGUAGES and letters["rtl"] > 2 * letters["ltr"]
        )
        self._main, self._other = ("rtl", "ltr") if leftward else ("ltr", "rtl")
        self._mixed = letters[self._other] > 0

    def of(self, text: str) -> str:
        """The document's direction, unless the other has the first letter, the last and most."""
        if not self._mixed:
            return self._main
        letters = _letters(text)
        mostly_other = 2 * letters.count(self._other) > len(letters)
        return (
            self._other if mostly_other and letters[0] == letters[-1] == self._other else self._main
        )

    def around(self, before: str, word: str, after: str) -> str:
        """The order of a word and its two sides, which in a quotation is the quotation's."""
        if self._mixed:
            left, own, right = map(_letters, (before, word, after))
            if {*left[-1:], *own, *right[:1]} == {self._other}:
                return self._other
        return self.of(before + word + after)


def is_right_to_left(text: str) -> bool:
    """Whether most of its letters are."""
    letters = _letters(text)
    return 2 * letters.count("rtl") > len(letters)


def _letters(text: str) -> list[str]:
    return [_OF_CLASS[kind] for kind in map(bidirectional, text) if kind in _OF_CLASS]
