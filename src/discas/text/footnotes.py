"""Footnote marks and numbered citations in running text: [3], .12, ¹² and †."""

from collections.abc import Iterator
from typing import Final

import regex

SUPERSCRIPT: Final = "[⁰¹²³⁴-⁹]"
_NUMBERS: Final = r"\d{1,3}(?:[,;–-] ?\d{1,3}){0,20}"
_BRACKETED: Final = (
    rf"\[ ?(?:\^\w{{1,20}}|(?:(?i:note|nb?)\s)?{_NUMBERS}|[a-z]|citation\sneeded"
    r"|réf\.\s(?:nécessaire|souhaitée)) ?\]"
)
# After these, a number is what they count: Art.5, vol.2.
_COUNTERS: Final = "art|chap|eqs|ext|figs?|nos|para?|ref|sect?|tab|ver|vols?"
_CLOSERS: Final = r"[\"'”’»)]{0,2}"
_AFTER_WORD: Final = rf"(?:\p{{L}}\p{{M}}*){{3}}(?<!\b(?i:{_COUNTERS}))|[\"”»)%]"
_MARK: Final = regex.compile(
    "|".join(
        [
            rf"{_BRACKETED}(?:\s?[,–-]\s?{_BRACKETED})*",
            rf"(?<=\S){SUPERSCRIPT}+(?:[,˒⁻–-]{SUPERSCRIPT}+)*",
            rf"(?=\d)(?<=(?:{_AFTER_WORD})[.!?]{_CLOSERS}){_NUMBERS}(?=\s*+(?:$|[^\p{{Ll}}\d%]))"
            r"(?!\S)",
            rf"(?=\d)(?<=(?:{_AFTER_WORD})[,;]{_CLOSERS}){_NUMBERS}(?=\s)",
            r"(?<=[\p{L}\p{M}.,;:!?”»)])[*†‡]{1,3}(?!\S)",
        ]
    )
)
# "[3] shows that…" makes the citation the subject of a new sentence.
_AFTER_STOP: Final = regex.compile(r"(?<=(?<!\bal)[.!?]\s+)")
_LOWER_CASE: Final = regex.compile(r"\s+\p{Ll}")


def footnote_marks(text: str) -> Iterator[tuple[int, int]]:
    """Their offsets. A list of citations, as in "[1], [2]", is one mark."""
    for mark in _MARK.finditer(text):
        if not (_LOWER_CASE.match(text, mark.end()) and _AFTER_STOP.match(text, mark.start())):
            yield mark.span()
