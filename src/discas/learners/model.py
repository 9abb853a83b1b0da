"""A trained classifier: fitting it, asking it, and keeping it in a model folder."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Final, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, vstack

from discas.core.errors import ConfigurationError
from discas.learners.parameters import Classifier
from discas.learners.predictors import Exported, Predictor, Scores, predictor
from discas.learners.rows import Rows, Vocabulary
from discas.storage.model_files import StoredModel, load_model, save_model

DENSE_FEATURES: Final = 1000
"""How many of the commonest features a classifier gets if it takes no sparse matrix."""
_ROWS_AT_ONCE: Final = 2048


def _predictor(exported: Exported) -> Predictor:
    if exported.settings["form"] != "skops":
        return predictor(exported)
    from discas.learners.skops_store import skops_predictor

    return skops_predictor(exported)


class Model:
    """A trained classifier, as `fit` or `load_models` gives it.

    Args:
        name: The name of the classifier's class.
        classes: The labels that it saw in training, sorted.
        vocabulary: The features that it knows.
        exported: Its weights, as plain arrays.
    """

    def __init__(
        self, name: str, classes: Sequence[str], vocabulary: Vocabulary, exported: Exported
    ) -> None:
        self.name, self.classes = name, tuple(classes)
        self.vocabulary, self.exported = vocabulary, exported
        self._predict = _predictor(exported)

    @classmethod
    def fit(
        cls,
        classifier: Classifier,
        rows: Rows,
        labels: Sequence[str],
        *,
        seed: int = 0,
        min_count: int = 1,
        max_features: int | None = None,
        weights: ArrayLike | None = None,
        half_precision: bool = False,
    ) -> Self:
        """Train a classifier. With fewer than two classes, or no features, it gives the classes'
        shares.

        Args:
            classifier: Which one, with its parameters.
            rows: The examples.
            labels: Each example's class.
            seed: The classifier's `random_state`, unless it has its own.
            min_count: Features that are seen less often are dropped.
            max_features: Only so many of the commonest are kept.
            weights: Each example's weight, if the classifier takes any.
            half_precision: Store the weights in 16 bits.
        """
        from sklearn.utils import get_tags

        from discas.learners.export import export, has_plain_form
        from discas.learners.skops_store import export_with_skops, require_skops

        estimator = classifier.estimator(seed)
        if not has_plain_form(estimator):
            require_skops(classifier.name)
        sparse = get_tags(estimator).input_tags.sparse
        if not sparse:
            max_features = min(max_features or DENSE_FEATURES, DENSE_FEATURES)
        vocabulary = Vocabulary.of(rows, min_count, max_features)
        matrix = vstack(list(_matrices(vocabulary, rows)) or [vocabulary.matrix(rows)], "csr")
        classes, targets = np.unique(np.array(labels, str), return_inverse=True)
        if len(classes) < 2 or matrix.shape[1] == 0:
            shares = np.bincount(targets) / max(len(targets), 1)
            exported = Exported({"form": "constant"}, {"shares": shares})
        else:
            matrix.sum_duplicates()
            if isinstance(by_label := getattr(estimator, "class_weight", None), dict):
                estimator.class_weight = {i: by_label.get(c, 1) for i, c in enumerate(classes)}
            _fit(estimator, matrix if sparse else matrix.toarray(), targets, weights)
            if has_plain_form(estimator):
                exported = export(estimator, half_precision)
            else:
                exported = export_with_skops(estimator, sparse)
        return cls(classifier.name, classes.tolist(), vocabulary, exported)

    def probabilities(self, rows: Rows, classes: Sequence[str] | None = None) -> Scores:
        """A row for each example and a column for each class; 0 for a class never seen.

        Args:
            rows: The examples.
            classes: The columns; by default the model's own classes.
        """
        wanted = self.classes if classes is None else classes
        result = np.zeros((len(rows), len(wanted)))
        if len(rows):
            known = np.vstack([self._predict(m) for m in _matrices(self.vocabulary, rows)])
            for column, label in enumerate(wanted):
                if label in self.classes:
                    result[:, column] = known[:, self.classes.index(label)]
        return result

    def predict(self, rows: Rows) -> list[tuple[str, float]]:
        """Each example's likeliest class and its probability; ("", 0) if no class was seen.

        Args:
            rows: The examples.
        """
        if not self.classes:
            return [("", 0.0)] * len(rows)
        table = self.probabilities(rows)
        best = [self.classes[column] for column in table.argmax(axis=1)]
        return list(zip(best, table.max(axis=1).tolist(), strict=True))


def _matrices(vocabulary: Vocabulary, rows: Rows) -> Iterator[csr_array]:
    """The matrix in pieces, since making one takes several times its size."""
    return map(vocabulary.matrix, rows.blocks(_ROWS_AT_ONCE))


def _fit(estimator: Any, examples: Any, targets: NDArray[Any], weights: ArrayLike | None) -> None:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils.validation import has_fit_parameter
    from threadpoolctl import threadpool_limits

    weighted = weights is not None and has_fit_parameter(estimator, "sample_weight")
    # More threads would sum in another order, and give another model.
    with threadpool_limits(1), warnings.catch_warnings():
        # A descriptor's `max_iter` is a budget that its author chose.
        warnings.simplefilter("ignore", ConvergenceWarning)
        try:
            estimator.fit(examples, targets, **({"sample_weight": weights} if weighted else {}))
        except (ValueError, TypeError, MemoryError) as error:
            raise ConfigurationError(
                f"{type(estimator).__name__} cannot be trained on these {len(targets)} examples: "
                f"{error} Change the stage's `classifier`, or train on more data."
            ) from None


def save_models(
    folder: Path,
    kind: str,
    models: Mapping[str, Model],
    settings: Mapping[str, Any] | None = None,
    arrays: Mapping[str, NDArray[Any]] | None = None,
) -> None:
    """Write a stage's classifiers.

    Args:
        folder: The model's folder.
        kind: A name for this kind of model, which `load_models` checks.
        models: The classifiers, by name.
        settings: JSON values of the stage's own.
        arrays: Arrays of its own.
    """
    described, packed = {}, dict(arrays or {})
    for key, model in models.items():
        described[key] = {"name": model.name, "classes": model.classes, **model.exported.settings}
        own = {"vocabulary": model.vocabulary.keys, **model.exported.arrays}
        packed |= {f"{key}.{name}": array for name, array in own.items()}
    save_model(folder, kind, {**(settings or {}), "classifiers": described}, packed)


def load_models(folder: Path | None, kind: str) -> tuple[dict[str, Model], StoredModel]:
    """Read what `save_models` wrote.

    Args:
        folder: The model's folder.
        kind: The name that it was saved with.

    Returns:
        The classifiers by name, and the stage's own `settings` and `arrays`.
    """
    stored = load_model(folder, kind)
    models = {}
    try:
        for key, settings in stored.settings["classifiers"].items():
            own = {
                name.rpartition(".")[2]: array
                for name, array in stored.arrays.items()
                if name.rpartition(".")[0] == key
            }
            vocabulary, exported = Vocabulary(own.pop("vocabulary")), Exported(settings, own)
            models[key] = Model(settings["name"], settings["classes"], vocabulary, exported)
    except ConfigurationError as error:
        raise ConfigurationError(str(error), folder) from None
    except Exception as error:  # skops, NumPy and SciPy each have their own for bad data.
        raise ConfigurationError(
            f"the model is damaged ({error!r}). Restore it or train it again.", folder
        ) from None
    return models, stored
