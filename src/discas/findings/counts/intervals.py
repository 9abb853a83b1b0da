"""Intervals and tests for rates, for all of a group's items at once.

A rate gets a gamma interval in the manner of Fay and Feuer (1997), from the variance between the
units that were sampled. Differences and ratios get theirs from the rates' own limits, by the
method of variance estimates recovery (MOVER; Zou and Donner 2008). benchmarks/intervals.py
measures how often they hold the true value.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Final, NamedTuple, Protocol, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, stdtrit

Floats: TypeAlias = NDArray[np.float64]

Z_95: Final = 1.959964
_HIGHEST_Z: Final = 8.0
_Z_GRID: Final = np.linspace(0, _HIGHEST_Z, 401)


class Estimates(NamedTuple):
    """NaN stands for a figure that cannot be given."""

    value: Floats
    low: Floats
    high: Floats


class Uncertain(Protocol):
    @property
    def value(self) -> Floats: ...

    def limits(self, z: Floats | float) -> tuple[Floats, Floats]:
        """At the level that so many standard deviations of a normal distribution give."""


@lru_cache(maxsize=256)
def _t_grid(freedom: int) -> Floats:
    return np.asarray(-stdtrit(freedom, ndtr(-_Z_GRID)))


def student(z: Floats | float, freedom: int) -> Floats:
    """The quantile of Student's t that leaves the same tail as `z`."""
    return np.asarray(np.interp(z, _Z_GRID, _t_grid(freedom)))


def gamma_limits(
    total: Floats, variance: Floats, jump: Floats | float, z: Floats | float
) -> tuple[Floats, Floats]:
    """The limits of a sum of rare events. The upper one allows for an unseen event of `jump`."""
    return _gamma(total, variance, -z), _gamma(total + jump, variance + jump**2, z)


def _gamma(mean: Floats, variance: Floats, z: Floats | float) -> Floats:
    """Wilson and Hilferty's approximation of a gamma distribution's quantile."""
    spread = np.sqrt(variance) / np.maximum(3 * mean, 1e-12)
    return np.asarray(mean * np.maximum(1 - spread**2 + z * spread, 0) ** 3)


class Units(NamedTuple):
    """The independent units of a group: its documents, or its writers."""

    ids: NDArray[np.int64]
    words: Floats
    counts: Any
    """A sparse matrix of units by items."""

    def taken(self, ids: NDArray[np.int64]) -> "Units":
        rows = np.searchsorted(self.ids, ids)
        return Units(ids, self.words[rows], self.counts[rows])


@dataclass(frozen=True)
class Rates:
    """Rates per 1,000 words."""

    counts: Floats
    words: float
    units: int
    dispersion: Floats
    """The counts' variance over that of a Poisson distribution, and at least 1."""
    jump: Floats
    """What one more unit could add: the most by which any unit exceeds its expected count."""

    @classmethod
    def of(cls, units: Units) -> Self:
        words, width = max(units.words.sum(), 1.0), units.counts.shape[1]
        cells = units.counts.tocoo()
        totals = np.bincount(cells.col, cells.data, width).astype(np.float64)
        rates = totals / words
        # A long document pulls the rate towards its own, which hides some of its residual.
        weights = 1 / np.maximum(1 - units.words / words, 1e-3)
        expected = rates[cells.col] * units.words[cells.row]
        own = weights[cells.row] * cells.data * (cells.data - 2 * expected)
        variance = np.bincount(cells.col, own, width) + rates**2 * (weights @ units.words**2)
        dispersion = np.maximum(variance / np.maximum(totals, 1), 1)
        jump = dispersion.copy()
        np.maximum.at(jump, cells.col, cells.data - expected)
        return cls(totals, words, int(np.count_nonzero(units.words)), dispersion, jump)

    @property
    def value(self) -> Floats:
        return 1000 * self.counts / self.words

    @property
    def variance(self) -> Floats:
        """That of the counts."""
        return self.dispersion * self.counts

    def limits(self, z: Floats | float) -> tuple[Floats, Floats]:
        if self.units < 2:
            return self.counts * np.nan, self.counts * np.nan
        low, high = gamma_limits(self.counts, self.variance, self.jump, student(z, self.units - 1))
        return 1000 * low / self.words, 1000 * high / self.words


def estimates(rates: Uncertain) -> Estimates:
    return Estimates(rates.value, *rates.limits(Z_95))


def correlation(one: Units, other: Units, of_one: Rates, of_other: Rates) -> Floats:
    """That of two groups' rates, which arises where a writer has texts in both."""
    shared = np.intersect1d(one.ids, other.ids, assume_unique=True)
    if not len(shared):
        return np.zeros_like(of_one.counts)
    a, b = one.taken(shared), other.taken(shared)
    rate_a, rate_b = of_one.value / 1000, of_other.value / 1000
    covariance = (
        a.counts.multiply(b.counts).sum(axis=0)
        - rate_b * (b.words @ a.counts)
        - rate_a * (a.words @ b.counts)
        + rate_a * rate_b * (a.words @ b.words)
    )
    spread = np.sqrt(np.maximum(of_one.variance * of_other.variance, 1))
    # A writer's habits carry over from one text to another, but the Poisson part is chance.
    most = np.sqrt((1 - 1 / of_one.dispersion) * (1 - 1 / of_other.dispersion))
    return np.asarray(np.clip(covariance / spread, -1, most))


@dataclass(frozen=True)
class Comparison:
    """One group's rates beside those of the reference group."""

    own: Uncertain
    reference: Uncertain
    correlation: Floats | float = 0.0

    def difference(self, z: Floats | float = Z_95) -> Estimates:
        a, b = self.own.value, self.reference.value
        (a_low, a_high), (b_low, b_high) = self.own.limits(z), self.reference.limits(z)
        below, above = self._joined(a - a_low, b_high - b), self._joined(a_high - a, b - b_low)
        return Estimates(a - b, a - b - below, a - b + above)

    def _joined(self, one: Floats, other: Floats) -> Floats:
        return np.sqrt(np.maximum(one**2 + other**2 - 2 * self.correlation * one * other, 0))

    def ratio(self) -> Estimates:
        own, reference = estimates(self.own), estimates(self.reference)
        with np.errstate(divide="ignore", invalid="ignore"):
            low, inverse = self._least_ratio(own, reference), self._least_ratio(reference, own)
            figures = own.value / reference.value, low, 1 / inverse
        return Estimates(*(np.where(np.isfinite(each), each, np.nan) for each in figures))

    def _least_ratio(self, top: Estimates, bottom: Estimates) -> Floats:
        """The r at which the lower limit of top - r * bottom is 0 (Donner and Zou 2012)."""
        below, above = top.value - top.low, bottom.high - bottom.value
        square, constant = bottom.value**2 - above**2, top.value**2 - below**2
        half = top.value * bottom.value - self.correlation * below * above
        root = constant / (half + np.sqrt(np.maximum(half**2 - square * constant, 0)))
        return np.where(top.low * above == 0, 0, root)

    def p_values(self) -> Floats:
        """One less the level at which the difference's interval reaches 0, so the two agree."""
        z, step = np.zeros_like(self.own.value), _HIGHEST_Z / 2
        gap = self.difference()
        if np.isnan(gap.low).all():
            return gap.low
        for _ in range(18):
            gap = self.difference(z + step)
            z, step = z + step * ((gap.low > 0) | (gap.high < 0)), step / 2
        return np.asarray(2 * ndtr(-z))


class Holm:
    """Holm's (1979) correction for a family of tests. It holds however they are correlated."""

    def __init__(self, p_values: Floats) -> None:
        self._sorted = np.sort(p_values[~np.isnan(p_values)])
        self.size = len(self._sorted)
        steps = np.maximum.accumulate(self._sorted * np.arange(self.size, 0, -1))
        self._adjusted = np.append(np.minimum(steps, 1), np.nan)

    def adjusted(self, p_values: Floats) -> Floats:
        """For some of the family's own values."""
        return np.asarray(self._adjusted[np.searchsorted(self._sorted, p_values)])
