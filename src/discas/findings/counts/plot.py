"""Rates and their intervals as a chart, at the width of a printed page's text."""

import logging
import warnings
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any, Final

from discas.core.errors import ConfigurationError, InputError
from discas.evaluation.plot import WITHOUT_DATE
from discas.findings.columns import one_line
from discas.findings.counts.stats import Figure, Group, Statistics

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
_STYLE: Final = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "ytick.major.size": 0,
    "savefig.dpi": 300,
    "text.parse_math": False,
    # Publishers refuse the default Type 3 fonts, and editors want text that they can edit.
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "discas",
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


def draw(statistics: Statistics, top: int | None = None) -> Any:
    """Few groups stand side by side for each item. Many get a panel for each item."""
    from matplotlib.figure import Figure as Canvas

    groups = statistics.groups
    in_panels = len(groups) > len(_COLOURS) or (len(groups) > 1 and len(statistics.items) == 1)
    usual = len(statistics.items) if statistics.of == "edus" else DEFAULT_ITEMS
    items = statistics.items[: _MOST_PANELS if in_panels else min(top or usual, _MOST_ITEMS)]
    if len(items) < len(statistics.items):
        log.info("The plot shows the first %d of %d items.", len(items), len(statistics.items))
    figures = {(f.group, f.item): f for f in statistics.figures() if f.item in items}
    canvas = Canvas(layout="constrained")
    lay_out = _panels if in_panels else _side_by_side
    lay_out(canvas, statistics, [[figures[group, item] for item in items] for group in groups])
    return canvas


def _label(text: str) -> str:
    line = one_line(text)
    return line if len(line) <= _LONGEST_LABEL else line[: _LONGEST_LABEL - 1] + "…"


def _group_label(group: Group) -> str:
    return f"{_label(group.name)} (n = {group.documents:,})"


def _axis_label(statistics: Statistics) -> str:
    has_intervals = any(group.documents > 1 for group in statistics.groups)
    noun = {"edus": "EDUs", "connectives": "Connectives", "links": "Links"}
    interval = ", with 95% interval" if has_intervals else ""
    return f"{noun.get(statistics.of, 'Relations')} per 1,000 words{interval}"


def _dots(axes: Any, figures: Sequence[Figure], offset: float, style: int) -> Any:
    colour, rates = _COLOURS[style], [figure.rate for figure in figures]
    places = [row + offset for row in range(len(rates))]
    for place, (_, low, high) in zip(places, rates, strict=True):
        if low is not None:
            axes.plot([low, high], [place, place], color=colour, linewidth=1.1, clip_on=False)
    values = [rate.value for rate in rates]
    shape = {"marker": _MARKERS[style], "markersize": 4.5, "linestyle": "none"}
    return axes.plot(values, places, color=colour, clip_on=False, zorder=3, **shape)[0]


def _rows(axes: Any, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.set_xlim(left=0)
    axes.grid(axis="x", color="0.88", linewidth=0.6)
    for row in range(1, len(labels), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="0.96", linewidth=0, zorder=0)


def _side_by_side(canvas: Any, statistics: Statistics, table: list[list[Figure]]) -> None:
    axes, count = canvas.add_subplot(), len(table)
    handles = [
        _dots(axes, figures, 0.8 * ((number + 0.5) / count - 0.5), number)
        for number, figures in enumerate(table)
    ]
    _rows(axes, [_label(figure.item) for figure in table[0]])
    axes.set_xlabel(_axis_label(statistics))
    height = 0.6 + len(table[0]) * (0.12 + 0.1 * count)
    if statistics.keys:
        labels, title = map(_group_label, statistics.groups), _label(", ".join(statistics.keys))
        place = {"loc": "outside upper right", "ncols": min(count, 3), "frameon": False}
        place |= {"handletextpad": 0, "columnspacing": 1}
        canvas.legend(handles, list(labels), title=title, **place)
        height += 0.3 + 0.2 * -(-count // 3)
    canvas.set_size_inches(_WIDTH_INCHES, height)


def _panels(canvas: Any, statistics: Statistics, table: list[list[Figure]]) -> None:
    by_item = list(zip(*table, strict=True))
    columns = min(len(by_item), 2)
    rows = -(-len(by_item) // columns)
    for number, figures in enumerate(by_item):
        axes = canvas.add_subplot(rows, columns, number + 1)
        _dots(axes, figures, 0, 0)
        _rows(axes, list(map(_group_label, statistics.groups)))
        axes.set_title(_label(figures[0].item), loc="left")
        if number % columns:
            axes.tick_params(labelleft=False)
        else:
            axes.set_ylabel(_label(", ".join(statistics.keys)))
    canvas.supxlabel(_axis_label(statistics), fontsize="medium")
    canvas.set_size_inches(_WIDTH_INCHES, 0.35 + rows * (0.6 + max(0.19 * len(table), 0.9)))
