"""The lines of a PDF file in reading order, with its notes apart."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, pairwise
from typing import Final

import regex

from discas.formats.documents.pdf_lines import INITIAL, Line, Page, usual_size
from discas.formats.documents.pdf_margins import (
    beside_the_text,
    line_numbers,
    marginal_heads,
    running_heads,
)
from discas.formats.documents.pdf_notes import FINISHED, Notes

_CONTENTS_ENTRY: Final = regex.compile(r"(?r)(?:[.·…] ?){5}\s*(?:\d{1,4}|[ivx]{1,6})$")
_WORD: Final = regex.compile(r"\p{L}+")
_ONE_LETTER_WORDS: Final = "AIOÀÁÈÉEYUАВИКОСУЯ"
_MOST_INITIALS: Final = 50


def body_and_notes(
    pages: Sequence[Page], is_word: Callable[[str], bool]
) -> tuple[list[Line], list[Line]]:
    """Both without what is in the margins. `is_word` takes a word in lower case."""
    pages = [page._replace(lines=_without_contents(page.lines)) for page in pages]
    pages = _without(pages, line_numbers(pages))
    size = usual_size(line for page in pages for line in page.lines)
    pages = [page._replace(lines=_with_initials(page.lines, is_word)) for page in pages]
    sides = [beside_the_text(page, size) for page in pages]
    pages = _without(pages, {line for side in sides for line in side})
    pages = [page._replace(lines=_in_order(page.lines)) for page in pages]
    pages = _without(pages, running_heads(pages, size))
    heads, notes = marginal_heads(sides), Notes(size)
    body: list[Line] = []
    for page, side in zip(pages, sides, strict=True):
        own = [line for line in side if line not in heads]
        lines, remarks = _with_side_headings(page.lines, own, body[-1:])
        body += notes.take_from(page._replace(lines=lines), remarks)
    return body, [line for line in notes.lines if line.text.strip()]


def _without(pages: Sequence[Page], gone: set[Line]) -> list[Page]:
    return [page._replace(lines=[x for x in page.lines if x not in gone]) for page in pages]


def _without_contents(lines: list[Line]) -> list[Line]:
    """A table of contents has rows of dots that lead to page numbers."""
    if not any(". . . ." in line.text or "....." in line.text for line in lines):
        return lines
    rows = _rows(lines)
    entries = [bool(_CONTENTS_ENTRY.search(" ".join(x.text for x in row)[-30:])) for row in rows]
    if sum(entries) < 3:
        return lines
    # Between those rows, the entries of chapters have a number and no dots.
    first, last = entries.index(True), len(entries) - entries[::-1].index(True)
    for index in range(max(first - 2, 0), min(last + 2, len(rows))):
        entries[index] |= len(rows[index]) > 1 and rows[index][-1].text.isdecimal()
    return [x for row, is_entry in zip(rows, entries, strict=True) if not is_entry for x in row]


def _with_initials(lines: list[Line], is_word: Callable[[str], bool]) -> list[Line]:
    """Gives each drop capital to the first of the lines that stand beside it."""
    changed: dict[Line, Line | None] = {}
    initials = [line for line in lines if len(line.text) < 5 and INITIAL.fullmatch(line.text)]
    for initial in initials[:_MOST_INITIALS]:
        beside = [
            line
            for line in lines
            if line.size * 1.6 < initial.size
            and -0.25 * initial.size < line.left - initial.right < 2 * line.size
            and -0.5 * line.size < line.baseline - initial.baseline < 0.8 * initial.size
        ]
        beside.sort(key=lambda line: -line.baseline)
        if not beside or not (word := _WORD.match(beside[0].text.lstrip("'’"))):
            continue
        first, letter = beside[0], initial.text[-1]
        is_set_off = len(beside) > 1 and first.left - beside[1].left > 0.15 * first.size
        is_alone = (
            letter in _ONE_LETTER_WORDS
            and first.text[0].isalpha()
            and (is_word(word[0].lower()) or word[0].istitle())
            and (not is_word((letter + word[0]).lower()) or (is_set_off and len(word[0]) > 2))
        )
        changed |= {line: line._replace(left=initial.left) for line in beside}
        text = initial.text + " " * is_alone + first.text
        changed[initial] = None
        changed[first] = first._replace(text=text, left=initial.left, opens=True)
    return [new for line in lines if (new := changed.get(line, line))] if changed else lines


def _with_side_headings(
    lines: list[Line], side: list[Line], last: list[Line]
) -> tuple[list[Line], list[Line]]:
    """What stands to the left of a paragraph's start heads it. The rest of a margin is remarks."""
    blocks: list[list[Line]] = []
    for line in (
        sorted(side, key=lambda line: (line.left > lines[0].left, -line.baseline))
        if lines
        else side
    ):
        above = blocks[-1][-1] if blocks else None
        is_near = above and abs(above.left - line.left) < 12 * line.size
        if above and is_near and -0.5 < (above.baseline - line.baseline) / line.size < 1.6:
            blocks[-1].append(line)
        else:
            blocks.append([line._replace(opens=True)])
    befores: list[Line | None] = [last[0] if last else None, *lines]
    starts = {
        round(line.baseline): line
        for before, line in zip(befores, lines, strict=False)
        if (before is None or FINISHED.search(before.text)) and not line.text[0].islower()
    }
    headed: dict[Line, list[Line]] = {}
    remarks = []
    for block in blocks:
        start = starts.get(round(block[0].baseline))
        if start and block[0].right < start.left and start not in headed:
            text = " ".join(line.text for line in block)
            headed[start] = [block[0]._replace(text=text), start._replace(opens=True)]
        else:
            remarks += block
    return [each for line in lines for each in headed.get(line, [line])], remarks


def _in_order(pieces: list[Line]) -> list[Line]:
    """Programs draw text in reading order, but a few draw two columns row by row."""
    gaps = [
        b.left
        for a, b in pairwise(pieces)
        if a.is_beside(b) and a.right < b.left and min(len(a.text), len(b.text)) >= 20
    ]
    gutter, rows = max(Counter(map(round, gaps)).items(), key=lambda x: x[1], default=(0, 0))
    if rows < 3 or rows * 6 < len(pieces):
        return _joined(pieces)
    lines = []
    for _, band in groupby(pieces, lambda piece: piece.left < gutter - 2 < piece.right):
        both = list(band)
        lines += _joined(piece for piece in both if piece.left < gutter - 2)
        lines += _joined(piece for piece in both if piece.left >= gutter - 2)
    return lines


def _rows(pieces: Iterable[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for piece in pieces:
        if rows and rows[-1][-1].is_beside(piece):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return rows


def _joined(pieces: Iterable[Line]) -> list[Line]:
    return [
        row[0]
        if len(row) == 1
        else max(row, key=lambda piece: len(piece.text))._replace(
            text=" ".join(_as_part(piece, row) for piece in row),
            opens=row[0].opens,
            left=min(piece.left for piece in row),
            right=max(piece.right for piece in row),
        )
        for row in _rows(pieces)
    ]


def _as_part(piece: Line, row: list[Line]) -> str:
    """A note's raised number may stand well apart from its text."""
    if piece is row[0] and len(piece.text) < 4 and piece.is_smaller(0.9 * row[1].size):
        is_raised = piece.baseline > row[1].baseline + 0.15 * row[1].size
        return f"\ue000{piece.text}\ue001" if is_raised and piece.text.isalnum() else piece.text
    return piece.text
