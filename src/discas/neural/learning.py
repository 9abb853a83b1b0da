"""The two steps of training: the adapter with all heads, then each head on whole documents."""

from collections.abc import Mapping, Sequence, Set
from pathlib import Path
from random import Random
from typing import Any, Final

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from discas.core.annotator import Training
from discas.neural.encoder import Encoder, HeadWeights
from discas.neural.examples import EXAMPLES, learnable_heads, training_passages
from discas.neural.export import load_weights, to_onnx
from discas.neural.finetune import AdaptedEncoder, Descent, Schedule, device, example_loss, finetune
from discas.neural.heads import Head, new_head
from discas.neural.passage import Passage
from discas.neural.quantise import quantise

__all__ = ["Schedule", "train_head", "train_together"]

Arrays = Mapping[str, NDArray[Any]]

_SIDE_TASKS: Final = frozenset({"syntax", "rhetoric"})
_CALIBRATION_PASSAGES: Final = 12
_CALIBRATION_TOKENS: Final = 250
_NEW_HEAD_RATE: Final = 1e-3
_TRAINED_HEAD_RATE: Final = 4e-4


def _head(
    name: str, size: int, found: Sequence[str], start: HeadWeights | None
) -> tuple[Head, list[str]]:
    labels = list(dict.fromkeys([*(start.labels if start else ()), *found]))
    head = new_head(name, size, labels)
    if start:
        load_weights(head, start.graph)
    return head, labels


def train_together(
    base_files: Path,
    shape: tuple[int, int, int],
    previous: Arrays | None,
    start: Mapping[str, HeadWeights],
    wanted: Set[str],
    passages: Sequence[Passage],
    schedule: Schedule,
    training: Training,
) -> tuple[Arrays, dict[str, HeadWeights]]:
    """Train an adapter and the wanted heads, from nothing or from `previous` and `start`."""
    torch.manual_seed(training.seed)
    encoder = AdaptedEncoder(base_files, *shape)
    size = encoder.model.config.hidden_size
    if previous:
        with torch.no_grad():
            for name, tensor in encoder.adapter().items():
                tensor.copy_(torch.tensor(previous[name] * previous[f"{name}.scales"]))
    # An untrained side task would only disturb a trained adapter.
    tasks = wanted if previous else wanted | _SIDE_TASKS
    heads, labels = {}, {}
    for name, found in learnable_heads(passages).items():
        if name in tasks:
            heads[name], labels[name] = _head(name, size, found, start.get(name))
    finetune(encoder, heads, labels, passages, schedule, training)
    exported = {n: HeadWeights(to_onnx(n, heads[n], size), labels[n]) for n in sorted(wanted)}
    return adapter_arrays(encoder, passages), exported


def adapter_arrays(encoder: AdaptedEncoder, passages: Sequence[Passage]) -> Arrays:
    """All that turns the base encoder into the int8 one."""
    arrays = _input_spreads(encoder, passages)
    for name, tensor in encoder.adapter().items():
        arrays[name], arrays[f"{name}.scales"] = quantise(tensor.detach().cpu().numpy())
    return arrays


def _input_spreads(encoder: AdaptedEncoder, passages: Sequence[Passage]) -> dict[str, NDArray[Any]]:
    """For each linear layer, how far to scale down each input channel before it is quantised."""
    peaks: dict[str, Tensor] = {}

    def watch(name: str) -> Any:
        def record(module: nn.Module, given: tuple[Tensor, ...]) -> None:
            peak = given[0][0].abs().amax(dim=0).float()
            peaks[name] = torch.maximum(peak, peaks.get(name, peak))

        return record

    for name, module in encoder.model.named_modules():
        if name.endswith((".query", ".dense")):
            module.register_forward_pre_hook(watch(name))
    with torch.no_grad():
        for passage in passages[:: max(len(passages) // _CALIBRATION_PASSAGES, 1)]:
            encoder(passage.select(range(min(len(passage), _CALIBRATION_TOKENS))))
    return {
        f"{name}.input_spread": (peak / peak.median()).clamp(min=1).sqrt().half().cpu().numpy()
        for name, peak in peaks.items()
    }


def train_head(
    name: str, start: HeadWeights | None, encoder: Encoder, epochs: int, training: Training
) -> HeadWeights:
    """Train one head on the int8 encoder's vectors, over documents, which cut no argument."""
    if start and not epochs:
        return start
    documents = [document for document in training.documents if document.tokens]
    passages = training_passages(documents)
    vectors = []
    for document in documents:
        vectors.append(encoder.vectors(document))
        training.progress("encoding", len(vectors), len(documents))
    size = vectors[0].shape[1]
    torch.manual_seed(training.seed)
    head, labels = _head(name, size, learnable_heads(passages).get(name, []), start)
    pieces = [
        (own[block.offset : block.offset + len(block.passage)], block.passage)
        for own, passage in zip(vectors, passages, strict=True)
        for block in passage.blocks()
    ]
    random = Random(training.seed)
    steps = [piece for _ in range(epochs) for piece in random.sample(pieces, len(pieces))]
    head.to(device()).train()
    rate = _TRAINED_HEAD_RATE if start else _NEW_HEAD_RATE
    descent = Descent([(head.parameters(), rate)], len(steps))
    for number, (own, passage) in enumerate(steps):
        if example := EXAMPLES[name](passage, labels):
            given = torch.as_tensor(own.astype(np.float32), device=device())
            torch.autograd.backward(example_loss(head, given, example))
            descent.step(number)
        training.progress(f"{name} head", number + 1, len(steps))
    return HeadWeights(to_onnx(name, head, size), labels)
