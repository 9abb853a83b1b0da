"""What an evaluation finds, as numbers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from discas.evaluation.bootstrap import Difference, difference
from discas.evaluation.calibration import Calibration
from discas.evaluation.counts import Counts, total
from discas.evaluation.metrics import in_order
from discas.evaluation.relation_metrics import SENSE_PREFIX


class DocumentScores(NamedTuple):
    id: str
    genre: str
    counts: Mapping[str, Counts]
    sense_confusion: Mapping[tuple[str, str], int]
    calibration: Mapping[str, Calibration] = {}


def total_calibration(documents: Iterable[DocumentScores]) -> dict[str, Calibration]:
    totals: dict[str, Calibration] = defaultdict(Calibration)
    for document in documents:
        for metric, calibration in document.calibration.items():
            totals[metric] += calibration
    return dict(totals)


@dataclass
class Result:
    """The scores of one pipeline, or of one annotated set."""

    name: str
    documents: list[DocumentScores] = field(default_factory=list)

    @property
    def sense_confusion(self) -> Counter[tuple[str, str]]:
        """How often each (gold sense, predicted sense) occurs."""
        confusion: Counter[tuple[str, str]] = Counter()
        for document in self.documents:
            confusion.update(document.sense_confusion)
        return confusion

    @property
    def metrics(self) -> dict[str, Counts]:
        return _in_order(total(document.counts for document in self.documents))

    @property
    def calibration(self) -> dict[str, Calibration]:
        """For `parser` and `explicit`, if their relations have confidences."""
        totals = total_calibration(self.documents)
        return {metric: each for metric, each in totals.items() if each.predicted}

    @property
    def by_sense(self) -> dict[str, Counts]:
        """The parser's scores for each sense, the commonest first."""
        totals = total(document.counts for document in self.documents)
        return {
            metric.removeprefix(SENSE_PREFIX): totals[metric]
            for metric in sorted(totals, key=lambda metric: (-totals[metric].gold, metric))
            if metric.startswith(SENSE_PREFIX)
        }

    @property
    def by_genre(self) -> dict[str, dict[str, Counts]]:
        groups = defaultdict(list)
        for document in self.documents:
            if document.genre:
                groups[document.genre].append(document.counts)
        return {genre: _in_order(total(groups[genre])) for genre in sorted(groups)}

    def against(self, baseline: "Result") -> dict[str, Difference]:
        """The difference in F1 for each metric that both have, on the same documents."""
        shared = baseline.metrics
        return {
            metric: difference(baseline._column(metric), self._column(metric))
            for metric in self.metrics
            if metric in shared
        }

    def _column(self, metric: str) -> list[Counts]:
        return [document.counts.get(metric, Counts()) for document in self.documents]

    def as_dict(self) -> dict[str, Any]:
        confusion: dict[str, dict[str, int]] = defaultdict(dict)
        for (gold, predicted), count in sorted(self.sense_confusion.items()):
            confusion[gold][predicted] = count
        return {
            "name": self.name,
            "metrics": _plain(self.metrics),
            "by_sense": _plain(self.by_sense),
            "by_genre": {genre: _plain(scores) for genre, scores in self.by_genre.items()},
            "sense_confusion": dict(confusion),
            "calibration": {metric: each.as_dict() for metric, each in self.calibration.items()},
        }


@dataclass
class Evaluation:
    """Results on the same documents. The first is the baseline of the others."""

    results: list[Result]
    failures: list[str] = field(default_factory=list)
    """The documents that could not be scored, with the cause. No result includes them."""

    def as_dict(self) -> dict[str, Any]:
        first, *others = self.results
        systems = [first.as_dict()]
        for result in others:
            differences = {
                metric: {name: round(getattr(change, name), 2) for name in ("f1", "low", "high")}
                for metric, change in result.against(first).items()
            }
            systems.append(result.as_dict() | {"difference": differences})
        return {
            "format_version": 1,
            "documents": len(first.documents),
            "failures": self.failures,
            "systems": systems,
        }


def _in_order(totals: Mapping[str, Counts]) -> dict[str, Counts]:
    return {metric: totals[metric] for metric in in_order(totals)}


def _plain(scores: Mapping[str, Counts]) -> dict[str, dict[str, float]]:
    return {name: counts.as_dict() for name, counts in scores.items()}
