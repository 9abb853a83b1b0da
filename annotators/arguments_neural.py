"""The arguments of connectives, from the encoder and the EDUs."""

from discas.algorithms.relations import replace_connectives, trimmed
from discas.core.document import Document
from discas.neural.arguments import ArgumentParameters, find_arguments
from discas.neural.stage import NeuralStage


class NeuralArguments(NeuralStage[ArgumentParameters]):
    Parameters = ArgumentParameters
    heads = ("arguments",)
    requires = frozenset({"Token", "Sentence", "EDU", "Connective"})
    provides = frozenset({"Arg1", "Arg2"})

    def process(self, document: Document) -> None:
        found = []
        for (passage, offset, own), vectors in self.blocks(document):
            wanted = [r for r in passage.relations if r.connective and r.anchor in own]
            relations = find_arguments(self.sessions["arguments"], passage, vectors, wanted)
            found += [relation.shifted(offset) for relation in relations]
        if self.parameters.trim_punctuation:
            found = list(trimmed(found, document.tokens))
        replace_connectives(document, found)
