"""Paragraphs from the lines of a PDF file, which marks none: by spacing, indents and type."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Final

import regex

from discas.formats.documents.pdf_pages import NOTE_MARK, Line, leading
from discas.formats.documents.prose import space_between

# Word's bullets are characters of a symbol font, in the private use area.
_BULLET: Final = regex.compile(rf"[•◦▪▫■□●○‣⁃∙➢✓\x7f\uf000-\uf0ff{NOTE_MARK}]\s*")
_ITEM: Final = regex.compile(r"(?:\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)]|[-–*·])\s+")
_FINISHED: Final = regex.compile(r"[.!?:…。！？][\s\"'”’»)\]]*$")
_WORD: Final = regex.compile(r"\p{L}+(?:-\p{L}+)*")
_BROKEN: Final = regex.compile(r"(?r)\p{L}+(?:-\p{L}+)*(?=-$)")
# These start far more compounds than they start plain words.
_COMPOUND_STARTS: Final = frozenset(
    {"well", "self", "non", "half", "so", "twenty", "thirty", "forty", "fifty", "peut", "celui"}
)
_NEIGHBOURS: Final = 4


def paragraphs(lines: Sequence[Line]) -> list[str]:
    spacing = leading(lines)
    texts = [line.text.lower() for line in lines]
    words: set[str] = set()
    for before, text in pairwise(["", *texts]):
        # The halves of a broken word are no words.
        found = _WORD.findall(text)
        for word in found[before.endswith("-") : len(found) - text.endswith("-")]:
            words.update([word, *word.split("-")])
    found_paragraphs: list[list[str]] = []
    for index, line in enumerate(lines):
        if not index or _starts_paragraph(lines, index, spacing):
            marker = _BULLET.match(line.text) or _ITEM.match(line.text)
            found_paragraphs.append([line.text[marker.end() :] if marker else line.text])
            continue
        parts = found_paragraphs[-1]
        if regex.search(r"\S[-–—/]$", parts[-1][-2:]):
            if _is_one_word(parts[-1], line.text, words):
                parts[-1] = parts[-1][:-1]
        else:
            parts.append(space_between(parts[-1], line.text))
        parts.append(line.text)
    return ["".join(parts) for parts in found_paragraphs]


def _is_one_word(line: str, following: str, words: set[str]) -> bool:
    """Whether a hyphen at a line's end is the typesetter's, judged by the document's own words."""
    start, end = _BROKEN.search(line), _WORD.match(following)
    if not start or not end or (end[0][0].isupper() and not start[0].isupper()):
        return False
    first, second = start[0].lower(), end[0].lower()
    if first + second in words:
        return True
    are_words = first in words and second in words and min(len(first), len(second)) > 3
    is_compound = f"{first}-{second}" in words or "-" in first + second or len(first) == 1
    return not (are_words or is_compound or first in _COMPOUND_STARTS)


def _column(lines: Sequence[Line], index: int) -> tuple[float, float]:
    """The left and right edges of the lines around one."""
    line = lines[index]
    near = lines[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1]
    column = [line] + [
        other
        for position, other in enumerate(near, max(index - _NEIGHBOURS, 0))
        if other.size == line.size
        and (other.is_above(line) if position < index else line.is_above(other))
    ]
    return min(other.left for other in column), max(other.right for other in column)


def _starts_paragraph(lines: Sequence[Line], index: int, spacing: float) -> bool:
    before, line = lines[index - 1], lines[index]
    if _BULLET.match(line.text):
        return True
    finished = bool(_FINISHED.search(before.text[-8:]))
    left, right = _column(lines, index - 1)
    # A line is cut short if the next word would have had room on it.
    first_word = (line.right - line.left) * (len(line.text.split()[0]) + 1) / len(line.text)
    room = right - before.right - first_word
    below = before.is_above(line)
    step = (before.baseline - line.baseline) / max(line.size, before.size)
    spaced = below and step > spacing + 0.25
    if _ITEM.match(line.text):
        items = sum(bool(_ITEM.match(each.text)) for each in lines[index - 1 : index + _NEIGHBOURS])
        if finished or spaced or room > 0 or items > 1:
            return True
    # Browsers draw bullets as shapes, so that only the indent shows a list.
    is_listed = min(before.left, line.left) - left > 1.5 * line.size
    if is_listed and abs(before.left - line.left) < 1 and room > (right - left) / 2:
        return True
    change = abs(before.size - line.size) / line.size
    if line.text[0].islower() and not finished:
        return change > 0.25
    if spaced or change > 0.08:
        return True
    if before.bold != line.bold and (finished or room > 0):
        return True
    if not finished:
        return room > (right - left) / 2 and line.text[0].isupper() and before.text[-1] != ","
    indent = line.left - (before.left if below else _column(lines, index)[0])
    is_indented = indent > 0.7 * line.size and not (
        _BULLET.match(before.text) or _ITEM.match(before.text)
    )
    return not line.text[0].islower() and (is_indented or room > (right - left) / 10)
