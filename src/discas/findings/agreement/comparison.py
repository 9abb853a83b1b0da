"""Agreement between the annotators of the same documents."""

import logging
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations, product
from statistics import fmean
from typing import NamedTuple

from discas.core.document import Document
from discas.core.errors import InputError
from discas.evaluation.alignment import align
from discas.evaluation.counts import Counts, exact
from discas.findings.agreement.changes import Changes, changes
from discas.findings.agreement.coefficients import cohen_kappa, krippendorff_alpha, observed
from discas.findings.agreement.disagreements import Disagreement, disagreements
from discas.findings.agreement.measures import MEASURES, Marks, Measure
from discas.findings.agreement.versions import TASKS, Task, Version, Versions
from discas.findings.corpus.outline import has_record
from discas.review.coverage import is_for_checking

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
            for annotator, version in versions.items()
            for key, measure in MEASURES.items()
            if measure.needs.is_in(version.document)
        }
        self._changes: dict[tuple[str, Task], Changes] = defaultdict(Changes)
        self._uncompared: list[str] = []
        for name, versions in documents.items():
            try:
                self._add(name, versions)
            except InputError as error:
                log.error("failed: %s", error)
                self.failed += 1
        if not self.overall():
            raise InputError(
                "there is nothing to compare: no two have annotated the same layer of the same "
                "sentences. Of a sample, only the sentences that are marked as checked count."
            )
        if self._uncompared:
            message = "Left out %d document(s) in which no two have checked the same, such as %s."
            log.warning(message, len(self._uncompared), self._uncompared[0])

    def _has_annotated(self, annotator: str, version: Version, key: str) -> bool:
        needs, document = MEASURES[key].needs, version.document
        # Someone who marks connectives elsewhere, and has worked on this text, found none here.
        found_none = needs.may_be_empty and not has_record(document)
        return version.has_seen(needs.layers) and (
            needs.is_in(document) or (found_none and (annotator, key) in self._practised)
        )

    def _add(self, name: str, versions: Versions) -> None:
        documents = [version.document for version in versions.values()]
        first = max(documents, key=lambda own: (bool(own.tokens), is_for_checking(own)))
        aligned = {annotator: align(first, own.document) for annotator, own in versions.items()}
        openers = {0}.union(s.start for version in aligned.values() for s in version.sentences)
        all_marks = {
            key: {
                annotator: _marks(measure, aligned[annotator], openers)
                for annotator, version in versions.items()
                if self._has_annotated(annotator, version, key)
            }
            for key, measure in MEASURES.items()
        }
        compared: dict[tuple[str, Task], set[int]] = defaultdict(set)
        found = []
        for workers, tokens in _stretches(versions, first).items():
            by_measure = {}
            for key, measure in MEASURES.items():
                marks = {
                    annotator: {unit: label for unit, label in own.items() if unit.token in tokens}
                    for annotator, own in all_marks[key].items()
                    if (annotator, measure.task) in workers
                }
                if len(marks) > 1:
                    by_measure[key] = marks
                    sizes = {"token": len(tokens), "inner token": len(tokens - openers)}
                    self._count(key, marks, sizes.get(measure.units or ""))
                    for annotator in marks:
                        compared[annotator, measure.task] |= tokens
            found += disagreements(name, first, by_measure)
        self.disagreements += sorted(found, key=lambda each: each.begin)
        for (annotator, task), tokens in compared.items():
            if before := versions[annotator].pre_annotation:
                own = changes(align(first, before), aligned[annotator], task, tokens)
                self._changes[annotator, task] = self._changes[annotator, task].plus(own)
        if compared:
            self.documents += 1
        else:
            self._uncompared.append(name)

    def _count(self, key: str, marks: Mapping[str, Marks], tokens: int | None) -> None:
        self._all[key].add(list(marks.values()), tokens)
        for a, b in combinations(marks, 2):
            tally = self._pairs[a, b][key]
            tally.add([marks[a], marks[b]], tokens)
            tally.counts += exact(marks[a].items(), marks[b].items())

    def changes(self) -> dict[str, dict[Task, Changes]]:
        """For each annotator who was shown a pre-annotation, in the parts that were compared."""
        found: dict[str, dict[Task, Changes]] = defaultdict(dict)
        for annotator, task in product(self.annotators, TASKS):
            if (own := self._changes[annotator, task]).shown:
                found[annotator][task] = own
        return found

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


def _stretches(versions: Versions, first: Document) -> dict[frozenset[tuple[str, Task]], set[int]]:
    """The tokens, grouped by who has done which task on them."""
    done = {
        (annotator, task): version.worked_on(task, first.tokens)
        for (annotator, version), task in product(versions.items(), TASKS)
    }
    stretches = defaultdict(set)
    for token in range(len(first.tokens)):
        stretches[frozenset(who for who, tokens in done.items() if token in tokens)].add(token)
    return stretches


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
