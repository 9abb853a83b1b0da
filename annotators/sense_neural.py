"""Senses from the connective and both arguments in their context."""

import numpy as np

from discas.algorithms.relations import confidence
from discas.core.document import Document
from discas.core.layers import Relation
from discas.core.senses import SENSELESS_TYPES, level2
from discas.neural.inputs import sense_inputs
from discas.neural.probabilities import softmax
from discas.neural.quantise import Floats
from discas.neural.stage import HeadParameters, NeuralStage


class NeuralSenses(NeuralStage[HeadParameters]):
    """Chooses the likeliest level-2 sense, and then the likeliest level-3 sense under it."""

    heads = ("sense",)
    requires = frozenset({"Token", "Sentence", "Connective", "Arg1", "Arg2"})
    provides = frozenset({"Relation:sense"})

    def process(self, document: Document) -> None:
        labels = self.labels["sense"]
        coarse = np.array([level2(label) for label in labels])
        siblings = (coarse[:, None] == coarse).astype(np.float32)
        # Blocks keep the order of the relations, so their rows line up with the document's.
        rows: list[Floats] = []
        for (passage, _, own), vectors in self.blocks(document):
            if relations := [r for r in passage.relations if r.anchor in own]:
                rows += list(
                    softmax(self.sessions["sense"](vectors, sense_inputs(passage, relations)))
                )

        def with_sense(relation: Relation, probabilities: Floats) -> Relation:
            if relation.senses:
                return relation
            if relation.type in SENSELESS_TYPES:
                return relation._replace(senses=(relation.type,))
            best = (siblings[(siblings @ probabilities).argmax()] * probabilities).argmax()
            sure = confidence(probabilities[best])
            return relation._replace(senses=(labels[best],), sense_confidence=sure)

        document.relations = [
            with_sense(*pair) for pair in zip(document.relations, rows, strict=True)
        ]
