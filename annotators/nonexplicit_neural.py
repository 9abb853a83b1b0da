"""Implicit, EntRel and Hypophora relations with their arguments, from the encoder."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, Final

import numpy as np
from pydantic import Field

from discas.core.annotator import Pairs
from discas.core.document import Document
from discas.core.pdtb_senses import SENSELESS_TYPES
from discas.core.values import Relation
from discas.decoding.probabilities import softmax
from discas.decoding.relation_predictions import confidence, scored_parts, unmarked
from discas.neural.argument_stage import ArgumentParameters, ArgumentStage, Case, argument_case
from discas.neural.groups import Group, Sheet
from discas.neural.passage import Passage
from discas.neural.task import IGNORED, Example, Task
from discas.neural.tasks.arguments import ArgumentTask
from discas.neural.tasks.head_inputs import NONEXPLICIT_TYPES, unit_inputs, unit_of, unit_starts
from discas.neural.training.unrelated_lines import unrelated_lines

if TYPE_CHECKING:
    from torch import nn

_UNRELATED_SHARE: Final = 0.03
"""Lines that have nothing to do with each other, as a share of the corpus."""


class NonExplicitTask(Task):
    """For each unit, the type of the relation without a connective whose Arg2 starts there."""

    name = "nonexplicit"
    layers = frozenset({"NonExplicit"})
    weight = 1.0

    def __init__(self) -> None:
        self.corpus: Sequence[Passage] = ()

    def extra_passages(self, random: Random) -> Sequence[Passage]:
        return list(unrelated_lines(self.corpus, _UNRELATED_SHARE, random))

    def head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.head_parts import SegmentTagger

        return SegmentTagger(size, 160, 10, len(NONEXPLICIT_TYPES))

    def small_head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.head_parts import SegmentTagger

        return SegmentTagger(size, 96, 10, len(NONEXPLICIT_TYPES))

    def example(self, passage: Passage, labels: Sequence[str]) -> Example | None:
        if not passage.edus:
            return None
        starts = unit_starts(passage)
        answers = np.zeros(len(starts), np.int64)
        for relation in passage.relations:
            if not relation.connective and relation.type in NONEXPLICIT_TYPES:
                answers[unit_of(starts, relation.anchor)] = NONEXPLICIT_TYPES.index(relation.type)
        answers[0] = IGNORED
        return Example(unit_inputs(passage, starts), answers)


class NonExplicitParameters(ArgumentParameters):
    threshold: float = Field(
        0.3,
        ge=0,
        le=1,
        description="The least probability of a relation with these arguments; lower finds more.",
    )
    beside_altlex: bool = Field(
        True, description="Also give a relation whose arguments an AltLex already links."
    )
    beside_explicit: bool = Field(True, description="The same for an Explicit connective.")


class NeuralNonExplicit(ArgumentStage[NonExplicitParameters]):
    """Finds the units at which an Arg2 starts, and then both arguments."""

    Parameters = NonExplicitParameters
    requires = frozenset({"Token", "Sentence", "EDU", "Connective"})
    provides = frozenset({"NonExplicit"})

    def __init__(self, parameters: NonExplicitParameters) -> None:
        super().__init__(parameters)
        self._task = NonExplicitTask()
        self.tasks = (self._task, ArgumentTask())

    def prepare(self, passages: Sequence[Passage]) -> None:
        self._task.corpus = list(filter(self._task.learns_from, passages))

    def anchors(self, sheet: Sheet) -> list[Relation]:
        if len(starts := unit_starts(sheet.passage)) == len(sheet.vectors):
            return []
        given = unit_inputs(sheet.passage, starts)
        kinds = softmax(sheet.scores(self.sessions["nonexplicit"], given, fewest_rows=2))
        likely = 1 - kinds[:, 0] >= self.parameters.threshold
        likely[starts.searchsorted(sheet.edges[:-1])] = False
        names = (NONEXPLICIT_TYPES[best + 1] for best in kinds[likely, 1:].argmax(axis=1).tolist())
        found = zip(starts[likely].tolist(), names, kinds[likely, 1:].max(axis=1), strict=True)
        return [
            Relation(
                kind,
                arg2=(start,),
                senses=(kind,) if kind in SENSELESS_TYPES else (),
                detection_confidence=confidence(probability),
            )
            for start, kind, probability in found
            if start in sheet.own
        ]

    def process_group(self, group: Group) -> None:
        for document, relations in self.argued(group):
            marked = [relation for relation in document.relations if relation.connective]
            found = self._accepted(relations, document) if relations else []
            if found or len(marked) < len(document.relations):
                document.relations = found + marked

    def _accepted(self, relations: Sequence[Relation], document: Document) -> list[Relation]:
        detected, threshold = self.calibration("detection"), self.parameters.threshold
        argued = (
            relation._replace(detection_confidence=confidence(detected(*_detection(relation))))
            for relation in relations
        )
        found = [r for r in argued if r.arg1 and r.arg2 and (r.confidence or 0) >= threshold]
        beside = {
            "AltLex": self.parameters.beside_altlex,
            "Explicit": self.parameters.beside_explicit,
        }
        found = list(
            unmarked(found, (r for r in document.relations if not beside.get(r.type, True)))
        )
        edged = self.with_edges(found, document)
        return [relation for relation in edged if relation.arg1 and relation.arg2]

    def cases(self, pairs: Pairs) -> dict[str, list[Case]]:
        detections: list[Case] = []
        arguments: list[Case] = []
        for gold, found in self.uncalibrated(pairs, "NonExplicit"):
            starting = defaultdict(list)
            for relation in gold.relations:
                starting[relation.type, scored_parts(relation, gold.tokens)[2][:1]].append(relation)
            for relation in (r for r in found.relations if not r.connective):
                wanted = starting[relation.type, scored_parts(relation, gold.tokens)[2][:1]]
                detections.append((_detection(relation), bool(wanted)))
                arguments += [argument_case(relation, wanted, gold.tokens)] if wanted else []
        return {"detection": detections, "arguments": arguments}


def _detection(relation: Relation) -> tuple[float, ...]:
    return relation.detection_confidence or 0, relation.type == "EntRel"
