"""Turning a model's probabilities into the share of such predictions that are right."""

from collections.abc import Sequence
from math import exp, log
from operator import mul
from typing import Final, NamedTuple, Self

_NEAREST_TO_CERTAINTY: Final = 1e-5
_FEWEST_CASES: Final = 10


def _clipped(value: float, least: float, most: float) -> float:
    """Without calls to `min` and `max`, since it runs for every prediction."""
    return least if value < least else most if value > most else value


def log_odds(probability: float) -> float:
    clipped = _clipped(probability, _NEAREST_TO_CERTAINTY, 1 - _NEAREST_TO_CERTAINTY)
    return log(clipped / (1 - clipped))


def from_log_odds(odds: float) -> float:
    return 1 / (1 + exp(-_clipped(odds, -50, 50)))


class Calibration(NamedTuple):
    """A logistic model of a probability's log odds and of further evidence, the intercept last.

    Without weights it leaves the probability as it is.
    """

    weights: Sequence[float] = ()

    def __call__(self, probability: float, *evidence: float) -> float:
        if not self.weights:
            return probability
        features = (log_odds(probability), *evidence, 1)
        return from_log_odds(sum(map(mul, self.weights, features)))

    def without_bias(self) -> Self:
        """As cautious, but leaving even odds even."""
        return self._replace(weights=[*self.weights[:-1], 0]) if self.weights else self

    @classmethod
    def fitted(cls, cases: Sequence[tuple[Sequence[float], bool]]) -> Self:
        """From the arguments of a call, each with whether the prediction was right."""
        from sklearn.linear_model import LogisticRegression

        if len(cases) < _FEWEST_CASES:
            return cls()
        rows = [(log_odds(probability), *evidence) for (probability, *evidence), _ in cases]
        # Platt's soft targets, by which even cases that are all right promise no certainty.
        count = sum(right for _, right in cases)
        if_right, if_wrong = (count + 1) / (count + 2), 1 / (len(cases) - count + 2)
        shares = [if_right if right else if_wrong for _, right in cases]
        outcomes, weights = [1] * len(rows) + [0] * len(rows), shares + [1 - s for s in shares]
        model = LogisticRegression(max_iter=1000).fit(rows * 2, outcomes, weights)
        return cls([round(float(weight), 4) for weight in (*model.coef_[0], *model.intercept_)])
