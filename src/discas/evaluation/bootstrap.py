"""Paired bootstrap intervals of F1, by resampling documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from discas.evaluation.counts import Counts

SAMPLES: Final = 2000
LEAST_DOCUMENTS: Final = 6
"""With fewer, winning on every one of them happens by chance more often than once in twenty."""
_TAILS: Final = (2.5, 97.5)


@dataclass(frozen=True)
class Difference:
    """One system's F1 less another's, and the 95% interval of that."""

    f1: float
    low: float
    high: float
    documents: int

    def __str__(self) -> str:
        is_clear = self.documents >= LEAST_DOCUMENTS and (self.low > 0 or self.high < 0)
        mark = "*" if is_clear else ""
        return f"{self.f1:+.1f}{mark} [{self.low:+.1f}, {self.high:+.1f}]"


def difference(baseline: Sequence[Counts], other: Sequence[Counts]) -> Difference:
    """Both systems' counts for the same documents. Each sample draws the same ones for both."""
    table = np.array(
        [
            [2 * a.correct, 2 * b.correct, a.predicted + a.gold, b.predicted + b.gold]
            for a, b in zip(baseline, other, strict=True)
        ]
    )
    random = np.random.default_rng(0)
    sums = np.array(
        [table[random.integers(len(table), size=len(table))].sum(axis=0) for _ in range(SAMPLES)]
    )
    f1 = 100 * sums[:, :2] / np.maximum(sums[:, 2:], 1)
    low, high = np.percentile(f1[:, 1] - f1[:, 0], _TAILS)
    observed = sum(other, Counts()).f1 - sum(baseline, Counts()).f1
    return Difference(observed, float(low), float(high), len(table))
