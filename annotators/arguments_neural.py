"""The arguments of connectives, from the encoder and the EDUs."""

from discas.core.annotator import Calibrated, Pairs
from discas.core.document import Document
from discas.decoding.relation_predictions import replace_connectives
from discas.neural.stage import NeuralStage
from discas.neural.tasks.arguments import (
    ArgumentParameters,
    ArgumentTask,
    argument_case,
    calibrated_arguments,
    find_arguments,
    with_edges,
)


class NeuralArguments(NeuralStage[ArgumentParameters], Calibrated):
    Parameters = ArgumentParameters
    tasks = (ArgumentTask(),)
    requires = frozenset({"Token", "Sentence", "EDU", "Connective"})
    provides = frozenset({"Arg1", "Arg2"})

    def process(self, document: Document) -> None:
        found, calibration = [], self.calibration("arguments")
        for (passage, offset, own), vectors in self.blocks(document):
            wanted = [r for r in passage.relations if r.connective and r.anchor in own]
            relations = find_arguments(self.sessions["arguments"], passage, vectors, wanted)
            found += [calibrated_arguments(r, calibration).shifted(offset) for r in relations]
        found = with_edges(found, document, self.heeds_layout, self.parameters)
        replace_connectives(document, found)

    def calibrate(self, pairs: Pairs) -> None:
        cases = [
            argument_case(relation, wanted, gold.tokens)
            for gold, found in self.uncalibrated(pairs, "Arg1", "Arg2")
            for relation in found.relations
            if (wanted := [r for r in gold.relations if r.connective == relation.connective != ()])
        ]
        self.store_calibration("arguments", cases)
