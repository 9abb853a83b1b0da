"""Senses from a relation's connective and arguments, to level 3."""

from collections.abc import Sequence
from pathlib import Path
from typing import Final

from discas.core.annotator import Annotator, Trainable, Training
from discas.core.document import Document
from discas.core.values import Relation
from discas.decoding.relation_predictions import confidence
from discas.decoding.sense_choice import awaits_sense, best_senses, with_type_as_sense
from discas.features.senses import SENSE_FAMILIES, SenseFeatures
from discas.learners.model import Model, load_models, save_models
from discas.learners.parameters import Classifier, LearnerParameters, classifier_field
from discas.learners.rows import Rows

KIND: Final = "sense-classic"
GROUPS: Final = ("connective", "implicit")
MOST_FEATURES: Final = 10_000


class ClassicSenseParameters(LearnerParameters):
    FAMILIES = SENSE_FAMILIES

    classifier: Classifier = classifier_field("LogisticRegression", C=0.1, max_iter=60)


class ClassicSenses(Annotator[ClassicSenseParameters], Trainable):
    """One classifier for relations with a connective, and one for those without."""

    Parameters = ClassicSenseParameters
    requires = frozenset(
        {"Token", "Sentence", "Token:pos", "Dependency", "Connective", "Arg1", "Arg2"}
    )
    provides = frozenset({"Relation:sense"})

    def load(self) -> None:
        self._models, stored = load_models(self.parameters.model, KIND)
        self._features = SenseFeatures(stored.settings["families"])
        self.parameters.check_trained_with(self._features.families, self._models[GROUPS[0]].name)

    def process(self, document: Document) -> None:
        done = [with_type_as_sense(r) for r in document.relations if not awaits_sense(r)]
        waiting = [relation for relation in document.relations if awaits_sense(relation)]
        for group, other in zip(GROUPS, reversed(GROUPS), strict=True):
            relations = _members(group, waiting)
            # A corpus may have senses in one group only.
            model = self._models[group if self._models[group].classes else other]
            if relations and model.classes:
                table = model.probabilities(self._features.of(document, relations))
                relations = [
                    relation._replace(senses=(sense,), sense_confidence=confidence(probability))
                    for relation, (sense, probability) in zip(
                        relations, best_senses(model.classes, table), strict=True
                    )
                ]
            done += relations
        document.relations = done

    def fit(self, training: Training) -> None:
        self._features, self._models = SenseFeatures(self.parameters.families), {}
        for group in GROUPS:
            parts, labels = [], []
            for done, document in enumerate(training.documents, 1):
                examples = [
                    (relation, sense)
                    for relation in _members(group, document.relations)
                    if awaits_sense(relation._replace(senses=()))
                    for sense in relation.senses
                ]
                parts.append(self._features.of(document, [relation for relation, _ in examples]))
                labels += [sense for _, sense in examples]
                training.progress(f"sense features ({group})", done, len(training.documents))
            self._models[group] = Model.fit(
                self.parameters.classifier,
                Rows.joined(parts),
                labels,
                seed=training.seed,
                min_count=3,
                max_features=MOST_FEATURES,
                half_precision=True,
            )

    def save(self, folder: Path) -> None:
        save_models(folder, KIND, self._models, {"families": self._features.families})


def _members(group: str, relations: Sequence[Relation]) -> list[Relation]:
    return [r for r in relations if bool(r.connective) == (group == "connective")]
