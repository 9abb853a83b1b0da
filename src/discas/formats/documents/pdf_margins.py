"""What stands around the text of a PDF page: heads, page and line numbers, and side notes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Final

from discas.formats.documents.pdf_lines import RAISED, Line, Page, leading

_PAGE_NUMBER: Final = re.compile(
    r"\W*(?:(?i:page|p\.|seite|página|pagina) ?)?(?:\d{1,4}|[ivx]{1,6})"
    r"(?: ?(?:/|of|sur|de|von|van) ?\d{1,4})?[ \]|–—-]*"
)
_LIST_MARKER: Final = re.compile(r"[^\w\s]|[(\[]?\w{1,4}[.)\]]|\w\d*(?:\.\d+)+|\ue000.*\ue001")
_FIGURES: Final = re.compile(r"[\d\W]*\d[\d\W]*")
_MARGIN_ROWS: Final = 3
_YEARS: Final = range(1000, 2200)


def line_numbers(pages: Sequence[Page]) -> set[Line]:
    """Numbers that count up in a strip of their own, down the side of the text."""
    strips = [strip for page in pages for strip in _strips_of_numbers(page)]
    places: set[int] = set()
    last = -1
    for strip in strips:
        values = [int(line.text) for line in strip]
        steps = Counter(after - before for before, after in pairwise(values))
        step, times = max(steps.items(), key=lambda each: each[1], default=(0, 0))
        is_regular = 0 < step <= 10 and times >= max(0.6 * (len(values) - 1), 2)
        is_sparse = all(value and value % 5 == 0 for value in values) and step in (5, 10)
        # A list of years counts up too, but not from the page before.
        if (is_regular or is_sparse) and (values[0] not in _YEARS or 0 < values[0] - last <= 10):
            places |= {round(edge / 8) for line in strip for edge in (line.left, line.right)}
            last = values[-1]
    return {
        line
        for strip in strips
        if any(round(edge / 8) in places for line in strip for edge in (line.left, line.right))
        for line in strip
    }


def _strips_of_numbers(page: Page) -> Iterator[list[Line]]:
    numbers = [line for line in page.lines if len(line.text) < 6 and line.text.isdecimal()]
    texts = [line for line in page.lines if not line.text.isdecimal()]
    strips: list[list[Line]] = []
    # The first column of a table may count up too.
    if sum(len(line.text) for line in texts if len(line.text) > 15) < 5 * len(numbers):
        return
    for number in sorted(numbers, key=lambda line: line.left):
        if not strips or number.left > strips[-1][-1].right:
            strips.append([])
        strips[-1].append(number)
    for strip in strips[:100]:
        strip.sort(key=lambda line: -line.baseline)
        left, right = min(x.left for x in strip), max(x.right for x in strip)
        across = [x.baseline for x in texts if x.left < right and x.right > left]
        # A title or an abstract may run across the numbers between two columns.
        among = sum(strip[0].baseline >= each >= strip[-1].baseline for each in across)
        if among * 10 <= len(strip) and len(across) <= max(len(strip) / 2, 0.05 * len(texts)):
            yield strip


def beside_the_text(page: Page, size: float) -> list[Line]:
    """The lines in a narrow margin to the left or right of the text."""
    own = [line for line in page.lines if abs(line.size - size) < 0.2 * size]
    widths = sorted(line.right - line.left for line in own for _ in range(len(line.text) // 8))
    width = widths[len(widths) * 2 // 3] if widths else 0
    wide = [line for line in own if line.right - line.left > 0.55 * width]
    if not wide or width < 14 * size:
        return []
    left, right = min(line.left for line in wide), max(line.right for line in wide)
    low, high = min(line.baseline for line in wide), max(line.baseline for line in wide)
    found = []
    for is_left in (True, False):
        outside = [
            line
            for line in page.lines
            if (line.right < left - size / 2 if is_left else line.left > right + size / 2)
        ]
        side = [line for line in outside if not (is_left and _LIST_MARKER.fullmatch(line.text))]
        # The columns of a table are no margin, nor is an address above a letter.
        is_slight = sum(len(x.text) for x in side) * 2 < sum(len(x.text) for x in wide)
        is_slight &= sum(bool(_FIGURES.fullmatch(line.text)) for line in side) < 3
        if is_slight and any(low - size < line.baseline < high + size for line in side):
            found += side
    return found


def marginal_heads(sides: Sequence[Sequence[Line]]) -> set[Line]:
    """Of each page's lines beside the text, the page's number and what other pages repeat."""
    pages_with = Counter(key for side in sides for key in set(map(_likeness, side)))
    uses = Counter(_likeness(line)[0] for side in sides for line in side)
    repeats = Counter(key[0] for key in pages_with.elements() if pages_with[key] > 1)
    return {
        line
        for side in sides
        for line in side
        if _PAGE_NUMBER.fullmatch(line.text)
        # A speaker's name may come at the same height twice, but more often does not.
        or (pages_with[key := _likeness(line)] > 1 and repeats[key[0]] * 3 > uses[key[0]] * 2)
    }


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


def running_heads(pages: Sequence[Page], size: float) -> set[Line]:
    """The heads, feet and page numbers above and below the text."""
    lines = [line for page in pages for line in page.lines]
    spacing = size * min(leading(lines), 1.6)
    found: set[Line] = set()
    apart: list[Line] = []
    pages_with: dict[tuple[str, int], set[int]] = defaultdict(set)
    for page in pages:
        for line, depth in _in_margins(page, size, spacing):
            if line.size > 1.25 * size or RAISED.match(line.text):
                continue
            apart += [line] * (depth < 0.12)
            words = line.text.split()
            is_numbered = words[-1] == str(page.number) and len(words) < 8
            is_label = line.is_smaller(size) and not line.text.endswith(".")
            if _PAGE_NUMBER.fullmatch(line.text) or (depth < 0.07 and (is_numbered or is_label)):
                found.add(line)
            if depth < 0.08 or not line.bold:
                pages_with[_likeness(line)].add(page.number)
    for line in _outermost_lines(pages):
        if line.size <= size and not RAISED.match(line.text):
            pages_with[_likeness(line)].add(line.page)
    # In a longer document, the same last line on two pages may be chance.
    least = 2 if len(pages) < 7 else 3
    repeated = {key for key, numbers in pages_with.items() if len(numbers) >= least}
    # A refrain is not a head: it comes elsewhere on the pages just as often.
    elsewhere = Counter(key[0] for key in map(_likeness, lines) if key not in repeated)
    heads = {key for key in repeated if elsewhere[key[0]] < len(pages_with[key])}
    found |= {line for line in lines if _likeness(line) in heads}
    # Heads that name the section change from page to page, and keep their place and type.
    known, loose, every = (Counter(map(_place, each)) for each in (found, apart, lines))
    usual = {at for at, count in known.items() if count > 2 and loose[at] >= 0.9 * every[at]}
    return found | {line for line in apart if _place(line) in usual}


def _place(line: Line) -> tuple[int, float]:
    return round(line.baseline), line.size
