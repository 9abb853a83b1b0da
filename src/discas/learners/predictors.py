"""Prediction from plain arrays, with NumPy and SciPy alone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Scores: TypeAlias = NDArray[np.floating[Any]]
Arrays: TypeAlias = Mapping[str, NDArray[Any]]
Predictor: TypeAlias = Callable[[csr_array], Scores]
LEAF: Final = -1
_CELLS_AT_ONCE: Final = 1 << 20


@dataclass(frozen=True)
class Exported:
    """A fitted classifier as data. `settings["form"]` says how to read the arrays."""

    settings: dict[str, Any]
    arrays: dict[str, NDArray[Any]]


def sigmoid(scores: Scores) -> Scores:
    return np.asarray(np.exp(-np.logaddexp(0, -scores)))


def _normalised(weights: Scores) -> Scores:
    if weights.shape[1] == 1:
        return np.hstack([1 - weights, weights])
    weights = np.where(weights.any(axis=1, keepdims=True), weights, 1)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def softmax(scores: Scores) -> Scores:
    """Probabilities from scores. A single column is the log odds of the second class."""
    if scores.shape[1] == 1:
        return _normalised(sigmoid(scores))
    return _normalised(np.exp(scores - scores.max(axis=1, keepdims=True)))


_LINKS: Final[dict[str, Callable[[Scores], Scores]]] = {
    "softmax": softmax,
    "one-against-rest": lambda scores: _normalised(sigmoid(scores)),
    "huber": lambda scores: _normalised((np.clip(scores, -1, 1) + 1) / 2),
    "shares": _normalised,
}
_ACTIVATIONS: Final[dict[str, Callable[[Scores], Scores]]] = {
    "identity": lambda values: values,
    "logistic": sigmoid,
    "relu": lambda values: np.maximum(values, 0),
    "tanh": np.tanh,
}


def predictor(exported: Exported) -> Predictor:
    """The function from a feature matrix to the probability of each class."""
    settings, arrays = exported.settings, exported.arrays
    if settings["form"] == "constant":
        return lambda matrix: np.tile(arrays["shares"], (matrix.shape[0], 1))
    link = _LINKS[settings["link"]]
    score = {"layers": _layer_scorer, "trees": tree_scorer}[settings["form"]](settings, arrays)
    return lambda matrix: link(score(matrix).astype(np.float64))


def _layer_scorer(settings: Mapping[str, Any], arrays: Arrays) -> Predictor:
    """A perceptron with any number of layers. With one, it is a linear model."""
    activate = _ACTIVATIONS[settings["activation"]]
    (first, first_bias), *others = [
        (np.ascontiguousarray(arrays[f"weights{layer}"], np.float32), arrays[f"bias{layer}"])
        for layer in range(settings["layers"])
    ]

    def score(matrix: csr_array) -> Scores:
        values: Scores = matrix @ first + first_bias
        for weights, bias in others:
            # Unlike BLAS, einsum sums in one order whatever the rows and threads are.
            values = np.einsum("ij,jk->ik", activate(values), weights) + bias
        return values

    return score


def tree_scorer(settings: Mapping[str, Any], arrays: Arrays) -> Predictor:
    """The sum of many trees' leaves. Boosted trees take turns, each scoring one class."""
    roots, values, threshold, bias = (arrays[k] for k in ("roots", "values", "threshold", "bias"))
    children = np.stack([arrays["left"], arrays["right"]], axis=1).astype(np.intp)
    inner = children[:, 0] != LEAF
    if (children[inner] <= np.flatnonzero(inner)[:, None]).any():
        raise ValueError("a tree has a loop")
    used, tested = np.unique(np.where(inner, arrays["feature"], 0), return_inverse=True)
    block = max(1, _CELLS_AT_ONCE // max(len(used), len(roots) * values.shape[1]))

    def score_block(dense: NDArray[np.float32]) -> Scores:
        cells = dense.ravel()
        leaves = np.tile(roots.astype(np.intp), len(dense))
        walking = np.flatnonzero(inner.take(leaves))
        nodes, row_starts = leaves[walking], walking // len(roots) * len(used)
        while len(nodes):
            rightwards = cells.take(row_starts + tested.take(nodes)) > threshold.take(nodes)
            nodes = leaves[walking] = children.take(2 * nodes + rightwards)
            onward = inner.take(nodes)
            walking, nodes, row_starts = walking[onward], nodes[onward], row_starts[onward]
        reached = values[leaves].reshape(len(dense), -1, len(bias))
        return np.asarray(reached.sum(axis=1, dtype=np.float64) + bias)

    def score(matrix: csr_array) -> Scores:
        narrow = matrix[:, used]
        starts = range(0, matrix.shape[0], block)
        return np.vstack([score_block(narrow[at : at + block].toarray()) for at in starts])

    return score
