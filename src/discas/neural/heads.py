"""The small networks over the encoder's token vectors, with their losses. Needs PyTorch."""

from collections.abc import Sequence
from typing import Final

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, gelu

from discas.neural.inputs import (
    CODES_PER_COLUMN,
    CONNECTIVE_BUCKETS,
    CONNECTIVE_TAGS,
    GAPS,
    NONEXPLICIT_TYPES,
    REACH,
)

_DROPOUT: Final = 0.15
_IMPOSSIBLE: Final = -1e4


class Codes(nn.Module):
    """The sum of the embeddings of some small categories."""

    def __init__(self, columns: int, width: int) -> None:
        super().__init__()
        self.table = nn.Embedding(columns * CODES_PER_COLUMN, width)
        nn.init.normal_(self.table.weight, std=0.15)

    def forward(self, codes: Tensor) -> Tensor:
        summed: Tensor = self.table(codes).sum(dim=-2)
        return summed


class Context(nn.Module):
    """A residual BiLSTM over a batch of sequences."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width // 2, bidirectional=True, batch_first=True)
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, states: Tensor) -> Tensor:
        states = self.dropout(states)
        result: Tensor = states + self.lstm(states)[0]
        return result


def _classifier(width: int, hidden: int, classes: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(width, hidden), nn.GELU(), nn.Dropout(_DROPOUT), nn.Linear(hidden, classes)
    )


def _with_previous(states: Tensor) -> Tensor:
    previous = torch.cat([states[:1] * 0, states[:-1]])
    return torch.cat([previous, states, previous * states], dim=-1)


class Head(nn.Module):
    def loss(self, scores: Tensor, answers: Tensor) -> Tensor:
        return cross_entropy(scores, answers, reduction="sum")


class TokenTagger(Head):
    def __init__(self, size: int, width: int, columns: int, classes: int) -> None:
        super().__init__()
        self.project = nn.Linear(size, width)
        self.codes = Codes(columns, width)
        self.context = Context(width)
        self.classify = _classifier(3 * width, width // 2, classes)

    def forward(self, vectors: Tensor, codes: Tensor) -> Tensor:
        states = self.context((self.project(vectors) + self.codes(codes))[None])[0]
        scores: Tensor = self.classify(_with_previous(states))
        return scores


class Segments(nn.Module):
    """A vector for each segment, from its two ends, its mean and its neighbours."""

    def __init__(self, size: int, width: int, columns: int) -> None:
        super().__init__()
        self.project = nn.Linear(size, width)
        self.join = nn.Linear(3 * width, width)
        self.codes = Codes(columns, width)
        self.context = Context(width)

    def forward(self, vectors: Tensor, starts: Tensor, stops: Tensor, codes: Tensor) -> Tensor:
        tokens = gelu(self.project(vectors))
        totals = torch.cat([tokens[:1] * 0, tokens.cumsum(dim=0)])
        means = (totals[stops] - totals[starts]) / (stops - starts)[:, None].float()
        joined = self.join(torch.cat([tokens[starts], tokens[stops - 1], means], dim=-1))
        states: Tensor = self.context((joined + self.codes(codes))[None])[0]
        return states


class SegmentTagger(Head):
    def __init__(self, size: int, width: int, columns: int, classes: int) -> None:
        super().__init__()
        self.segments = Segments(size, width, columns)
        self.classify = _classifier(3 * width, width, classes)

    def forward(self, vectors: Tensor, starts: Tensor, stops: Tensor, codes: Tensor) -> Tensor:
        scores: Tensor = self.classify(_with_previous(self.segments(vectors, starts, stops, codes)))
        return scores


class Linker(Head):
    """Scores, for each segment, starting an EDU (column 0) against resuming each earlier one."""

    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.segments = Segments(size, width, 5)
        self.codes = Codes(3, width)
        self.score = _classifier(5 * width, width, 1)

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
        first = states[earlier]
        interruption = torch.cat([states[1:], states[-1:]])[earlier]
        second = states[:, None].expand_as(first)
        pairs = torch.cat([first, second, first * second, interruption, self.codes(pair_codes)], -1)
        scores = self.score(pairs)[..., 0] + penalty
        return torch.cat([scores[:, :1] * 0, scores], dim=-1)


class ArgumentFinder(Head):
    """Scores the units around an anchor: three roles, then as each argument's first and last."""

    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.segments = Segments(size, width, 10)
        self.anchor = nn.Linear(size, width)
        self.join = nn.Linear(3 * width, width)
        self.codes = Codes(6, width)
        self.context = Context(width)
        self.score = _classifier(width, width, 7)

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
        ends = scores[..., 3:] + (1 - exists[..., None]) * _IMPOSSIBLE
        return torch.cat([scores[..., :3], ends], dim=-1)

    def loss(self, scores: Tensor, answers: Tensor) -> Tensor:
        total = 0.5 * cross_entropy(scores[..., :3].transpose(1, 2), answers, reduction="sum")
        for role, column in ((1, 3), (2, 5)):
            members = (answers == role).int()
            first, last = members.argmax(dim=1), 2 * REACH - members.flip(1).argmax(dim=1)
            total = total + cross_entropy(scores[..., column], first, reduction="sum")
            total = total + cross_entropy(scores[..., column + 1], last, reduction="sum")
        return total


class SenseClassifier(Head):
    def __init__(self, size: int, width: int, classes: int) -> None:
        super().__init__()
        self.project = nn.Linear(size, width)
        self.attend = nn.Linear(size, 5)
        self.codes = Codes(6, width)
        self.connectives = nn.Embedding(CONNECTIVE_BUCKETS, 32)
        nn.init.normal_(self.connectives.weight, std=0.15)
        self.dropout = nn.Dropout(_DROPOUT)
        self.classify = _classifier(7 * width + 32, 256, classes)

    def forward(self, vectors: Tensor, masks: Tensor, codes: Tensor, connectives: Tensor) -> Tensor:
        attention = (self.attend(vectors).T + (1 - masks) * _IMPOSSIBLE).softmax(dim=-1) * masks
        pooled = attention @ self.project(vectors)
        parts = [pooled.flatten(1), pooled[:, 2] * pooled[:, 4], self.codes(codes)]
        joined = torch.cat([*parts, self.connectives(connectives)], dim=-1)
        scores: Tensor = self.classify(self.dropout(joined))
        return scores

    def loss(self, scores: Tensor, answers: Tensor) -> Tensor:
        """Any of a relation's senses is right."""
        return -scores.log_softmax(dim=-1).masked_fill(~answers, _IMPOSSIBLE).logsumexp(-1).sum()


class SyntaxTagger(Head):
    def __init__(self, size: int, classes: int) -> None:
        super().__init__()
        self.classify = nn.Linear(size, classes)

    def forward(self, vectors: Tensor) -> Tensor:
        scores: Tensor = self.classify(vectors)
        return scores


def new_head(name: str, size: int, labels: Sequence[str]) -> Head:
    """An untrained head over vectors of `size` numbers."""
    match name:
        case "sentences":
            return TokenTagger(size, 64, 2, 2)
        case "boundary":
            return TokenTagger(size, 192, 3, len(GAPS))
        case "connective":
            return TokenTagger(size, 128, 3, len(CONNECTIVE_TAGS))
        case "links":
            return Linker(size, 128)
        case "nonexplicit":
            return SegmentTagger(size, 160, 10, len(NONEXPLICIT_TYPES))
        case "arguments":
            return ArgumentFinder(size, 192)
        case "sense":
            return SenseClassifier(size, 192, len(labels))
        case "rhetoric":
            return SegmentTagger(size, 128, 5, len(labels))
        case _:
            return SyntaxTagger(size, len(labels))
