"""Faster training on CPUs: the frozen weights' products in 8 bits, and the rest in bfloat16."""

from functools import lru_cache, partial
from typing import Any, Final

import torch
from torch import Tensor, nn

from discas.neural.encoders.quantise import LARGEST_WEIGHT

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
        unsigned = rows.mul_(1 / scales).add_(128.5).to(torch.int16).to(torch.uint8)
        weights = self._packed, self._scales, self._zeros
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, 128, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product.mul_(scales)


class _Product(torch.autograd.Function):
    """The frozen product plus the adapter's, whose two matrices are `down` and `up`."""

    @staticmethod
    def forward(context: Any, states: Tensor, layer: "Int8Linear", *adapter: Tensor) -> Tensor:
        context.layer = layer
        product = layer.matrix.times(states * layer.narrowing).add_(layer.bias)
        if adapter:
            rounded, down, up = (each.to(layer.precision) for each in (states, *adapter))
            narrow = rounded @ down.T
            context.save_for_backward(rounded, down, up, narrow)
            product.add_((narrow @ up.T).float())
        return product

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        layer, (states, down, up, narrow) = context.layer, context.saved_tensors
        rounded, back = gradient.to(layer.precision), None
        through = rounded @ up
        if context.needs_input_grad[0]:
            back = layer.transposed.times(gradient * layer.scales).add_((through @ down).float())
        return back, None, (through.T @ states).float(), (narrow.T @ rounded).float().T


class Int8Linear(nn.Module):
    """In the place of peft's wrapper of a linear layer, or of a plain one below all adapters.

    `spread` scales down the few input channels that would use up the whole range.
    """

    def __init__(self, layer: Any, spread: Tensor, bfloat16: bool) -> None:
        super().__init__()
        weight = layer.weight.detach() * spread
        self.precision = torch.bfloat16 if bfloat16 else torch.float32
        self.narrowing, self.bias = 1 / spread, 0 if layer.bias is None else layer.bias.detach()
        self.scales = weight.abs().amax(dim=1).clamp(min=1e-12) / LARGEST_WEIGHT
        integers = (weight / self.scales[:, None]).round().to(torch.int8)
        self.matrix = _Matrix(integers, self.scales)
        self.transposed = _Matrix(integers.T, self.narrowing)
        self.lora_A, self.lora_B = getattr(layer, "lora_A", None), getattr(layer, "lora_B", None)

    def forward(self, states: Tensor) -> Tensor:
        adapter = (part["default"].weight for part in (self.lora_A, self.lora_B) if part)
        product: Tensor = _Product.apply(states.flatten(0, -2), self, *adapter)  # type: ignore[no-untyped-call]
        return product.view(*states.shape[:-1], -1)


def _attend(
    precision: torch.dtype,
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    scaling: float | None = None,
    **others: Any,
) -> tuple[Tensor, None]:
    query, key, value = (
        each.to(precision, memory_format=torch.contiguous_format) for each in (query, key, value)
    )
    scores = (query * (scaling or query.shape[-1] ** -0.5)) @ key.mT
    if attention_mask is not None:
        scores.add_(torch.where(attention_mask, 0, -1e4).to(precision))
    mixed = (scores.softmax(dim=-1) @ value).transpose(1, 2)
    return mixed.to(torch.float32, memory_format=torch.contiguous_format), None


def attention(bfloat16: bool) -> str:
    """The name in Transformers of attention by plain products, without dropout.

    On a CPU it takes less than half the time of PyTorch's fused kernel.
    """
    from transformers import AttentionInterface, AttentionMaskInterface
    from transformers.masking_utils import sdpa_mask

    name, precision = f"discas_{bfloat16}", torch.bfloat16 if bfloat16 else torch.float32
    AttentionInterface.register(name, partial(_attend, precision))
    AttentionMaskInterface.register(name, sdpa_mask)
    return name


@lru_cache(8)
def _long_mask(share: float) -> Tensor:
    draws = torch.rand(_MASK_SIZE, generator=torch.Generator().manual_seed(0))
    return (draws >= share) / (1 - share)


def stock_dropout(states: Tensor, share: float) -> Tensor:
    """Takes a random stretch of one long mask, since drawing each anew is a tenth of a step."""
    if not share or states.numel() >= _MASK_SIZE or not states.is_cpu:
        return nn.functional.dropout(states, share)
    start = int(torch.randint(_MASK_SIZE - states.numel(), ()))
    return states * _long_mask(share)[start : start + states.numel()].view_as(states)


class StockDropout(nn.Dropout):
    def forward(self, input: Tensor) -> Tensor:
        return stock_dropout(input, self.p) if self.training else input
