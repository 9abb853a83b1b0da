"""Agreement between the annotators of the same documents."""

import logging
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from discas.core.document import Document
from discas.core.errors import InputError
from discas.evaluation.alignment import align
from discas.evaluation.counts import Counts, exact
from discas.findings.agreement.annotators import Versions
from discas.findings.agreement.coefficients import cohen_kappa, krippendorff_alpha, observed
from discas.findings.agreement.disagreements import Disagreement, disagreements
from discas.findings.agreement.measures import MEASURES, Marks, Measure
from discas.findings.corpus.outline import has_record

log = logging.getLogger("discas")


class Scores(NamedTuple):
    """`f1` and `observed` run from 0 to 100. What is not defined is None."""

    f1: float | None
    units: int | None
    observed: float | None
    kappa: float | None
    alpha: float | None


class _Tally:
    def __init__(self) -> None:
        self.counts = Counts()
        self.units: Counter[tuple[Hashable, ...]] = Counter()

    def add(self, marks: Sequence[Marks], tokens: int | None) -> None:
        """Each of so many `tokens` is a unit. Otherwise those that were marked are."""
        marked = set().union(*marks)
        if tokens is None:
            self.units.update(tuple(own[unit] for own in marks if unit in own) for unit in marked)
        else:
            self.units.update(tuple(unit in own for own in marks) for unit in marked)
            self.units[(False,) * len(marks)] += tokens - len(marked)

    def shared(self) -> dict[tuple[Hashable, ...], int]:
        return {labels: count for labels, count in self.units.items() if len(labels) > 1}


class Agreement:
    """Spans are compared over the tokens of a document's first annotator."""

    def __init__(self, annotators: Sequence[str], documents: Mapping[str, Versions]) -> None:
        self.annotators = annotators
        self.documents = self.failed = 0
        self.disagreements: list[Disagreement] = []
        self._all: dict[str, _Tally] = defaultdict(_Tally)
        self._pairs: dict[tuple[str, str], dict[str, _Tally]] = {
            pair: defaultdict(_Tally) for pair in combinations(annotators, 2)
        }
        self._practised = {
            (annotator, key)
            for versions in documents.values()
            for annotator, document in versions.items()
            for key, measure in MEASURES.items()
            if measure.needs.is_in(document)
        }
        for name, versions in documents.items():
            try:
                self._add(name, versions)
            except InputError as error:
                log.error("failed: %s", error)
                self.failed += 1
        if not self.overall():
            raise InputError(
                "there is nothing to compare: no two have annotated the same layer of a text."
            )

    def _has_annotated(self, annotator: str, document: Document, key: str) -> bool:
        needs = MEASURES[key].needs
        # Someone who marks connectives elsewhere, and has worked on this text, found none here.
        found_none = needs.may_be_empty and not has_record(document)
        return needs.is_in(document) or (found_none and (annotator, key) in self._practised)

    def _add(self, name: str, versions: Versions) -> None:
        first = next(filter(lambda version: version.tokens, versions.values()), None)
        first = first or next(iter(versions.values()))
        aligned = {annotator: align(first, version) for annotator, version in versions.items()}
        openers = {0}.union(s.start for version in aligned.values() for s in version.sentences)
        by_measure = {}
        for key, measure in MEASURES.items():
            marks = {
                annotator: _marks(measure, document, openers)
                for annotator, document in aligned.items()
                if self._has_annotated(annotator, versions[annotator], key)
            }
            if len(marks) < 2:
                continue
            by_measure[key], size = marks, len(first.tokens)
            inner = size - sum(start < size for start in openers)
            tokens = {"token": size, "inner token": inner}.get(measure.units or "")
            self._all[key].add(list(marks.values()), tokens)
            for a, b in combinations(marks, 2):
                tally = self._pairs[a, b][key]
                tally.add([marks[a], marks[b]], tokens)
                tally.counts += exact(marks[a].items(), marks[b].items())
        self.disagreements += disagreements(name, first, by_measure)
        self.documents += 1

    def pairs(self) -> dict[tuple[str, str], dict[str, Scores]]:
        return {
            pair: {
                key: _pair_scores(tallies[key], measure)
                for key, measure in MEASURES.items()
                if key in tallies and tallies[key].counts != Counts()
            }
            for pair, tallies in self._pairs.items()
        }

    def overall(self) -> dict[str, Scores]:
        """Alpha takes all annotators at once. The others are means over the pairs."""
        pairs, overall = self.pairs().values(), {}
        for key, measure in MEASURES.items():
            if scores := [pair[key] for pair in pairs if key in pair]:
                f1, _, alike, kappa, _ = map(_mean, zip(*scores, strict=True))
                units = self._all[key].shared() if measure.units else {}
                count = sum(units.values()) if measure.units else None
                overall[key] = Scores(f1, count, alike, kappa, krippendorff_alpha(units))
        return overall


def _marks(measure: Measure, document: Document, openers: set[int]) -> Marks:
    marks = measure.marks(document)
    if measure.units == "inner token":
        return {
            unit: label for unit, label in marks.items() if unit.parts[0][0].start not in openers
        }
    return marks


def _pair_scores(tally: _Tally, measure: Measure) -> Scores:
    if not measure.units:
        return Scores(tally.counts.f1, None, None, None, None)
    units = tally.shared()
    share = observed(units)
    coefficients = share and 100 * share, cohen_kappa(units), krippendorff_alpha(units)
    return Scores(tally.counts.f1, sum(units.values()), *coefficients)


def _mean(values: Iterable[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None
