"""Intervals of rates, by resampling a group's documents."""

from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from discas.evaluation.bootstrap import SAMPLES

Floats: TypeAlias = NDArray[np.float64]

_DRAWS_AT_ONCE: Final = 1_000_000


def resampled_rates(counts: Any, words: Floats, random: np.random.Generator) -> Floats:
    """Rates per 1,000 words, as items by samples, from sparse counts as documents by items."""
    size = len(words)
    step = max(1, _DRAWS_AT_ONCE // size)
    blocks = []
    for done in range(0, SAMPLES, step):
        drawn = random.integers(size, size=(min(step, SAMPLES - done), size))
        drawn += size * np.arange(len(drawn))[:, None]
        times = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
        weights = np.ascontiguousarray(times.T, dtype=np.float64)
        blocks.append(1000 * (counts.T @ weights) / np.maximum(words @ weights, 1))
    return np.hstack(blocks)


def intervals(samples: Floats) -> list[list[float]]:
    """The middle 95% of each row."""
    bounds = np.zeros((len(samples), 2))
    # In small groups most items never occur, and sorting their zeros would take most of the time.
    if (varying := samples.any(axis=1)).any():
        bounds[varying] = np.percentile(samples[varying], (2.5, 97.5), axis=1).T
    return list(bounds.tolist())
