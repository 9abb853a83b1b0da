"""EDU boundary probabilities from the encoder."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

import numpy as np
from pydantic import Field

from discas.core.document import Document
from discas.core.layers import BOUNDARY_LABELS, Boundary
from discas.neural.inputs import (
    token_inputs,
)
from discas.neural.passage import Passage
from discas.neural.probabilities import softmax
from discas.neural.side_tasks import RhetoricTask, SyntaxTask
from discas.neural.spelling import flags_at
from discas.neural.stage import HeadParameters, NeuralStage
from discas.neural.task import IGNORED, Example, Task

if TYPE_CHECKING:
    from torch import nn

GAPS: Final = ("none", "next", "open", "resume")
_NONE, _NEXT, _OPEN, _RESUME = range(len(GAPS))


class BoundaryTask(Task):
    """Which of GAPS lies before each token."""

    name = "boundary"
    layers = frozenset({"EDU"})
    weight = 2.0

    def head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.heads.parts import TokenTagger

        return TokenTagger(size, 192, 3, len(GAPS))

    def example(self, passage: Passage, labels: Sequence[str]) -> Example | None:
        if not passage.edus:
            return None
        opens = flags_at([edu.start for edu in passage.edus], len(passage) + 1)[:-1]
        closed = flags_at([edu.stop for edu in passage.edus], len(passage) + 1)[:-1]
        answers = np.select([opens & closed, opens, closed], [1, 2, 3], 0)
        answers[0] = IGNORED
        return Example(token_inputs(passage), answers)


class BoundaryParameters(HeadParameters):
    sentences_end_edus: bool = Field(
        True, description="Whether a sentence start is always a boundary, or only evidence of one."
    )


class NeuralBoundaries(NeuralStage[BoundaryParameters]):
    """Classifies the gap before each token: none, next EDU, open an embedded one, or resume."""

    Parameters = BoundaryParameters
    tasks = (BoundaryTask(),)
    side_tasks = (SyntaxTask(), RhetoricTask())
    requires = frozenset({"Token", "Sentence"})
    provides = frozenset({"Boundary"})

    def process(self, document: Document) -> None:
        certain = np.eye(len(GAPS))[_NEXT]
        pieces = []
        for (passage, _, own), vectors in self.blocks(document):
            gaps = softmax(self.sessions["boundary"](vectors, token_inputs(passage)))
            gaps[passage.paragraph_starts] = certain
            if self.parameters.sentences_end_edus:
                gaps[passage.sentence_starts] = certain
            pieces.append(gaps[own.start : own.stop])
        gaps = np.vstack([*pieces, certain]).astype(float)
        opens = gaps[:-1, _NEXT] + gaps[:-1, _OPEN]
        closes = gaps[1:, _NEXT] + gaps[1:, _RESUME]
        classes = [(1 - opens) * (1 - closes), opens * (1 - closes), (1 - opens) * closes]
        table = np.stack([*classes, opens * closes, 1 - gaps[:-1, _NONE]], axis=1).clip(0, 1)
        labels = table[:, : len(BOUNDARY_LABELS)].argmax(axis=1).tolist()
        document.boundaries = [
            Boundary(BOUNDARY_LABELS[label], *row)
            for label, row in zip(labels, table.round(5).tolist(), strict=True)
        ]
