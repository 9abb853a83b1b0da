"""The task of choosing a relation's sense."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Final

import numpy as np

from discas.core.pdtb_senses import SENSELESS_TYPES
from discas.core.values import Relation
from discas.lexicons.stored_inventories import Inventories
from discas.neural.passage import Passage
from discas.neural.task import Example, Task
from discas.neural.tasks.head_inputs import (
    Inputs,
    anchor_masks,
    bucket,
    codes_of,
    mark,
    phrase_bucket,
    type_code,
)
from discas.neural.training.marked_texts import MARKED_PHRASES

if TYPE_CHECKING:
    from torch import Tensor, nn

_NEAR_TOKENS: Final = 12


def _connective_text(passage: Passage, indices: Sequence[int]) -> str:
    return " ".join(passage.words[index].strip().lower() for index in indices)


def _nearest(tokens: Sequence[int], anchor: int) -> Sequence[int]:
    if len(tokens) <= _NEAR_TOKENS or anchor <= tokens[0]:
        return tokens[:_NEAR_TOKENS]
    if anchor >= tokens[-1]:
        return tokens[-_NEAR_TOKENS:]
    return sorted(tokens, key=lambda index: abs(index - anchor))[:_NEAR_TOKENS]


def sense_inputs(passage: Passage, relations: Sequence[Relation], named: bool = True) -> Inputs:
    """Masks for the anchor, each argument, and each argument's tokens nearest the anchor."""
    masks = np.zeros((len(relations), 5, len(passage)), np.float32)
    masks[:, 0] = anchor_masks(passage, relations)
    for row, side in (1, [r.arg1 for r in relations]), (3, [r.arg2 for r in relations]):
        mark(masks[:, row], side)
        mark(masks[:, row + 1], list(map(_nearest, side, (r.anchor for r in relations))))
    sentence = np.cumsum(passage.sentence_starts)
    anchors = np.array([relation.anchor for relation in relations])
    firsts = np.array([(relation.arg1 or (relation.anchor,))[0] for relation in relations])
    codes = codes_of(
        list(map(type_code, relations)),
        np.sign(firsts - anchors) + 1,
        sentence[firsts] == sentence[anchors],
        passage.sentence_starts[anchors],
        bucket([len(relation.arg1) for relation in relations]),
        bucket([len(relation.arg2) for relation in relations]),
    )
    texts = (_connective_text(passage, relation.connective) for relation in relations)
    if not named:
        texts = ("" for _ in relations)
    return {
        "masks": masks,
        "codes": codes,
        "connectives": np.array(list(map(phrase_bucket, texts))),
    }


class SenseTask(Task):
    """Any of a relation's senses is right."""

    name = "sense"
    layers = frozenset({"Relation:sense"})
    weight = 1.0

    def head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.relation_heads import SenseClassifier

        return SenseClassifier(size, 192, len(labels))

    def __init__(self) -> None:
        self.inventories = Inventories()
        """They have senses that a corpus may lack."""

    def small_head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.relation_heads import SenseClassifier

        return SenseClassifier(size, 96, len(labels))

    def loss(self, scores: Any, *answers: "Tensor") -> "Tensor":
        from discas.neural.tasks.relation_heads import sense_loss

        return sense_loss(scores, *answers)

    def learns_from(self, passage: Passage) -> bool:
        return super().learns_from(passage) or MARKED_PHRASES in passage.gold

    def labels(self, passages: Sequence[Passage]) -> list[str]:
        relations = (
            r for each in passages for r in each.relations if r.type not in SENSELESS_TYPES
        )
        return sorted(self.inventories.senses.union(*(relation.senses for relation in relations)))

    def example(self, passage: Passage, labels: Sequence[str]) -> Example | None:
        relations = [
            relation
            for relation in passage.relations
            if (relation.connective or relation.arg1)
            and not set(relation.senses).isdisjoint(labels)
        ]
        if not relations:
            return None
        answers = np.array(
            [[label in relation.senses for label in labels] for relation in relations]
        )
        return Example(sense_inputs(passage, relations, not self.inventories.multilingual), answers)
