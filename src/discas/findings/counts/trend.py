"""How a rate changes with a number, such as a score or a year."""

from math import exp, nan, sqrt
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr

from discas.findings.counts.intervals import Z_95, Floats, student

FEWEST_VALUES: Final = 3
_FEWEST_OCCURRENCES: Final = 5
_STEEPEST: Final = 30.0
"""The log of the greatest ratio between the rates at the two ends of the scale."""


class Trend(NamedTuple):
    """The factor by which the rate grows when the number rises by 1."""

    ratio: float = nan
    low: float = nan
    high: float = nan
    p: float = nan


def trend(counts: Floats, words: Floats, numbers: Floats, units: NDArray[np.int64]) -> Trend:
    """A Poisson regression of the passages' counts, with a variance that is robust by unit."""
    from scipy.optimize import brentq

    total, span = counts.sum(), float(np.ptp(numbers))
    freedom = len(np.unique(units)) - 2
    if total < _FEWEST_OCCURRENCES or freedom < 1:
        return Trend()
    places = (numbers - numbers.min()) / span

    def expected(slope: float) -> Floats:
        weights = words * np.exp(slope * places)
        return np.asarray(total * weights / weights.sum())

    def excess(slope: float) -> float:
        return float((counts - expected(slope)) @ places)

    if np.ptp(places[counts > 0]) == 0 or not excess(-_STEEPEST) > 0 > excess(_STEEPEST):
        return Trend()
    slope = brentq(excess, -_STEEPEST, _STEEPEST)
    means = expected(slope)
    centred = places - means @ places / total
    information = means @ centred**2
    # Dividing by what leverage leaves of a residual is close to leaving out each unit in turn.
    leverage = np.bincount(units, means * (1 / total + centred**2 / information))
    scores = np.bincount(units, centred * (counts - means)) / np.maximum(1 - leverage, 0.1)
    pearson = np.bincount(units, counts - means) ** 2 / np.maximum(np.bincount(units, means), 0.1)
    usual = information * max(pearson.sum() / freedom, 1)
    error = sqrt(max(scores @ scores, usual)) / information
    margin = float(student(Z_95, freedom)) * error
    ratio, low, high = (exp(min((slope + own) / span, 700)) for own in (0, -margin, margin))
    return Trend(ratio, low, high, float(2 * stdtr(freedom, -abs(slope) / error)))
