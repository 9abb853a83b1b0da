"""The resource through which the neural stages share one pass of the encoder."""

import hashlib
import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, Final, Literal, NamedTuple, Protocol, TypeVar

from numpy.typing import NDArray
from pydantic import Field

from discas.core.annotator import ModelParameters, Resource, Trainable, Training
from discas.core.document import Document
from discas.core.errors import ConfigurationError, missing_extra
from discas.neural.encoders.base_files import Base, can_be_exported, fetch_base, find_base
from discas.neural.encoders.cache import prepared_encoder
from discas.neural.encoders.runtime import Int8Encoder, PassageEncoder, Vectors
from discas.neural.encoders.spelling import flags_at
from discas.neural.passage import Passage
from discas.neural.task import HeadWeights, Task, found_labels
from discas.storage.model_files import MANIFEST, load_model, save_model
from discas.text.sentences import punctuated_starts

KIND: Final = "encoder"
# A trained adapter moves more slowly than a new one, so that it keeps what it knows.
_WARM_RATE: Final = 0.3
# In a run on fewer tokens, an untrained side task would only disturb a trained adapter.
_LONG_RUN: Final = 500_000

logger = logging.getLogger("discas")


class SharedParameters(ModelParameters):
    layout: bool = Field(
        False, description="Have the stages heed lists, headings, broken words and footnote marks."
    )
    careless: float = Field(
        0, ge=0, le=1, description="Training: the share of passages that get typing errors."
    )
    missed_breaks: float = Field(
        0,
        ge=0,
        le=1,
        description="Training: the share of the breaks in run-on sentences that the later heads "
        "are not told of, as `sentences` will miss some.",
    )


class EncoderParameters(SharedParameters):
    base: str = Field(
        "FacebookAI/roberta-base", description="Training: the base encoder on huggingface.co."
    )
    revision: str | None = Field(
        None, description="Training: the commit or tag of `base`; by default its latest."
    )
    base_folder: Path | None = Field(
        None,
        description="A folder with the base encoder's files, used instead of a download.",
        json_schema_extra={"affects_analysis": False},
    )
    backend: Literal["onnx", "torch"] | None = Field(
        None,
        description="What runs the encoder. By default ONNX Runtime, in 8 bits, unless `device` "
        "or the kind of encoder needs PyTorch.",
    )
    device: str = Field("cpu", description="Where PyTorch runs it, such as cuda, cuda:1 or mps.")
    batch_size: int = Field(
        8, ge=1, description="How many of a document's windows PyTorch reads at once."
    )
    layers: int = Field(10, ge=1, description="Training: the most layers of the base to keep.")
    frozen_layers: int = Field(3, ge=0, description="Training: lower layers that get no adapter.")
    rank: int = Field(32, ge=1, description="Training: the rank of the LoRA adapter.")
    epochs: int = Field(4, ge=0, description="Training: passes; 0 keeps the adapter as it is.")
    learning_rate: float = Field(7e-4, gt=0, description="Training: the adapter's peak rate.")
    word_dropout: float = Field(
        0, ge=0, lt=1, description="Training: the share of words hidden, against overfitting."
    )
    stacked_asides: float = Field(
        0, ge=0, le=1, description="Training: the share of asides that get a second one after them."
    )
    warm_start: bool = Field(
        True, description="Training: go on from `model` if it has the same base and shape."
    )
    start_share: float = Field(
        0,
        ge=0,
        le=1,
        description="Training: the share of a warm start's weights that is mixed back in at the "
        "end, against overfitting and forgetting.",
    )


class Listener(Protocol):
    """A stage, as the encoder sees it."""

    tasks: Sequence[Task]
    side_tasks: Sequence[Task]
    optional: ClassVar[bool]
    learned: dict[str, Any]
    parameters: Any

    def stored_heads(self, fingerprint: str) -> dict[str, HeadWeights]: ...

    def prepare(self, passages: Sequence[Passage]) -> None: ...


class Adapter(NamedTuple):
    """`shape` is the layers, the frozen layers and the rank. `exportable` is to ONNX."""

    base: Base
    shape: tuple[int, int, int]
    arrays: Mapping[str, NDArray[Any]]
    exportable: bool = True

    def fingerprint(self) -> str:
        digest = hashlib.sha256(json.dumps([self.base.checksums, self.shape]).encode())
        for name, array in sorted(self.arrays.items()):
            digest.update(name.encode() + array.tobytes())
        return digest.hexdigest()[:16]


def stored_adapter(folder: Path | None) -> Adapter:
    stored = load_model(folder, KIND)
    base, shape = Base(**stored.settings["base"]), tuple(stored.settings["shape"])
    return Adapter(base, shape, stored.arrays, stored.settings.get("exportable", True))


def training_passages(
    documents: Iterable[Document], tasks: Iterable[Task], layout: bool = False
) -> list[Passage]:
    layers = {layer for task in tasks for layer in task.layers}

    def passage_of(document: Document) -> Passage:
        passage = Passage.of(document, frozenset(filter(document.is_annotated, layers)), layout)
        if document.sentences:
            return passage
        starts = [0, *punctuated_starts(document.tokens)]
        return replace(passage, sentence_starts=flags_at(starts, len(passage)))

    return [passage_of(document) for document in documents if document.tokens]


def by_name(tasks: Iterable[Task]) -> dict[str, Task]:
    """Stages that bring the same task share its head while the adapter is trained."""
    named: dict[str, Task] = {}
    for task in tasks:
        if type(other := named.get(task.name, task)) is not type(task):
            raise ConfigurationError(
                f"the tasks {type(other).__name__} and {type(task).__name__} are both named "
                f"'{task.name}'. Rename one."
            )
        named[task.name] = task
    return named


def training_code() -> ModuleType:
    try:
        from discas.neural.training import learning
    except ImportError:
        raise missing_extra("Training a neural stage", "train") from None
    return learning


Settings = TypeVar("Settings", bound=SharedParameters)


class SharedEncoder(Resource[Settings], Trainable):
    """What the stages need of an encoder. `load` and `fit` set `fingerprint` and `runtime`."""

    fingerprint: str
    runtime: PassageEncoder
    small_heads: ClassVar[bool] = False
    takes_teacher = True

    def __init__(self, parameters: Settings) -> None:
        super().__init__(parameters)
        self.stages: list[Listener] = []
        """The stages that use it. Their heads are trained together with the adapter."""
        self.joint_heads: dict[str, HeadWeights] = {}
        """The heads as `fit` left them."""
        self._encoded: dict[tuple[str, bytes], Vectors] = {}

    def vectors(self, document: Document) -> Vectors:
        """One vector a token, computed once for all stages."""
        encode = self.runtime.encode_laid_out if self.parameters.layout else self.runtime.encode
        return document.derived(encode, "tokens")

    def encode(self, passage: Passage) -> Vectors:
        """In training, the vectors of a passage, computed once for all stages."""
        document = passage.document
        if document and passage.words is Passage.of(document, layout=self.parameters.layout).words:
            return self.vectors(document)
        if (
            key := ("\n".join(passage.words), passage.paragraph_starts.tobytes())
        ) not in self._encoded:
            self._encoded[key] = self.runtime.encode_passage(passage)
        return self._encoded[key]

    @property
    def careless_share(self) -> float:
        """The share of the documents that a head also learns from with typing errors."""
        return 0


class Encoder(SharedEncoder[EncoderParameters]):
    """A pretrained transformer with an adapter."""

    Parameters = EncoderParameters

    @property
    def careless_share(self) -> float:
        return self.parameters.careless

    def _base_files(self, base: Base) -> Path:
        return fetch_base(base, self.parameters.base_folder)

    def _runs_in_torch(self, adapter: Adapter) -> bool:
        backend, device = self.parameters.backend, self.parameters.device
        if backend == "onnx" and (device != "cpu" or not adapter.exportable):
            what = f"the encoder {adapter.base.name}" if device == "cpu" else f"on '{device}'"
            raise ConfigurationError(f"only PyTorch can run {what}. Leave out `backend`.")
        return backend == "torch" or device != "cpu" or not adapter.exportable

    def _prepared(self, adapter: Adapter) -> Path:
        return prepared_encoder(
            adapter.fingerprint(),
            lambda: self._base_files(adapter.base),
            adapter.arrays,
            adapter.shape[0],
        )

    def _use(self, adapter: Adapter) -> None:
        self._adapter, self.fingerprint = adapter, adapter.fingerprint()
        if not self._runs_in_torch(adapter):
            self.runtime = Int8Encoder(self._prepared(adapter))
            return
        try:
            from discas.neural.encoders.torch_runtime import TorchEncoder, usable_device
        except ImportError:
            raise missing_extra(f"Running {adapter.base.name} in PyTorch", "train") from None
        device, batch_size = usable_device(self.parameters.device), self.parameters.batch_size
        files = self._base_files(adapter.base)
        self.runtime = TorchEncoder(files, adapter.shape, adapter.arrays, device, batch_size)

    def download(self) -> None:
        if self._runs_in_torch(adapter := stored_adapter(self.parameters.model)):
            self._base_files(adapter.base)
        else:
            self._prepared(adapter)

    def load(self) -> None:
        self._use(stored_adapter(self.parameters.model))

    def _shape(self, base_files: Path) -> tuple[int, int, int]:
        layers = min(self.parameters.layers, training_code().layer_count(base_files))
        return layers, min(self.parameters.frozen_layers, layers - 1), self.parameters.rank

    def _starting_point(self) -> tuple[Base, Path, Adapter | None]:
        parameters = self.parameters
        if parameters.warm_start and parameters.model and (parameters.model / MANIFEST).exists():
            previous = stored_adapter(self.parameters.model)
            if previous.base.name == parameters.base:
                files = self._base_files(previous.base)
                if previous.shape == self._shape(files):
                    return previous.base, files, previous
        return *find_base(parameters.base, parameters.revision, parameters.base_folder), None

    def fit(self, training: Training) -> None:
        learning = training_code()
        base, files, previous = self._starting_point()
        # Where an optional stage stands in the pipeline is not to change the random choices.
        stages = sorted(self.stages, key=lambda stage: stage.optional)
        own = by_name(task for stage in stages for task in stage.tasks)
        side = [task for stage in self.stages for task in stage.side_tasks]
        passages = training_passages(
            training.documents, [*own.values(), *side], self.parameters.layout
        )
        start: dict[str, HeadWeights] = {}
        for stage in self.stages:
            start |= stage.stored_heads(previous.fingerprint()) if previous else {}
            stage.prepare(passages)
        if previous and sum(map(len, passages)) * self.parameters.epochs < _LONG_RUN:
            side = []
        lessons = []
        if self.parameters.epochs:
            lessons = learning.labelled_passages([*own.values()], self.parameters.layout, training)
        found = ((task, found_labels(task, passages + lessons)) for task in [*own.values(), *side])
        tasks = {task: labels for task, labels in found if labels is not None}
        # A stage that is optional by its parameters gives way only to a new adapter.
        kept = (
            s for s in self.stages if not s.optional and (previous or not s.parameters.optional)
        )
        needed = {task.name for stage in kept for task in stage.tasks}
        lacking = needed - {task.name for task in tasks}
        if previous and (lacking or not self.parameters.epochs):
            if lacking:
                logger.warning(
                    "The corpus has no gold for %s, which a changed encoder would break. The "
                    "encoder stays as it is, and the other heads are trained over it.",
                    ", ".join(sorted(lacking)),
                )
            self.load()
            return
        if lacking or not self.parameters.epochs:
            cause = f"the corpus has no gold for {', '.join(sorted(lacking))}" if lacking else ""
            raise ConfigurationError(
                f"a new adapter cannot be trained: {cause or '`epochs` is 0'}. Train a pipeline "
                "with only the stages that the corpus has gold for, for at least one epoch."
            )
        shape = self._shape(files)
        parameters = self.parameters
        schedule = learning.Schedule(
            parameters.epochs,
            parameters.learning_rate * (_WARM_RATE if previous else 1),
            parameters.word_dropout,
            parameters.stacked_asides,
            parameters.start_share,
            parameters.careless,
            parameters.missed_breaks,
        )
        arrays, self.joint_heads = learning.train_together(
            files,
            shape,
            previous and previous.arrays,
            start,
            tasks,
            passages,
            lessons,
            training_passages(training.held_out, own.values(), parameters.layout),
            schedule,
            training,
        )
        self._use(Adapter(base, shape, arrays, can_be_exported(files)))

    def save(self, folder: Path) -> None:
        base, shape, arrays, exportable = self._adapter
        settings = {"base": base._asdict(), "shape": shape, "exportable": exportable}
        save_model(folder, KIND, settings, arrays)
