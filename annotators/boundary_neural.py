"""EDU boundary probabilities from the encoder."""

from itertools import repeat
from typing import Final

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from discas.core.values import BOUNDARY_LABELS, Boundary
from discas.decoding.probabilities import softmax
from discas.neural.groups import Group, GroupStage
from discas.neural.tasks.annotation_styles import StyleParameters
from discas.neural.tasks.boundaries import GAPS, NEXT, NONE, OPEN, RESUME, BoundaryTask
from discas.neural.tasks.head_inputs import token_inputs
from discas.neural.tasks.side_tasks import RhetoricTask, SyntaxTask
from discas.text.layout import layout_of

_CERTAIN: Final = np.eye(len(GAPS))


def _heed(group: Group, gaps: NDArray[np.float64]) -> None:
    """Move each boundary past what trails, and allow none between a marker and its item."""
    layouts = [(layout_of(document), first) for document, (first, _) in group]
    trailing = sorted(at + i for own, at in layouts for i in own.trailing - own.citations)
    for index in trailing:
        if gaps[index, NONE] < gaps[index + 1, NONE]:
            gaps[index + 1] = gaps[index]
    gaps[trailing + [at + i for own, at in layouts for i in own.labelled]] = _CERTAIN[NONE]


class BoundaryParameters(StyleParameters):
    sentences_end_edus: bool = Field(
        True, description="Whether a sentence start is always a boundary, or only evidence of one."
    )


class NeuralBoundaries(GroupStage[BoundaryParameters]):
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

    def process_group(self, group: Group) -> None:
        whole, styles = group.passage, self.labels["boundary"]
        style = styles.index(self.parameters.chosen_style(whole.language, styles)) if styles else 0
        pieces = []
        for sheet in group.sheets():
            scores = sheet.scores(self.sessions["boundary"], token_inputs(sheet.passage))
            styled = scores.reshape(len(scores), -1, len(GAPS))[:, style]
            pieces.append(softmax(styled[sheet.own.start : sheet.own.stop]))
        gaps: NDArray[np.float64] = np.vstack([*pieces, _CERTAIN[NEXT]]).astype(float)
        gaps[group.edges] = _CERTAIN[NEXT]
        if self.heeds_layout:
            _heed(group, gaps)
        gaps[:-1][whole.paragraph_starts] = _CERTAIN[NEXT]
        if self.parameters.sentences_end_edus:
            gaps[:-1][whole.sentence_starts] = _CERTAIN[NEXT]
        opens = gaps[:-1, NEXT] + gaps[:-1, OPEN]
        closes = gaps[1:, NEXT] + gaps[1:, RESUME]
        classes = [(1 - opens) * (1 - closes), opens * (1 - closes), (1 - opens) * closes]
        table = np.stack([*classes, opens * closes, 1 - gaps[:-1, NONE]], axis=1).clip(0, 1)
        labels = table[:, : len(BOUNDARY_LABELS)].argmax(axis=1).tolist()
        fields = zip(
            map(BOUNDARY_LABELS.__getitem__, labels), *table.round(5).T.tolist(), strict=True
        )
        # This runs once a word, and Boundary() would double its time.
        boundaries = list(map(tuple.__new__, repeat(Boundary), fields))
        for document, (first, stop) in group:
            document.boundaries = boundaries[first:stop]
