"""The scikit-learn models of the classic stages, for use in annotators of your own."""

from discas.learners.model import Model, load_models, save_models
from discas.learners.parameters import Classifier, LearnerParameters
from discas.learners.rows import Rows

__all__ = ["Classifier", "LearnerParameters", "Model", "Rows", "load_models", "save_models"]
