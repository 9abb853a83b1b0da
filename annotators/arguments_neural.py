"""The arguments of connectives, from the encoder and the EDUs."""

from discas.core.annotator import Pairs
from discas.core.document import Document
from discas.core.values import Relation
from discas.decoding.relation_predictions import replace_connectives
from discas.neural.argument_stage import ArgumentParameters, ArgumentStage, Case, argument_case
from discas.neural.encoders.quantise import Floats
from discas.neural.passage import Block
from discas.neural.tasks.arguments import ArgumentTask


class NeuralArguments(ArgumentStage[ArgumentParameters]):
    Parameters = ArgumentParameters
    tasks = (ArgumentTask(),)
    requires = frozenset({"Token", "Sentence", "EDU", "Connective"})
    provides = frozenset({"Arg1", "Arg2"})

    def anchors(self, block: Block, vectors: Floats) -> list[Relation]:
        return [r for r in block.passage.relations if r.connective and r.anchor in block.own]

    def process(self, document: Document) -> None:
        replace_connectives(document, self.with_edges(self.argued(document), document))

    def cases(self, pairs: Pairs) -> dict[str, list[Case]]:
        cases = [
            argument_case(relation, wanted, gold.tokens)
            for gold, found in self.uncalibrated(pairs, "Arg1", "Arg2")
            for relation in found.relations
            if (wanted := [r for r in gold.relations if r.connective == relation.connective != ()])
        ]
        return {"arguments": cases}
