"""Counts and rates as the rows of a CSV or JSON file."""

from collections.abc import Iterator
from typing import Final

from discas.findings.counts.items import WHOLE
from discas.findings.counts.stats import CORRECTED, Figure, Statistics
from discas.formats.tables.rows import Cell, Row, metadata_columns

_DIFFERENCE: Final = ("difference", "difference_low", "difference_high")
_TESTS: Final = ("ratio", "ratio_low", "ratio_high", "p", "p_adjusted")
_OF_THE_GROUP: Final = ("documents", "words")


def _names(statistics: Statistics) -> list[str]:
    """The columns for the sum of all kinds. New ones go after those that programs already read."""
    question, names = statistics.question, ["count", "per_1000_words"]
    if statistics.keys or statistics.cluster:
        names += ["low", "high"]
    if statistics.keys:
        names += [*_DIFFERENCE, *_OF_THE_GROUP]
    if question.of == "edus":
        names.append("mean_words")
    if statistics.keys:
        names += _TESTS
    names += statistics.trends.get(WHOLE, ())
    if question.selection.min_confidence:
        names.append("kept")
    if statistics.sample:
        names += ["corrected", "corrected_low", "corrected_high"]
        if statistics.keys:
            names += [CORRECTED + name for name in (*_DIFFERENCE, *_TESTS)]
        names += ["precision", "recall", "checked_count", "too_few_checked"]
    return names


def _cell(figure: Figure, name: str) -> Cell:
    if name in _OF_THE_GROUP:
        return int(getattr(figure.group, name))
    number = figure.numbers.get(name)
    if number is None or name.endswith("count"):
        return None if number is None else int(number)
    if name == "too_few_checked":
        return bool(number)
    return float(f"{number:.4g}") if "p" in name.split("_") else round(number, 4)


def stats_rows(statistics: Statistics) -> Iterator[Row]:
    """The header, and then a row for each item in each group."""
    names = {WHOLE: _names(statistics)}
    for kind in filter(None, statistics.question.kinds):
        names[kind] = [name for name in names[WHOLE] if name not in _OF_THE_GROUP]
    columns = ["item", *(f"{kind}_{name}".lstrip("_") for kind in names for name in names[kind])]
    yield [*metadata_columns(statistics.keys, columns), *columns]
    for figures in zip(*map(statistics.figures, names), strict=True):
        pairs = zip(figures, names.values(), strict=True)
        cells = [_cell(figure, name) for figure, own in pairs for name in own]
        yield [*figures[0].group.values, figures[0].item, *cells]
