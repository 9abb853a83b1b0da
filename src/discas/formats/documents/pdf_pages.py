"""The parts of a PDF page: running heads, columns and footnotes. Lengths are in points."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, pairwise
from statistics import median
from typing import Final, NamedTuple

NOTE_MARK: Final = "\ue001"
"""Stands for a raised number at the start of a line."""

_PAGE_NUMBER: Final = re.compile(
    r"\W*(?:(?i:page|p\.|seite|página|pagina) ?)?(?:\d{1,4}|[ivx]{1,6})"
    r"(?: ?(?:/|of|sur|de|von|van) ?\d{1,4})?[ \]|–—-]*"
)
_NOTE_START: Final = re.compile(rf"(?:{NOTE_MARK}|[*†‡]+|\d{{1,3}}\.?(?= |[A-Z]))\s*")
_MARGIN_ROWS: Final = 3


class Line(NamedTuple):
    text: str
    page: int
    left: float
    right: float
    baseline: float
    """Its height above the foot of the page."""
    size: float
    bold: bool

    def is_smaller(self, size: float) -> bool:
        return self.size < 0.95 * size

    def is_beside(self, other: "Line") -> bool:
        return abs(self.baseline - other.baseline) < 0.7 * max(self.size, other.size)

    def is_above(self, other: "Line") -> bool:
        """In the same column."""
        overlap = min(self.right, other.right) - max(self.left, other.left)
        return (
            self.page == other.page
            and self.baseline > other.baseline
            and overlap > -max(self.size, other.size) / 2
        )


class Page(NamedTuple):
    number: int
    bottom: float
    top: float
    lines: list[Line]


def body_and_notes(pages: Sequence[Page]) -> tuple[list[Line], list[Line]]:
    """The lines in reading order, without running heads and page numbers."""
    pages = [page._replace(lines=_in_order([x for x in page.lines if x.text])) for page in pages]
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[line.size] += len(line.text)
    size = max(sizes, key=sizes.__getitem__, default=0.0)
    running = _running_heads(pages, size)
    body, notes = [], []
    for page in pages:
        lines = [line for line in page.lines if line not in running]
        lines, foot = _without_full_size_notes(lines, page, size)
        for is_small, group in groupby(lines, lambda line: line.is_smaller(size)):
            run = list(group)
            start = _first_note(run, lines, size) if is_small else len(run)
            body += [line._replace(text=line.text.removeprefix(NOTE_MARK)) for line in run[:start]]
            notes += [line._replace(text=_as_note(line.text)) for line in run[start:]]
        notes += foot
    return [line for line in body if line.text], notes


def leading(lines: Iterable[Line]) -> float:
    """The usual distance between the lines of a paragraph, as a multiple of the type's size."""
    pairs = [(a, b) for a, b in pairwise(lines) if a.is_above(b) and a.size == b.size]
    steps = [((a.baseline - b.baseline) / a.size, b.text[:1].islower()) for a, b in pairs]
    if in_sentences := [step for step, goes_on in steps if goes_on]:
        return median(in_sentences)
    return min(2.0, sorted(step for step, _ in steps)[len(steps) // 4]) if steps else 1.2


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


def _joined(pieces: Iterable[Line]) -> list[Line]:
    rows: list[list[Line]] = []
    for piece in pieces:
        if rows and rows[-1][-1].is_beside(piece):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [
        max(row, key=lambda piece: len(piece.text))._replace(
            text=" ".join(piece.text for piece in row),
            left=min(piece.left for piece in row),
            right=max(piece.right for piece in row),
        )
        for row in rows
    ]


def _in_margins(page: Page, size: float, spacing: float) -> Iterator[tuple[Line, float]]:
    """The first and last rows that stand apart, each with its share of the way to the far edge."""
    height = max(page.top - page.bottom, 1)
    for edge in (page.top, page.bottom):
        rows: dict[int, list[Line]] = defaultdict(list)
        for line in page.lines:
            rows[round(abs(line.baseline - edge))].append(line)
        depths = sorted(rows)
        apart = [
            depth
            for depth, next_depth in islice(pairwise([*depths, 2 * height]), _MARGIN_ROWS)
            if (depth < 0.25 * height and next_depth - depth > 1.4 * spacing)
            or (depth < 0.08 * height and next_depth - depth > 1.15 * spacing)
            or (depth < 0.08 * height and all(line.is_smaller(size) for line in rows[int(depth)]))
        ]
        # A head may have two lines, but a first paragraph is none.
        last = max([depth for depth in apart if depth < 0.1 * height] or apart[:1], default=-1)
        yield from ((line, each / height) for each in depths if each <= last for line in rows[each])


def _likeness(line: Line) -> tuple[str, int]:
    return re.sub(r"\d+", "", line.text).strip(), round(line.baseline / 4)


def _outermost_lines(pages: Sequence[Page]) -> Iterator[Line]:
    """A head that touches the text is known by its words, which no line inside a page has."""
    outer = {
        pick(page.lines, key=lambda line: line.baseline)
        for page in pages
        for pick in (min, max)
        if page.lines
    }
    inner = {_likeness(line)[0] for page in pages for line in page.lines if line not in outer}
    full = {page.number for page in pages if len(page.lines) > 2 * _MARGIN_ROWS}
    return (x for x in outer if x.page in full and _likeness(x)[0] not in inner and not x.bold)


def _running_heads(pages: Sequence[Page], size: float) -> set[Line]:
    lines = [line for page in pages for line in page.lines]
    spacing = size * min(leading(lines), 1.6)
    found: set[Line] = set()
    pages_with: dict[tuple[str, int], set[int]] = defaultdict(set)
    for page in pages:
        for line, depth in _in_margins(page, size, spacing):
            if line.size > 1.25 * size or line.text.startswith(NOTE_MARK):
                continue
            words = line.text.split()
            is_numbered = words[-1] == str(page.number) and len(words) < 8
            is_label = line.is_smaller(size) and not line.text.endswith(".")
            if _PAGE_NUMBER.fullmatch(line.text) or (depth < 0.07 and (is_numbered or is_label)):
                found.add(line)
            if depth < 0.08 or not line.bold:
                pages_with[_likeness(line)].add(page.number)
    for line in _outermost_lines(pages):
        if line.size <= size and not line.text.startswith(NOTE_MARK):
            pages_with[_likeness(line)].add(line.page)
    # In a longer document, the same last line on two pages may be chance.
    least = 2 if len(pages) < 7 else 3
    repeated = {key for key, numbers in pages_with.items() if len(numbers) >= least}
    # A refrain is not a head: it comes elsewhere on the pages just as often.
    elsewhere = Counter(key[0] for key in map(_likeness, lines) if key not in repeated)
    heads = {key for key in repeated if elsewhere[key[0]] < len(pages_with[key])}
    return found | {line for line in lines if _likeness(line) in heads}


def _first_note(run: list[Line], page: list[Line], size: float) -> int:
    """Where footnotes start in a run of small type: at a mark with no body text below it."""
    start = next((i for i, line in enumerate(run) if _NOTE_START.match(line.text)), len(run))
    body = (line for line in page if not line.is_smaller(size))
    return len(run) if start < len(run) and any(map(run[start].is_above, body)) else start


def _without_full_size_notes(
    lines: list[Line], page: Page, size: float
) -> tuple[list[Line], list[Line]]:
    """Notes in the text's own type start with a raised mark, after a gap, low on the page."""
    for index, (above, line) in enumerate(pairwise(lines), 1):
        is_low = line.baseline < page.bottom + (page.top - page.bottom) / 4
        is_marked = line.text.startswith(NOTE_MARK) and not line.is_smaller(size)
        is_apart = above.baseline - line.baseline > 1.6 * line.size
        if is_low and is_marked and is_apart and all(map(line.is_above, lines[index + 1 :])):
            return lines[:index], lines[index:]
    return lines, []


def _as_note(text: str) -> str:
    return NOTE_MARK + text[mark.end() :] if (mark := _NOTE_START.match(text)) else text
