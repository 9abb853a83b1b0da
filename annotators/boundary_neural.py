"""EDU boundary probabilities from the encoder."""

from typing import Final

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from discas.core.document import Document
from discas.core.values import BOUNDARY_LABELS, Boundary
from discas.decoding.probabilities import softmax
from discas.neural.stage import NeuralStage
from discas.neural.tasks.annotation_styles import StyleParameters
from discas.neural.tasks.boundaries import GAPS, NEXT, NONE, OPEN, RESUME, BoundaryTask
from discas.neural.tasks.head_inputs import token_inputs
from discas.neural.tasks.side_tasks import RhetoricTask, SyntaxTask
from discas.text.layout import Layout, layout_of

_CERTAIN: Final = np.eye(len(GAPS))


def _heed(layout: Layout, gaps: NDArray[np.float64]) -> None:
    """Move each boundary past what trails, and allow none between a marker and its item."""
    for index in sorted(layout.trailing - layout.citations):
        if gaps[index, NONE] < gaps[index + 1, NONE]:
            gaps[index + 1] = gaps[index]
        gaps[index] = _CERTAIN[NONE]
    gaps[sorted(layout.labelled)] = _CERTAIN[NONE]


class BoundaryParameters(StyleParameters):
    sentences_end_edus: bool = Field(
        True, description="Whether a sentence start is always a boundary, or only evidence of one."
    )


class NeuralBoundaries(NeuralStage[BoundaryParameters]):
    """Classifies the gap before each token: none, next EDU, open an embedded one, or resume."""

    Parameters = BoundaryParameters
    side_tasks = (SyntaxTask(), RhetoricTask())
    requires = frozenset({"Token", "Sentence"})
    provides = frozenset({"Boundary"})

    def __init__(self, parameters: BoundaryParameters) -> None:
        super().__init__(parameters)
        self.tasks = (BoundaryTask(parameters.style_of),)

    def load(self) -> None:
        super().load()
        self.parameters.check_styles(self.labels["boundary"])

    def process(self, document: Document) -> None:
        whole, styles = self.passage(document), self.labels["boundary"]
        style = styles.index(self.parameters.chosen_style(whole.language, styles)) if styles else 0
        pieces = []
        for (passage, _, own), vectors in self.blocks(document):
            scores = self.sessions["boundary"](vectors, token_inputs(passage))
            styled = scores.reshape(len(passage), -1, len(GAPS))[own.start : own.stop, style]
            pieces.append(softmax(styled))
        gaps: NDArray[np.float64] = np.vstack([*pieces, _CERTAIN[NEXT]]).astype(float)
        if self.heeds_layout:
            _heed(layout_of(document), gaps)
        gaps[:-1][whole.paragraph_starts] = _CERTAIN[NEXT]
        if self.parameters.sentences_end_edus:
            gaps[:-1][whole.sentence_starts] = _CERTAIN[NEXT]
        opens = gaps[:-1, NEXT] + gaps[:-1, OPEN]
        closes = gaps[1:, NEXT] + gaps[1:, RESUME]
        classes = [(1 - opens) * (1 - closes), opens * (1 - closes), (1 - opens) * closes]
        table = np.stack([*classes, opens * closes, 1 - gaps[:-1, NONE]], axis=1).clip(0, 1)
        labels = table[:, : len(BOUNDARY_LABELS)].argmax(axis=1).tolist()
        document.boundaries = [
            Boundary(BOUNDARY_LABELS[label], *row)
            for label, row in zip(labels, table.round(5).tolist(), strict=True)
        ]
