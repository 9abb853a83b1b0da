"""What the neural stages have in common: heads over the shared encoder."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Final, TypeVar

import numpy as np
from pydantic import Field

from discas.core.annotator import Annotator, ModelParameters, Pairs, Resource, Trainable, Training
from discas.core.document import Document
from discas.core.errors import ConfigurationError
from discas.decoding.calibration import Calibration
from discas.neural.encoder import SharedEncoder, training_code, training_passages
from discas.neural.encoders.int8_graphs import cached_int8
from discas.neural.encoders.quantise import Floats
from discas.neural.encoders.runtime import Ensemble
from discas.neural.passage import Block, Passage
from discas.neural.task import HeadWeights, Task
from discas.storage.model_files import MANIFEST, StoredModel, load_model, save_model

logger = logging.getLogger("discas")


class HeadParameters(ModelParameters):
    epochs: int = Field(
        3, ge=0, description="Training: passes over whole documents, with the encoder fixed."
    )
    dropout: float = Field(
        0, ge=0, lt=1, description="Training: the share of the encoder's output hidden in those."
    )
    heads: int = Field(
        1, ge=1, description="Training: add new heads until it has so many. It takes their mean."
    )
    optional: bool = Field(
        False, description="Leave the stage out if it lacks a layer, or a model for this encoder."
    )
    new_head_epochs: int = Field(5, ge=1, description="Training: passes for each such head.")
    int8: bool = Field(
        False, description="Training: stored with the model. Its heads then run in 8 bits."
    )


Settings = TypeVar("Settings", bound=HeadParameters)
_Heads = dict[str, HeadWeights]
"""One for each task."""
_IN_8_BITS: Final = ".int8"


def _array_name(graph: str, member: int) -> str:
    return f"{graph}#{member + 1}" if member else graph


class NeuralStage(Annotator[Settings], Trainable):
    """A stage whose `process` runs the heads of its tasks over the shared encoder's vectors.

    Args:
        parameters: Its settings, an instance of its `Parameters`.

    Attributes:
        sessions: For each task's name, its trained head. Call it with the token vectors and a
            dict of the further inputs.
        labels: For each task's name, the classes that its head scores.
    """

    Parameters: ClassVar[type[HeadParameters]] = HeadParameters
    needs = ("encoder",)
    tasks: Sequence[Task]
    """The first one's name is also the kind of its model."""
    side_tasks: Sequence[Task] = ()
    """They shape the encoder, and their heads are then thrown away."""
    optional: ClassVar[bool] = False
    """Whether a pipeline goes on without it when it has no model for the pipeline's encoder."""

    def __init__(self, parameters: Settings) -> None:
        super().__init__(parameters)
        self.learned: dict[str, Any] = {}
        """What it counts in the training data besides its heads, as JSON values."""

    @property
    def resources(self) -> Mapping[str, Resource[Any]]:
        return {"encoder": self.encoder} if hasattr(self, "encoder") else {}

    @resources.setter
    def resources(self, resources: Mapping[str, Resource[Any]]) -> None:
        encoder = resources["encoder"]
        if not isinstance(encoder, SharedEncoder):
            raise ConfigurationError("the resource `encoder` must be encoder-en, or extend it.")
        self.encoder: SharedEncoder[Any] = encoder
        encoder.stages.append(self)

    @property
    def _kind(self) -> str:
        return f"neural {self.tasks[0].name}"

    def _read(self) -> tuple[StoredModel, list[_Heads]]:
        stored = load_model(self.parameters.model, self._kind)
        labels = stored.settings["labels"]

        def head(task: Task, member: int) -> HeadWeights:
            names = task.graph_names()
            graphs = {name: stored.arrays[_array_name(name, member)].tobytes() for name in names}
            return HeadWeights(graphs, labels[task.name])

        # A model of release 0.1 lacks the tasks that its stage has gained since.
        tasks = [task for task in self.tasks if task.name in labels]
        members = range(stored.settings.get("heads", 1))
        return stored, [{task.name: head(task, n) for task in tasks} for n in members]

    def stored_heads(self, fingerprint: str) -> dict[str, HeadWeights]:
        """Its present first heads, if it has some that belong to an encoder.

        Args:
            fingerprint: That encoder's.
        """
        return self._stored_members(fingerprint)[0]

    def _stored_members(self, fingerprint: str) -> list[_Heads]:
        if not (self.parameters.model and (self.parameters.model / MANIFEST).exists()):
            return [{}]
        stored, members = self._read()
        if stored.settings["encoder"] != fingerprint:
            return [{}]
        self.learned = stored.settings["learned"]
        return members

    def prepare(self, passages: Sequence[Passage]) -> None:
        """Fill `learned` with what the tasks need. It may be called again for the same corpus.

        Args:
            passages: The training documents.
        """

    def _use(self, members: Sequence[_Heads], int8: bool, stored: Mapping[str, Any] = {}) -> None:
        """`stored` may have the graphs in 8 bits already."""
        self._members, self._int8 = members, int8
        running = [
            {n: g for head in own.values() for n, g in head.graphs.items()} for own in members
        ]
        for number, own in enumerate(running if int8 else ()):
            for name, graph in own.items():
                made = stored.get(_array_name(name, number) + _IN_8_BITS)
                own[name] = cached_int8(graph) if made is None else made.tobytes()
        # In 8 bits, an LSTM's results depend on how its rows are shared among threads.
        small = self.encoder.small_heads or int8
        self.sessions = {n: Ensemble((own[n] for own in running), small) for n in running[0]}
        self.labels = {task: head.labels for task, head in members[0].items()}

    def load(self) -> None:
        stored, members = self._read()
        if stored.settings["encoder"] != self.encoder.fingerprint:
            raise ConfigurationError(
                "this model was trained over another encoder than the pipeline's. Use the two that "
                "were trained together, or train this stage again with `discas train --stage`.",
                self.parameters.model,
            )
        self.learned = stored.settings["learned"]
        self._use(members, stored.settings.get("int8", False), stored.arrays)

    def fit(self, training: Training) -> None:
        """Train the heads over whole documents, with the encoder as it is.

        Args:
            training: The gold documents, the seed and the rest.
        """
        learning = training_code()
        joint, parameters = self.encoder.joint_heads, self.parameters
        starts = [joint] if joint else self._stored_members(self.encoder.fingerprint)
        passages = training_passages(training.documents, self.tasks, self.heeds_layout)
        self.prepare(passages)
        members: list[_Heads] = []

        def add(start: _Heads, epochs: int) -> None:
            own = replace(training, seed=training.seed + len(members))
            lesson = passages, self.encoder, epochs, parameters.dropout, own
            members.append(
                {t.name: learning.train_head(t, start.get(t.name), *lesson) for t in self.tasks}
            )

        for start in starts:
            add(start, parameters.epochs)
        blank = {task: HeadWeights({}, head.labels) for task, head in members[0].items()}
        while len(members) < parameters.heads:
            add(blank, parameters.new_head_epochs)
        self._use(members, parameters.int8)

    def save(self, folder: Path) -> None:
        """Write the heads, and `learned`.

        Args:
            folder: The model's folder.
        """
        graphs = {
            _array_name(name, number): np.frombuffer(graph, np.uint8)
            for number, member in enumerate(self._members)
            for head in member.values()
            for name, graph in head.graphs.items()
        }
        if self._int8 and self.encoder.small_heads:
            # Converting them would take longer than all else that a fast pipeline does to start.
            graphs |= {
                _array_name(name, number) + _IN_8_BITS: np.frombuffer(head.graph, np.uint8)
                for name, ensemble in self.sessions.items()
                for number, head in enumerate(ensemble.members)
            }
        settings = {
            "encoder": self.encoder.fingerprint,
            "heads": len(self._members),
            "int8": self._int8,
            "labels": self.labels,
            "learned": self.learned,
        }
        save_model(folder, self._kind, settings, graphs)

    def calibration(self, name: str) -> Calibration:
        """A stored calibration, or else one that changes nothing.

        Args:
            name: As it was given to `store_calibration`.
        """
        return Calibration(self.learned.get("calibration", {}).get(name, ()))

    def uncalibrated(self, pairs: Pairs, *layers: str) -> Iterator[tuple[Document, Document]]:
        """Each gold document, and the stage's work on its text with the raw confidences.

        Args:
            pairs: What `calibrate` was given.
            *layers: Documents that are not annotated for all of these are passed over.
        """
        self.learned["calibration"] = {}
        for gold, given in pairs:
            if all(map(gold.is_annotated, layers)):
                self.process(found := given.copy())
                yield gold, found

    def store_calibration(self, name: str, cases: Sequence[tuple[Sequence[float], bool]]) -> None:
        """Fit a calibration, and keep it with the model.

        Args:
            name: Under which `calibration` finds it.
            cases: For each prediction, its probability followed by any further evidence, and
                whether it was right.
        """
        weights = Calibration.fitted(cases).weights
        self.learned.setdefault("calibration", {})[name] = weights
        if not weights:
            logger.warning(
                "%s: too few predictions (%d) to calibrate '%s' on, so those confidences stay raw.",
                self.tasks[0].name,
                len(cases),
                name,
            )

    @property
    def heeds_layout(self) -> bool:
        return bool(self.encoder.parameters.layout)

    def passage(self, document: Document) -> Passage:
        """A whole document as the heads see it.

        Args:
            document: It has tokens.
        """
        return Passage.of(document, layout=self.heeds_layout)

    def blocks(self, document: Document) -> Iterator[tuple[Block, Floats]]:
        """A document in overlapping pieces, each with its token vectors.

        Args:
            document: It has tokens.
        """
        vectors = self.encoder.vectors(document)
        for block in self.passage(document).blocks():
            own = vectors[block.offset : block.offset + len(block.passage)]
            yield block, own.astype(np.float32, copy=False)
