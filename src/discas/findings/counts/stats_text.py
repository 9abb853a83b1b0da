"""Counts and rates as tables to read."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Final

from discas.findings.columns import aligned, one_line, table, widest
from discas.findings.counts.items import WHOLE
from discas.findings.counts.stats import CORRECTED, Figure, Group, Statistics
from discas.findings.samples.correction import FEWEST_OCCURRENCES, Share

KIND_NAMES: Final = {"explicit": "Explicit relations", "non_explicit": "Non-explicit relations"}
_GROUPS_SIDE_BY_SIDE: Final = 30
"""Up to so many, the groups of one item stand together. More are printed as they are counted."""
_ROWS_MEASURED: Final = 10_000
_FEW_UNITS: Final = 10
_ITEMS_NAMED: Final = 8

_Numbers = Mapping[str, float]


def _number(numbers: _Numbers, name: str, form: str = ".2f") -> str:
    return format(numbers[name], form) if name in numbers else ""


def _interval(numbers: _Numbers, prefix: str, form: str = ".2f") -> str:
    low, high = (_number(numbers, prefix + end, form) for end in ("low", "high"))
    return low and f"[{low}, {high or 'inf'}]"


def _p(numbers: _Numbers, name: str) -> str:
    if name not in numbers:
        return ""
    p = numbers[name]
    return ("<0.001" if p < 0.001 else f"{p:.3f}") + ("*" if p < 0.05 else " ")


def _names(statistics: Statistics, figure: Figure) -> dict[str, str]:
    group = {"group": one_line(figure.group.name)} if statistics.keys else {}
    return {"item": one_line(figure.item), **group}


def _rates(statistics: Statistics, figure: Figure) -> dict[str, str]:
    cells, numbers = _names(statistics, figure), figure.numbers
    if statistics.keys:
        cells["documents"] = f"{figure.group.documents:,}"
    cells["count"] = _number(numbers, "count", ",.0f")
    if statistics.question.selection.min_confidence:
        cells["kept"] = _number(numbers, "kept", ".0%")
    cells["per 1,000 words"] = _number(numbers, "per_1000_words")
    if statistics.question.of == "edus":
        cells["mean words"] = _number(numbers, "mean_words", ".1f")
    if statistics.sample:
        mark = "?" if numbers["too_few_checked"] else " "
        cells["corrected"] = _number(numbers, "corrected") + mark
        cells["95% interval"] = _interval(numbers, CORRECTED)
        cells |= {name: _number(numbers, name, ".0%") for name in ("precision", "recall")}
    elif any(group.units > 1 for group in islice(statistics.groups, _ROWS_MEASURED)):
        cells["95% interval"] = _interval(numbers, "")
    return cells


def _comparison(statistics: Statistics, figure: Figure, prefix: str) -> dict[str, str]:
    numbers = figure.numbers
    return _names(statistics, figure) | {
        "difference": _number(numbers, f"{prefix}difference", "+.2f"),
        "95% interval": _interval(numbers, f"{prefix}difference_", "+.2f"),
        "ratio": _number(numbers, f"{prefix}ratio"),
        "its interval": _interval(numbers, f"{prefix}ratio_"),
        "adjusted p": _p(numbers, f"{prefix}p_adjusted"),
    }


def _table(statistics: Statistics, rows: Iterator[dict[str, str]]) -> Iterator[str]:
    measured = list(islice(rows, _ROWS_MEASURED))
    header = {name: name for name in measured[0]}
    if "group" in header:
        header["group"] = one_line(", ".join(statistics.keys))
    widths = [widest(row[name] for row in (header, *measured)) for name in header]
    for row in chain([header], measured, rows):
        yield aligned([row[name] for name in header], widths, 1 + ("group" in header))


def _figures(statistics: Statistics, kind: str) -> Iterable[Figure]:
    places = {item: place for place, item in enumerate(statistics.items_of(kind))}
    figures = (figure for figure in statistics.figures(kind) if figure.item in places)
    if len(statistics.groups) > _GROUPS_SIDE_BY_SIDE:
        return figures
    return sorted(figures, key=lambda figure: places[figure.item])


def _section(statistics: Statistics, kind: str) -> Iterator[str]:
    if kind:
        yield from ("", KIND_NAMES[kind])
    yield from _table(statistics, (_rates(statistics, f) for f in _figures(statistics, kind)))
    prefix, first = CORRECTED if statistics.sample else "", statistics.groups[0]
    if statistics.family(kind, prefix).size:
        yield ""
        yield f"{'Corrected rates c' if prefix else 'C'}ompared with {one_line(first.name)}"
        others = (figure for figure in _figures(statistics, kind) if figure.group is not first)
        yield from _table(statistics, (_comparison(statistics, f, prefix) for f in others))
    figures = islice(statistics.figures(kind), len(statistics.items))
    if trends := [figure for figure in figures if "trend" in figure.numbers]:
        whose = "uncorrected rate" if prefix else "rate"
        yield ""
        yield f"Trend: what a rise of 1 in {one_line(statistics.keys[0])} multiplies the {whose} by"
        yield from _table(statistics, map(_trend, trends))


def _trend(figure: Figure) -> dict[str, str]:
    return {
        "item": one_line(figure.item),
        "ratio": _number(figure.numbers, "trend", ".3f"),
        "95% interval": _interval(figure.numbers, "trend_", ".3f"),
        "adjusted p": _p(figure.numbers, "trend_p_adjusted"),
    }


def stats_lines(statistics: Statistics) -> Iterator[str]:
    subject = statistics.question.of.capitalize().replace("Edus", "EDUs")
    words = sum(group.words for group in statistics.groups)
    yield f"{subject} in {statistics.documents:,} document(s) of {words:,} words"
    if not statistics.items:
        yield "None found."
    for kind in filter(statistics.items_of, statistics.question.kinds):
        yield from _section(statistics, kind)
    if lines := [*_keys(statistics), *remarks(statistics, is_text=True)]:
        yield from ("", *lines)


def _keys(statistics: Statistics) -> Iterator[str]:
    kind = statistics.question.kinds[-1]
    size = statistics.family(kind, CORRECTED if statistics.sample else "").size
    if size:
        yield f"* marks p < 0.05 after Holm's correction for {size:,} comparison(s)."
    if kind != WHOLE and statistics.items_of(kind) and not statistics.sample:
        yield "Parsers find non-explicit relations (Implicit, AltLex, EntRel) far less reliably."


def remarks(statistics: Statistics, is_text: bool = False) -> Iterator[str]:
    """What a reader of the figures must know, in whichever form they are written.

    As text, the intervals are shown even without groups.
    """
    if statistics.question.selection.min_confidence:
        yield from _kept(statistics)
    if statistics.sample:
        yield from _accuracy(statistics)
        yield from _too_few(statistics, "?" if is_text else "too_few_checked")
    has_intervals = statistics.keys or statistics.cluster or statistics.sample or is_text
    if has_intervals and any(1 < group.units < _FEW_UNITS for group in statistics.groups):
        units = f"values of {one_line(statistics.cluster)}" if statistics.cluster else "documents"
        yield f"With fewer than {_FEW_UNITS} {units} in a group, the intervals are only a guide."


def _scope(statistics: Statistics, group: Group, kind: str) -> str:
    names = [one_line(group.name)] * bool(statistics.keys) + [kind.replace("_", "-")] * bool(kind)
    return ", ".join(names) or "all"


def _kept(statistics: Statistics) -> Iterator[str]:
    rows = [
        (_scope(statistics, group, kind), f"{kept:,} of {found:,}", f"{kept / found:.0%}")
        for kind in statistics.question.kinds
        for group, kept, found in islice(statistics.kept(kind), _GROUPS_SIDE_BY_SIDE)
        if found
    ]
    if rows:
        yield f"Kept at a confidence of {statistics.question.selection.min_confidence:g} or more:"
        yield from (f"  {line}" for line in table(rows))


def _share(share: Share | None) -> str:
    return f"{share.value:.0%} [{share.low:.0%}, {share.high:.0%}]" if share else ""


def _accuracy(statistics: Statistics) -> Iterator[str]:
    assert statistics.sample
    used, checked = len(statistics.sample.used), len(statistics.sample.sentences)
    others = f" ({checked - used:,} more are not in the counted text)" if checked > used else ""
    yield f"The model's accuracy in {used:,} checked sentence(s){others}, with 95% intervals:"
    rows = [
        (
            _scope(statistics, group, kind),
            f"{len(own.observations):,} of {own.sentences:,}",
            *map(_share, own.overall(kind, statistics.question.summary_item)),
        )
        for kind in filter(statistics.items_of, statistics.question.kinds)
        for group, own in zip(statistics.groups, statistics.checked, strict=True)
    ]
    header = "", "sentences", "precision", "recall"
    yield from (f"  {line}" for line in table([header, *rows[: 2 * _GROUPS_SIDE_BY_SIDE]]))


def _too_few(statistics: Statistics, mark: str) -> Iterator[str]:
    pairs = zip(statistics.groups, statistics.checked, strict=True)
    if bare := [one_line(group.name) for group, own in pairs if not own.observations]:
        yield f"No sentence has been checked in {_some(bare)}, so nothing is corrected there."
    items = dict.fromkeys(
        one_line(figure.item)
        for kind in statistics.question.kinds
        for figure in _figures(statistics, kind)
        if figure.numbers["too_few_checked"] and "corrected" in figure.numbers
    )
    if items:
        yield (
            f"The sample is too small for {_some(list(items))}: {mark} marks a corrected rate "
            f"that rests on fewer than {FEWEST_OCCURRENCES} checked cases. Enlarge the sample."
        )


def _some(names: list[str]) -> str:
    rest = len(names) - _ITEMS_NAMED
    return ", ".join(names[:_ITEMS_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")
