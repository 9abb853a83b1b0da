"""The heads that find connectives, arguments and senses. Needs PyTorch."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, gelu

from discas.neural.tasks.head_inputs import CONNECTIVE_BUCKETS, REACH
from discas.neural.tasks.head_parts import DROPOUT, IMPOSSIBLE, Codes, Context, Segments, classifier
from discas.neural.training.int8_products import StockDropout


class CandidateJudge(nn.Module):
    """Whether a phrase is used as a connective, from its tokens and those on either side."""

    def __init__(self, size: int, width: int, columns: int) -> None:
        super().__init__()
        self.project = nn.Linear(size, width)
        self.codes = Codes(columns, width)
        self.phrases = nn.Embedding(CONNECTIVE_BUCKETS, 32)
        nn.init.normal_(self.phrases.weight, std=0.15)
        self.dropout = StockDropout(DROPOUT)
        self.classify = classifier(7 * width + 32, width, 2)

    def forward(self, vectors: Tensor, places: Tensor, codes: Tensor, phrases: Tensor) -> Tensor:
        tokens = gelu(self.project(vectors))[places]
        parts = [tokens.flatten(1), self.codes(codes), self.phrases(phrases)]
        scores: Tensor = self.classify(self.dropout(torch.cat(parts, dim=-1)))
        return scores


class ArgumentFinder(nn.Module):
    """Scores the units around an anchor: three roles, then as each argument's first and last."""

    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.segments = Segments(size, width, 10)
        self.anchor = nn.Linear(size, width)
        self.join = nn.Linear(3 * width, width)
        self.codes = Codes(6, width)
        self.context = Context(width)
        self.score = classifier(width, width, 7)

    def forward(
        self,
        vectors: Tensor,
        starts: Tensor,
        stops: Tensor,
        codes: Tensor,
        anchors: Tensor,
        around: Tensor,
        around_codes: Tensor,
        exists: Tensor,
    ) -> Tensor:
        units = self.segments(vectors, starts, stops, codes)[around]
        anchor = self.anchor(anchors @ vectors / anchors.sum(dim=-1, keepdim=True))
        anchor = (anchor + units[:, REACH])[:, None].expand_as(units)
        states = self.join(torch.cat([units, anchor, units * anchor], dim=-1))
        states = self.context(states * exists[..., None] + self.codes(around_codes))
        scores = self.score(states)
        ends = scores[..., 3:] + (1 - exists[..., None]) * IMPOSSIBLE
        return torch.cat([scores[..., :3], ends], dim=-1)


def argument_loss(scores: Tensor, answers: Tensor) -> Tensor:
    total = 0.5 * cross_entropy(scores[..., :3].transpose(1, 2), answers, reduction="sum")
    for role, column in ((1, 3), (2, 5)):
        members = (answers == role).int()
        first, last = members.argmax(dim=1), 2 * REACH - members.flip(1).argmax(dim=1)
        total = total + cross_entropy(scores[..., column], first, reduction="sum")
        total = total + cross_entropy(scores[..., column + 1], last, reduction="sum")
    return total


class SenseClassifier(nn.Module):
    def __init__(self, size: int, width: int, classes: int) -> None:
        super().__init__()
        self.project = nn.Linear(size, width)
        self.attend = nn.Linear(size, 5)
        self.codes = Codes(6, width)
        self.connectives = nn.Embedding(CONNECTIVE_BUCKETS, 32)
        nn.init.normal_(self.connectives.weight, std=0.15)
        self.dropout = StockDropout(DROPOUT)
        self.classify = classifier(7 * width + 32, 256, classes)

    def forward(self, vectors: Tensor, masks: Tensor, codes: Tensor, connectives: Tensor) -> Tensor:
        attention = (self.attend(vectors).T + (1 - masks) * IMPOSSIBLE).softmax(dim=-1) * masks
        pooled = attention @ self.project(vectors)
        parts = [pooled.flatten(1), pooled[:, 2] * pooled[:, 4], self.codes(codes)]
        joined = torch.cat([*parts, self.connectives(connectives)], dim=-1)
        scores: Tensor = self.classify(self.dropout(joined))
        return scores


def sense_loss(scores: Tensor, answers: Tensor) -> Tensor:
    """Any of a relation's senses is right."""
    return -scores.log_softmax(dim=-1).masked_fill(~answers, IMPOSSIBLE).logsumexp(-1).sum()
