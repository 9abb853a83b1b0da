"""Connectives from a lexicon and the dependency tree, discontinuous ones and AltLex included."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Final

from pydantic import Field

from discas.core.annotator import Annotator, Trainable, Training
from discas.core.document import Document
from discas.core.values import Relation
from discas.decoding.relation_predictions import confidence, marked_entries, replace_connectives
from discas.features.connectives import CONNECTIVE_FAMILIES, ConnectiveFeatures
from discas.learners.model import Model, load_models, save_models
from discas.learners.parameters import Classifier, LearnerParameters, classifier_field
from discas.learners.rows import Rows
from discas.lexicons.lexicon_files import read_lexicon
from discas.lexicons.matching import Lexicon, lexicon_of, without_overlaps

KIND: Final = "connective-classic"
LEAST_SHARE: Final = 0.02
"""A mined entry is dropped if a smaller share of its matches are connectives."""


class ClassicConnectiveParameters(LearnerParameters):
    FAMILIES = CONNECTIVE_FAMILIES

    classifier: Classifier = classifier_field("LogisticRegression", C=0.3, max_iter=200)
    lexicon: Path | None = Field(
        None, description="LexConn XML, DiMLex XML or a plain list, in place of the mined lexicon."
    )
    threshold: float = Field(
        0.5, ge=0, le=1, description="The least probability at which a connective is marked."
    )


class ClassicConnectives(Annotator[ClassicConnectiveParameters], Trainable):
    """Scores every match of a lexicon. Of matches that overlap, the likeliest wins.

    It reads EDUs where the document has them.
    """

    Parameters = ClassicConnectiveParameters
    requires = frozenset({"Token", "Sentence", "Token:pos", "Dependency"})
    provides = frozenset({"Connective"})

    def load(self) -> None:
        models, stored = load_models(self.parameters.model, KIND)
        self._model, self._types = models["usage"], stored.settings["types"]
        self._features = ConnectiveFeatures(stored.settings["families"])
        self._lexicon = self._own_lexicon() or Lexicon(stored.settings["lexicon"])
        self.parameters.check_trained_with(self._features.families, self._model.name)

    def _own_lexicon(self) -> Lexicon | None:
        path = self.parameters.lexicon
        return lexicon_of(read_lexicon(path)) if path else None

    def process(self, document: Document) -> None:
        matches = self._lexicon.find(document)
        table = self._model.probabilities(self._features.of(document, matches), ["discourse"])
        likely = {
            match: probability
            for match, probability in zip(matches, table[:, 0].tolist(), strict=True)
            if probability >= self.parameters.threshold
        }
        replace_connectives(
            document,
            (
                Relation(
                    self._types.get(match.entry, "Explicit"),
                    match.indices,
                    detection_confidence=confidence(likely[match]),
                )
                for match in without_overlaps(sorted(likely, key=lambda match: -likely[match]))
            ),
        )

    def fit(self, training: Training) -> None:
        uses = Counter((entry, r.type) for entry, r in marked_entries(training.documents))
        commonest = dict(sorted(uses, key=lambda use: (uses[use], use)))
        self._types = {e: type for e, type in sorted(commonest.items()) if type != "Explicit"}
        self._lexicon = self._own_lexicon() or _mined(training.documents)
        self._features = ConnectiveFeatures(self.parameters.families)
        parts, labels = [], []
        for done, document in enumerate(training.documents, 1):
            matches = self._lexicon.find(document)
            gold = {relation.connective for relation in document.relations}
            # Half go without their EDUs, so that the model also works on clauses alone.
            seen = document if done % 2 else document.without_discourse()
            parts.append(self._features.of(seen, matches))
            labels += ["discourse" if match.indices in gold else "other" for match in matches]
            training.progress("connective features", done, len(training.documents))
        self._model = Model.fit(
            self.parameters.classifier,
            Rows.joined(parts),
            labels,
            seed=training.seed,
            min_count=2,
            half_precision=True,
        )

    def save(self, folder: Path) -> None:
        settings = {
            "families": self._features.families,
            "lexicon": self._lexicon.entries,
            "types": self._types,
        }
        save_models(folder, KIND, {"usage": self._model}, settings)


def _mined(documents: Sequence[Document]) -> Lexicon:
    uses = Counter(entry for entry, _ in marked_entries(documents))
    everything = Lexicon(uses)
    matches = Counter(match.entry for document in documents for match in everything.find(document))
    return Lexicon(entry for entry, count in matches.items() if uses[entry] >= LEAST_SHARE * count)
