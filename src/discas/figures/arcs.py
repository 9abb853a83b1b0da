"""A small tree as Mann and Thompson drew it: segments side by side, and arcs to the nuclei."""

from collections.abc import Sequence
from statistics import fmean
from typing import Final

from discas.figures.branches import Branch
from discas.figures.sheet import ACCENT, QUIET, Sheet, Style
from discas.figures.typesetting import Run, lines_within, write_centred

_NARROWEST: Final = 54
_WIDEST: Final = 130
_GAP: Final = 7
_LEVEL: Final = 42
_ARC_STEP: Final = 20
_TEXT: Final = Style(9)
_LABEL: Final = Style(8, ACCENT, is_italic=True)
_NUMBER: Final = Style(7, QUIET)


def has_room(sheet: Sheet, branches: Sequence[Branch]) -> bool:
    leaves = [own for own in branches if not own.children]
    words = (word for leaf in leaves for word in leaf.text.split() if word.isascii())
    column = sheet.width / len(leaves)
    return column >= _NARROWEST and all(sheet.measure(w, _TEXT) <= column - _GAP for w in words)


def draw_arcs(sheet: Sheet, branches: Sequence[Branch]) -> float:
    """Returns its height."""
    leaves = [own for own in branches if not own.children]
    column = min(_WIDEST, sheet.width / len(leaves))
    margin = (sheet.width - column * len(leaves)) / 2
    edges = {
        own: (margin + at * column, margin + (at + 1) * column) for at, own in enumerate(leaves)
    }
    xs = {own: fmean(edges[own]) for own in leaves}
    for branch in (own for own in reversed(branches) if own.children):
        edges[branch] = edges[branch.children[0]][0], edges[branch.children[-1]][1]
        xs[branch] = fmean(xs[own] for own in branch.nuclei)
    ys, height = {branches[0]: 0.0}, 0.0
    for branch in branches:
        (left, right), x, y = edges[branch], xs[branch], ys[branch]
        sheet.line([(left + _GAP / 2, y), (right - _GAP / 2, y)], width=0.9)
        write_centred(sheet, x, y + 8, [Run(branch.segments, _NUMBER)])
        for line in lines_within(sheet, [Run(branch.text, _TEXT)], column - _GAP):
            y += 10.5
            write_centred(sheet, x, y + 8, line)
        height = max(height, y + 11)
        if branch.children:
            ys |= dict.fromkeys(branch.children, _join(sheet, branch, xs, y, column))
    return height


def _join(sheet: Sheet, parent: Branch, xs: dict[Branch, float], top: float, room: float) -> float:
    """Draws what joins its children, and returns their height on the sheet."""
    x, nuclei = xs[parent], parent.nuclei
    satellites = [own for own in parent.children if own not in nuclei]
    sides = [
        [own for own in reversed(satellites) if xs[own] < x],
        [own for own in satellites if xs[own] >= x],
    ]
    y = top + _LEVEL + _ARC_STEP * max(0, *(len(side) - 1 for side in sides))
    for nucleus in nuclei:
        sheet.line([(x, top + 11), (xs[nucleus], y)])
    if len(nuclei) > 1:
        # Beside the apex, where the lines leave room.
        name = nuclei[-1].relation
        width = sheet.measure(name, _LABEL)
        sheet.write(
            x + 16 if x + 16 + width < sheet.width else x - 16 - width, top + 9, name, _LABEL
        )
    for side, nucleus in zip(sides, (nuclei[0], nuclei[-1]), strict=True):
        for rank, satellite in enumerate(side):
            start, rise = xs[satellite], 11 + rank * _ARC_STEP
            end = xs[nucleus] + (3 if start > x else -3)
            steps = [step / 24 for step in range(25)]
            sheet.arrow([(start + (end - start) * t, y - rise * 4 * t * (1 - t)) for t in steps])
            _label(sheet, satellite.relation, (start + end) / 2, y - rise - 3, room)
    return y


def _label(sheet: Sheet, name: str, x: float, baseline: float, room: float) -> None:
    first, hyphen, rest = name.partition("-")
    is_broken = rest and sheet.measure(name, _LABEL) > room - _GAP
    for up, text in enumerate([rest, first + hyphen] if is_broken else [name]):
        write_centred(sheet, x, baseline - 8 * up, [Run(text, _LABEL)])
