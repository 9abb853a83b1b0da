"""Counts and rates by group, with their intervals, comparisons and trends."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Final, NamedTuple

import numpy as np
from scipy.sparse import coo_array, vstack

from discas.findings.corpus import metadata
from discas.findings.corpus.metadata import Grouping, Key
from discas.findings.corpus.outline import Outline
from discas.findings.counts.intervals import (
    Comparison,
    Estimates,
    Floats,
    Holm,
    Rates,
    Uncertain,
    Units,
    correlation,
    estimates,
)
from discas.findings.counts.items import WHOLE, Question
from discas.findings.counts.tally import Column, Tally
from discas.findings.counts.trend import FEWEST_VALUES, trend
from discas.findings.samples.checked import CheckedSample
from discas.findings.samples.correction import CheckedGroup
from discas.formats.tables.rows import Cell, cell_text

CORRECTED: Final = "corrected_"


class Group(NamedTuple):
    values: tuple[Cell, ...]
    documents: int
    words: int
    units: int
    """Its documents, or its values of `--cluster`."""

    @property
    def name(self) -> str:
        return ", ".join(cell_text(value) or "(none)" for value in self.values)


class Figure(NamedTuple):
    """One item in one group. The numbers that can be given go by the CSV's column names."""

    group: Group
    item: str
    numbers: Mapping[str, float]


class _Measured(NamedTuple):
    units: Units
    rates: dict[str, Uncertain]
    """The model's own under "", and the corrected ones, if any, under CORRECTED."""
    raw: Rates


class Statistics:
    """Reads the documents, each as its passages, when it is made.

    `by` are as Grouping takes them, `top` limits the items, and documents that share the key
    `cluster` are one unit of sampling.
    """

    def __init__(
        self,
        documents: Iterable[Sequence[Outline]],
        question: Question,
        by: Sequence[str] = (),
        *,
        top: int | None = None,
        cluster: str | None = None,
        sample: CheckedSample | None = None,
    ) -> None:
        self.question, self.cluster, self.sample = question, cluster, sample
        self._groupings = list(map(Grouping, by))
        self.keys = [grouping.key.name for grouping in self._groupings]
        self.documents = 0
        self._numbering: dict[Column, int] = {}
        self._totals: Counter[Column] = Counter()
        self._is_numeric = len(by) == 1
        tallies = self._count(documents)
        spellings = sorted(tallies, key=lambda own: [*map(metadata.order, tallies[own].values)])
        self._tallies = [tallies[own] for own in spellings]
        labels = metadata.distinct_labels([tally.values for tally in self._tallies])
        self.groups = [
            Group(values, tally.documents, sum(tally.words), len(set(tally.unit_ids)))
            for values, tally in zip(labels, self._tallies, strict=True)
        ]
        self.checked: list[CheckedGroup] = []
        """With a sample, one for each group."""
        if sample:
            self.checked = sample.groups({own: tallies[own].sentences for own in spellings})
            for group in self.checked:
                self._totals.update(dict.fromkeys(group.columns, 0))
        totals: Counter[str] = Counter()
        for (item, _), count in self._totals.items():
            totals[item] += count
        self.items = question.items(totals)[:top] if self.groups else []
        unseen = (item for item in self.items if item not in totals)
        self._totals.update({(item, kind): 0 for item in unseen for kind in question.kinds_asked})
        self._choosers = {kind: self._chooser(kind) for kind in (WHOLE, *question.kinds)}
        self._references: dict[str, _Measured] = {}
        self._p_values: dict[tuple[str, str, int], Floats] = {}
        self._families: dict[tuple[bool, str], Holm] = {}

    def _count(self, documents: Iterable[Sequence[Outline]]) -> dict[tuple[str, ...], Tally]:
        tallies: dict[tuple[str, ...], Tally] = {}
        cluster, clusters = Key(self.cluster) if self.cluster else None, dict[str, int]()
        for serial, passages in enumerate(documents):
            self.documents += 1
            for passage in passages:
                values = [grouping.group(passage) for grouping in self._groupings]
                spelt = metadata.spelling(values)
                if spelt not in tallies:
                    tallies[spelt] = Tally(values, self._numbering)
                shared = cluster and cell_text(cluster.value(passage))
                unit = clusters.setdefault(shared, -1 - len(clusters)) if shared else serial
                self._add(tallies[spelt], passage, serial, unit)
                if self.sample:
                    self.sample.meet(passage, spelt, self.question)
        self.question.selection.check()
        for key in filter(None, [cluster, *(grouping.key for grouping in self._groupings)]):
            key.check_found()
        return tallies

    def _add(self, tally: Tally, passage: Outline, document: int, unit: int) -> None:
        value = self._groupings[0].key.value(passage) if self._is_numeric else None
        number = metadata.number_in(value)
        self._is_numeric &= value is None or number is not None
        candidates = self.question.candidates(passage)
        if self.question.selection.min_confidence:
            tally.candidates.update((each.item, each.kind) for each in candidates)
        kept = self.question.sure_enough(candidates)
        self._totals.update(tally.add(passage, kept, document, unit, number))

    def _kinds_in(self, kind: str) -> tuple[str, ...]:
        return self.question.kinds if kind == WHOLE else (kind,)

    def _chooser(self, kind: str) -> Any:
        """A matrix that adds up the columns of each item."""
        cells = [
            (self._numbering[item, own], place)
            for place, item in enumerate(self.items)
            for own in self._kinds_in(kind)
            if (item, own) in self._numbering
        ]
        rows, places = np.array(cells, dtype=np.intp).reshape(-1, 2).T
        shape = len(self._numbering), len(self.items)
        return coo_array((np.ones(len(cells)), (rows, places)), shape).tocsr()

    def _vector(self, counts: Mapping[Column, int], kind: str) -> Floats:
        kinds = self._kinds_in(kind)
        return np.array([sum(counts.get((i, own), 0) for own in kinds) for i in self.items], float)

    def items_of(self, kind: str) -> list[str]:
        """The items that occur as this kind."""
        return [item for item in self.items if kind == WHOLE or (item, kind) in self._totals]

    def kept(self, kind: str) -> Iterator[tuple[Group, int, int]]:
        """Each group's occurrences of all items, after and before `--min-confidence`."""
        for group, tally in zip(self.groups, self._tallies, strict=True):
            kinds = self._kinds_in(kind)
            chosen = np.array([own in kinds for _, own in self._numbering], float)[:, None]
            before = sum(count for (_, own), count in tally.candidates.items() if own in kinds)
            yield group, int(tally.matrix(chosen).sum()), before

    # Estimates.

    def _measured(self, number: int, kind: str) -> _Measured:
        if number == 0 and kind in self._references:
            return self._references[kind]
        tally = self._tallies[number]
        units = tally.units(self._choosers[kind])
        raw = Rates.of(units)
        measured = _Measured(units, {"": raw}, raw)
        if self.checked:
            kinds = self._kinds_in(kind)
            counts = {own: tally.matrix(self._choosers[own]).sum(axis=0) for own in kinds}
            measured.rates[CORRECTED] = self.checked[number].corrected(self.items, counts, raw)
        return self._references.setdefault(kind, measured) if number == 0 else measured

    def _comparison(self, own: _Measured, kind: str, prefix: str) -> Comparison:
        first = self._measured(0, kind)
        # The errors of checking are independent between groups, and would dilute the correlation.
        shared = correlation(own.units, first.units, own.raw, first.raw)
        shared = np.minimum(shared, 0) if prefix else shared
        return Comparison(own.rates[prefix], first.rates[prefix], shared)

    def _p(self, number: int, kind: str, prefix: str) -> Floats:
        if not self.checked and min(self.groups[0].units, self.groups[number].units) < 2:
            return np.full(len(self.items), np.nan)
        if (kind, prefix, number) not in self._p_values:
            p = self._comparison(self._measured(number, kind), kind, prefix).p_values()
            occurs = np.isin(self.items, self.items_of(kind))
            self._p_values[kind, prefix, number] = np.where(occurs, p, np.nan)
        return self._p_values[kind, prefix, number]

    def _family_kinds(self, kind: str) -> tuple[str, ...]:
        return (WHOLE,) if kind == WHOLE else self.question.kinds

    def family(self, kind: str, prefix: str) -> Holm:
        """All comparisons that are reported together: those of both kinds, or of their sums."""
        key = kind == WHOLE, prefix
        if key not in self._families:
            tests = (
                self._p(number, own, prefix)
                for own in self._family_kinds(kind)
                for number in range(1, len(self.groups))
            )
            found = (p[~np.isnan(p)] for p in tests)
            self._families[key] = Holm(np.concatenate([np.empty(0), *found]))
        return self._families[key]

    @cached_property
    def trends(self) -> dict[str, dict[str, Floats]]:
        """For each kind, the columns of the items' trends; empty unless the key is a number."""
        if not (self._is_numeric and self._tallies and self.items):
            return {}
        numbers, words, unit_ids = (
            np.concatenate([getattr(tally, name) for tally in self._tallies])
            for name in ("numbers", "words", "unit_ids")
        )
        known = np.flatnonzero(~np.isnan(numbers) & (words > 0))
        if len(np.unique(numbers[known])) < FEWEST_VALUES:
            return {}
        design = words[known], numbers[known], np.unique(unit_ids[known], return_inverse=True)[1]
        fits = {}
        for kind, chooser in self._choosers.items():
            counts = (
                vstack([tally.matrix(chooser) for tally in self._tallies]).tocsr()[known].tocsc()
            )
            columns = (counts[:, [place]].toarray().ravel() for place in range(len(self.items)))
            fits[kind] = np.array([trend(column, *design) for column in columns]).T
        names = "trend", "trend_low", "trend_high", "trend_p", "trend_p_adjusted"
        found = {}
        for kind, fit in fits.items():
            family = Holm(np.concatenate([fits[own][3] for own in self._family_kinds(kind)]))
            found[kind] = dict(zip(names, (*fit, family.adjusted(fit[3])), strict=True))
        return found

    def figures(self, kind: str = WHOLE) -> Iterator[Figure]:
        """Every item for each group in turn, those that it lacks included."""
        for number, group in enumerate(self.groups if self.items else ()):
            columns = self._columns(number, kind)
            rows = np.array(list(columns.values())).T.tolist()
            for item, row in zip(self.items, rows, strict=True):
                numbers = {name: n for name, n in zip(columns, row, strict=True) if n == n}
                yield Figure(group, item, numbers)

    def _columns(self, number: int, kind: str) -> dict[str, Floats]:
        measured, tally = self._measured(number, kind), self._tallies[number]
        counts = measured.raw.counts
        columns = {"count": counts}
        columns |= zip(("per_1000_words", "low", "high"), estimates(measured.raw), strict=True)
        with np.errstate(invalid="ignore"):
            if self.question.selection.min_confidence:
                columns["kept"] = counts / self._vector(tally.candidates, kind)
            if self.question.of == "edus":
                columns["mean_words"] = self._vector(tally.lengths, kind) / counts
        if self.checked:
            columns |= _named("corrected", estimates(measured.rates[CORRECTED]))
            columns |= self.checked[number].scores(self.items, self._kinds_in(kind))
        for prefix in measured.rates if number else ():
            comparison, p = self._comparison(measured, kind, prefix), self._p(number, kind, prefix)
            columns |= _named(f"{prefix}difference", comparison.difference())
            columns |= _named(f"{prefix}ratio", comparison.ratio())
            columns[f"{prefix}p"] = p
            columns[f"{prefix}p_adjusted"] = self.family(kind, prefix).adjusted(p)
        return columns | self.trends.get(kind, {})


def _named(name: str, figures: Estimates) -> dict[str, Floats]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), figures, strict=True))
