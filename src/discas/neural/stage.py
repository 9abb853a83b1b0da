"""What the neural stages have in common: heads over the shared encoder."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np
from pydantic import Field

from discas.core.annotator import Annotator, ModelParameters, Resource, Trainable, Training
from discas.core.document import Document
from discas.core.errors import ConfigurationError
from discas.core.models import MANIFEST, load_model, save_model
from discas.neural.encoder import Encoder, HeadWeights, training_code
from discas.neural.passage import Block, Passage
from discas.neural.quantise import Floats
from discas.neural.runtime import HeadSession


class HeadParameters(ModelParameters):
    epochs: int = Field(
        3, ge=0, description="Training: passes over whole documents, with the encoder fixed."
    )


Settings = TypeVar("Settings", bound=HeadParameters)


class NeuralStage(Annotator[Settings], Trainable):
    Parameters: ClassVar[type[HeadParameters]] = HeadParameters
    needs = ("encoder",)
    heads: ClassVar[tuple[str, ...]]
    """The names of its networks. The first is also the kind of its model."""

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
        return f"neural {self.heads[0]}"

    def _read(self) -> tuple[dict[str, Any], dict[str, HeadWeights]]:
        stored = load_model(self.parameters.model, self._kind)
        labels = stored.settings["labels"]
        heads = {n: HeadWeights(stored.arrays[n].tobytes(), labels[n]) for n in self.heads}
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

    def _use(self, heads: Mapping[str, HeadWeights]) -> None:
        self.sessions = {name: HeadSession(head.graph) for name, head in heads.items()}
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
        epochs = self.parameters.epochs
        self._use(
            {
                name: learning.train_head(name, start.get(name), self.encoder, epochs, training)
                for name in self.heads
            }
        )

    def save(self, folder: Path) -> None:
        graphs = {name: np.frombuffer(head.graph, np.uint8) for name, head in self.sessions.items()}
        settings = {
            "encoder": self.encoder.fingerprint,
            "labels": self.labels,
            "learned": self.learned,
        }
        save_model(folder, self._kind, settings, graphs)

    def blocks(self, document: Document) -> Iterator[tuple[Block, Floats]]:
        """The document in pieces, each with its token vectors."""
        vectors = self.encoder.vectors(document)
        for block in Passage.of(document).blocks():
            own = vectors[block.offset : block.offset + len(block.passage)]
            yield block, own.astype(np.float32, copy=False)
