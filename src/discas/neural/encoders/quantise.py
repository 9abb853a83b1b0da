"""Weights as small integers, with one scale a row."""

from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# Seven bits: CPUs without VNNI add pairs of products in 16 bits, which eight would overflow.
LARGEST_WEIGHT: Final = 63


def quantise(weights: NDArray[Any], largest: int = 127) -> tuple[NDArray[np.int8], Floats]:
    """Integers up to `largest` and a column of scales, whose product is close to `weights`."""
    scales = np.maximum(np.abs(weights).max(axis=-1, keepdims=True), 1e-12) / largest
    return np.round(weights / scales).astype(np.int8), scales.astype(np.float32)
