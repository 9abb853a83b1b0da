"""The lines of a PDF page, from its letters. Lengths are in points."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import Final, NamedTuple

import regex

from discas.formats.documents.pdf_glyphs import RIGHT_TO_LEFT, UNREADABLE, Run
from discas.formats.documents.prose import plain_letters

RAISED: Final = regex.compile("\ue000([^\ue001]*)\ue001")
"""How a line's text holds a raised number or sign, until it is known to be a note's mark or not."""
INITIAL: Final = regex.compile(r"[\p{Pi}\p{Ps}\"'¿¡—]?\s?\p{Lu}['’]?")

# A gap of this many times the type's size may be the one between two columns.
_GUTTER: Final = 0.9
_SIGNS: Final = regex.compile(r"[-−–+]?[\d*∗†‡§¶][\d*∗†‡§¶,;–\- ]*\)?|[\[(]\d[\d,–\- ]*[\])]|[a-z]")
_ROMAN: Final = regex.compile(r"[ivx]{2,5}")
_SUPERSCRIPT: Final = regex.compile(r"[⁰¹²³⁴-⁹]+")
_PRESENTATION_FORMS: Final = regex.compile(r"[\ufb1d-\ufdff\ufe70-\ufefc]+")
_LOST_WORD: Final = regex.compile(rf"(?<!\S){UNREADABLE}+(?!\S) ?")
_OPENING, _CLOSING = "([{«", ")]}»"


class Line(NamedTuple):
    text: str
    page: int
    left: float
    right: float
    baseline: float
    """Its height above the foot of the page."""
    size: float
    bold: bool
    opens: bool = False
    """Whether a paragraph is known to start with it."""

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


def usual_size(lines: Iterable[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)


def leading(lines: Iterable[Line]) -> float:
    """The usual distance between the lines of a paragraph, as a multiple of the type's size."""
    pairs = [(a, b) for a, b in pairwise(lines) if a.is_above(b) and a.size == b.size]
    steps = [((a.baseline - b.baseline) / a.size, b.text[:1].islower()) for a, b in pairs]
    if in_sentences := [step for step, goes_on in steps if goes_on]:
        return median(in_sentences)
    return min(2.0, sorted(step for step, _ in steps)[len(steps) // 4]) if steps else 1.2


def lines_of(runs: Sequence[Run], page: int, has_right_to_left: bool) -> list[Line]:
    """Runs on one baseline, cut at wide gaps. A page that reads from the right is mirrored."""
    is_mirrored = has_right_to_left and sum(_direction(r) * len(r.text) for r in runs) < 0
    lines = []
    for row in _rows(runs):
        if has_right_to_left:
            row.sort(key=lambda run: run.left + run.right)
        pieces = list(_pieces(row))
        for piece in reversed(pieces) if is_mirrored else pieces:
            if own := _in_reading_order(piece, is_mirrored) if has_right_to_left else piece:
                lines.append(_line(own, page))
    if is_mirrored:
        lines = [line._replace(left=-line.right, right=-line.left) for line in lines]
    return [line for line in lines if line.text]


def _rows(runs: Sequence[Run]) -> Iterator[list[Run]]:
    row: list[Run] = []
    for run in runs:
        if row and (before := row[-1].style) is not run.style:
            small, large = sorted((before.size, run.style.size))
            step = abs(run.style.baseline - before.baseline)
            is_initial = before.size > 1.7 * run.style.size and run.text.isalpha() and len(row) < 4
            if step > min(0.7 * large, 1.1 * small) or is_initial:
                yield row
                row = []
        row.append(run)
    if row:
        yield row


def _pieces(row: list[Run]) -> Iterator[list[Run]]:
    start, right = 0, row[0].right
    for index in range(1, len(row)):
        run, before = row[index], row[index - 1]
        if (gap := run.left - right) > 0.45 * run.style.size:
            # A line's number stands closer to it than the next column does.
            by_number = (index == start + 1 and before.text.isdecimal()) or (
                index == len(row) - 1 and run.text.isdecimal()
            )
            if gap > (0.45 if by_number else _GUTTER) * max(run.style.size, before.style.size):
                yield row[start:index]
                start = index
        elif run.right < row[start].left - run.style.size:
            yield row[start:index]
            start, right = index, run.right
        if run.right > right:
            right = run.right
    yield row[start:]


def _direction(run: Run) -> int:
    return -1 if RIGHT_TO_LEFT.match(run.text) else int(run.text[0].isalpha())


def _in_reading_order(piece: list[Run], is_mirrored: bool) -> list[Run]:
    """From the order on the page to the order of reading, with the spaces that the page shows."""
    runs: list[Run | None] = []
    for before, run in pairwise([piece[0], *piece]):
        if run.text == " " or run.left - before.right > 0.15 * run.style.size:
            runs.append(None)
        if run.text != " ":
            runs.append(run)
    if is_mirrored:
        runs.reverse()
    ordered: list[Run] = []
    for previous, each in pairwise([None, *_with_insets_turned(runs, -1 if is_mirrored else 1)]):
        if each:
            each.is_spaced = previous is None
            ordered.append(each)
    if is_mirrored:
        # Files disagree on whether a bracket is stored as it looks or as it was typed.
        for each, after in zip(ordered, [*ordered[1:], None], strict=False):
            is_last = after is None or after.is_spaced or after.text in ".,،؛:!؟?"
            if each.text in _CLOSING and each.is_spaced and not is_last:
                each.text = _OPENING[_CLOSING.index(each.text)]
            elif each.text in _OPENING and is_last and not each.is_spaced:
                each.text = _CLOSING[_OPENING.index(each.text)]
    return ordered


def _with_insets_turned(runs: list[Run | None], direction: int) -> list[Run | None]:
    """Turns each stretch that runs against the line: foreign words, and numbers in Arabic."""

    def kind(run: Run | None) -> str:
        if run is None:
            return " "
        if run.text[0].isdecimal():
            return "1"
        if way := _direction(run):
            return "w" if way == direction else "a"
        return "." if run.text in ".,:/٫٬" else "-"

    inset = r"(?:1[1.-]*)?a(?:[^w]*a)?(?: ?[1.-]*1)?|1(?:\.?1)*" if direction < 0 else r"a[^w]*a"
    for found in regex.finditer(inset, "".join(map(kind, runs))):
        runs[found.start() : found.end()] = runs[found.start() : found.end()][::-1]
    return runs


def _line(runs: list[Run], page: int) -> Line:
    if len({run.style.size for run in runs}) == 1:
        text, size, baseline = _text(runs), runs[0].style.size, runs[0].style.baseline
    else:
        size = Counter(run.style.size for run in runs for _ in run.text).most_common(1)[0][0]
        baseline = next(run.style.baseline for run in runs if run.style.size == size)
        text = "".join(_marked(runs, size, baseline))
    text = text.strip()
    if not text.isascii():
        text = _plain(text)
    return Line(
        text,
        page,
        min([run.left for run in runs]),
        max([run.right for run in runs]),
        baseline,
        size,
        runs[-1].style.bold and all(run.style.bold for run in runs if run.text.isalpha()),
    )


def _text(runs: Iterable[Run]) -> str:
    return "".join([" " + run.text if run.is_spaced else run.text for run in runs])


def _marked(runs: list[Run], size: float, baseline: float) -> Iterator[str]:
    def is_raised(run: Run) -> bool:
        return run.style.size < 0.9 * size and run.style.baseline > baseline + 0.15 * size

    for raised, group in groupby(runs, is_raised):
        text = _text(group)
        signs = text.lstrip()
        if raised and (_SIGNS.fullmatch(signs) or _ROMAN.fullmatch(signs)):
            text = f"{text.removesuffix(signs)}\ue000{signs.replace('∗', '*')}\ue001"
        yield text


def _plain(text: str) -> str:
    if UNREADABLE in text:
        if text.count(UNREADABLE) * 2 > len(text) - text.count(" ") > 1:
            return ""
        # Word's bullets are letters of a symbol font.
        text = _LOST_WORD.sub(lambda lost: "" if lost.start() else "• ", text).strip()
    text = _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
    text = _SUPERSCRIPT.sub(lambda s: f"\ue000{unicodedata.normalize('NFKC', s[0])}\ue001", text)
    return plain_letters(text[:-1] + "-" if text.endswith("\xad") else text).strip()
