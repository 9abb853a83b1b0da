"""The sense annotator of Laali, Davoodi and Kosseim (2015): a connective's commonest sense."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final

from discas.core.annotator import Annotator, ModelParameters, Trainable, Training
from discas.core.document import Document
from discas.core.values import Relation
from discas.decoding.relation_predictions import confidence
from discas.decoding.sense_choice import awaits_sense, with_type_as_sense
from discas.lexicons.matching import entry_at, spellings
from discas.storage.model_files import load_model, save_model

KIND: Final = "sense-commonest"


class CommonestSense(Annotator[ModelParameters], Trainable):
    """Gives each relation the sense that its connective, or else its type, has most often."""

    Parameters = ModelParameters
    requires = frozenset({"Token", "Connective"})
    provides = frozenset({"Relation:sense"})

    def load(self) -> None:
        self._senses = load_model(self.parameters.model, KIND).settings["senses"]

    def process(self, document: Document) -> None:
        words = spellings(document)
        document.relations = [
            self._with_sense(relation, words)
            if awaits_sense(relation)
            else with_type_as_sense(relation)
            for relation in document.relations
        ]

    def _with_sense(self, relation: Relation, words: Sequence[str]) -> Relation:
        for key in _keys(relation, words):
            if key in self._senses:
                sense, share = self._senses[key]
                return relation._replace(senses=(sense,), sense_confidence=share)
        return relation

    def fit(self, training: Training) -> None:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for document in training.documents:
            words = spellings(document)
            for relation in document.relations:
                if relation.senses and awaits_sense(relation._replace(senses=())):
                    own, *_, of_type, of_all = _keys(relation, words)
                    for key in {own, of_type, of_all}:
                        counts[key].update(relation.senses)
        self._senses = {}
        for key, senses in sorted(counts.items()):
            sense = max(sorted(senses), key=senses.__getitem__)
            self._senses[key] = sense, confidence(senses[sense] / senses.total())

    def save(self, folder: Path) -> None:
        save_model(folder, KIND, {"senses": self._senses}, {})


def _keys(relation: Relation, words: Sequence[str]) -> Iterator[str]:
    """What to look a relation up by, best first: `two days after` falls back on `after`."""
    connective = relation.connective
    yield entry_at(connective, words) or relation.type
    for dropped in range(max(1, len(connective) - 4), len(connective)):
        yield entry_at(connective[dropped:], words)
    # Entries are in lower case, so these two cannot be mistaken for one.
    yield relation.type
    yield "ALL"
