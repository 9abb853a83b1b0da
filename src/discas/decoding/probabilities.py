"""From a head's scores to probabilities. scipy.special has these, but is slow to import."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def log_softmax(scores: Floats, axis: int = -1) -> Floats:
    shifted = scores - scores.max(axis=axis, keepdims=True)
    logs: Floats = shifted - np.log(np.exp(shifted).sum(axis=axis, keepdims=True))
    return logs


def softmax(scores: Floats) -> Floats:
    return np.exp(log_softmax(scores))
