"""Training a LoRA adapter together with all heads. Needs the extra discas[train]."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, Final

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor, nn
from transformers import AutoModel, logging

from discas.core.annotator import Training
from discas.core.files import atomic_file
from discas.neural.augment import asides, vary, with_stacked_asides
from discas.neural.examples import EXAMPLES, Example
from discas.neural.heads import Head
from discas.neural.passage import Passage
from discas.neural.windows import WINDOW, Subwords

# Syntax and rhetoric are side tasks: they shape the encoder and are then thrown away.
_TASK_WEIGHTS: Final = {
    "sentences": 0.5,
    "boundary": 2.0,
    "links": 1.5,
    "connective": 2.0,
    "nonexplicit": 1.0,
    "arguments": 0.4,
    "sense": 1.0,
    "syntax": 0.08,
    "rhetoric": 0.3,
}
_HEAD_LEARNING_RATE: Final = 1e-3
_WARM_UP: Final = 0.05
_SECONDS_BETWEEN_CHECKPOINTS: Final = 120
_FEWEST_TOKENS_IN_A_STEP: Final = 150


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _has_bfloat16() -> bool:
    """Whether the hardware multiplies in bfloat16, which is twice as fast. Emulating it is slow."""
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


class AdaptedEncoder(nn.Module):
    """The lower `layers` layers of a base encoder, with LoRA on those above `frozen_layers`."""

    def __init__(self, folder: Path, layers: int, frozen_layers: int, rank: int) -> None:
        super().__init__()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        base = AutoModel.from_pretrained(
            folder,
            add_pooling_layer=False,
            num_hidden_layers=layers,
            dtype=torch.float32,
            # Attention without dropout has a much faster kernel on CPUs.
            attention_probs_dropout_prob=0.0,
        )
        self._bfloat16 = _has_bfloat16()
        precision = torch.bfloat16 if self._bfloat16 else torch.float32
        for layer in base.encoder.layer[:frozen_layers]:
            layer.attention.output.dropout.p = layer.output.dropout.p = 0.0
        adapted = "|".join(str(layer) for layer in range(frozen_layers, layers))
        targets = rf".*layer\.({adapted})\..*(query|key|value|dense)"
        # With alpha equal to the rank, the change to a weight is exactly B @ A.
        config = LoraConfig(r=rank, lora_alpha=rank, target_modules=targets)
        self.model = inject_adapter_in_model(config, base)
        for weight in self.model.encoder.parameters():
            if weight.ndim == 2 and not weight.requires_grad:
                # A copy: products are slower on weights that stay mapped from their file.
                weight.data = weight.data.to(precision, copy=True)
        self.subwords = Subwords(folder / "tokenizer.json")

    def adapter(self) -> dict[str, Tensor]:
        """The trained tensors, named as in `encoder.layer.3.output.dense.lora_A`."""
        return {
            name.removesuffix(".default.weight"): parameter
            for name, parameter in self.model.named_parameters()
            if parameter.requires_grad
        }

    def forward(self, passage: Passage) -> Tensor:
        vectors = []
        for window in self.subwords.windows(passage):
            ids, ends = (torch.as_tensor(a, device=device()) for a in (window.ids, window.ends))
            with torch.autocast(device().type, torch.bfloat16, enabled=self._bfloat16):
                states = self.model(ids[None]).last_hidden_state[0]
            vectors.append(states[ends].float().mean(dim=1))
        return torch.cat(vectors)


def example_loss(head: Head, vectors: Tensor, example: Example) -> Tensor:
    given = {k: torch.as_tensor(v, device=vectors.device) for k, v in example.inputs.items()}
    return head.loss(
        head(vectors, **given), torch.as_tensor(example.answers, device=vectors.device)
    )


class Descent:
    """AdamW with a linear warm-up and decay."""

    def __init__(self, groups: Sequence[tuple[Iterable[Tensor], float]], steps: int) -> None:
        self._rates = [rate for _, rate in groups]
        self._steps = steps
        self.optimizer = torch.optim.AdamW(
            [{"params": list(parameters)} for parameters, _ in groups],
            betas=(0.9, 0.99),
            fused=True,
        )

    def step(self, number: int) -> None:
        done = (number + 0.5) / self._steps
        share = min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        for group, rate in zip(self.optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * share
            nn.utils.clip_grad_norm_(group["params"], 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()


@dataclass(frozen=True)
class Schedule:
    epochs: int
    learning_rate: float
    word_dropout: float
    stacked_asides: float


def _plan(
    passages: Sequence[Passage], subwords: Subwords, epochs: int, random: Random
) -> list[list[tuple[int, range]]]:
    """Each step's windows, as a passage's number and some of its tokens. Cuts move each epoch."""
    steps: list[list[tuple[int, range]]] = []
    for _ in range(epochs):
        windows = [
            (number, window.tokens)
            for number, passage in enumerate(passages)
            for window in subwords.windows(passage, random.randint(WINDOW // 4, WINDOW))
        ]
        random.shuffle(windows)
        steps.append([])
        for window in windows:
            if sum(len(tokens) for _, tokens in steps[-1]) >= _FEWEST_TOKENS_IN_A_STEP:
                steps.append([])
            steps[-1].append(window)
    return steps


def finetune(
    encoder: AdaptedEncoder,
    heads: Mapping[str, Head],
    labels: Mapping[str, Sequence[str]],
    passages: Sequence[Passage],
    schedule: Schedule,
    training: Training,
) -> None:
    """Train in place. A checkpoint in `training.checkpoints` is resumed, with the same result."""
    steps = _plan(passages, encoder.subwords, schedule.epochs, Random(training.seed))
    all_heads = nn.ModuleDict(heads).to(device()).train()
    encoder.to(device()).train()
    adapter = encoder.adapter()
    descent = Descent(
        [(adapter.values(), schedule.learning_rate), (all_heads.parameters(), _HEAD_LEARNING_RATE)],
        len(steps),
    )
    trained = adapter | dict(all_heads.named_parameters())
    checkpoint = training.checkpoints / "finetune.pt" if training.checkpoints else None
    first = _resume(checkpoint, trained, descent) if checkpoint and checkpoint.exists() else 0
    stock = [
        passage.words[edu.start : edu.stop]
        for passage in (passages if schedule.stacked_asides else ())
        for edu in asides(passage)
    ]
    saved_at = time.monotonic()
    for number in range(first, len(steps)):
        random = Random(f"{training.seed} {number}")
        torch.manual_seed(random.getrandbits(32))
        for source, tokens in steps[number]:
            passage = passages[source].select(tokens)
            passage = with_stacked_asides(passage, random, stock, schedule.stacked_asides)
            passage = vary(passage, random, schedule.word_dropout)
            vectors = encoder(passage)
            losses = [
                _TASK_WEIGHTS[name] * example_loss(head, vectors, example)
                for name, head in heads.items()
                if (example := EXAMPLES[name](passage, labels[name])) is not None
            ]
            if losses:
                torch.autograd.backward(torch.stack(losses).sum() / WINDOW)
        descent.step(number)
        training.progress("adapter and heads", number + 1, len(steps))
        due = time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS
        if checkpoint and (due or number + 1 == len(steps)):
            state = {
                "step": number + 1,
                "trained": trained,
                "descent": descent.optimizer.state_dict(),
            }
            with atomic_file(checkpoint) as file:
                torch.save(state, file)
            saved_at = time.monotonic()
    encoder.eval()
    all_heads.eval()


def _resume(checkpoint: Path, trained: Mapping[str, Tensor], descent: Descent) -> int:
    state: dict[str, Any] = torch.load(checkpoint, map_location=device(), weights_only=True)
    with torch.no_grad():
        for name, tensor in trained.items():
            tensor.copy_(state["trained"][name])
    descent.optimizer.load_state_dict(state["descent"])
    return int(state["step"])
