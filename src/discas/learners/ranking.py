"""Choosing one candidate from each group, with any classifier."""

from typing import Any, Final, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from discas.learners.model import Model
from discas.learners.parameters import Classifier
from discas.learners.predictors import Exported
from discas.learners.rows import Keys, Rows, Vocabulary

Groups: TypeAlias = NDArray[np.intp]
_BITS: Final = 19
"""How many leading bits of a key count."""
_SHIFT: Final = np.uint32(32 - _BITS)
_MIN_COUNT: Final = 2
_CLASSES: Final = ("other", "right")
_TINY: Final = 1e-15


def _group_starts(groups: Groups) -> tuple[Groups, Groups]:
    """Where each run of equal numbers starts, and how long it is."""
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    return starts, np.diff(starts, append=len(groups))


class Ranker:
    """Candidates are the rows of a table of keys; `groups` numbers them, in ascending order."""

    def __init__(self, model: Model) -> None:
        self.model, self._weights = model, None
        settings = model.exported.settings
        # Most of the time goes to looking keys up, which a linear model can do in one step.
        if settings.get("layers") == 1 and settings["link"] == "softmax":
            self._weights = np.zeros(1 << _BITS, np.float32)
            self._weights[model.vocabulary.keys >> _SHIFT] = model.exported.arrays["weights0"][:, 0]

    @classmethod
    def fit(
        cls, classifier: Classifier, keys: Keys, groups: Groups, right: NDArray[np.bool_], seed: int
    ) -> Self:
        """Learn from groups in which exactly one candidate is `right`.

        LogisticRegression is normalised over each group (a conditional logit), with its `C` and
        `max_iter`. Any other classifier learns to tell right from wrong candidates one by one.
        """
        rows = _coarse(keys)
        if classifier.name != "LogisticRegression" or right.all():
            labels = [_CLASSES[flag] for flag in right.tolist()]
            return cls(Model.fit(classifier, rows, labels, seed=seed, min_count=_MIN_COUNT))
        # A feature that no right candidate has adds little, and most features are such.
        vocabulary = Vocabulary.of(_coarse(keys[right]), _MIN_COUNT)
        estimator = classifier.estimator(seed)
        matrix = vocabulary.matrix(rows)
        weights = _conditional_logit(matrix, groups, right, estimator.C, estimator.max_iter)
        exported = Exported(
            {"form": "layers", "layers": 1, "activation": "identity", "link": "softmax"},
            {"weights0": weights.astype(np.float16)[:, None], "bias0": np.zeros(1, np.float32)},
        )
        return cls(Model(classifier.name, _CLASSES, vocabulary, exported))

    def choose(self, keys: Keys, groups: Groups) -> tuple[Groups, NDArray[np.float64]]:
        """The row of each group's best candidate, and its share of the group's odds."""
        if self._weights is None:
            other, right = self.model.probabilities(_coarse(keys), _CLASSES).T
            scores = np.log(right + _TINY) - np.log(other + _TINY)
        else:
            scores = self._weights.take(keys.T >> _SHIFT).sum(axis=0).astype(np.float64)
        starts, sizes = _group_starts(groups)
        best = np.lexsort((-scores, groups))[starts]
        return best, 1 / np.add.reduceat(np.exp(scores - np.repeat(scores[best], sizes)), starts)


def _coarse(keys: Keys) -> Rows:
    return Rows.from_keys(keys >> _SHIFT << _SHIFT)


def _conditional_logit(
    matrix: Any, groups: Groups, right: NDArray[np.bool_], c: float, iterations: int
) -> NDArray[np.float64]:
    from scipy.optimize import minimize
    from threadpoolctl import threadpool_limits

    starts, sizes = _group_starts(groups)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = (matrix @ weights.astype(np.float32)).astype(np.float64)
        scores -= np.repeat(np.maximum.reduceat(scores, starts), sizes)
        scores -= np.repeat(np.log(np.add.reduceat(np.exp(scores), starts)), sizes)
        gradient = matrix.T @ (np.exp(scores) - right).astype(np.float32)
        return (weights**2).sum() / (2 * c) - scores[right].sum(), gradient + weights / c

    # More threads would sum in another order, and give another model.
    with threadpool_limits(1):
        options = {"maxiter": iterations}
        found = minimize(
            loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B", options=options
        )
    return np.asarray(found.x)
