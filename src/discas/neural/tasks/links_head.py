"""The head that links each EDU to earlier ones, and labels the links. Needs PyTorch."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from discas.neural.tasks.head_parts import Codes, Segments, classifier, with_earlier


class GraphParser(nn.Module):
    """For each EDU and each earlier one, the log odds of a link and then its labels' scores."""

    def __init__(self, size: int, columns: int, classes: int) -> None:
        super().__init__()
        width = 128
        self.segments = Segments(size, width, 8)
        self.codes = Codes(columns, width)
        self.attach = classifier(5 * width, width, 1)
        self.classify = classifier(5 * width, width, classes)

    def forward(
        self,
        vectors: Tensor,
        starts: Tensor,
        stops: Tensor,
        codes: Tensor,
        ends: Tensor,
        earlier: Tensor,
        pair_codes: Tensor,
        penalty: Tensor,
    ) -> Tensor:
        states = self.segments(vectors, starts, stops, codes)[ends].mean(dim=1)
        pairs = with_earlier(states, earlier, self.codes(pair_codes))
        return torch.cat([self.attach(pairs) + penalty[..., None], self.classify(pairs)], dim=-1)


def graph_loss(scores: Tensor, answers: Tensor) -> Tensor:
    """`answers` marks each pair's relations, of which it may have several."""
    odds, linked = scores[..., 0], answers.amax(dim=-1)
    each = binary_cross_entropy_with_logits(odds, linked, reduction="sum")
    ranking = linked / linked.sum(dim=-1, keepdim=True).clamp(min=1) * odds.log_softmax(dim=-1)
    shares = answers / answers.sum(dim=-1, keepdim=True).clamp(min=1)
    return 0.5 * each - ranking.sum() - (shares * scores[..., 1:].log_softmax(dim=-1)).sum()
