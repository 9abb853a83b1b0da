"""The task of choosing a relation's sense."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Final

import numpy as np

from discas.neural.inputs import (
    Inputs,
    anchor_masks,
    bucket,
    codes_of,
    phrase_bucket,
    type_code,
)
from discas.neural.passage import Passage
from discas.neural.task import Example, Task

if TYPE_CHECKING:
    from torch import Tensor, nn
from discas.core.layers import Relation
from discas.core.senses import SENSELESS_TYPES
from discas.neural.marked_texts import MARKED_PHRASES

_NEAR_TOKENS: Final = 12


def _connective_text(passage: Passage, indices: Sequence[int]) -> str:
    return " ".join(passage.words[index].strip().lower() for index in indices)


def sense_inputs(passage: Passage, relations: Sequence[Relation]) -> Inputs:
    """Masks for the anchor, each argument, and each argument's tokens nearest the anchor."""
    masks = np.zeros((len(relations), 5, len(passage)), np.float32)
    masks[:, 0] = anchor_masks(passage, relations)
    sentence = np.cumsum(passage.sentence_starts)
    columns = []
    for mask, relation in zip(masks, relations, strict=True):
        anchor = relation.anchor
        for row, argument in ((1, relation.arg1), (3, relation.arg2)):
            tokens = np.array(argument, np.int64)
            mask[row, tokens] = 1
            nearest = np.argsort(np.abs(tokens - anchor), kind="stable")[:_NEAR_TOKENS]
            mask[row + 1, tokens[nearest]] = 1
        first = (relation.arg1 or (anchor,))[0]
        columns.append(
            (
                type_code(relation),
                int(np.sign(first - anchor)) + 1,
                sentence[first] == sentence[anchor],
                passage.sentence_starts[anchor],
                bucket(len(relation.arg1)),
                bucket(len(relation.arg2)),
            )
        )
    texts = (_connective_text(passage, relation.connective) for relation in relations)
    return {
        "masks": masks,
        "codes": codes_of(*np.array(columns).T),
        "connectives": np.array(list(map(phrase_bucket, texts))),
    }


class SenseTask(Task):
    """Any of a relation's senses is right."""

    name = "sense"
    layers = frozenset({"Relation:sense"})
    weight = 1.0

    def head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.heads.relations import SenseClassifier

        return SenseClassifier(size, 192, len(labels))

    def __init__(self) -> None:
        self.listed: set[str] = set()
        """The senses of a lexicon, which a corpus may lack."""

    def loss(self, scores: Any, *answers: "Tensor") -> "Tensor":
        from discas.neural.heads.relations import sense_loss

        return sense_loss(scores, *answers)

    def learns_from(self, passage: Passage) -> bool:
        return super().learns_from(passage) or MARKED_PHRASES in passage.gold

    def labels(self, passages: Sequence[Passage]) -> list[str]:
        relations = (
            r for each in passages for r in each.relations if r.type not in SENSELESS_TYPES
        )
        return sorted(self.listed.union(*(relation.senses for relation in relations)))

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
        return Example(sense_inputs(passage, relations), answers)
