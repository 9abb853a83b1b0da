"""Which relations need a sense chosen, and how to choose one from a hierarchy."""

from collections.abc import Sequence
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from discas.core.pdtb_senses import SENSELESS_TYPES, level2
from discas.core.values import Relation

TYPES_AS_SENSES: Final = (*SENSELESS_TYPES, "NoRel")


def awaits_sense(relation: Relation) -> bool:
    return not relation.senses and relation.type not in TYPES_AS_SENSES


def with_type_as_sense(relation: Relation) -> Relation:
    """An EntRel or Hypophora with its one sense. Any other relation stays as it is."""
    if relation.senses or relation.type not in TYPES_AS_SENSES:
        return relation
    return relation._replace(senses=(relation.type,), sense_confidence=1.0)


def best_senses(senses: Sequence[str], probabilities: NDArray[Any]) -> list[tuple[str, float]]:
    """For each row, the likeliest sense within the likeliest level-2 class, and its probability."""
    classes = np.array([level2(sense) for sense in senses])
    same_class = classes[:, None] == classes
    of_class = np.einsum("ij,jk->ik", probabilities, same_class.astype(float))
    best = np.where(same_class[of_class.argmax(axis=1)], probabilities, -1).argmax(axis=1)
    return [(senses[column], row[column]) for column, row in zip(best, probabilities, strict=True)]
