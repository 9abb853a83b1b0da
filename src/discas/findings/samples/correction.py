"""Correcting a group's rates by its checked sentences.

This is prediction-powered inference with a fitted weight (Angelopoulos, Duchi and Zrnic 2023):
a weight times the model's count in all sentences, plus the checked sentences' mean of the true
count less that weight times the model's. benchmarks/checked_samples.py measures it.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import sqrt
from typing import Final, NamedTuple, Self

import numpy as np

from discas.findings.counts.intervals import Z_95, Floats, Rates, gamma_limits
from discas.findings.counts.items import Occurrence
from discas.findings.counts.tally import Column

FEWEST_OCCURRENCES: Final = 5
"""With fewer among the checked sentences, the sample is called too small for an item."""
_UNSEEN_ERROR: Final = 0.5
"""The share of one error that each limit allows for beyond those seen, as Jeffreys's prior does."""


class Observation(NamedTuple):
    """One checked sentence: what the model found, what is there, and what is in both."""

    found: Counter[Column]
    true: Counter[Column]
    right: Counter[Column]

    @classmethod
    def of(cls, found: Sequence[Occurrence], true: Sequence[Occurrence], offset: int) -> Self:
        """`offset` turns the places of the `true` occurrences into those of the source."""
        ours = Counter((each.item, each.kind, each.place) for each in found)
        theirs = Counter(
            (each.item, each.kind, None if each.place is None else each.place + offset)
            for each in true
        )
        tallies = ours, theirs, ours & theirs
        return cls(*(Counter(key[:2] for key in tally.elements()) for tally in tallies))


class Share(NamedTuple):
    """A precision or recall, with Wilson's interval and the number of cases behind it."""

    value: float
    low: float
    high: float
    cases: int


@dataclass(frozen=True)
class CorrectedRates:
    """Their limits join the variation between documents and the error of the checked sample."""

    spread: Rates
    """The corrected counts, with the variation between documents that the model's counts have."""
    sums: tuple[Floats, Floats]
    """What the checked sentences add to the counts, and what they take away."""
    variances: tuple[Floats, Floats]
    jump: float
    unchecked: float
    """The share of the sentences that nobody has checked."""

    @property
    def value(self) -> Floats:
        return self.spread.value

    def checking_margins(self, z: Floats | float) -> tuple[Floats, Floats]:
        """How far below and above the estimate the true rate in these very documents may lie."""
        added, taken = self.sums
        (added_low, added_high), (taken_low, taken_high) = (
            gamma_limits(
                total, variance + self.jump**2 * _UNSEEN_ERROR, self.jump * _UNSEEN_ERROR, z
            )
            for total, variance in zip(self.sums, self.variances, strict=True)
        )
        scale = 1000 * sqrt(self.unchecked) / self.spread.words
        below = np.hypot(added - added_low, taken_high - taken)
        return scale * below, scale * np.hypot(added_high - added, taken - taken_low)

    def limits(self, z: Floats | float) -> tuple[Floats, Floats]:
        value = self.value
        low, high = self.spread.limits(z) if self.spread.units > 1 else (value, value)
        below, above = self.checking_margins(z)
        return (
            np.maximum(value - np.hypot(value - low, below), 0),
            value + np.hypot(high - value, above),
        )


class CheckedGroup:
    """A group's checked sentences, each with the inverse of its chance of being checked."""

    def __init__(
        self, observations: Sequence[Observation], weights: Sequence[float], sentences: int
    ) -> None:
        self.observations, self.sentences = observations, sentences
        self._weights = np.array(weights, dtype=np.float64)
        if observations:
            self._weights *= sentences / self._weights.sum()
        self.columns = {column for each in observations for column in each.true}

    def _matrices(self, items: Sequence[str], kinds: Sequence[str]) -> Floats:
        """Those of found, true and right occurrences, as sentences by items."""
        places = {(item, kind): place for place, item in enumerate(items) for kind in kinds}
        cells = np.zeros((3, len(self.observations), len(items)))
        for row, observation in enumerate(self.observations):
            for layer, counts in enumerate(observation):
                for column in counts.keys() & places.keys():
                    cells[layer, row, places[column]] += counts[column]
        return cells

    def corrected(
        self, items: Sequence[str], counts: Mapping[str, Floats], raw: Rates
    ) -> CorrectedRates:
        """`counts` has the model's counts for each of the kinds that `raw` is the sum of."""
        weights = self._weights[:, None]
        totals = np.zeros(len(items)) + (0 if self.observations else np.nan)
        residuals = np.zeros((len(weights), len(items)))
        for kind, predicted in counts.items() if self.observations else ():
            found, true, _ = self._matrices(items, [kind])
            trust = self._trust(found, true)
            errors = true - trust * found
            # The checked sentences are known, and only the rest is estimated.
            mean_trust = self._weights @ trust / self._weights.sum()
            rest = mean_trust * (predicted - found.sum(axis=0)) + (self._weights - 1) @ errors
            totals += np.maximum(true.sum(axis=0) + rest, 0)
            residuals += weights * errors
        added, taken = np.maximum(residuals, 0), np.maximum(-residuals, 0)
        return CorrectedRates(
            replace(raw, counts=totals),
            (added.sum(axis=0), taken.sum(axis=0)),
            ((added**2).sum(axis=0), (taken**2).sum(axis=0)),
            float(self._weights.max(initial=1)),
            max(1 - len(weights) / max(self.sentences, 1), 0),
        )

    def _trust(self, found: Floats, true: Floats) -> Floats:
        """The weight of the model's counts that makes the variance least, between 0 and 1.

        Each sentence gets the one that is fitted without it, or rare items would be biased.
        """
        weights = self._weights[:, None]
        rest = np.maximum(weights.sum() - weights, 1e-12)

        def mean_of_others(values: Floats) -> Floats:
            return np.asarray((self._weights @ values - weights * values) / rest)

        mean = mean_of_others(found)
        variance = mean_of_others(found**2) - mean**2
        covariance = mean_of_others(found * true) - mean * mean_of_others(true)
        fitted = np.divide(covariance, variance, np.ones_like(variance), where=variance > 1e-12)
        return np.asarray(np.clip(fitted, 0, 1))

    def scores(self, items: Sequence[str], kinds: Sequence[str]) -> dict[str, Floats]:
        """The columns that say how the model did on each item."""
        cells = self._matrices(items, kinds)
        found, true, right = self._weights @ cells
        seen = np.maximum(cells[0], cells[1]).sum(axis=0)
        with np.errstate(invalid="ignore"):
            return {
                "precision": right / found,
                "recall": right / true,
                "checked_count": cells[1].sum(axis=0),
                "too_few_checked": ((seen < FEWEST_OCCURRENCES) & self.is_partial) * 1.0,
            }

    @property
    def is_partial(self) -> bool:
        return len(self.observations) < self.sentences

    def overall(self, kind: str, only: str | None) -> tuple[Share | None, Share | None]:
        """The precision and recall over all items of a kind, or for `only` one."""
        counts = [
            sum(n for (item, own), n in layer.items() if own == kind and only in (None, item))
            for observation in self.observations
            for layer in observation
        ]
        found, true, right = np.array(counts, dtype=np.float64).reshape(-1, 3).T
        return self._share(right, found), self._share(right, true)

    def _share(self, right: Floats, cases: Floats) -> Share | None:
        if not cases.any():
            return None
        total = float(self._weights @ cases)
        value = float(self._weights @ right) / total
        size = total**2 / float(self._weights**2 @ cases)
        pull = Z_95**2 / size
        margin = Z_95 * sqrt(max(value * (1 - value) + pull / 4, 0) / size)
        low, high = ((value + pull / 2 + sign * margin) / (1 + pull) for sign in (-1, 1))
        return Share(value, max(low, 0), min(high, 1), int(cases.sum()))
