"""Arguments of connectives from dependencies and EDUs, with no constituency tree."""

from collections.abc import Iterator
from pathlib import Path
from typing import Final

from pydantic import Field

from discas.core.annotator import Annotator, Trainable, Training
from discas.core.document import Document
from discas.core.values import Relation
from discas.decoding.arguments.headings import apart_from_headings
from discas.decoding.relation_predictions import replace_connectives, trimmed
from discas.features.argument_finder import ArgumentFinder
from discas.features.arguments import ARGUMENT_FAMILIES
from discas.features.segments import Segments, segments_of
from discas.learners.model import load_models, save_models
from discas.learners.parameters import Classifier, LearnerParameters, classifier_field

KIND: Final = "arguments-classic"


class ClassicArgumentParameters(LearnerParameters):
    FAMILIES = ARGUMENT_FAMILIES

    classifier: Classifier = classifier_field("LogisticRegression", C=0.1, max_iter=60)
    trim_punctuation: bool = Field(
        False, description="Leave the punctuation at an argument's edges out of it."
    )


class ClassicArguments(Annotator[ClassicArgumentParameters], Trainable):
    """Ranks runs of flat segments. They come from the EDUs, or from clauses if there are none."""

    Parameters = ClassicArgumentParameters
    requires = frozenset({"Token", "Sentence", "Token:pos", "Dependency", "Connective"})
    provides = frozenset({"Arg1", "Arg2"})

    def load(self) -> None:
        models, stored = load_models(self.parameters.model, KIND)
        self._families = stored.settings["families"]
        self._finder = ArgumentFinder(models, self._families)
        self.parameters.check_trained_with(self._families, models["arg1"].name)

    def process(self, document: Document) -> None:
        if marked := [relation for relation in document.relations if relation.connective]:
            argued = self._finder.find(document, segments_of(document), marked)
            found = apart_from_headings(argued, document)
            if self.parameters.trim_punctuation:
                found = list(trimmed(found, document.tokens))
            replace_connectives(document, found)

    def fit(self, training: Training) -> None:
        def examples() -> Iterator[tuple[Document, Segments, list[Relation]]]:
            for done, document in enumerate(training.documents, 1):
                yield (
                    document,
                    segments_of(document),
                    [r for r in document.relations if r.connective],
                )
                training.progress("argument features", done, len(training.documents))

        self._families = self.parameters.families
        self._finder = ArgumentFinder.fit(
            examples(), self.parameters.classifier, self._families, training.seed
        )

    def save(self, folder: Path) -> None:
        save_models(folder, KIND, self._finder.models, {"families": self._families})
