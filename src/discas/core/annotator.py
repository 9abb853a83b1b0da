"""The contract of annotators and of the resources that they share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Final, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from discas.core.cas.uima import Cas
from discas.core.document import Document
from discas.core.layers.layer import Layer


class Parameters(BaseModel):
    """A component's typed settings. A `Path` is relative to the descriptor that gives it."""

    model_config = ConfigDict(extra="forbid", frozen=True, protected_namespaces=())


class ModelParameters(Parameters):
    model: Path | None = Field(None, description="The folder of the trained model.")


Settings = TypeVar("Settings", bound=Parameters)


class Component(ABC, Generic[Settings]):
    """Anything that a descriptor can name. Creating one is cheap and loads nothing."""

    Parameters: ClassVar[type[Parameters]] = Parameters

    def __init__(self, parameters: Settings) -> None:
        self.parameters = parameters

    def dependencies(self) -> Iterable[str | Path]:
        """Libraries and files, beyond its parameters, whose change makes old results stale."""
        return ()


class Resource(Component[Settings]):
    """Something costly that several annotators of one pipeline share, such as an encoder."""

    takes_teacher: ClassVar[bool] = False
    """Whether its `fit` learns from `Training.teacher`, and so trains stages that have no gold."""

    def load(self) -> None:
        """Called once in each process, before the annotators load."""

    def download(self) -> None:
        """Fetch and prepare whatever `load` would otherwise need the network for."""


_NAMING_LAYERS: Final = frozenset({"requires", "provides"})


def _as_set(layers: str | Iterable[str]) -> frozenset[str]:
    return frozenset([layers] if isinstance(layers, str) else layers)


class Annotator(Component[Settings]):
    """One stage: it reads layers of a document and assigns others.

    Args:
        parameters: Its settings, an instance of its `Parameters`.
    """

    requires: frozenset[str] = frozenset()
    """The layers that it reads (see LAYERS), in any collection. `__init__` may set them."""
    provides: frozenset[str] = frozenset()
    """The layers that it writes. The engine clears them first, unless the user keeps them."""
    own_senses: Collection[str] = ()
    """The senses that it gives beyond PDTB-3's. Any other is taken for a mistake."""
    own_layers: ClassVar[tuple[Layer[Any], ...]] = ()
    """The layers that it brings. `requires` and `provides` give them by their names."""
    typesystem: ClassVar[Path | None] = None
    """A UIMA type system file, for types of its own that are more than a layer can be."""
    needs: ClassVar[tuple[str, ...]] = ()
    """The ids of the pipeline's resources that it uses."""
    resources: Mapping[str, Resource[Any]] = {}
    """Those resources, set by the engine before `load` or `fit`."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for name in _NAMING_LAYERS & vars(cls).keys():
            if isinstance(layers := vars(cls)[name], str | Collection):
                setattr(cls, name, _as_set(layers))

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, _as_set(value) if name in _NAMING_LAYERS else value)

    def load(self) -> None:
        """Called once in each process, after the pipeline is checked and before any document."""

    @abstractmethod
    def process(self, document: Document) -> None:
        """Annotate one document. The result must depend on that document alone.

        Args:
            document: It has the layers in `requires`. Assign those in `provides`.
        """


class CasAnnotator(Annotator[Settings]):
    """A stage that is handed the cassis CAS, as in UIMA. The next stage sees what it changed.

    The CAS has discas's types, and those of the stage's `typesystem` and `own_layers`.
    """

    @abstractmethod
    def process_cas(self, cas: Cas) -> None:
        """Annotate one document.

        Args:
            cas: Its CAS, with the layers of all earlier stages. The text cannot be changed.
        """

    def process(self, document: Document) -> None:
        with document.edit_cas() as cas:
            self.process_cas(cas)


class Grouping(ABC):
    """Added to an annotator of discas itself that is faster on many short documents at once."""

    @abstractmethod
    def process_many(self, documents: Sequence[Document]) -> None:
        """Give each what `process` would. No layer of theirs is given."""


def is_optional(annotator: object, parameters: Parameters) -> bool:
    """Whether a pipeline may go on without a stage, by its class or by its parameters."""
    return any(getattr(each, "optional", False) for each in (annotator, parameters))


def _no_progress(task: str, done: int, total: int) -> None:
    pass


def _equal_weight(document: Document) -> float:
    return 1


@dataclass(frozen=True)
class Teacher:
    """A loaded pipeline, and unlabelled texts for it to label."""

    annotators: Sequence[Annotator[Any]]
    analyse: Callable[[Document], None]
    texts: Sequence[Document]


@dataclass(frozen=True)
class Training:
    """What a component learns from.

    `documents` hold the gold layers, and what untrained earlier stages add (chunks, say). They
    are shared between components, so copy one before you change it.
    """

    documents: Sequence[Document]
    seed: int = 0
    checkpoints: Path | None = None
    """A folder of the component's own, which survives an interrupted run."""
    progress: Callable[[str, int, int], None] = field(default=_no_progress)
    """Takes the name of a task, the steps done and the steps in all."""
    weight: Callable[[Document], float] = field(default=_equal_weight)
    """The weight of the corpus that a document is from."""
    teacher: Teacher | None = None
    held_out: Sequence[Document] = ()
    """Gold documents that are not learnt from, by which to choose the best checkpoint."""


class Trainable(ABC):
    """Added to an annotator or resource that learns. Its parameters extend ModelParameters."""

    @abstractmethod
    def fit(self, training: Training) -> None:
        """Learn. Afterwards the component works without `load`.

        Args:
            training: The gold documents, the seed and the rest.
        """

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write what `load` reads from `parameters.model`.

        Args:
            folder: An empty folder of the component's own.
        """


Pairs = Sequence[tuple[Document, Document]]


class Calibrated(ABC):
    """Added to a trainable annotator that corrects its confidences on held-out documents."""

    @abstractmethod
    def calibrate(self, pairs: Pairs) -> None:
        """Called between `fit` and `save` with each gold document and what the earlier stages
        made of its text. Copy the second before you change it.
        """
