"""The head that splits spans of segments in two, and labels each split. Needs PyTorch."""

import torch
from torch import Tensor, nn

from discas.neural.tasks.head_parts import Codes, Context, Segments, classifier
from discas.neural.training.int8_products import StockDropout


class SegmentStates(nn.Module):
    """For each segment, what the split scorer reads and then what the labeller reads."""

    def __init__(self, size: int, width: int, split_width: int) -> None:
        super().__init__()
        self.dropout = StockDropout(0.2)
        self.segments = Segments(size, width, 8)
        self.context = Context(width)
        self.for_splits = nn.Linear(width, split_width)
        self.for_labels = nn.Linear(width, width)

    def forward(self, vectors: Tensor, starts: Tensor, stops: Tensor, codes: Tensor) -> Tensor:
        states = self.context(self.segments(self.dropout(vectors), starts, stops, codes)[None])[0]
        return torch.cat([self.for_splits(states), self.for_labels(states)], dim=-1)


class SplitClassifier(nn.Module):
    """Classifies splits, each (start, middle, stop), by some columns of the states."""

    def __init__(self, first: int, width: int, columns: int, classes: int) -> None:
        super().__init__()
        self._columns = slice(first, first + width)
        self.attend = nn.Linear(width, 1)
        self.codes = Codes(columns, width)
        self.dropout = StockDropout(0.1)
        self.classify = classifier(8 * width, width, classes)

    def forward(self, vectors: Tensor, splits: Tensor, codes: Tensor) -> Tensor:
        states = self.dropout(vectors[:, self._columns])
        # Running sums give each half a mean in which its nuclei can weigh more.
        weights = (2.5 * self.attend(states).tanh()).exp()
        weighed = torch.cat([weights, weights * states], dim=-1)
        totals = torch.cat([weighed[:1] * 0, weighed.cumsum(dim=0)])
        start, middle, stop = splits[:, 0], splits[:, 1], splits[:, 2]
        halves = totals[middle] - totals[start], totals[stop] - totals[middle]
        left, right = (half[:, 1:] / half[:, :1] for half in halves)
        ends = [states[start], states[middle - 1], states[middle], states[stop - 1]]
        scores: Tensor = self.classify(
            torch.cat([*ends, left, right, left * right, self.codes(codes)], dim=-1)
        )
        return scores


class TreeParser(nn.Module):
    def __init__(
        self, size: int, columns: int, classes: int, width: int = 224, split_width: int = 96
    ) -> None:
        super().__init__()
        self.states = SegmentStates(size, width, split_width)
        self.splits = SplitClassifier(0, split_width, columns, 1)
        self.labels = SplitClassifier(split_width, width, columns, classes)

    def forward(
        self,
        vectors: Tensor,
        starts: Tensor,
        stops: Tensor,
        codes: Tensor,
        splits: Tensor,
        split_codes: Tensor,
        nodes: Tensor,
        node_codes: Tensor,
    ) -> tuple[Tensor, Tensor]:
        states = self.states(vectors, starts, stops, codes)
        return self.splits(states, splits, split_codes)[:, 0], self.labels(
            states, nodes, node_codes
        )


def tree_loss(
    scores: tuple[Tensor, Tensor],
    spans: Tensor,
    chosen: Tensor,
    weights: Tensor,
    kinds: Tensor,
    allowed: Tensor,
) -> Tensor:
    """`spans` numbers each split's span, and `chosen` is each span's right split.

    `kinds` marks, for each node, the labels that are right in full, in class and in nuclearity.
    `allowed` marks those of the corpus's style.
    """
    splits, labels = scores[0], scores[1].masked_fill(~allowed, -1e4)
    peaks = torch.zeros_like(weights).scatter_reduce(
        0, spans, splits.detach(), "amax", include_self=False
    )
    sums = torch.zeros_like(weights).index_add(0, spans, (splits - peaks[spans]).exp())
    splitting = (weights * (sums.log() + peaks - splits[chosen])).sum()
    right = labels.log_softmax(dim=-1)[:, None].masked_fill(~kinds, -1e4).logsumexp(dim=-1)
    return splitting - 0.45 * right.sum()
