"""Counts and rates as a table to read."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Final

from discas.findings.columns import aligned, one_line, widest
from discas.findings.counts.stats import Estimate, Figure, Statistics

_GROUPS_SIDE_BY_SIDE: Final = 30
"""Up to so many, the groups of one item stand together. More are printed as they are counted."""
_ROWS_MEASURED: Final = 10_000


def _interval(estimate: Estimate | None, sign: str = "") -> str:
    if estimate is None or estimate.low is None:
        return ""
    return f"[{estimate.low:{sign}.2f}, {estimate.high:{sign}.2f}]"


def _difference(estimate: Estimate | None) -> str:
    if estimate is None:
        return ""
    is_clear = (estimate.low or 0) > 0 or (estimate.high or 0) < 0
    return f"{estimate.value:+.2f}{'*' if is_clear else ' '}"


def _cells(statistics: Statistics, figure: Figure) -> dict[str, str]:
    group, item, count, rate, difference, mean = figure
    cells = {"item": one_line(item)}
    if statistics.keys:
        cells |= {"group": one_line(group.name), "documents": f"{group.documents:,}"}
    cells |= {"count": f"{count:,}", "per 1,000 words": f"{rate.value:.2f}"}
    if statistics.of == "edus":
        cells["mean words"] = "" if mean is None else f"{mean:.1f}"
    cells["95% interval"] = _interval(rate)
    if len(statistics.groups) > 1:
        cells |= {"difference": _difference(difference), "its interval": _interval(difference, "+")}
    return cells


def stats_lines(statistics: Statistics) -> Iterator[str]:
    groups = statistics.groups
    documents, words = sum(g.documents for g in groups), sum(g.words for g in groups)
    yield (
        f"{statistics.of.capitalize().replace('Edus', 'EDUs')} in {documents:,} document(s) "
        f"of {words:,} words"
    )
    if not statistics.items:
        yield "None found."
        return
    figures: Iterable[Figure] = statistics.figures()
    if len(groups) <= _GROUPS_SIDE_BY_SIDE:
        places = {item: place for place, item in enumerate(statistics.items)}
        figures = sorted(figures, key=lambda figure: places[figure.item])
    rows = (_cells(statistics, figure) for figure in figures)
    measured = list(islice(rows, _ROWS_MEASURED))
    header = {name: name for name in measured[0]}
    if statistics.keys:
        header["group"] = one_line(", ".join(statistics.keys))
    if all(group.documents == 1 for group in groups):
        header = {name: shown for name, shown in header.items() if "interval" not in name}
    widths = [widest(row[name] for row in (header, *measured)) for name in header]
    for row in chain([header], measured, rows):
        yield aligned([row[name] for name in header], widths, 1 + bool(statistics.keys))
    yield from _notes(statistics)


def _notes(statistics: Statistics) -> Iterator[str]:
    groups = statistics.groups
    if len(groups) > 1:
        yield f"Differences are from {one_line(groups[0].name)}; * marks an interval without 0."
    yield from statistics.cautions()
