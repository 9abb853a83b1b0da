"""Classifiers that have no plain form, stored through skops."""

import importlib
from typing import Any, Final

import numpy as np
import sklearn
from scipy.sparse import csr_array

from discas.core.errors import ConfigurationError, missing_extra
from discas.learners.predictors import Exported, Predictor, Scores, softmax

# Not all of NumPy and SciPy: some of their classes open files when they are constructed.
_TRUSTED_PACKAGES: Final = ("sklearn.", "numpy.dtypes.", "numpy.random.", "scipy.sparse.")
_UNTRUSTED_PARTS: Final = {"externals", "datasets", "tests", "_testing", "conftest", "_examples"}


def require_skops(classifier: str) -> Any:
    try:
        return importlib.import_module("skops.io")
    except ImportError:
        raise missing_extra(f"Storing a {classifier}", "experiments") from None


def export_with_skops(estimator: Any, sparse: bool) -> Exported:
    name = type(estimator).__name__
    content = require_skops(name).dumps(estimator)
    settings = {"form": "skops", "name": name, "sklearn": sklearn.__version__, "sparse": sparse}
    return Exported(settings, {"skops": np.frombuffer(content, np.uint8)})


def _in_trusted_package(name: str) -> bool:
    return name.startswith(_TRUSTED_PACKAGES) and _UNTRUSTED_PARTS.isdisjoint(name.split("."))


def _is_trusted_class(name: str) -> bool:
    if name == "numpy.dtype":
        return True
    if not _in_trusted_package(name):
        return False
    module, _, member = name.rpartition(".")
    found = getattr(importlib.import_module(module), member, None)
    # A trusted module also holds the names that it imported from elsewhere.
    return isinstance(found, type) and _in_trusted_package(f"{found.__module__}.{member}")


def skops_predictor(exported: Exported) -> Predictor:
    settings, content = exported.settings, exported.arrays["skops"].tobytes()
    if settings["sklearn"] != sklearn.__version__:
        raise ConfigurationError(
            f"this {settings['name']} was trained with scikit-learn {settings['sklearn']}, but "
            f"{sklearn.__version__} is installed. Install that version, or train the model again."
        )
    skops = require_skops(settings["name"])
    types = skops.get_untrusted_types(data=content)
    if refused := [name for name in types if not _is_trusted_class(name)]:
        raise ConfigurationError(
            f"the model names {', '.join(refused)}, which discas does not load: only the classes "
            "of scikit-learn's models are trusted. Train it with another classifier."
        )
    estimator = skops.loads(content, trusted=types)

    def predict(matrix: csr_array) -> Scores:
        examples = matrix if settings["sparse"] else matrix.toarray()
        if hasattr(estimator, "predict_proba"):
            return np.asarray(estimator.predict_proba(examples))
        if hasattr(estimator, "decision_function"):
            return softmax(estimator.decision_function(examples).reshape(matrix.shape[0], -1))
        return np.asarray(np.eye(len(estimator.classes_))[estimator.predict(examples)])

    return predict
