"""Rates and their intervals as a chart, at the width of a printed page's text."""

import logging
import warnings
from collections.abc import Mapping, Sequence
from io import BytesIO
from itertools import product
from math import nan
from pathlib import Path
from typing import Any, Final, NamedTuple

from discas.core.errors import ConfigurationError, InputError
from discas.evaluation.plot import FOR_PUBLICATION, WITHOUT_DATE
from discas.findings.columns import one_line
from discas.findings.counts.stats import Figure, Group, Statistics
from discas.findings.counts.stats_text import KIND_NAMES

DEFAULT_ITEMS: Final = 10
_MOST_ITEMS: Final = 60
_MOST_GROUPS: Final = 60
_MOST_PANELS: Final = 6
_LONGEST_LABEL: Final = 56
_WIDTH_INCHES: Final = 6.3
# Okabe and Ito's colours, which colour-blind readers tell apart. The shapes do so in grey.
_COLOURS: Final = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#000000")
_MARKERS: Final = "os^Dv*"
_CHINESE_FONTS: Final = ("Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC", "Arial Unicode MS")
_STYLE: Final = FOR_PUBLICATION | {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "ytick.major.size": 0,
}

log = logging.getLogger("discas")


def chart(statistics: Statistics, path: Path, top: int | None = None) -> bytes:
    """The content of `path`, in the format of its extension."""
    from matplotlib import font_manager, style

    if not statistics.items:
        raise InputError("nothing was found, so there is nothing to plot.", path)
    if len(statistics.groups) > _MOST_GROUPS:
        raise ConfigurationError(
            f"{len(statistics.groups):,} groups do not fit in a plot, which takes {_MOST_GROUPS}. "
            "Cut numbers into bands (--by score:50,70), or choose documents with --where."
        )
    installed = set(font_manager.get_font_names())
    fonts = ["DejaVu Sans", *(name for name in _CHINESE_FONTS if name in installed)]
    content, suffix = BytesIO(), path.suffix.lower()
    with (
        style.context(["default", _STYLE | {"font.family": fonts}]),
        warnings.catch_warnings(record=True, action="always") as caught,
    ):
        figure = draw(statistics, top)
        figure.savefig(content, format=suffix[1:], metadata=WITHOUT_DATE[suffix])
    if suffix != ".svg" and any("missing from" in str(warning.message) for warning in caught):
        log.warning("%s: no installed font has all of its letters. Plot to .svg instead.", path)
    return content.getvalue()


class _Dot(NamedTuple):
    value: float
    low: float | None
    high: float | None
    uncorrected: float | None


_Dots = Mapping[tuple[str, Group, str], _Dot]
"""By kind, group and item."""


def _dot(statistics: Statistics, figure: Figure) -> _Dot:
    numbers = figure.numbers
    if not statistics.sample:
        return _Dot(numbers["per_1000_words"], numbers.get("low"), numbers.get("high"), None)
    limits = numbers.get("corrected_low"), numbers.get("corrected_high")
    return _Dot(numbers.get("corrected", nan), *limits, numbers["per_1000_words"])


def draw(statistics: Statistics, top: int | None = None) -> Any:
    """Few groups stand side by side for each item. Many get a panel for each item."""
    from matplotlib.figure import Figure as Canvas

    groups = statistics.groups
    kinds = list(filter(statistics.items_of, statistics.question.kinds))
    in_panels = len(groups) > len(_COLOURS) or (len(groups) > 1 and len(statistics.items) == 1)
    usual = len(statistics.items) if statistics.question.of == "edus" else DEFAULT_ITEMS
    most = _MOST_PANELS // len(kinds) if in_panels else min(top or usual, _MOST_ITEMS)
    items = statistics.items[:most]
    if len(items) < len(statistics.items):
        log.info("The plot shows the first %d of %d items.", len(items), len(statistics.items))
    dots = {
        (kind, figure.group, figure.item): _dot(statistics, figure)
        for kind in kinds
        for figure in statistics.figures(kind)
        if figure.item in items
    }
    canvas = Canvas(layout="constrained")
    (_panels if in_panels else _side_by_side)(canvas, statistics, kinds, items, dots)
    canvas.supxlabel(_axis_label(statistics), fontsize="medium")
    return canvas


def _label(text: str) -> str:
    line = one_line(text)
    return line if len(line) <= _LONGEST_LABEL else line[: _LONGEST_LABEL - 1] + "…"


def _group_label(group: Group) -> str:
    return f"{_label(group.name)} (n = {group.documents:,})"


def _axis_label(statistics: Statistics) -> str:
    question = statistics.question
    has_intervals = statistics.sample or any(group.units > 1 for group in statistics.groups)
    noun = {"edus": "EDUs", "connectives": "Connectives", "links": "Links"}
    label = f"{noun.get(question.of, 'Relations')} per 1,000 words"
    if least := question.selection.min_confidence:
        label += f" (confidence ≥ {least:g})"
    label += ", with 95% interval" if has_intervals else ""
    if statistics.sample:
        checked = len(statistics.sample.used)
        label += f"\nCorrected by {checked:,} checked sentences; × is the parser's own rate"
    return label


def _dots(axes: Any, dots: Sequence[_Dot], offset: float, style: int) -> Any:
    places = [row + offset for row in range(len(dots))]
    look = {"color": _COLOURS[style], "clip_on": False}
    for place, (_, low, high, uncorrected) in zip(places, dots, strict=True):
        if low is not None:
            axes.plot([low, high], [place, place], linewidth=1.1, **look)
        if uncorrected is not None:
            cross = {"marker": "x", "markersize": 4.5, "markeredgewidth": 0.8, "color": "0.25"}
            axes.plot([uncorrected], [place], zorder=4, clip_on=False, **cross)
    shape = {"marker": _MARKERS[style], "markersize": 4.5, "linestyle": "none"}
    return axes.plot([dot.value for dot in dots], places, zorder=3, **look, **shape)[0]


def _rows(axes: Any, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.grid(axis="x", color="0.88", linewidth=0.6)
    for row in range(1, len(labels), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="0.96", linewidth=0, zorder=0)


def _side_by_side(
    canvas: Any, statistics: Statistics, kinds: list[str], items: list[str], dots: _Dots
) -> None:
    groups, count = statistics.groups, len(statistics.groups)
    panels = canvas.subplots(1, len(kinds), sharex=True, squeeze=False)[0]
    for axes, kind in zip(panels, kinds, strict=True):
        handles = [
            _dots(axes, [dots[kind, group, i] for i in items], 0.8 * ((n + 0.5) / count - 0.5), n)
            for n, group in enumerate(groups)
        ]
        _rows(axes, list(map(_label, items)))
        axes.set_title(KIND_NAMES.get(kind, ""), loc="left")
        axes.tick_params(labelleft=axes is panels[0])
    panels[0].set_xlim(left=0)
    height = 0.9 + len(items) * (0.12 + 0.1 * count)
    if statistics.keys:
        labels, title = map(_group_label, groups), _label(", ".join(statistics.keys))
        place = {"loc": "outside upper right", "ncols": min(count, 3), "frameon": False}
        place |= {"handletextpad": 0, "columnspacing": 1}
        canvas.legend(handles, list(labels), title=title, **place)
        height += 0.3 + 0.2 * -(-count // 3)
    canvas.set_size_inches(_WIDTH_INCHES, height)


def _panels(
    canvas: Any, statistics: Statistics, kinds: list[str], items: list[str], dots: _Dots
) -> None:
    groups, panels = statistics.groups, list(product(items, kinds))
    columns = min(len(panels), 2)
    rows = -(-len(panels) // columns)
    for number, (item, kind) in enumerate(panels):
        # An item's two kinds stand on one scale.
        partner = canvas.axes[-1] if kind != kinds[0] else None
        axes = canvas.add_subplot(rows, columns, number + 1, sharex=partner)
        _dots(axes, [dots[kind, group, item] for group in groups], 0, 0)
        _rows(axes, list(map(_group_label, groups)))
        axes.set_title(f"{_label(item)}\n{KIND_NAMES.get(kind, '')}".strip(), loc="left")
        if number % columns:
            axes.tick_params(labelleft=False)
        else:
            axes.set_ylabel(_label(", ".join(statistics.keys)))
    for axes in canvas.axes:
        axes.set_xlim(left=0)
    canvas.set_size_inches(_WIDTH_INCHES, 0.5 + rows * (0.7 + max(0.19 * len(groups), 0.9)))
