"""The layers that heads are built from, and the taggers that several tasks use. Needs PyTorch."""

from typing import Final

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from discas.neural.tasks.head_inputs import CODES_PER_COLUMN
from discas.neural.training.int8_products import StockDropout

DROPOUT: Final = 0.15
IMPOSSIBLE: Final = -1e4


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
        self.dropout = StockDropout(DROPOUT)

    def forward(self, states: Tensor) -> Tensor:
        states = self.dropout(states)
        result: Tensor = states + self.lstm(states)[0]
        return result


def classifier(width: int, hidden: int, classes: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(width, hidden), nn.GELU(), StockDropout(DROPOUT), nn.Linear(hidden, classes)
    )


def _with_previous(states: Tensor) -> Tensor:
    previous = torch.cat([states[:1] * 0, states[:-1]])
    return torch.cat([previous, states, previous * states], dim=-1)


def with_earlier(states: Tensor, earlier: Tensor, codes: Tensor) -> Tensor:
    """Each state paired with each of its `earlier` ones, and with the state that follows that."""
    first = states[earlier]
    following = torch.cat([states[1:], states[-1:]])[earlier]
    second = states[:, None].expand_as(first)
    return torch.cat([first, second, first * second, following, codes], dim=-1)


class TokenTagger(nn.Module):
    def __init__(
        self, size: int, width: int, columns: int, classes: int, recurrent: bool = True
    ) -> None:
        super().__init__()
        self.project = nn.Linear(size, width)
        self.codes = Codes(columns, width)
        self.context = Context(width) if recurrent else nn.Identity()
        self.classify = classifier(3 * width, width // 2, classes)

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


class SegmentTagger(nn.Module):
    def __init__(self, size: int, width: int, columns: int, classes: int) -> None:
        super().__init__()
        self.segments = Segments(size, width, columns)
        self.classify = classifier(3 * width, width, classes)

    def forward(self, vectors: Tensor, starts: Tensor, stops: Tensor, codes: Tensor) -> Tensor:
        scores: Tensor = self.classify(_with_previous(self.segments(vectors, starts, stops, codes)))
        return scores
