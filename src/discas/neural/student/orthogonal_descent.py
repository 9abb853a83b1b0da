"""Muon (Jordan et al. 2024), from which a student's matrices learn more in the same time.

PyTorch's own always multiplies in bfloat16, which most CPUs only emulate, and slowly.
"""

from collections.abc import Iterable
from typing import Any, Final

import torch
from torch import Tensor

from discas.neural.encoders.adapted import has_bfloat16

_MOMENTUM: Final = 0.92
_DECAY: Final = 0.1
_POLYNOMIAL: Final = (3.4445, -4.775, 2.0315)
_ITERATIONS: Final = 5
_TYPICAL_ADAM_STEP: Final = 0.2


def orthogonalised(matrix: Tensor) -> Tensor:
    """With the same singular vectors, and all singular values near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    linear, cubic, quintic = _POLYNOMIAL
    near: Tensor = matrix / matrix.norm().clamp(min=1e-7)
    near = near.bfloat16() if has_bfloat16() else near
    for _ in range(_ITERATIONS):
        square = near @ near.T
        factor = torch.addmm(square, square, square, beta=cubic, alpha=quintic)
        near = torch.addmm(near, factor, near, beta=linear)
    return near.float()


class Muon(torch.optim.Optimizer):
    """Its steps are as long as Adam's at the same rate."""

    def __init__(self, matrices: Iterable[Tensor]) -> None:
        super().__init__(matrices, {"lr": 0})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        [group] = self.param_groups
        for matrix in group["params"]:
            mean = self.state[matrix].setdefault("mean", torch.zeros_like(matrix))
            mean.lerp_(matrix.grad, 1 - _MOMENTUM)
            length = group["lr"] * _TYPICAL_ADAM_STEP * max(matrix.shape) ** 0.5
            matrix.mul_(1 - group["lr"] * _DECAY)
            matrix.sub_(orthogonalised(matrix.grad.lerp(mean, _MOMENTUM)), alpha=length)
