"""What a neural stage asks the shared encoder to learn."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discas.neural.passage import Passage

if TYPE_CHECKING:
    from torch import Tensor, nn

IGNORED: Final = -100
"""An answer that the default loss leaves out."""


class Example(NamedTuple):
    """What one passage teaches one head.

    Attributes:
        inputs: Arrays that go to the head by name, after the token vectors.
        answers: The right answers, which go to the loss after the head's scores.
    """

    inputs: Mapping[str, NDArray[Any]]
    answers: NDArray[Any] | tuple[NDArray[Any], ...]


class HeadWeights(NamedTuple):
    """A head as ONNX graphs by their names, from which training can go on, and its labels."""

    graphs: Mapping[str, bytes]
    labels: list[str]


class Task(ABC):
    """A head over the token vectors, with its labels, examples and loss.

    Import PyTorch inside `head` and `loss`: only training calls them.
    """

    name: ClassVar[str]
    """Under which its stage finds the head in `sessions`, and the classes in `labels`."""
    layers: ClassVar[frozenset[str]]
    """It learns from the passages that are annotated for all of these."""
    weight: ClassVar[float] = 1.0
    """Of its loss, while all tasks train the encoder together."""
    parts: ClassVar[tuple[str, ...]] = ()
    """Modules of the head that decoding calls one by one, as `NAME.PART`; none if it is whole."""
    choices: ClassVar[int] = 0
    """If the head scores so many classes for each token, a student learns a teacher's scores. The
    task then needs `inputs`."""

    @abstractmethod
    def head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        """A new network, whose first argument is the token vectors.

        Args:
            size: How many numbers a token's vector has.
            labels: The classes that `labels` found.
        """

    def small_head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        """The head over a fast pipeline's encoder, beside which the usual one may be slow.

        Args:
            size: How many numbers a token's vector has.
            labels: The classes that `labels` found.
        """
        return self.head(size, labels)

    def inputs(self, passage: Passage) -> dict[str, NDArray[Any]]:
        """What the head of a task with `choices` is given besides the vectors.

        Args:
            passage: The text that it is to score.
        """
        return {}

    @abstractmethod
    def example(self, passage: Passage, labels: Sequence[str]) -> Example | None:
        """What a passage teaches, or None if nothing.

        Args:
            passage: A piece of a training document, with its gold layers.
            labels: The classes that `labels` found.
        """

    def labels(self, passages: Sequence[Passage]) -> list[str]:
        """The classes that it finds in the training data, if they are not fixed.

        Args:
            passages: The training documents that it learns from.
        """
        return []

    def loss(self, scores: Any, *answers: "Tensor") -> "Tensor":
        """The loss, summed over the example's items. By default the cross entropy.

        Args:
            scores: What the head returned.
            *answers: The example's answers.
        """
        from torch.nn.functional import cross_entropy

        return cross_entropy(scores, answers[0], reduction="sum")

    def learns_from(self, passage: Passage) -> bool:
        """Whether a passage is annotated for this task.

        Args:
            passage: A piece of a training document.
        """
        return passage.gold.issuperset(self.layers)

    def vary(self, passage: Passage, random: Random) -> Passage:
        """Another version of a training passage, which all tasks then learn from.

        Args:
            passage: The passage as the corpus has it.
            random: The source of any random choice.
        """
        return passage

    def extra_passages(self, random: Random) -> Sequence[Passage]:
        """Text beyond the corpus for one epoch, in pieces that fit a window.

        Args:
            random: The source of any random choice.
        """
        return ()

    def graph_names(self) -> list[str]:
        """The keys of its head's parts in a stage's `sessions`."""
        return [f"{self.name}.{part}" for part in self.parts] or [self.name]


def found_labels(task: Task, passages: Sequence[Passage]) -> list[str] | None:
    """None if the passages have no example for the task."""
    own = list(filter(task.learns_from, passages))
    labels = task.labels(own)
    return labels if any(task.example(passage, labels) for passage in own) else None


def numbered(names: Sequence[str], labels: Sequence[str]) -> NDArray[np.int64]:
    """The names as answers. One that is no label is IGNORED."""
    number = {label: index for index, label in enumerate(labels)}
    return np.array([number.get(name, IGNORED) for name in names], np.int64)
