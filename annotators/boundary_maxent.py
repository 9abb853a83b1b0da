"""The four-class boundary classifier of Afantenos et al. (2010)."""

from pathlib import Path
from typing import Final

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from discas.core.annotator import Annotator, Trainable, Training
from discas.core.document import Document
from discas.core.errors import ConfigurationError
from discas.core.values import BOUNDARY_LABELS
from discas.decoding.brackets import LEFT, NOTHING, RIGHT, boundary_layer, classes_of, with_edus
from discas.features.boundary_paper import FAMILIES, PaperFeatures
from discas.learners.model import Model, load_models, save_models
from discas.learners.parameters import Classifier, classifier_field
from discas.learners.rows import Rows
from discas.lexicons.wordlists import WordListParameters, WordLists

KIND: Final = "boundary-maxent"
LEARNED: Final = -1


class MaxEntParameters(WordListParameters):
    FAMILIES = FAMILIES

    classifier: Classifier = classifier_field(
        "LogisticRegression", C=0.1, solver="newton-cg", tol=0.001
    )
    window: int = Field(3, ge=0, le=10, description="How many tokens on each side training sees.")
    resampling: bool = Field(
        True, description="Fix sentence edges and the insides of base chunks, and learn the rest."
    )
    min_count: int = Field(8, ge=1, description="How often training must see a feature.")
    max_features: int = Field(200_000, ge=1, description="How many features training keeps.")


def fixed_classes(document: Document) -> NDArray[np.int64]:
    """The class that resampling gives each token, or LEARNED."""
    classes = np.full(len(document.tokens), LEARNED)
    for chunk in document.chunks:
        if chunk.kind == "base":
            classes[chunk.start + 1 : chunk.stop - 1] = NOTHING
    for start, stop in document.sentences:
        classes[stop - 1] = RIGHT
        classes[start] = LEFT | (RIGHT if stop - start == 1 else NOTHING)
    return classes


class MaxEntBoundaries(Annotator[MaxEntParameters], Trainable):
    """Says of each token whether it opens an EDU, closes one, does both or does neither."""

    Parameters = MaxEntParameters
    requires = frozenset({"Token", "Sentence", "Token:pos", "Dependency", "Chunk"})
    provides = frozenset({"Boundary"})

    def load(self) -> None:
        models, stored = load_models(self.parameters.model, KIND)
        self._model, settings = models["brackets"], stored.settings
        self._families, self._window = settings["families"], settings["window"]
        self._resampling = settings["resampling"]
        for name in sorted(self.parameters.model_fields_set & {"window", "resampling"}):
            if getattr(self.parameters, name) != settings[name]:
                raise ConfigurationError(
                    f"the model was trained with {name}={str(settings[name]).lower()}. "
                    f"`{name}` takes effect in training: run `discas train` with it.",
                    self.parameters.model,
                )
        self._lists = WordLists.of(self.parameters, settings)
        self.parameters.check_trained_with(self._families, self._model.name)

    def process(self, document: Document) -> None:
        if not document.tokens:
            return
        classes, rows = self._examples(document)
        table = np.eye(len(BOUNDARY_LABELS))[classes.clip(NOTHING)]
        if self._model.classes:
            table[classes == LEARNED] = self._model.probabilities(rows, BOUNDARY_LABELS)
        document.boundaries = boundary_layer(table)

    def _examples(self, document: Document) -> tuple[NDArray[np.int64], Rows]:
        """Each token's fixed class, and the features of those that have none."""
        table = PaperFeatures(document, self._lists).table(self._families, self._window)
        if not self._resampling:
            return np.full(len(table), LEARNED), Rows.from_keys(table)
        classes = fixed_classes(document)
        return classes, Rows.from_keys(table[classes == LEARNED])

    def fit(self, training: Training) -> None:
        settings = self.parameters
        self._families, self._window = settings.families, settings.window
        self._resampling, self._lists = settings.resampling, WordLists.of(settings)
        documents = with_edus(training.documents)
        parts, labels = [], []
        for done, document in enumerate(documents, 1):
            fixed, rows = self._examples(document)
            gold = np.array(classes_of(document.edus, len(fixed)))
            parts.append(rows)
            labels += [BOUNDARY_LABELS[brackets] for brackets in gold[fixed == LEARNED]]
            training.progress("boundary features", done, len(documents))
        self._model = Model.fit(
            settings.classifier,
            Rows.joined(parts),
            labels,
            seed=training.seed,
            min_count=settings.min_count,
            max_features=settings.max_features,
            half_precision=True,
        )

    def save(self, folder: Path) -> None:
        settings = {"families": self._families, "window": self._window}
        settings |= {"resampling": self._resampling, **self._lists.settings}
        save_models(folder, KIND, {"brackets": self._model}, settings)
