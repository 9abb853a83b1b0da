"""The task of classifying the gap before each token, in each style of EDU that a corpus has."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Final

import numpy as np

from discas.neural.encoders.spelling import flags_at
from discas.neural.encoders.windows import Indices
from discas.neural.passage import Passage
from discas.neural.task import IGNORED, Example, Task
from discas.neural.tasks.head_inputs import Inputs, token_inputs

if TYPE_CHECKING:
    from torch import Tensor, nn

GAPS: Final = ("none", "next", "open", "resume")
NONE, NEXT, OPEN, RESUME = range(len(GAPS))
_FINE, _COARSE = "gum", "pcc"


def gold_gaps(passage: Passage) -> Indices:
    opens = flags_at([edu.start for edu in passage.edus], len(passage) + 1)[:-1]
    closed = flags_at([edu.stop for edu in passage.edus], len(passage) + 1)[:-1]
    return np.select([opens & closed, opens, closed], [NEXT, OPEN, RESUME], NONE)


def coarse_gaps(passage: Passage) -> Indices:
    """GUM's EDUs much as PCC would have them: with relative clauses, attributions and brackets.

    Without this, the coarse style would be known from German alone.
    """
    gaps = np.append(gold_gaps(passage), NEXT)
    sentences = np.append(passage.sentence_starts, True)
    gaps[gaps != NEXT] = NONE
    for edu in passage.edus:
        if passage.words[edu.start].lstrip() in ("(", "[") or "-attribute" in edu.label:
            gaps[edu.start] = NONE
        elif edu.label.startswith("attribution"):
            gaps[edu.start if sentences[edu.stop] else edu.stop] = NONE
    return np.where(sentences, NEXT, gaps)[:-1]


class BoundaryTask(Task):
    """Its labels are the styles. The head scores GAPS once for each, or once if there is none."""

    name = "boundary"
    layers = frozenset({"EDU"})
    weight = 2.0
    choices = len(GAPS)

    def __init__(self, style_of: Callable[[str], str] = lambda language: "") -> None:
        self._style_of = style_of

    def labels(self, passages: Sequence[Passage]) -> list[str]:
        return sorted({self._style_of(passage.language) for passage in passages} - {""})

    def head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.head_parts import TokenTagger

        return TokenTagger(size, 192, 3, len(GAPS) * max(len(labels), 1))

    def small_head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.head_parts import TokenTagger

        return TokenTagger(size, 96, 3, len(GAPS) * max(len(labels), 1), recurrent=False)

    def inputs(self, passage: Passage) -> Inputs:
        return token_inputs(passage)

    def loss(self, scores: Any, *answers: "Tensor") -> "Tensor":
        return super().loss(scores.reshape(-1, len(GAPS)), answers[0].flatten())

    def example(self, passage: Passage, labels: Sequence[str]) -> Example | None:
        if not passage.edus:
            return None
        answers = np.full((len(passage), max(len(labels), 1)), IGNORED)
        style = self._style_of(passage.language)
        answers[1:, labels.index(style) if style in labels else 0] = gold_gaps(passage)[1:]
        if style == _FINE and _COARSE in labels and any(edu.label for edu in passage.edus):
            answers[1:, labels.index(_COARSE)] = coarse_gaps(passage)[1:]
        return Example(token_inputs(passage), answers)
