"""Faster training on CPUs that lack bfloat16: the frozen weights' products in 8 bits."""

from typing import Any, Final

import torch
from torch import Tensor, nn

from discas.neural.encoders.onnx_graph import LARGEST_WEIGHT

_MASK_SIZE: Final = 1 << 21
_X86: Final = ("AVX2", "AVX512")


def is_faster() -> bool:
    return not torch.cuda.is_available() and torch.backends.cpu.get_cpu_capability() in _X86


class _Matrix:
    """Whole numbers, laid out for oneDNN, with a scale for each output."""

    def __init__(self, integers: Tensor, scales: Tensor) -> None:
        self._packed = torch.ops.onednn.qlinear_prepack(integers.contiguous(), None)
        self._scales, self._zeros = scales, torch.zeros(len(scales), dtype=torch.int64)

    def times(self, rows: Tensor) -> Tensor:
        """`rows`, which it overwrites, are quantised each with a scale of its own."""
        scales = torch.maximum(rows.amax(1, True), -rows.amin(1, True)).clamp_(min=1e-20) / 127
        unsigned = rows.div_(scales).add_(128.5).to(torch.int16).to(torch.uint8)
        weights = self._packed, self._scales, self._zeros
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, 128, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product.mul_(scales)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, states: Tensor, layer: "Int8Linear") -> Tensor:
        context.layer = layer
        return layer.matrix.times(states * layer.narrowing).add_(layer.bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.layer.transposed.times(gradient * context.layer.scales), None


class Int8Linear(nn.Module):
    """In the place of a linear layer, or of peft's wrapper of one, whose adapter it takes over.

    `spread` scales down the few input channels that would use up the whole range.
    """

    def __init__(self, layer: Any, spread: Tensor) -> None:
        super().__init__()
        weight = layer.weight.detach() * spread
        self.narrowing, self.bias = 1 / spread, layer.bias.detach()
        self.scales = weight.abs().amax(dim=1).clamp(min=1e-12) / LARGEST_WEIGHT
        integers = (weight / self.scales[:, None]).round().to(torch.int8)
        self.matrix = _Matrix(integers, self.scales)
        self.transposed = _Matrix(integers.T, self.narrowing)
        self.lora_A, self.lora_B = getattr(layer, "lora_A", None), getattr(layer, "lora_B", None)

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, -2)
        product: Tensor = _Product.apply(rows, self)  # type: ignore[no-untyped-call]
        if self.lora_A and self.lora_B:
            product.addmm_(self.lora_A["default"](rows), self.lora_B["default"].weight.T)
        return product.view(*states.shape[:-1], -1)


class StockDropout(nn.Module):
    """Takes a random stretch of one long mask, since drawing each anew is a tenth of a step."""

    def __init__(self, share: float) -> None:
        super().__init__()
        draws = torch.rand(_MASK_SIZE, generator=torch.Generator().manual_seed(0))
        self._mask = (draws >= share) / (1 - share)

    def forward(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        start = int(torch.randint(_MASK_SIZE - states.numel(), ()))
        return states * self._mask[start : start + states.numel()].view_as(states)
