"""Relations that have no connective: Implicit, EntRel and Hypophora."""

from pathlib import Path
from typing import Final

from pydantic import Field

from discas.core.annotator import Annotator, Trainable, Training
from discas.core.document import Document
from discas.core.values import Relation
from discas.decoding.arguments.headings import apart_from_headings
from discas.decoding.relation_predictions import confidence, trimmed
from discas.features.argument_finder import ArgumentFinder
from discas.features.arguments import ARGUMENT_FAMILIES
from discas.features.nonexplicit import START_FAMILIES, StartFeatures
from discas.features.segments import segments_of
from discas.learners.model import Model, load_models, save_models
from discas.learners.parameters import Classifier, LearnerParameters, classifier_field
from discas.learners.rows import Rows

KIND: Final = "nonexplicit-classic"
NO_RELATION: Final = "NoRel"


class ClassicNonExplicitParameters(LearnerParameters):
    FAMILIES = tuple(dict.fromkeys(START_FAMILIES + ARGUMENT_FAMILIES))

    classifier: Classifier = classifier_field("LogisticRegression", C=0.05, max_iter=60)
    threshold: float = Field(
        0.5, ge=0, le=1, description="The least probability at which a relation is marked."
    )
    trim_punctuation: bool = Field(
        False, description="Leave the punctuation at an argument's edges out of it."
    )


class ClassicNonExplicit(Annotator[ClassicNonExplicitParameters], Trainable):
    """Decides at each flat segment whether an Arg2 starts there, and then finds the arguments."""

    Parameters = ClassicNonExplicitParameters
    requires = frozenset({"Token", "Sentence", "Token:pos", "Dependency", "Connective"})
    provides = frozenset({"NonExplicit"})

    def load(self) -> None:
        models, stored = load_models(self.parameters.model, KIND)
        self._use(stored.settings["families"])
        self._model = models["type"]
        self._finder = ArgumentFinder(models, self._families)
        self.parameters.check_trained_with(self._families, self._model.name)

    def _use(self, families: tuple[str, ...]) -> None:
        self._families, self._features = families, StartFeatures(families)

    def process(self, document: Document) -> None:
        table = segments_of(document)
        starts = []
        if types := [name for name in self._model.classes if name != NO_RELATION]:
            probabilities = self._model.probabilities(self._features.of(table), types)
            totals = probabilities.sum(axis=1)
            starts = [
                Relation(
                    types[probabilities[row].argmax()],
                    arg2=(table.edges[row + 1],),
                    detection_confidence=confidence(totals[row]),
                )
                for row in (totals >= self.parameters.threshold).nonzero()[0]
            ]
        argued = self._finder.find(document, table, starts)
        found = apart_from_headings(argued, document)
        if self.parameters.trim_punctuation:
            found = list(trimmed(found, document.tokens))
        document.relations = [*(r for r in document.relations if r.connective), *found]

    def fit(self, training: Training) -> None:
        self._use(self.parameters.families)
        examples, parts, labels = [], [], []
        for done, document in enumerate(training.documents, 1):
            table = segments_of(document)
            gold = [
                r
                for r in document.relations
                if r.arg2 and not r.connective and r.type != NO_RELATION
            ]
            types = {table.of_token[relation.arg2[0]]: relation.type for relation in gold}
            examples.append((document, table, gold))
            parts.append(self._features.of(table))
            labels += [types.get(segment, NO_RELATION) for segment in range(1, table.count)]
            training.progress("non-explicit features", done, len(training.documents))
        classifier, seed = self.parameters.classifier, training.seed
        self._model = Model.fit(
            classifier, Rows.joined(parts), labels, seed=seed, min_count=2, half_precision=True
        )
        self._finder = ArgumentFinder.fit(examples, classifier, self._families, seed)

    def save(self, folder: Path) -> None:
        models = {"type": self._model, **self._finder.models}
        save_models(folder, KIND, models, {"families": self._families})
