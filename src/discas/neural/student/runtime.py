"""A trained student as it is stored, and running it."""

import hashlib
from collections.abc import Mapping
from functools import cache, partial
from math import ceil
from pathlib import Path
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discas.neural.encoders.quantise import Floats
from discas.neural.encoders.runtime import HeadSession, PassageEncoder, Vectors, stored_vectors
from discas.neural.passage import Passage
from discas.neural.student.words import Vocabulary
from discas.storage.model_files import load_model, save_model

KIND: Final = "student"
_DEFINING: Final = ("graph", "scales", "table", "words")
_PIECE: Final = 3000
_MARGIN: Final = 100
_ROW: Final = 320
"""An LSTM reads several rows of a text side by side in far less time than one after another."""
_ROW_MARGIN: Final = 10
# So few tokens are done before another thread has woken.
_SHORT: Final = 200


class Shape(NamedTuple):
    word_width: int
    width: int
    layers: tuple[str, ...]


class StoredStudent(NamedTuple):
    """`arrays` has its `words`, their `table` with its `scales`, and its layers twice in ONNX:
    the `graph` that training goes on from, and `int8` to run. It reads at most `row` tokens at a
    stretch, besides their margins.
    """

    shape: Shape
    languages: list[str]
    arrays: Mapping[str, NDArray[Any]]
    fingerprint: str
    row: int = _ROW

    @classmethod
    def of(
        cls, shape: Shape, languages: list[str], arrays: Mapping[str, NDArray[Any]]
    ) -> "StoredStudent":
        digest = hashlib.sha256(b"".join(arrays[name].tobytes() for name in _DEFINING))
        return cls(shape, languages, arrays, digest.hexdigest()[:16])

    @classmethod
    def read(cls, folder: Path | None) -> "StoredStudent":
        settings = (stored := load_model(folder, KIND)).settings
        word_width, width, layers = settings["shape"]
        shape = Shape(word_width, width, tuple(layers))
        row = settings.get("row", _PIECE + 2 * _MARGIN)
        return cls(shape, settings["languages"], stored.arrays, settings["encoder"], row)

    def write(self, folder: Path) -> None:
        settings = {"encoder": self.fingerprint, "shape": self.shape, "languages": self.languages}
        save_model(folder, KIND, settings | {"row": self.row}, self.arrays)

    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.arrays["words"].tobytes().decode(errors="replace").split())


class StudentRuntime(PassageEncoder):
    def __init__(self, stored: StoredStudent) -> None:
        self._vocabulary, self._width = stored.vocabulary(), stored.shape.width
        self._table, self._scales = stored.arrays["table"], stored.arrays["scales"][:, 0]
        self._row, graph = stored.row, stored.arrays["int8"].tobytes()
        self._body = cache(partial(HeadSession, graph))
        # Threads would share the rows out, and an LSTM in 8 bits rounds each share by itself.
        self._one_thread = stored.row <= _PIECE
        self._body(self._one_thread)

    def encode_passage(self, passage: Passage) -> Vectors:
        rows = self._vocabulary.rows(passage)
        vectors = stored_vectors(len(rows), self._width)
        for start in range(0, len(rows), _PIECE):
            low = max(start - _MARGIN, 0)
            shown = rows[low : start + _PIECE + _MARGIN]
            table = self._table.take(shown, axis=0).astype(np.float32)
            words = self._scales.take(shown)[:, None] @ table
            vectors[start : start + _PIECE] = self._states(words[:, 0])[start - low :][:_PIECE]
        return vectors

    def _states(self, words: Floats) -> Floats:
        length = len(words)
        body = self._body(self._one_thread or length <= _SHORT)
        if length <= self._row:
            return body(words[None], {}).squeeze(0)
        count = ceil(length / self._row)
        step = ceil((length - 2 * _ROW_MARGIN) / count)
        size, places = step + 2 * _ROW_MARGIN, np.arange(length)
        starts = np.minimum(step * np.arange(count), length - size)
        rows = ((places - _ROW_MARGIN) // step).clip(0, count - 1)
        states = body(words[starts[:, None] + np.arange(size)], {})
        own: Floats = states[rows, places - starts[rows]]
        return own
