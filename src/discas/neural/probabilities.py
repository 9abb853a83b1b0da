"""From a head's scores to probabilities. scipy.special has these, but is slow to import."""

import numpy as np

from discas.neural.quantise import Floats


def log_softmax(scores: Floats) -> Floats:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    logs: Floats = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return logs


def softmax(scores: Floats) -> Floats:
    return np.exp(log_softmax(scores))
