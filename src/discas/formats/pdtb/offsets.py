"""Finding out how a file of offsets counts the characters of its raw text.

The PDTB Annotator counts as Java does: a byte order mark is a character, a CRLF is one, and an
emoji is two. Other tools count code points, and an editor may since have changed the line ends.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import product

from discas.formats.alignment import CharacterSpan

_DISPUTED = re.compile(r"(\r?\n)|([\U00010000-\U0010ffff])|([\u0300-\u036f])")
# For each group above, the widths that it may have been given. None is its length.
_WIDTHS = ((None, 1, 2), (None, 2), (None, 0))
_WITHOUT_SPACES = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")
_CLOSING = ".,;:!?)]\u3001\u3002\uff01\uff0c\uff1a\uff1b\uff1f"


class Counting:
    """One way of counting, as the points after which its offsets differ from the text's own."""

    def __init__(self, mark: int, places: Sequence[tuple[int, int]]) -> None:
        """`places` holds the end of each stretch that is counted otherwise, and by how much."""
        self.offsets, self.shifts = [0], [mark]
        for end, difference in places:
            self.shifts.append(self.shifts[-1] + difference)
            self.offsets.append(end + self.shifts[-1])

    def position(self, offset: int) -> int:
        return max(offset - self.shifts[bisect_right(self.offsets, offset) - 1], 0)

    def spans(self, spans: Sequence[CharacterSpan]) -> list[CharacterSpan]:
        return [(self.position(begin), self.position(end)) for begin, end in spans]


def countings(text: str) -> Iterator[Counting]:
    """Every way that makes a difference to this text, starting with code points."""
    disputed = [(m.end(), len(m[0]), (m.lastindex or 1) - 1) for m in _DISPUTED.finditer(text)]
    tried = []
    for widths in product(*_WIDTHS):
        places = [
            (end, width - length)
            for end, length, kind in disputed
            if (width := widths[kind]) is not None and width != length
        ]
        if places not in tried:
            tried.append(places)
            yield from (Counting(mark, places) for mark in (0, 1))


def cuts_word(text: str, position: int) -> bool:
    around = text[position - 1 : position + 1]
    return 0 < position < len(text) and all(map(_is_in_spaced_word, around))


def _is_in_spaced_word(character: str) -> bool:
    is_letter = unicodedata.category(character)[0] in "LMN"
    return is_letter and not unicodedata.name(character, "").startswith(_WITHOUT_SPACES)


def misfit(text: str, span: CharacterSpan) -> int:
    """0 for a span that falls on words, and the more the less likely it is that anyone drew it."""
    begin, end = span
    if end > len(text):
        return 4
    first, last = text[begin : begin + 1], text[end - 1 : end]
    untidy = (first.isspace() or first in _CLOSING) + last.isspace() if begin < end else 0
    return untidy + 2 * (cuts_word(text, begin) + cuts_word(text, end))
