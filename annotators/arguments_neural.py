"""The arguments of connectives, from the encoder and the EDUs."""

from discas.core.annotator import Pairs
from discas.core.document import Document
from discas.core.values import Relation
from discas.decoding.relation_predictions import replace_connectives
from discas.neural.argument_stage import ArgumentParameters, ArgumentStage, Case, argument_case
from discas.neural.groups import Group, Sheet
from discas.neural.tasks.arguments import ArgumentTask


class NeuralArguments(ArgumentStage[ArgumentParameters]):
    Parameters = ArgumentParameters
    tasks = (ArgumentTask(),)
    requires = frozenset({"Token", "Sentence", "EDU", "Connective"})
    provides = frozenset({"Arg1", "Arg2"})

    def has_work(self, document: Document) -> bool:
        return bool(document.relations)

    def anchors(self, sheet: Sheet) -> list[Relation]:
        return [r for r in sheet.passage.relations if r.connective and r.anchor in sheet.own]

    def process_group(self, group: Group) -> None:
        for document, relations in self.argued(group):
            replace_connectives(document, self.with_edges(relations, document))

    def cases(self, pairs: Pairs) -> dict[str, list[Case]]:
        cases = [
            argument_case(relation, wanted, gold.tokens)
            for gold, found in self.uncalibrated(pairs, "Arg1", "Arg2")
            for relation in found.relations
            if (wanted := [r for r in gold.relations if r.connective == relation.connective != ()])
        ]
        return {"arguments": cases}
