"""What the neural stages have in common: heads over the shared encoder."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np
from pydantic import Field

from discas.algorithms.calibration import Calibration
from discas.core.annotator import Annotator, ModelParameters, Pairs, Resource, Trainable, Training
from discas.core.document import Document
from discas.core.errors import ConfigurationError
from discas.core.models import MANIFEST, load_model, save_model
from discas.neural.encoder import Encoder, training_code, training_passages
from discas.neural.passage import Block, Passage
from discas.neural.quantise import Floats
from discas.neural.runtime import HeadSession
from discas.neural.task import HeadWeights, Task

logger = logging.getLogger("discas")


class HeadParameters(ModelParameters):
    epochs: int = Field(
        3, ge=0, description="Training: passes over whole documents, with the encoder fixed."
    )


Settings = TypeVar("Settings", bound=HeadParameters)


class NeuralStage(Annotator[Settings], Trainable):
    """A stage whose `process` runs the heads of its tasks, which it finds in `sessions`."""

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
        if not isinstance(encoder, Encoder):
            raise ConfigurationError("the resource `encoder` must be encoder-en, or extend it.")
        self.encoder: Encoder = encoder
        encoder.stages.append(self)

    @property
    def _kind(self) -> str:
        return f"neural {self.tasks[0].name}"

    def _read(self) -> tuple[dict[str, Any], dict[str, HeadWeights]]:
        stored = load_model(self.parameters.model, self._kind)
        labels = stored.settings["labels"]
        heads = {
            task.name: HeadWeights(
                {name: stored.arrays[name].tobytes() for name in task.graph_names()},
                labels[task.name],
            )
            for task in self.tasks
            # A model of release 0.1 lacks the heads that its stage has gained since.
            if task.name in labels
        }
        return stored.settings, heads

    def stored_heads(self, fingerprint: str) -> dict[str, HeadWeights]:
        """Its present heads, if it has some that belong to that encoder."""
        if not (self.parameters.model and (self.parameters.model / MANIFEST).exists()):
            return {}
        settings, heads = self._read()
        if settings["encoder"] != fingerprint:
            return {}
        self.learned = settings["learned"]
        return heads

    def prepare(self, passages: Sequence[Passage]) -> None:
        """Fill `learned` with what the tasks need. It may be called again for the same corpus."""

    def _use(self, heads: Mapping[str, HeadWeights]) -> None:
        graphs = (named for head in heads.values() for named in head.graphs.items())
        self.sessions = {name: HeadSession(graph) for name, graph in graphs}
        self.labels = {name: head.labels for name, head in heads.items()}

    def load(self) -> None:
        settings, heads = self._read()
        if settings["encoder"] != self.encoder.fingerprint:
            raise ConfigurationError(
                "this model was trained over another encoder than the pipeline's. Use the two that "
                "were trained together, or train this stage again with `discas train --stage`.",
                self.parameters.model,
            )
        self.learned = settings["learned"]
        self._use(heads)

    def fit(self, training: Training) -> None:
        learning = training_code()
        start = self.encoder.joint_heads or self.stored_heads(self.encoder.fingerprint)
        passages = training_passages(training.documents, self.tasks, self.heeds_layout)
        self.prepare(passages)
        lesson = passages, self.encoder.encode, self.parameters.epochs, training
        self._use({t.name: learning.train_head(t, start.get(t.name), *lesson) for t in self.tasks})

    def save(self, folder: Path) -> None:
        graphs = {name: np.frombuffer(head.graph, np.uint8) for name, head in self.sessions.items()}
        settings = {
            "encoder": self.encoder.fingerprint,
            "labels": self.labels,
            "learned": self.learned,
        }
        save_model(folder, self._kind, settings, graphs)

    def calibration(self, name: str) -> Calibration:
        """What `calibrate` stored under that name in `learned`; else one that changes nothing."""
        return Calibration(self.learned.get("calibration", {}).get(name, ()))

    def uncalibrated(self, pairs: Pairs, *layers: str) -> Iterator[tuple[Document, Document]]:
        """Each gold document that has the layers, and the stage's work with its raw confidences."""
        self.learned["calibration"] = {}
        for gold, given in pairs:
            if all(map(gold.is_annotated, layers)):
                self.process(found := given.copy())
                yield gold, found

    def store_calibration(self, name: str, cases: Sequence[tuple[Sequence[float], bool]]) -> None:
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
        return self.encoder.parameters.layout

    def passage(self, document: Document) -> Passage:
        return Passage.of(document, layout=self.heeds_layout)

    def blocks(self, document: Document) -> Iterator[tuple[Block, Floats]]:
        """The document in pieces, each with its token vectors."""
        vectors = self.encoder.vectors(document)
        for block in self.passage(document).blocks():
            own = vectors[block.offset : block.offset + len(block.passage)]
            yield block, own.astype(np.float32, copy=False)
