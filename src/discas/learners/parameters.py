"""The descriptor's side of learning: which classifier, and which feature families."""

from collections.abc import Iterable, Mapping
from inspect import signature
from typing import Any, ClassVar

from pydantic import ConfigDict, Field, field_validator, model_validator

from discas.core.annotator import ModelParameters, Parameters
from discas.core.errors import ConfigurationError, unknown_name


class Classifier(Parameters):
    """A scikit-learn classifier, with its own parameters beside `use`; or just its name."""

    model_config = ConfigDict(extra="allow")

    use: str = Field(description="The class, such as LogisticRegression.")

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"use": given} if isinstance(given, str) else given

    @property
    def name(self) -> str:
        return self.use.replace(":", ".").rpartition(".")[2]

    def estimator(self, seed: int = 0) -> Any:
        """A new, unfitted estimator. Only training calls this, since it imports scikit-learn."""
        from sklearn.utils import all_estimators

        # The name is looked up among scikit-learn's own classifiers, and is never imported.
        known = dict(all_estimators("classifier"))
        if self.name not in known or not (self.use == self.name or self.use.startswith("sklearn.")):
            raise ConfigurationError(unknown_name("scikit-learn classifier", self.use, known))
        chosen = known[self.name]
        valid = list(signature(chosen).parameters)
        settings = {"random_state": seed} if "random_state" in valid else {}
        for key, value in (self.model_extra or {}).items():
            if key not in valid:
                raise ConfigurationError(unknown_name(f"{self.name} parameter", key, valid))
            settings[key] = _with_estimators(value, seed)
        try:
            estimator = chosen(**settings)
            if hasattr(estimator, "_parameter_constraints"):
                estimator._validate_params()
        except (TypeError, ValueError) as error:
            raise ConfigurationError(f"cannot make a {self.name}: {error}") from None
        return estimator


def _with_estimators(value: Any, seed: int) -> Any:
    """A parameter's value, in which `{use: ...}` stands for an inner classifier."""
    if isinstance(value, Mapping) and "use" in value:
        return Classifier.model_validate(value).estimator(seed)
    if isinstance(value, list):
        return [_with_estimators(item, seed) for item in value]
    return value


def classifier_field(use: str, **settings: Any) -> Any:
    """The `classifier` parameter of a stage, with this default."""
    default = Classifier.model_validate({"use": use, **settings})
    return Field(default, description="The scikit-learn classifier to train, with its parameters.")


class LearnerParameters(ModelParameters):
    """The parameters of a stage that trains a classifier. A subclass names its FAMILIES."""

    FAMILIES: ClassVar[tuple[str, ...]] = ()

    classifier: Classifier = classifier_field("LogisticRegression", max_iter=1000)
    without: tuple[str, ...] = Field((), description="Feature families to leave out in training.")

    @field_validator("without", mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        if isinstance(given, str):
            return [name.strip() for name in given.split(",") if name.strip()]
        return () if given is None else given

    @field_validator("without")
    @classmethod
    def _known_families(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        for name in names:
            if name not in cls.FAMILIES:
                raise ValueError(unknown_name("feature family", name, cls.FAMILIES))
        if names and set(names) == set(cls.FAMILIES):
            raise ValueError("no feature family is left. Keep at least one.")
        return names

    @property
    def families(self) -> tuple[str, ...]:
        """The feature families that are switched on."""
        return tuple(name for name in self.FAMILIES if name not in self.without)

    def check_trained_with(self, families: Iterable[str], classifier: str) -> None:
        """Refuse settings that only training can honour, and that a loaded model lacks."""
        if still_used := sorted(set(self.without).intersection(families)):
            difference = f"with {', '.join(still_used)}"
        elif "classifier" in self.model_fields_set and self.classifier.name != classifier:
            difference = f"as a {classifier}, not a {self.classifier.name}"
        else:
            return
        raise ConfigurationError(
            f"the model was trained {difference}. `without` and `classifier` take effect in "
            "training: run `discas train` with them.",
            self.model,
        )
