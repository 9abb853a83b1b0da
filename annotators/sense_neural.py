"""Senses from the connective and both arguments in their context."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Final

import numpy as np

from discas.core.annotator import Calibrated, Pairs
from discas.core.document import Document
from discas.core.pdtb_senses import SENSELESS_TYPES, level2
from discas.core.values import Relation
from discas.decoding.probabilities import softmax
from discas.decoding.relation_predictions import confidence, scored_parts
from discas.decoding.sense_choice import best_senses
from discas.formats.pdtb.inventories import read_inventory
from discas.lexicons.inventory import Inventory, Use
from discas.lexicons.matching import Text, entry_at
from discas.lexicons.stored_inventories import Inventories, InventoryParameters, with_forms
from discas.neural.encoders.quantise import Floats
from discas.neural.groups import Group, GroupStage
from discas.neural.passage import Passage
from discas.neural.tasks.senses import SenseTask, sense_inputs

_LATER_LISTED: Final = 0.4
"""The weight of a rare connective's other senses, beside the first that the lexicon gives it."""


@lru_cache(16)
def _classes(senses: tuple[str, ...]) -> list[str]:
    return list(map(level2, senses))


class NeuralSenses(GroupStage[InventoryParameters], Calibrated):
    """Chooses the likeliest level-2 sense, and then the likeliest level-3 sense under it."""

    Parameters = InventoryParameters
    requires = frozenset({"Token", "Sentence", "Connective", "Arg1", "Arg2"})
    provides = frozenset({"Relation:sense"})

    def __init__(self, parameters: InventoryParameters) -> None:
        super().__init__(parameters)
        self._task = SenseTask()
        self.tasks = (self._task,)
        self._added: Sequence[Use] = ()

    def load(self) -> None:
        super().load()
        self._task.inventories = Inventories(self.learned)
        if path := self.parameters.lexicon:
            self._added = read_inventory(path).added

    def prepare(self, passages: Sequence[Passage]) -> None:
        own = list(filter(self._task.learns_from, passages))
        self.learned |= Inventories(self.learned).counted(self.parameters.inventory, own)
        self._task.inventories = Inventories(self.learned)

    def has_work(self, document: Document) -> bool:
        return bool(document.relations)

    def process_group(self, group: Group) -> None:
        # Sheets keep the order of the relations, so their rows line up with the documents'.
        rows: list[Floats] = []
        inventories, whole = self._task.inventories, group.passage
        for sheet in group.sheets():
            if relations := [r for r in sheet.passage.relations if r.anchor in sheet.own]:
                given = sense_inputs(sheet.passage, relations, not inventories.multilingual)
                anchors = [relation.anchor for relation in relations]
                rows += list(softmax(sheet.scores(self.sessions["sense"], given, anchors)))
        calibrated, inventory = self.calibration("sense"), inventories[whole.language]
        users = {use.entry: use.senses for use in with_forms(self._added, whole.language)}
        judged = zip(rows, best_senses(self.labels["sense"], np.array(rows)), strict=True)

        def with_sense(text: Text, relation: Relation) -> Relation:
            row, (sense, probability) = next(judged)
            if relation.senses:
                return relation
            if relation.type in SENSELESS_TYPES:
                return relation._replace(senses=(relation.type,))
            own = users.get(entry_at(relation.connective, text.words), ())
            if own or inventories:
                sense, probability = self._guided(text, relation, row, inventory, own)
            sure = confidence(calibrated(probability, bool(relation.connective)))
            return relation._replace(senses=(sense,), sense_confidence=sure)

        for document, text in zip(group.documents, group.texts, strict=True):
            document.relations = [with_sense(text, relation) for relation in document.relations]

    def _guided(
        self,
        text: Text,
        relation: Relation,
        row: Floats,
        inventory: Inventory,
        users: Sequence[str],
    ) -> tuple[str, float]:
        """The sense with a lexicon's help, and the probability of its level 2."""
        entry = entry_at(relation.connective, text.words)
        uses = inventory.uses_in(text, relation) if entry else ()
        listed = users or [sense for use in uses for sense in use.senses]
        weights = dict(zip(self.labels["sense"], row.tolist(), strict=True))
        class_of = _classes(tuple(weights))
        classes = dict.fromkeys([*map(level2, listed), *class_of], 1e-6)
        for name, weight in zip(class_of, weights.values(), strict=True):
            classes[name] += weight
        common = inventory.is_common(entry) and not users
        if listed and not common:
            priors = {level2(sense): _LATER_LISTED for sense in listed} | {level2(listed[0]): 1}
            classes = {name: priors.get(name, 0) * p for name, p in classes.items()}
        best = max(classes, key=classes.__getitem__)
        # Direction follows from the phrase and its class. GDTB's often follows the RST nucleus.
        directions = [sense for sense in listed if level2(sense) == best][: 1 if common else None]
        under = directions or [
            sense for sense, own in zip(weights, class_of, strict=True) if own == best
        ]
        return max(under, key=lambda s: weights.get(s, 0)), classes[best] / sum(classes.values())

    def calibrate(self, pairs: Pairs) -> None:
        cases = []
        for gold, found in self.uncalibrated(pairs, "Relation:sense"):
            senses = {scored_parts(r, gold.tokens): r.senses for r in gold.relations}
            cases += [
                (
                    (r.sense_confidence, bool(r.connective)),
                    level2(r.senses[0]) in map(level2, right),
                )
                for r in found.relations
                if r.sense_confidence and (right := senses.get(scored_parts(r, found.tokens)))
            ]
        self.store_calibration("sense", cases)
