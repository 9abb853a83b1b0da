"""Choosing one candidate from each group, with any classifier."""

from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from discas.learners.model import Model
from discas.learners.parameters import Classifier
from discas.learners.predictors import Exported
from discas.learners.rows import Rows, Vocabulary

_CLASSES: Final = ("other", "right")
_TINY: Final = 1e-15


def _group_starts(groups: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each run of equal numbers starts, and how long it is."""
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    return starts, np.diff(starts, append=len(groups))


def fit_ranker(
    classifier: Classifier,
    rows: Rows,
    groups: NDArray[np.intp],
    right: NDArray[np.bool_],
    seed: int,
    min_count: int,
) -> Model:
    """Learn from groups of adjacent candidates, of which exactly one is `right`.

    LogisticRegression is normalised over each group (a conditional logit), with its `C` and
    `max_iter`. Any other classifier learns to tell right from wrong candidates one by one.
    """
    if classifier.name != "LogisticRegression" or right.all():
        labels = [_CLASSES[flag] for flag in right.tolist()]
        return Model.fit(classifier, rows, labels, seed=seed, min_count=min_count)
    # A feature that no right candidate has adds little, and most features are such.
    kept = np.repeat(right, rows.sizes)
    vocabulary = Vocabulary.of(Rows(rows.keys[kept], rows.sizes[right]), min_count)
    estimator = classifier.estimator(seed)
    weights = _conditional_logit(
        vocabulary.matrix(rows), groups, right, estimator.C, estimator.max_iter
    )
    settings = {"form": "layers", "layers": 1, "activation": "identity", "link": "softmax"}
    arrays = {"weights0": weights.astype(np.float16)[:, None], "bias0": np.zeros(1, np.float32)}
    return Model(classifier.name, _CLASSES, vocabulary, Exported(settings, arrays))


def _conditional_logit(
    matrix: Any, groups: NDArray[np.intp], right: NDArray[np.bool_], c: float, iterations: int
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


def choose(
    model: Model, rows: Rows, groups: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """The row of each group's best candidate, and its share of the group's odds."""
    starts, sizes = _group_starts(groups)
    other, right = model.probabilities(rows, _CLASSES).T
    odds = (right + _TINY) / (other + _TINY)
    best = np.lexsort((-odds, np.repeat(starts, sizes)))[starts]
    return best, odds[best] / np.add.reduceat(odds, starts)
