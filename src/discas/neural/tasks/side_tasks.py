"""Tasks that only shape the encoder: no stage runs their heads."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from discas.neural.passage import Passage
from discas.neural.task import Example, Task, numbered
from discas.neural.tasks.head_inputs import segment_inputs, segment_starts

if TYPE_CHECKING:
    from torch import nn


class SyntaxTask(Task):
    """Each token's dependency label."""

    name = "syntax"
    layers = frozenset({"Dependency"})
    weight = 0.08

    def head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.edu_heads import SyntaxTagger

        return SyntaxTagger(size, len(labels))

    def labels(self, passages: Sequence[Passage]) -> list[str]:
        return sorted({tag for passage in passages for tag in _tags(passage)} - {""})

    def example(self, passage: Passage, labels: Sequence[str]) -> Example | None:
        return Example({}, numbered(_tags(passage), labels)) if labels and passage.places else None


def _tags(passage: Passage) -> list[str]:
    tokens = passage.document.tokens if passage.document else ()
    # Words that were put in the place of another share its place, but not its label.
    steps = np.diff(passage.places, prepend=-1, append=len(tokens))
    own = (steps[:-1] > 0) & (steps[1:] > 0)
    return [tokens[at].deprel if real else "" for at, real in zip(passage.places, own, strict=True)]


class RhetoricTask(Task):
    """Each EDU's relation to its head."""

    name = "rhetoric"
    layers = frozenset({"EDU"})
    weight = 0.3

    def head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.head_parts import SegmentTagger

        return SegmentTagger(size, 128, 5, len(labels))

    def labels(self, passages: Sequence[Passage]) -> list[str]:
        return sorted({edu.label for passage in passages for edu in passage.edus} - {""})

    def example(self, passage: Passage, labels: Sequence[str]) -> Example | None:
        if not (passage.edus and labels):
            return None
        starts = segment_starts(passage)
        label_at = {edu.start: edu.label for edu in passage.edus}
        answers = numbered([label_at.get(start, "") for start in starts.tolist()], labels)
        return Example(segment_inputs(passage, starts), answers)
