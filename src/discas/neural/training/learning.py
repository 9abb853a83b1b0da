"""The two steps of training: the adapter with all heads, then each head on whole documents."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, Final

import torch
from numpy.typing import NDArray

from discas.core.annotator import Training
from discas.neural.encoders.adapted import AdaptedEncoder, device, layer_count
from discas.neural.passage import Passage
from discas.neural.task import HeadWeights, Task, found_labels
from discas.neural.training.bfloat16_heads import large_products_in_bfloat16
from discas.neural.training.careless_typing import carelessly_typed, with_missed_breaks
from discas.neural.training.export import load_weights, to_onnx
from discas.neural.training.finetune import (
    Descent,
    Learner,
    Schedule,
    extra_passages,
    finetune,
    repeats,
)
from discas.neural.training.int8_products import stock_dropout
from discas.neural.training.lessons import labelled_passages

if TYPE_CHECKING:
    from discas.neural.encoder import SharedEncoder

__all__ = ["Schedule", "labelled_passages", "layer_count", "train_head", "train_together"]

# A kernel is compiled for each length of a head's input. With room for only 1,024, which is the
# default, a quarter of the time goes to compiling them again.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "30000")

Arrays = Mapping[str, NDArray[Any]]

_NEW_HEAD_RATE: Final = 1e-3
_TRAINED_HEAD_RATE: Final = 4e-4


def new_learner(
    task: Task, size: int, found: Sequence[str], start: HeadWeights | None, small: bool = False
) -> Learner:
    labels = list(dict.fromkeys([*(start.labels if start else ()), *found]))
    head = (task.small_head if small else task.head)(size, labels)
    if start and start.graphs:
        load_weights(task, head, start.graphs)
        if task.choices and len(labels) > len(start.labels) > 0:
            _start_new_styles(head, task.choices, len(start.labels), len(labels))
    return Learner(task, head, labels)


@torch.no_grad()
def _start_new_styles(head: torch.nn.Module, choices: int, known: int, styles: int) -> None:
    """As the mean of the known ones: a small corpus cannot teach a style from random weights."""
    layers = [each for each in head.modules() if isinstance(each, torch.nn.Linear)]
    if not layers or layers[-1].out_features != choices * styles:
        return
    for weights in layers[-1].parameters():
        blocks = weights.view(styles, choices, -1)
        blocks[known:] = blocks[:known].mean(dim=0)


def exported(learner: Learner, size: int, passages: Sequence[Passage]) -> HeadWeights:
    pieces = (block.passage for passage in passages for block in passage.blocks())
    piece, example = next((each, e) for each in pieces if (e := learner.example(each)))
    graphs = to_onnx(learner.task, learner.head, torch.zeros(len(piece), size), example)
    return HeadWeights(graphs, learner.labels)


def train_together(
    base_files: Path,
    shape: tuple[int, int, int],
    previous: Arrays | None,
    start: Mapping[str, HeadWeights],
    tasks: Mapping[Task, Sequence[str]],
    passages: Sequence[Passage],
    lessons: Sequence[Passage],
    held_out: Sequence[Passage],
    schedule: Schedule,
    training: Training,
) -> tuple[Arrays, dict[str, HeadWeights]]:
    """Train an adapter and the tasks' heads, from nothing or from `previous` and `start`."""
    torch.manual_seed(training.seed)
    encoder = AdaptedEncoder(base_files, *shape)
    size = encoder.size
    if previous:
        encoder.restore(previous)
    learners = [
        new_learner(task, size, found, start.get(task.name)) for task, found in tasks.items()
    ]
    finetune(encoder, learners, passages, lessons, held_out, schedule, training)
    if previous:
        encoder.restore(previous, schedule.start_share)
    for task, head, _ in learners:
        if task.name in start:
            load_weights(task, head, start[task.name].graphs, schedule.start_share)
    heads = {each.task.name: exported(each, size, [*passages, *lessons]) for each in learners}
    return encoder.arrays(passages), heads


def _retyped(passages: Sequence[Passage], share: float) -> list[Passage]:
    """The same ones with the same errors for every head, so that each is encoded once."""
    drawn = ((each, Random(each.document.id)) for each in passages if each.document)
    return [carelessly_typed(each, random) for each, random in drawn if random.random() < share]


def train_head(
    task: Task,
    start: HeadWeights | None,
    passages: Sequence[Passage],
    encoder: "SharedEncoder[Any]",
    epochs: int,
    dropout: float,
    training: Training,
) -> HeadWeights:
    """Train one head on the int8 encoder's vectors, over documents, which cut no argument.

    A `start` without graphs gives a new head its labels.
    """
    found = found_labels(task, passages) if epochs or not start else None
    if found is None:
        if start is None:
            raise ValueError(f"it has no example for the head '{task.name}'.")
        return start
    random = Random(training.seed)
    passages = list(filter(task.learns_from, passages))
    passages += [
        *_retyped(passages, encoder.careless_share),
        *extra_passages([task], sum(map(len, passages)), random),
    ]
    pieces = []
    for done, passage in enumerate(passages, 1):
        vectors = encoder.encode(passage)
        pieces += [(vectors[at : at + len(piece)], piece) for piece, at, _ in passage.blocks()]
        training.progress("encoding", done, len(passages))
    size = pieces[0][0].shape[1]
    torch.manual_seed(training.seed)
    learner = new_learner(task, size, found, start, encoder.small_heads)
    steps = [
        (own, piece)
        for _ in range(epochs)
        for own, piece in random.sample(pieces, len(pieces))
        for _ in range(repeats(piece, training, random))
    ]
    learner.head.to(device()).train()
    missed = encoder.parameters.missed_breaks if encoder.careless_share else 0
    rate = _TRAINED_HEAD_RATE if start and start.graphs else _NEW_HEAD_RATE
    descent = Descent([(learner.head.parameters(), rate)], len(steps))
    with large_products_in_bfloat16(learner.head):
        for number, (own, piece) in enumerate(steps):
            misread = with_missed_breaks(piece, random, missed)
            if example := learner.example(learner.shown(piece, misread)):
                given = stock_dropout(torch.as_tensor(own, device=device()).float(), dropout)
                torch.autograd.backward(learner.loss(given, example))
                descent.step(number)
            training.progress(f"{task.name} head", number + 1, len(steps))
    return exported(learner, size, passages)
