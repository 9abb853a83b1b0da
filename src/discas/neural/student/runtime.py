"""A trained student as it is stored, and running it."""

import hashlib
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discas.neural.encoders.runtime import HeadSession, PassageEncoder, Vectors, stored_vectors
from discas.neural.passage import Passage
from discas.neural.student.words import Vocabulary
from discas.storage.model_files import load_model, save_model

KIND: Final = "student"
_DEFINING: Final = ("graph", "scales", "table", "words")
_PIECE: Final = 3000
_MARGIN: Final = 100
# So few tokens are done before another thread has woken.
_SHORT: Final = 200


class Shape(NamedTuple):
    word_width: int
    width: int
    layers: tuple[str, ...]


class StoredStudent(NamedTuple):
    """`arrays` has its `words`, their `table` with its `scales`, and its layers twice in ONNX:
    the `graph` that training goes on from, and `int8` to run.
    """

    shape: Shape
    languages: list[str]
    arrays: Mapping[str, NDArray[Any]]
    fingerprint: str

    @classmethod
    def of(
        cls, shape: Shape, languages: list[str], arrays: Mapping[str, NDArray[Any]]
    ) -> "StoredStudent":
        digest = hashlib.sha256(b"".join(arrays[name].tobytes() for name in _DEFINING))
        return cls(shape, languages, arrays, digest.hexdigest()[:16])

    @classmethod
    def read(cls, folder: Path | None) -> "StoredStudent":
        stored = load_model(folder, KIND)
        word_width, width, layers = stored.settings["shape"]
        shape = Shape(word_width, width, tuple(layers))
        return cls(shape, stored.settings["languages"], stored.arrays, stored.settings["encoder"])

    def write(self, folder: Path) -> None:
        settings = {"encoder": self.fingerprint, "shape": self.shape, "languages": self.languages}
        save_model(folder, KIND, settings, self.arrays)

    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.arrays["words"].tobytes().decode(errors="replace").split())


class StudentRuntime(PassageEncoder):
    def __init__(self, stored: StoredStudent) -> None:
        self._vocabulary, self._width = stored.vocabulary(), stored.shape.width
        self._table, self._scales = stored.arrays["table"], stored.arrays["scales"][:, 0]
        graph = stored.arrays["int8"].tobytes()
        self._body = cache(partial(HeadSession, graph))
        self._body(False)

    def encode_passage(self, passage: Passage) -> Vectors:
        rows = self._vocabulary.rows(passage)
        vectors = stored_vectors(len(rows), self._width)
        for start in range(0, len(rows), _PIECE):
            low = max(start - _MARGIN, 0)
            shown = rows[low : start + _PIECE + _MARGIN]
            words = self._scales[shown][:, None] @ self._table[shown].astype(np.float32)
            body = self._body(len(shown) <= _SHORT)
            states = body(words.reshape(1, len(shown), -1), {})[0]
            vectors[start : start + _PIECE] = states[start - low :][:_PIECE]
        return vectors
