"""Faster training of heads on a CPU that multiplies in bfloat16."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Final

from torch import Tensor, nn
from torch.nn.functional import linear, pad

from discas.neural.encoders.adapted import device, has_bfloat16

_FEWEST_PRODUCTS: Final = 15_000_000
"""Below that, converting the numbers takes longer than it saves."""


def _product(layer: nn.Linear, states: Tensor) -> Tensor:
    rows = states.flatten(0, -2)
    if len(rows) * layer.weight.numel() < _FEWEST_PRODUCTS:
        return linear(states, layer.weight, layer.bias)
    # Eight lengths for each power of two, as each new shape has its kernels compiled anew.
    padded = pad(rows.bfloat16(), (0, 0, 0, -len(rows) % (1 << max(len(rows).bit_length() - 4, 4))))
    product = linear(padded, layer.weight.bfloat16())[: len(rows)].float()
    return (product if layer.bias is None else product + layer.bias).view(*states.shape[:-1], -1)


@contextmanager
def large_products_in_bfloat16(*heads: nn.Module) -> Iterator[None]:
    """Only the linear layers change, since the heads' running sums need full precision."""
    faster = device().type == "cpu" and has_bfloat16()
    layers = [m for head in heads for m in head.modules() if faster and type(m) is nn.Linear]
    for layer in layers:
        vars(layer)["forward"] = partial(_product, layer)
    try:
        yield
    finally:
        for layer in layers:
            del vars(layer)["forward"]
