"""How well the heads do on held-out passages, to choose between checkpoints."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Final

import torch
from torch import Tensor

from discas.neural.passage import Passage

if TYPE_CHECKING:
    from discas.neural.training.finetune import Learner

_SHARPNESS: Final = (1.0, 0.8, 0.65, 0.5, 0.4, 0.3)


@torch.no_grad()
def dev_loss(
    encode: Callable[[Passage], Tensor], learners: Sequence["Learner"], passages: Sequence[Passage]
) -> float:
    """The loss for a token, with each head's scores at the temperature that suits them best.

    Plain loss rises as a network grows overconfident, even while it makes fewer mistakes, and
    calibration takes that overconfidence away afterwards.
    """
    torch.manual_seed(0)
    totals = torch.zeros(len(learners), len(_SHARPNESS))
    for piece in (block.passage for passage in passages for block in passage.blocks()):
        vectors = encode(piece)
        for total, learner in zip(totals, learners, strict=True):
            if example := learner.example(piece):
                scores = learner.scores(vectors, example.inputs)
                for column, factor in enumerate(_SHARPNESS):
                    several = isinstance(scores, tuple)
                    scaled = tuple(each * factor for each in scores) if several else scores * factor
                    total[column] += learner.task.weight * learner.cost(scaled, example).item()
    return float(totals.amin(dim=1).sum()) / sum(map(len, passages))
