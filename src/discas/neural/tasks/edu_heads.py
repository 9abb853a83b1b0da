"""The heads that nest EDUs and tag syntax. Needs PyTorch."""

import torch
from torch import Tensor, nn

from discas.neural.tasks.head_parts import Codes, Segments, classifier, with_earlier


class Linker(nn.Module):
    """Scores, for each segment, starting an EDU (column 0) against resuming each earlier one."""

    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.segments = Segments(size, width, 5)
        self.codes = Codes(3, width)
        self.score = classifier(5 * width, width, 1)

    def forward(
        self,
        vectors: Tensor,
        starts: Tensor,
        stops: Tensor,
        codes: Tensor,
        earlier: Tensor,
        pair_codes: Tensor,
        penalty: Tensor,
    ) -> Tensor:
        states = self.segments(vectors, starts, stops, codes)
        pairs = with_earlier(states, earlier, self.codes(pair_codes))
        scores = self.score(pairs)[..., 0] + penalty
        return torch.cat([scores[:, :1] * 0, scores], dim=-1)


class SyntaxTagger(nn.Module):
    def __init__(self, size: int, classes: int) -> None:
        super().__init__()
        self.classify = nn.Linear(size, classes)

    def forward(self, vectors: Tensor) -> Tensor:
        scores: Tensor = self.classify(vectors)
        return scores
