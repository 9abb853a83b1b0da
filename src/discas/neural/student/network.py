"""A student in PyTorch: a table of words, and a few layers over it. Needs discas[train]."""

from typing import Any, Final

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import pad, relu

from discas.neural.encoders.int8_graphs import with_int8_products
from discas.neural.encoders.quantise import quantise
from discas.neural.student.runtime import Shape, StoredStudent
from discas.neural.student.words import UNKNOWN, Vocabulary
from discas.neural.training.export import restore, traced

_DROPOUT: Final = 0.1
_DILATIONS: Final = (1, 2, 4)


def _with_neighbours(states: Tensor, reach: int) -> Tensor:
    padded = pad(states, (0, 0, reach, reach))
    return torch.cat([padded[:, : -2 * reach], states, padded[:, 2 * reach :]], dim=-1)


class _Convolution(nn.Module):
    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.mix, self._reach = nn.Linear(3 * width, width), dilation

    def forward(self, states: Tensor) -> Tensor:
        return relu(self.mix(_with_neighbours(states, self._reach)))


class _Gated(nn.Module):
    """A product of two projections. With a dilation, the first also reads two neighbours."""

    def __init__(self, width: int, inner: int, dilation: int = 0) -> None:
        super().__init__()
        self.mix, self._reach = nn.Linear(3 * width if dilation else width, inner), dilation
        self.gate, self.output = nn.Linear(width, inner), nn.Linear(inner, width)

    def forward(self, states: Tensor) -> Tensor:
        read = _with_neighbours(states, self._reach) if self._reach else states
        result: Tensor = self.output(relu(self.mix(read)) * self.gate(states))
        return result


class _Recurrence(nn.Module):
    def __init__(self, width: int, inner: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, inner, bidirectional=True, batch_first=True)

    def forward(self, states: Tensor) -> Tensor:
        result: Tensor = self.lstm(states)[0]
        return result


def _layer(kind: str, width: int, earlier: int) -> nn.Module:
    """`earlier` counts the layers of that kind below it."""
    dilation = _DILATIONS[earlier % len(_DILATIONS)]
    match kind:
        case "convolution":
            return _Convolution(width, dilation)
        case "gated_convolution":
            return _Gated(width, width, dilation)
        case "lstm":
            return _Recurrence(width, width // 2)
        case "narrow_lstm":
            # A recurrent weight takes three times as long to run as any other.
            inner = max(2 * width // 5, 1)
            return nn.Sequential(_Recurrence(width, inner), nn.Linear(2 * inner, width))
        case "gated_dense":
            return _Gated(width, 3 * width // 2)
    return nn.Sequential(nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width))


class Body(nn.Module):
    """From rows of word vectors to rows of vectors in context."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        word_width, width, kinds = shape
        self.project = nn.Linear(word_width, width)
        self.layers = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(width), _layer(kind, width, kinds[:at].count(kind)))
            for at, kind in enumerate(kinds)
        )
        self.dropout = nn.Dropout1d(_DROPOUT)
        self.norm = nn.LayerNorm(width)

    def forward(self, vectors: Tensor) -> Tensor:
        # One mask for a whole row: drawing one for each token takes a fifth of a step.
        states = self.project(self.dropout(vectors.mT).mT if self.training else vectors)
        for layer in self.layers:
            states = states + layer(states)
        result: Tensor = self.norm(states)
        return result


class Network(nn.Module):
    def __init__(self, shape: Shape, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.shape, self.vocabulary = shape, vocabulary
        self.table = nn.EmbeddingBag(vocabulary.size, shape.word_width, mode="sum", sparse=True)
        nn.init.normal_(self.table.weight, std=0.05)
        self.body = Body(shape)

    @classmethod
    def of(cls, stored: StoredStudent, vocabulary: Vocabulary) -> "Network":
        """`vocabulary` begins with the stored words. Any others start as the unknown word."""
        network, arrays = cls(stored.shape, vocabulary), stored.arrays
        table = torch.tensor(arrays["table"] * arrays["scales"])
        added = table[UNKNOWN].expand(vocabulary.size - len(table), -1)
        network.table.weight.data = torch.cat([table, added])
        restore(network.body, arrays["graph"].tobytes())
        return network

    def stored(self, languages: list[str]) -> StoredStudent:
        # Six bits lose nothing, and the file then packs into three quarters of the room.
        table, scales = quantise(self.table.weight.detach().cpu().numpy(), 31)
        given = {"vectors": torch.zeros(1, 9, self.shape.word_width)}
        arrays: dict[str, NDArray[Any]] = {"table": table, "scales": scales}
        words = " ".join(self.vocabulary.words).encode(errors="replace")
        graph = traced(self.body.cpu().eval(), given)
        for name, content in (
            ("words", words),
            ("graph", graph),
            ("int8", with_int8_products(graph)),
        ):
            arrays[name] = np.frombuffer(content, np.uint8)
        return StoredStudent.of(self.shape, languages, arrays)

    def forward(self, rows: Tensor, piece: int) -> Tensor:
        """A vector for each token of a stream, which is read in pieces side by side."""
        # Pieces of one length, as each new shape has its kernels compiled anew.
        words = pad(self.table(rows), (0, 0, 0, -len(rows) % piece))
        states: Tensor = self.body(words.view(-1, piece, words.shape[1]))
        return states.flatten(0, 1)[: len(rows)]
