"""How far the confidences of relations can be trusted, from counts that can be added up."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Final, NamedTuple, Self

from discas.evaluation.counts import Counts

BINS: Final = 10


class Bin(NamedTuple):
    predicted: int = 0
    correct: int = 0
    confidence_sum: float = 0.0


@dataclass(frozen=True)
class Calibration:
    """The predictions in equal bins of confidence, lowest first, and the size of the gold."""

    bins: tuple[Bin, ...] = (Bin(),) * BINS
    gold: int = 0

    @classmethod
    def of(cls, outcomes: Iterable[tuple[float, bool]], gold: int = 0) -> Self:
        """From each prediction's confidence, and whether it is right."""
        bins = [Bin()] * BINS
        for confidence, right in outcomes:
            at = sum(confidence >= edge / BINS for edge in range(1, BINS))
            bins[at] = _added(bins[at], Bin(1, right, confidence))
        return cls(tuple(bins), gold)

    def __add__(self, other: "Calibration") -> "Calibration":
        return Calibration(tuple(map(_added, self.bins, other.bins)), self.gold + other.gold)

    @property
    def predicted(self) -> int:
        return sum(each.predicted for each in self.bins)

    @property
    def error(self) -> float:
        """The gap between a bin's mean confidence and its share of right ones, by bin size."""
        gaps = sum(abs(each.confidence_sum - each.correct) for each in self.bins)
        return gaps / (self.predicted or 1)

    @property
    def by_threshold(self) -> dict[float, Counts]:
        """The scores of the predictions that have at least each confidence."""
        return {
            first / BINS: Counts(
                sum(each.correct for each in self.bins[first:]),
                sum(each.predicted for each in self.bins[first:]),
                self.gold,
            )
            for first in range(BINS)
        }

    def as_dict(self) -> dict[str, Any]:
        return {
            "error": round(self.error, 4),
            "bins": [
                each._asdict() | {"confidence_sum": round(each.confidence_sum, 4)}
                for each in self.bins
            ],
            "by_threshold": {
                str(least): counts.as_dict() for least, counts in self.by_threshold.items()
            },
        }


def _added(one: Bin, other: Bin) -> Bin:
    return Bin(one[0] + other[0], one[1] + other[1], one[2] + other[2])
