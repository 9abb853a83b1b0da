"""Fitted scikit-learn classifiers as plain arrays."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse
from sklearn import discriminant_analysis, ensemble, linear_model, neural_network, svm, tree

from discas.learners.predictors import LEAF, Exported, tree_scorer

_LINEAR = (
    discriminant_analysis.LinearDiscriminantAnalysis,
    linear_model.LogisticRegression,
    linear_model.Perceptron,
    linear_model.RidgeClassifier,
    linear_model.RidgeClassifierCV,
    linear_model.SGDClassifier,
    svm.LinearSVC,
    # scikit-learn is phasing it out.
    getattr(linear_model, "PassiveAggressiveClassifier", linear_model.SGDClassifier),
)
_FORESTS = (ensemble.RandomForestClassifier, ensemble.ExtraTreesClassifier)


class _Tree(NamedTuple):
    feature: NDArray[Any]
    threshold: NDArray[Any]
    left: NDArray[Any]
    right: NDArray[Any]
    values: NDArray[Any]


def has_plain_form(estimator: Any) -> bool:
    """Whether `export` can store an estimator. Known before it is fitted."""
    if isinstance(estimator, ensemble.GradientBoostingClassifier):
        return estimator.init in (None, "zero")
    layered = (*_LINEAR, neural_network.MLPClassifier)
    return isinstance(estimator, (*layered, tree.DecisionTreeClassifier, *_FORESTS))


def export(estimator: Any, half_precision: bool = False) -> Exported:
    if isinstance(estimator, neural_network.MLPClassifier):
        layers = list(zip(estimator.coefs_, estimator.intercepts_, strict=True))
        return _layers(layers, estimator.activation, "softmax", half_precision)
    if isinstance(estimator, _LINEAR):
        weights = estimator.coef_.toarray() if issparse(estimator.coef_) else estimator.coef_
        layers = [(np.atleast_2d(weights).T, estimator.intercept_)]
        return _layers(layers, "identity", _linear_link(estimator), half_precision)
    if isinstance(estimator, (tree.DecisionTreeClassifier, *_FORESTS)):
        members = estimator.estimators_ if isinstance(estimator, _FORESTS) else [estimator]
        trees = [_grown(member.tree_, 1 / len(members)) for member in members]
        return _trees(trees, "shares", len(estimator.classes_))
    return _boosted(estimator)


def _linear_link(estimator: Any) -> str:
    if isinstance(estimator, linear_model.SGDClassifier):
        links = {"log_loss": "one-against-rest", "modified_huber": "huber"}
        return links.get(estimator.loss, "softmax")
    return "softmax"


def _layers(
    layers: Sequence[tuple[Any, Any]], activation: str, link: str, half_precision: bool
) -> Exported:
    arrays = {}
    for number, (weights, bias) in enumerate(layers):
        halve = half_precision and np.abs(weights).max() < np.finfo(np.float16).max
        arrays[f"weights{number}"] = np.array(weights, np.float16 if halve else np.float32)
        arrays[f"bias{number}"] = np.atleast_1d(bias).astype(np.float32)
    settings = {"form": "layers", "layers": len(layers), "activation": activation, "link": link}
    return Exported(settings, arrays)


def _grown(grown: Any, scale: float) -> _Tree:
    branches = grown.feature, grown.threshold, grown.children_left, grown.children_right
    return _Tree(*branches, grown.value[:, 0] * scale)


def _boosted(estimator: Any) -> Exported:
    scale = 2 if estimator.loss == "exponential" else 1
    rate = scale * estimator.learning_rate
    trees = [_grown(member.tree_, rate) for member in estimator.estimators_.ravel()]
    exported = _trees(trees, "softmax", estimator.n_trees_per_iteration_)
    # The starting score is what remains of any example's score once the trees are taken out.
    blank = np.zeros((1, estimator.n_features_in_), np.float32)
    from_trees = tree_scorer(exported.settings, exported.arrays)(csr_array(blank))
    exported.arrays["bias"] = (scale * estimator.decision_function(blank) - from_trees).ravel()
    return exported


def _trees(trees: Sequence[_Tree], link: str, outputs: int) -> Exported:
    sizes = [len(one.left) for one in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    offsets = np.repeat(roots, sizes)
    nodes = _Tree(*(np.concatenate(column) for column in zip(*trees, strict=True)))
    leaf = nodes.left == LEAF
    # What prediction never reads is zeroed, so that it takes no room once compressed.
    arrays = {
        "roots": roots.astype(np.int32),
        "feature": np.where(leaf, 0, nodes.feature).astype(np.int32),
        "threshold": np.where(leaf, 0, nodes.threshold),
        "left": np.where(leaf, LEAF, nodes.left + offsets).astype(np.int32),
        "right": np.where(leaf, LEAF, nodes.right + offsets).astype(np.int32),
        "values": np.where(leaf[:, None], nodes.values, 0).astype(np.float32),
        "bias": np.zeros(outputs),
    }
    return Exported({"form": "trees", "link": link}, arrays)
