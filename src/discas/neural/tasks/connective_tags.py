"""The task of tagging connectives token by token, whether or not a lexicon lists them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

import numpy as np

from discas.core.spans import runs
from discas.neural.passage import Passage
from discas.neural.task import IGNORED, Example, Task
from discas.neural.tasks.head_inputs import Inputs, token_inputs
from discas.neural.training.marked_texts import MARKED_PHRASES

if TYPE_CHECKING:
    from torch import nn

CONNECTIVE_TAGS: Final = ("outside", "explicit", "altlex", "inside", "second part")


class ConnectiveTask(Task):
    """One of CONNECTIVE_TAGS for each token."""

    name = "connective"
    layers = frozenset({"Connective"})
    weight = 1.5
    choices = len(CONNECTIVE_TAGS)

    def head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.head_parts import TokenTagger

        return TokenTagger(size, 128, 3, len(CONNECTIVE_TAGS))

    def small_head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.head_parts import TokenTagger

        return TokenTagger(size, 64, 3, len(CONNECTIVE_TAGS), recurrent=False)

    def inputs(self, passage: Passage) -> Inputs:
        return token_inputs(passage)

    def learns_from(self, passage: Passage) -> bool:
        return super().learns_from(passage) or MARKED_PHRASES in passage.gold

    def example(self, passage: Passage, labels: Sequence[str]) -> Example:
        answers = np.zeros(len(passage), np.int64)
        if MARKED_PHRASES in passage.gold:
            # Other connectives in such a text are not marked, and may be part of a longer phrase.
            answers[:] = IGNORED
            for relation in (r for r in passage.relations if len(r.connective) == 1):
                answers[relation.anchor] = relation.type == "Explicit"
            return Example(token_inputs(passage), answers)
        # Where connectives overlap, the longer one is written last.
        for relation in sorted(passage.relations, key=lambda relation: len(relation.connective)):
            kind = "explicit" if relation.type == "Explicit" else "altlex"
            for number, (start, stop) in enumerate(runs(relation.connective)):
                answers[start] = CONNECTIVE_TAGS.index("second part" if number else kind)
                answers[start + 1 : stop] = CONNECTIVE_TAGS.index("inside")
        return Example(token_inputs(passage), answers)
