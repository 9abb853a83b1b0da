"""The connective annotator of Laali, Davoodi and Kosseim (2015)."""

from collections import Counter
from pathlib import Path
from typing import Final

from pydantic import Field

from discas.core.annotator import Annotator, Trainable, Training
from discas.core.document import Document
from discas.core.values import Relation
from discas.decoding.relation_predictions import confidence, marked_entries, replace_connectives
from discas.features.clac import CONNECTIVE_FAMILIES, ClacFeatures
from discas.learners.model import Model, load_models, save_models
from discas.learners.parameters import Classifier, LearnerParameters, classifier_field
from discas.learners.rows import Rows
from discas.lexicons.matching import GAP, Lexicon, Match, longest

KIND: Final = "connective-clac"


class ClacConnectiveParameters(LearnerParameters):
    FAMILIES = CONNECTIVE_FAMILIES

    classifier: Classifier = classifier_field(
        "DecisionTreeClassifier", criterion="entropy", ccp_alpha=0.0001
    )
    lexicon_size: int = Field(
        100, ge=1, description="How many of the commonest connectives training keeps."
    )
    threshold: float = Field(
        0.5, ge=0, le=1, description="The least probability at which a connective is marked."
    )


class ClacConnectives(Annotator[ClacConnectiveParameters], Trainable):
    """Matches the commonest training connectives, and keeps those that a tree finds in use."""

    Parameters = ClacConnectiveParameters
    requires = frozenset({"Token", "Sentence", "Token:pos", "Constituent"})
    provides = frozenset({"Connective"})

    def load(self) -> None:
        models, stored = load_models(self.parameters.model, KIND)
        self._model, self._families = models["usage"], stored.settings["families"]
        self._lexicon = Lexicon(stored.settings["lexicon"])
        self.parameters.check_trained_with(self._families, self._model.name)

    def process(self, document: Document) -> None:
        matches, rows = self._candidates(document)
        probabilities = self._model.probabilities(rows, ["discourse"])[:, 0]
        replace_connectives(
            document,
            (
                Relation(connective=match.indices, detection_confidence=confidence(probability))
                for match, probability in zip(matches, probabilities, strict=True)
                if probability >= self.parameters.threshold
            ),
        )

    def _candidates(self, document: Document) -> tuple[list[Match], Rows]:
        matches = longest(self._lexicon.find(document))
        features = ClacFeatures(document, self._families)
        return matches, Rows.from_names(features.of_connective(m.indices) for m in matches)

    def fit(self, training: Training) -> None:
        counts = Counter(
            entry
            for entry, relation in marked_entries(training.documents)
            if relation.type == "Explicit" and GAP not in entry
        )
        commonest = sorted(counts, key=lambda entry: (-counts[entry], entry))
        self._lexicon = Lexicon(commonest[: self.parameters.lexicon_size])
        self._families = self.parameters.families
        parts, labels = [], []
        for done, document in enumerate(training.documents, 1):
            matches, rows = self._candidates(document)
            gold = {r.connective for r in document.relations if r.type == "Explicit"}
            parts.append(rows)
            labels += ["discourse" if match.indices in gold else "other" for match in matches]
            training.progress("connective features", done, len(training.documents))
        self._model = Model.fit(
            self.parameters.classifier, Rows.joined(parts), labels, seed=training.seed
        )

    def save(self, folder: Path) -> None:
        settings = {"families": self._families, "lexicon": self._lexicon.entries}
        save_models(folder, KIND, {"usage": self._model}, settings)
