"""A larger tree, or links between EDUs, with a row for each unit and the lines in a gutter."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Final, NamedTuple

from discas.core.document import Document
from discas.core.spans import edu_parts
from discas.core.values import Span
from discas.figures.branches import ELIDED, Branch
from discas.figures.sheet import ACCENT, QUIET, Sheet, Style
from discas.figures.typesetting import Run, lines_within, write_line
from discas.views import wording

_COLUMN: Final = 10
_LEADING: Final = 11
_MIDDLE: Final = 5.5
_TEXT: Final = Style(9)
_NUMBER: Final = Style(7, QUIET)
_SATELLITE: Final = Style(8, ACCENT, is_italic=True)
_NUCLEUS: Final = Style(8, is_italic=True)


class _Row(NamedTuple):
    label: Run
    number: str
    text: str


def _gutter(sheet: Sheet, columns: int) -> tuple[float, float]:
    """Its width, and that of one column."""
    width = min(sheet.width * 0.3, (columns + 0.5) * _COLUMN)
    return width, width / (columns + 0.5)


def _write_rows(sheet: Sheet, rows: Sequence[_Row], left: float) -> tuple[list[float], float]:
    """Returns the height at which lines meet each row, and that of all."""
    widest = max(sheet.measure(row.label.text, row.label.style) for row in rows)
    label_room = min(sheet.width * 0.25, widest) + 1
    number_end = left + label_room + 10 + max(sheet.measure(row.number, _NUMBER) for row in rows)
    middles, y = [], 0.0
    for label, number, text in rows:
        middles.append(y + _MIDDLE)
        sheet.write(number_end - sheet.measure(number, _NUMBER), y + 8, number, _NUMBER)
        labels = lines_within(sheet, [label], label_room)
        lines = lines_within(sheet, [Run(text, _TEXT)], sheet.width - number_end - 5)
        for x, own in ((left + 3, labels), (number_end + 5, lines)):
            for down, line in enumerate(own):
                write_line(sheet, x, y + 8 + down * _LEADING, line)
        y += max(len(labels), len(lines), 1) * _LEADING + 3.5
    return middles, y - 3.5


def draw_tree_rows(sheet: Sheet, branches: Sequence[Branch]) -> float:
    """A first nucleus goes straight on, and what joins it is labelled. Returns the height."""
    leaves = [own for own in branches if not own.children]
    rows, columns = {own: at for at, own in enumerate(leaves)}, dict.fromkeys(leaves, 0)
    labels = [Run("", _NUCLEUS)] * len(leaves)
    inner = [own for own in reversed(branches) if own.children]
    for branch in inner:
        rows[branch] = rows[branch.nuclei[0]]
        columns[branch] = 1 + max(columns[own] for own in branch.children)
        for child in (own for own in branch.children if rows[own] != rows[branch]):
            labels[rows[child]] = Run(
                child.relation, _SATELLITE if child.is_satellite else _NUCLEUS
            )
    right, step = _gutter(sheet, columns[branches[0]])
    shown = [_Row(label, own.segments, own.text) for label, own in zip(labels, leaves, strict=True)]
    ys, height = _write_rows(sheet, shown, right)
    sheet.line([(0, ys[rows[branches[0]]]), (right, ys[rows[branches[0]]])], width=1)
    for branch in inner:
        x, y = right - columns[branch] * step, ys[rows[branch]]
        for child in (own for own in branch.children if rows[own] != rows[branch]):
            corner = right - columns[child] * step, ys[rows[child]]
            sheet.line([(right, corner[1]), corner], width=1)
            if child.is_satellite:
                sheet.arrow([corner, (x, corner[1]), (x, y)])
            else:
                sheet.line([corner, (x, corner[1]), (x, y)], width=1)
    return height


def draw_links(sheet: Sheet, document: Document, passage: Span) -> float:
    """An arrow from each head to its dependent. Returns the height."""
    edus, parts = document.edus, edu_parts(document.edus)
    inside = {at for at, e in enumerate(edus) if e.start < passage.stop and passage.start < e.stop}
    links = [link for link in document.links if link.dependent in inside]
    row_of = {at: row for row, at in enumerate(sorted(inside | {link.head for link in links}))}
    names, columns = defaultdict(list), {}
    free_from: list[int] = []
    # Each takes the nearest column that is free, so a link runs outside those that it spans.
    for link in sorted(links, key=lambda own: (max(own[:2]), -min(own[:2]))):
        taken = [column for column, edu in enumerate(free_from, 1) if edu > min(link[:2])]
        column = columns[link] = max(taken, default=0) + 1
        free_from[column - 1 : column] = [max(link[:2])]
        names[link.dependent].append(f"{wording.one_line(link.relation)} ({link.head + 1})")
    rows = [
        _Row(
            Run(", ".join(names[at]), _SATELLITE),
            str(at + 1),
            wording.joined(document, parts[at]) if at in inside else ELIDED,
        )
        for at in row_of
    ]
    right, step = _gutter(sheet, len(free_from))
    ys, height = _write_rows(sheet, rows, right)
    for link, column in columns.items():
        x, head, dependent = right - column * step, *(ys[row_of[end]] for end in link[:2])
        head += 2.5 if head < dependent else -2.5
        sheet.arrow([(right, head), (x, head), (x, dependent), (right, dependent)])
    return height
