"""What a teacher makes of unlabelled text: its layers, its vectors and its probabilities."""

import hashlib
import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discas.core.annotator import Teacher, Training
from discas.core.document import Document
from discas.core.errors import ConfigurationError
from discas.core.reader_writer import ReadOptions, Source
from discas.formats.native.json_input import read_json
from discas.formats.native.json_output import json_line
from discas.neural.encoder import training_passages
from discas.neural.encoders.quantise import Floats
from discas.neural.passage import Passage
from discas.neural.stage import NeuralStage
from discas.neural.task import Task
from discas.storage.files import write_atomically

VECTORS: Final = "token vectors"
_KEPT_DIMENSIONS: Final = 256
_SAMPLED_TOKENS: Final = 40_000
_LONGEST_LESSON: Final = 1200
_TOKENS_AT_ONCE: Final = 5000


class Lesson(NamedTuple):
    passage: Passage
    """With the teacher's layers for gold."""
    targets: Mapping[str, NDArray[np.float16]]
    """A row for each token: under VECTORS, and under the name of each task that has `choices`."""


def neural_stages(teacher: Teacher) -> list[NeuralStage[Any]]:
    stages = [stage for stage in teacher.annotators if isinstance(stage, NeuralStage)]
    if not stages:
        raise ConfigurationError("the teacher has no neural stage. Name a pipeline such as `en`.")
    return stages


def in_pieces(passage: Passage) -> Iterator[range]:
    """Even pieces, each short enough for a step."""
    count = -(-len(passage) // _LONGEST_LESSON)
    for number in range(count):
        yield range(len(passage) * number // count, len(passage) * (number + 1) // count)


class _Labeller:
    """Keeps its results in a folder, so that a run that is resumed labels nothing twice."""

    def __init__(self, teacher: Teacher, texts: Sequence[Document], folder: Path) -> None:
        self._teacher, self._stages, self._folder = teacher, neural_stages(teacher), folder
        self._encoder = self._stages[0].encoder
        if not (path := self._path("projection")).exists():
            _save(path, {"projection": _projection(self._sample(texts))})
        self._projection = _load(path)["projection"]

    def _path(self, name: str) -> Path:
        digest = hashlib.sha256(f"{self._encoder.fingerprint} {name}".encode(errors="replace"))
        return self._folder / f"{digest.hexdigest()[:24]}.npz"

    def _analysed(self, text: Document) -> Document:
        self._teacher.analyse(document := Document(text.text, text.id, text.language))
        return document

    def _sample(self, texts: Sequence[Document]) -> Floats:
        rows: list[Any] = []
        for at in np.random.default_rng(0).permutation(len(texts)):
            rows.append(self._encoder.vectors(self._analysed(texts[at]))[:_LONGEST_LESSON])
            if sum(map(len, rows)) >= _SAMPLED_TOKENS:
                break
        return np.vstack(rows).astype(np.float32)

    def _targets(self, document: Document) -> Iterator[tuple[str, NDArray[Any]]]:
        vectors, (weights, bias) = self._encoder.vectors(document), np.split(self._projection, [-1])
        parts = np.split(vectors, range(_TOKENS_AT_ONCE, len(vectors), _TOKENS_AT_ONCE))
        yield VECTORS, np.vstack([(part @ weights + bias).astype(np.float16) for part in parts])
        for stage in self._stages:
            for task in (t for t in stage.tasks if t.choices and t.name in stage.sessions):
                scores = [
                    stage.sessions[task.name](own, task.inputs(passage))[kept.start : kept.stop]
                    for (passage, _, kept), own in stage.blocks(document)
                ]
                yield task.name, np.vstack(scores).astype(np.float16)

    def lessons(self, text: Document, tasks: Sequence[Task], layout: bool) -> Iterator[Lesson]:
        if not (path := self._path(text.text)).exists():
            if not (document := self._analysed(text)).tokens:
                return
            layers = np.frombuffer(json_line(document.to_json()), np.uint8)
            _save(path, {"layers": layers, **dict(self._targets(document))})
        targets = _load(path)
        source = Source(text.id, path, content=targets.pop("layers").tobytes())
        [passage] = training_passages([read_json(source, ReadOptions(gold=True))], tasks, layout)
        for piece in in_pieces(passage):
            own = {name: rows[piece.start : piece.stop] for name, rows in targets.items()}
            yield Lesson(passage if len(piece) == len(passage) else passage.select(piece), own)


def _save(path: Path, arrays: Mapping[str, Any]) -> None:
    np.savez(packed := io.BytesIO(), **arrays)
    write_atomically(path, packed.getvalue())


def _load(path: Path) -> dict[str, NDArray[Any]]:
    with np.load(path) as arrays:
        return dict(arrays)


def _projection(sample: Floats) -> Floats:
    """To the main components of the standardised vectors, with a mean variance of 1; bias last."""
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + 1e-6
    variances, axes = np.linalg.eigh(np.cov(((sample - mean) / spread).T))
    kept = slice(-1, -_KEPT_DIMENSIONS - 1, -1)
    weights = axes[:, kept] / spread[:, None] / np.sqrt(variances[kept].mean() + 1e-6)
    return np.vstack([weights, -mean @ weights]).astype(np.float32)


def lessons_from(
    teacher: Teacher,
    texts: Sequence[Document],
    tasks: Sequence[Task],
    layout: bool,
    training: Training,
) -> Iterator[Lesson]:
    with TemporaryDirectory(prefix="discas-") as spare:
        labeller = _Labeller(teacher, texts, training.checkpoints or Path(spare))
        for done, text in enumerate(texts, 1):
            yield from labeller.lessons(text, tasks, layout)
            training.progress("labelling", done, len(texts))


def labelled_passages(tasks: Sequence[Task], layout: bool, training: Training) -> list[Passage]:
    """The teacher's layers alone, if there is a teacher."""
    if not (teacher := training.teacher):
        return []
    return [each.passage for each in lessons_from(teacher, teacher.texts, tasks, layout, training)]
