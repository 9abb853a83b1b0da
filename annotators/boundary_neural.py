"""EDU boundary probabilities from the encoder."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from discas.algorithms.layout import Layout, layout_of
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
_CERTAIN: Final = np.eye(len(GAPS))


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


def _heed(layout: Layout, gaps: NDArray[np.float64]) -> None:
    """Move each boundary past what trails, and allow none between a marker and its item."""
    for index in sorted(layout.trailing - layout.citations):
        if gaps[index, _NONE] < gaps[index + 1, _NONE]:
            gaps[index + 1] = gaps[index]
        gaps[index] = _CERTAIN[_NONE]
    gaps[sorted(layout.labelled)] = _CERTAIN[_NONE]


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
        pieces = []
        for (passage, _, own), vectors in self.blocks(document):
            scores = self.sessions["boundary"](vectors, token_inputs(passage))
            pieces.append(softmax(scores)[own.start : own.stop])
        gaps: NDArray[np.float64] = np.vstack([*pieces, _CERTAIN[_NEXT]]).astype(float)
        if self.heeds_layout:
            _heed(layout_of(document), gaps)
        whole = self.passage(document)
        gaps[:-1][whole.paragraph_starts] = _CERTAIN[_NEXT]
        if self.parameters.sentences_end_edus:
            gaps[:-1][whole.sentence_starts] = _CERTAIN[_NEXT]
        opens = gaps[:-1, _NEXT] + gaps[:-1, _OPEN]
        closes = gaps[1:, _NEXT] + gaps[1:, _RESUME]
        classes = [(1 - opens) * (1 - closes), opens * (1 - closes), (1 - opens) * closes]
        table = np.stack([*classes, opens * closes, 1 - gaps[:-1, _NONE]], axis=1).clip(0, 1)
        labels = table[:, : len(BOUNDARY_LABELS)].argmax(axis=1).tolist()
        document.boundaries = [
            Boundary(BOUNDARY_LABELS[label], *row)
            for label, row in zip(labels, table.round(5).tolist(), strict=True)
        ]
