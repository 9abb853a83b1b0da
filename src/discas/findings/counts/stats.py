"""Counts and rates by group. Of each document, only its counts are kept."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Final, NamedTuple

import numpy as np

from discas.findings.corpus import metadata
from discas.findings.corpus.metadata import Band, Grouping
from discas.findings.corpus.outline import Outline
from discas.findings.counts.intervals import Floats, intervals, resampled_rates
from discas.findings.counts.items import EDU_ITEMS, SUBJECTS
from discas.findings.search.selection import Selection
from discas.formats.tables.rows import Cell, Row, cell_text, metadata_columns

_FEW_DOCUMENTS: Final = 10


class Group(NamedTuple):
    values: tuple[Cell, ...]
    documents: int
    words: int

    @property
    def name(self) -> str:
        return ", ".join(cell_text(value) or "(none)" for value in self.values)


class Estimate(NamedTuple):
    """A rate, or a difference of rates. One document alone gives no interval."""

    value: float
    low: float | None = None
    high: float | None = None


class Figure(NamedTuple):
    group: Group
    item: str
    occurrences: int
    rate: Estimate
    difference: Estimate | None
    """The rate less that of the first group."""
    mean_words: float | None


class _Members:
    """One group's documents, as the rows of a sparse matrix with a column for each item."""

    __slots__ = ("counts", "items", "lengths", "starts", "values", "words")

    def __init__(self, values: Sequence[Cell | Band]) -> None:
        self.values = values
        self.words, self.starts = array("q"), array("q", [0])
        self.items, self.counts, self.lengths = array("i"), array("i"), array("i")

    def group(self) -> Group:
        return Group(tuple(map(metadata.label, self.values)), len(self.words), sum(self.words))

    def totals(self, values: Sequence[int], width: int) -> Floats:
        items = np.asarray(self.items, dtype=np.intp)
        return np.bincount(items, np.asarray(values), width).astype(np.float64)

    def matrix(self, width: int) -> Any:
        from scipy.sparse import csr_array

        return csr_array((self.counts, self.items, self.starts), (len(self.words), width))


class Statistics:
    """`of` is one of SUBJECTS, `by` are as Grouping takes them, and `top` limits the items."""

    def __init__(
        self,
        documents: Iterable[Outline],
        of: str,
        by: Sequence[str] = (),
        selection: Selection | None = None,
        level: int | None = None,
        top: int | None = None,
    ) -> None:
        self.of = of
        groupings = list(map(Grouping, by))
        self.keys = [grouping.key.name for grouping in groupings]
        self._columns = {item: n for n, item in enumerate(EDU_ITEMS)} if of == "edus" else {}
        selection = selection or Selection()
        members: dict[tuple[str, ...], _Members] = {}
        totals: Counter[str] = Counter()
        for document in documents:
            values = [grouping.group(document) for grouping in groupings]
            # One format has the year 1999 as a number, and another as text.
            spelt = tuple(cell_text(metadata.label(value)) for value in values)
            if spelt not in members:
                members[spelt] = _Members(values)
            items = SUBJECTS[of].items(document, selection, level)
            totals.update(self._add(members[spelt], document.words, items))
        selection.check_senses()
        for grouping in groupings:
            grouping.key.check_found()
        self._members = sorted(members.values(), key=lambda m: [*map(metadata.order, m.values)])
        self.groups = [each.group() for each in self._members]
        commonest = sorted(totals, key=lambda item: (-totals[item], item))
        self.items = (list(EDU_ITEMS) if of == "edus" else commonest)[:top]

    def _add(self, group: _Members, words: int, items: Iterable[tuple[str, int]]) -> dict[str, int]:
        counts: dict[str, int] = defaultdict(int)
        lengths: dict[str, int] = defaultdict(int)
        for item, length in items:
            counts[item] += 1
            lengths[item] += length
        group.items.extend(self._columns.setdefault(item, len(self._columns)) for item in counts)
        group.counts.extend(counts.values())
        group.lengths.extend(lengths.values())
        group.starts.append(len(group.items))
        group.words.append(words)
        return counts

    def figures(self) -> Iterator[Figure]:
        """Every item for each group in turn, those that it lacks included."""
        width, shown = len(self._columns), [self._columns[item] for item in self.items]
        random = np.random.default_rng(0)
        first: tuple[Floats, Floats | None] | None = None
        for members, group in zip(self._members, self.groups, strict=True):
            counts = members.totals(members.counts, width)[shown]
            lengths = members.totals(members.lengths, width)[shown]
            rates, samples = 1000 * counts / max(group.words, 1), None
            if group.documents > 1 and shown:
                words = np.asarray(members.words, dtype=np.float64)
                samples = resampled_rates(members.matrix(width)[:, shown], words, random)
            differences: Sequence[Estimate | None] = [None] * len(shown)
            if first is None:
                first = rates, samples
            else:
                gaps = None if samples is None or first[1] is None else samples - first[1]
                differences = _estimates(rates - first[0], gaps)
            columns = counts.tolist(), lengths.tolist(), _estimates(rates, samples), differences
            for item, count, length, rate, difference in zip(self.items, *columns, strict=True):
                mean = length / count if count and self.of == "edus" else None
                yield Figure(group, item, int(count), rate, difference, mean)

    def cautions(self) -> Iterator[str]:
        if any(1 < group.documents < _FEW_DOCUMENTS for group in self.groups):
            yield f"Intervals over fewer than {_FEW_DOCUMENTS} documents are too narrow to rely on."

    def rows(self) -> Iterator[Row]:
        """The header, and then the figures."""
        columns = ["item", "count", "per_1000_words"]
        if self.keys:
            columns += [
                "low",
                "high",
                "difference",
                "difference_low",
                "difference_high",
                "documents",
                "words",
            ]
        if self.of == "edus":
            columns.append("mean_words")
        yield [*metadata_columns(self.keys, columns), *columns]
        for group, item, count, rate, difference, mean in self.figures():
            figures: list[float | None] = [count, rate.value]
            if self.keys:
                figures += [*rate[1:], *(difference or [None] * 3), group.documents, group.words]
            if self.of == "edus":
                figures.append(mean)
            yield [*group.values, item, *(figure and round(figure, 4) for figure in figures)]


def _estimates(values: Floats, samples: Floats | None) -> list[Estimate]:
    if samples is None:
        return list(map(Estimate, values.tolist()))
    pairs = zip(values.tolist(), intervals(samples), strict=True)
    return [Estimate(value, *bounds) for value, bounds in pairs]
