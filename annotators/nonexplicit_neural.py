"""Implicit, EntRel and Hypophora relations with their arguments, from the encoder."""

import numpy as np
from pydantic import Field

from discas.algorithms.relations import confidence, trimmed
from discas.core.document import Document
from discas.core.layers import Relation
from discas.core.senses import SENSELESS_TYPES
from discas.neural.arguments import ArgumentParameters, find_arguments
from discas.neural.inputs import NONEXPLICIT_TYPES, nonexplicit_inputs, unit_starts
from discas.neural.probabilities import softmax
from discas.neural.stage import NeuralStage


class NonExplicitParameters(ArgumentParameters):
    threshold: float = Field(
        0.3,
        ge=0,
        le=1,
        description="The least probability of a relation with these arguments; lower finds more.",
    )


class NeuralNonExplicit(NeuralStage[NonExplicitParameters]):
    """Finds the units at which an Arg2 starts, and then both arguments."""

    Parameters = NonExplicitParameters
    heads = ("nonexplicit", "arguments")
    requires = frozenset({"Token", "Sentence", "EDU", "Connective"})
    provides = frozenset({"NonExplicit"})

    def process(self, document: Document) -> None:
        threshold = self.parameters.threshold
        found = []
        for (passage, offset, own), vectors in self.blocks(document):
            starts = unit_starts(passage)
            kinds = softmax(
                self.sessions["nonexplicit"](vectors, nonexplicit_inputs(passage, starts))
            )
            anchors = []
            for unit in np.flatnonzero(1 - kinds[:, 0] >= threshold):
                if unit and int(starts[unit]) in own:
                    kind = NONEXPLICIT_TYPES[kinds[unit, 1:].argmax() + 1]
                    anchors.append(
                        Relation(
                            kind,
                            arg2=(int(starts[unit]),),
                            senses=(kind,) if kind in SENSELESS_TYPES else (),
                            detection_confidence=confidence(kinds[unit, 1:].max()),
                        )
                    )
            found += [
                relation.shifted(offset)
                for relation in find_arguments(
                    self.sessions["arguments"], passage, vectors, anchors
                )
                if relation.arg1 and relation.arg2 and (relation.confidence or 0) >= threshold
            ]
        if self.parameters.trim_punctuation:
            found = list(trimmed(found, document.tokens))
        document.relations = found + [r for r in document.relations if r.connective]
