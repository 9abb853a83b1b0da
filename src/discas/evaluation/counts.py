"""Additive counts, from which scores are derived last."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Counts:
    """How many items are right, predicted and in the gold. Scores run from 0 to 100."""

    correct: int = 0
    predicted: int = 0
    gold: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.correct + other.correct, self.predicted + other.predicted, self.gold + other.gold
        )

    @property
    def precision(self) -> float:
        return 100 * self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 200 * self.correct / (self.predicted + self.gold) if self.correct else 0.0

    def as_dict(self) -> dict[str, float]:
        scores = {"precision": self.precision, "recall": self.recall, "f1": self.f1}
        return {name: round(value, 2) for name, value in scores.items()} | vars(self)


def exact(gold: Iterable[Hashable], predicted: Iterable[Hashable]) -> Counts:
    """Equal items match, each of them once."""
    wanted, found = Counter(gold), Counter(predicted)
    return Counts((wanted & found).total(), found.total(), wanted.total())


def total(scores: Iterable[Mapping[str, Counts]]) -> dict[str, Counts]:
    """The micro-average of several documents' scores."""
    totals: dict[str, Counts] = {}
    for document_scores in scores:
        for metric, counts in document_scores.items():
            totals[metric] = totals.get(metric, Counts()) + counts
    return totals
