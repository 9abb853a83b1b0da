"""Breaking styled text into lines, and writing them on a sheet."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Final, NamedTuple

import regex

from discas.figures.sheet import Sheet, Style
from discas.views.direction import is_right_to_left

# Chinese and Japanese have no spaces, and a line may break before any of their letters.
_UNSPACED: Final = r"\p{Han}\p{Hiragana}\p{Katakana}"
_ATOM: Final = regex.compile(rf"\s+|[{_UNSPACED}]|[^\s{_UNSPACED}]+")
_BREAKS_BEFORE: Final = regex.compile(rf"[\s{_UNSPACED}]")


class Run(NamedTuple):
    text: str
    style: Style = Style()
    holds_next: bool = False
    """Whether it must stay on the line of what follows, as an opening bracket must."""


Line = list[Run]


def width_of(sheet: Sheet, line: Iterable[Run]) -> float:
    return sum(sheet.measure(run.text, run.style) for run in line)


def lines_within(sheet: Sheet, runs: Iterable[Run], width: float) -> list[Line]:
    lines: list[Line] = [[]]
    used = 0.0
    for word in _words(sheet, runs, width):
        if lines[-1] and used + width_of(sheet, word) > width:
            lines.append([])
            used = 0
        added = word if lines[-1] else [run for run in word if not run.text.isspace()]
        lines[-1] += added
        used += width_of(sheet, added)
    return [line for line in lines if line]


def _words(sheet: Sheet, runs: Iterable[Run], width: float) -> Iterator[Line]:
    """What is not to be broken, each with the space before it. A word that is too long is cut."""
    word: Line = []
    for run in runs:
        for atom in _ATOM.findall(run.text):
            may_break = word and not (word[-1].holds_next or word[-1].text.isspace())
            if may_break and (run.holds_next or _BREAKS_BEFORE.match(atom)):
                yield word
                word = []
            if sheet.measure(atom, run.style) <= width:
                word.append(run._replace(text=atom))
                continue
            for letter in regex.findall(r"\X", atom):
                yield [*word, run._replace(text=letter)]
                word = []
    yield word


def write_line(sheet: Sheet, x: float, baseline: float, line: Sequence[Run]) -> None:
    for text, style, _ in _in_visual_order(_merged(line), sheet.is_mirrored):
        width = sheet.measure(text, style)
        if style.fill:
            sheet.shade(x, x + width, baseline - style.size * 0.85, baseline + 2.8, style.fill)
        if style.is_underlined:
            sheet.line([(x, baseline + 1.8), (x + width, baseline + 1.8)], style.colour)
        if not text.isspace():
            sheet.write(x, baseline, text, style)
        x += width


def write_centred(sheet: Sheet, x: float, baseline: float, line: Sequence[Run]) -> None:
    write_line(sheet, x - width_of(sheet, _merged(line)) / 2, baseline, line)


def _merged(line: Sequence[Run]) -> Line:
    """As few runs as can be, so that the file holds phrases. Spaces at their edges stand alone."""
    merged = []
    for style, runs in groupby(line, lambda run: run.style):
        pieces = regex.split(r"(\A\s+|\s+\Z)", "".join(run.text for run in runs))
        merged += [Run(piece, style) for piece in pieces if piece]
    return merged


def _in_visual_order(line: Line, is_mirrored: bool) -> Line:
    """A quotation in the other direction is turned round as a whole, across its styles."""
    worded = [at for at, run in enumerate(line) if any(map(str.isalpha, run.text))]
    ordered = list(line)
    for is_other, own in groupby(worded, lambda at: is_right_to_left(line[at].text) != is_mirrored):
        first, *rest = own
        if is_other and rest:
            turned = [_flipped(run) for run in reversed(line[first : rest[-1] + 1])]
            ordered[first : rest[-1] + 1] = turned
    return [_flipped(run) for run in ordered] if is_mirrored else ordered


def _flipped(run: Run) -> Run:
    if any(map(str.isalnum, run.text)):
        return run
    return run._replace(text=run.text[::-1].translate(str.maketrans("[]()", "][)(")))
