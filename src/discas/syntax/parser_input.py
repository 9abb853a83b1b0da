"""Text as an outside parser expects it, with the way back to the text as given."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import Final

import regex

from discas.core.spans import paragraph_starts
from discas.core.values import Token
from discas.text.sentences import spans_from_starts

# Tokenisers take quadratic time over one endless word, so it is passed on in parts.
_LONGEST_WORD: Final = 500
_WORD: Final = regex.compile(rf"[^\s\p{{Cc}}\p{{Cs}}\u200b\ufeff]{{1,{_LONGEST_WORD}}}")
_LETTER_WITH_MARKS: Final = regex.compile(r".\p{M}*")
# Programs that wrap lines break a compound after its hyphen.
_WRAPPED: Final = regex.compile(r"(?<=[\p{L}\p{M}]-)\r?\n\p{L}")


class Paragraph:
    """Its `text` has single spaces, composed accents and no control characters."""

    def __init__(self, original: str, words: Sequence[Token]) -> None:
        pieces: list[str] = []
        self._begins: list[int] = []
        self._ends: list[int] = []
        for word in words:
            if pieces and not _WRAPPED.match(original, self._ends[-1]):
                pieces.append(" ")
                self._begins.append(self._ends[-1])
                self._ends.append(word.begin)
            for composed, begin, end in _composed(word):
                # The first character stands for all that composing took away.
                first_end = end - len(composed) + 1
                pieces.append(composed)
                self._begins += [begin, *range(first_end, end)]
                self._ends += range(first_end, end + 1)
        self.text = "".join(pieces)

    def offsets(self, begin: int, end: int) -> tuple[int, int]:
        """Where a stretch of `text` lies in the original."""
        return self._begins[begin], self._ends[end - 1]


def paragraphs(text: str) -> Iterator[Paragraph]:
    words = [Token(match.start(), match.end(), match[0]) for match in _WORD.finditer(text)]
    for start, stop in spans_from_starts(paragraph_starts(text, words), len(words)):
        yield Paragraph(text, words[start:stop])


def clean_form(form: str) -> str:
    """A token's form in the same shape, and never empty."""
    form = form[:_LONGEST_WORD]
    return (
        form
        if form.isalnum() and form.isascii()
        else " ".join(p.text for p in paragraphs(form)) or "_"
    )


def _composed(word: Token) -> Iterator[tuple[str, int, int]]:
    if unicodedata.is_normalized("NFC", word.form):
        yield word.form, word.begin, word.end
        return
    for letter in _LETTER_WITH_MARKS.finditer(word.form):
        composed = min(unicodedata.normalize("NFC", letter[0]), letter[0], key=len)
        yield composed, word.begin + letter.start(), word.begin + letter.end()
