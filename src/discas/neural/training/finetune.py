"""Training an adapter together with the heads of any tasks. Needs the extra discas[train]."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Final, NamedTuple

import torch
from torch import Tensor, nn

from discas.core.annotator import Training
from discas.neural.encoders.adapted import AdaptedEncoder, device
from discas.neural.encoders.windows import WINDOW, Subwords
from discas.neural.passage import Passage
from discas.neural.task import Example, Task
from discas.neural.training.augment import asides, vary, with_stacked_asides
from discas.neural.training.checkpoints import Checkpoint
from discas.neural.training.dev_loss import dev_loss

_HEAD_LEARNING_RATE: Final = 1e-3
_WARM_UP: Final = 0.05
_FEWEST_TOKENS_IN_A_STEP: Final = 150
_MOST_EXTRA_TEXT: Final = 0.25
"""The tasks' own passages in an epoch, as a share of the corpus."""
_JUDGED_AT: Final = (0.75, 1)
"""The shares of the schedule after which a checkpoint is scored. Earlier, the rate is too high."""
_AVERAGED_FROM: Final = 0.45
_STEPS_BETWEEN_AVERAGED: Final = 25


class Learner(NamedTuple):
    task: Task
    head: nn.Module
    labels: list[str]

    def example(self, passage: Passage) -> Example | None:
        return self.task.example(passage, self.labels) if self.task.learns_from(passage) else None

    def scores(self, vectors: Tensor, inputs: Mapping[str, Any]) -> Any:
        given = {k: torch.as_tensor(v, device=vectors.device) for k, v in inputs.items()}
        return self.head(vectors, **given)

    def cost(self, scores: Any, example: Example) -> Tensor:
        answers = example.answers if isinstance(example.answers, tuple) else (example.answers,)
        return self.task.loss(scores, *(torch.as_tensor(each, device=device()) for each in answers))

    def loss(self, vectors: Tensor, example: Example) -> Tensor:
        return self.cost(self.scores(vectors, example.inputs), example)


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

    def share(self, number: int) -> float:
        """Of the peak rate, at that step."""
        done = (number + 0.5) / self._steps
        return min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))

    def step(self, number: int) -> None:
        for group, rate in zip(self.optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * self.share(number)
            nn.utils.clip_grad_norm_(group["params"], 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()


@dataclass(frozen=True)
class Schedule:
    epochs: int
    learning_rate: float
    word_dropout: float
    stacked_asides: float
    start_share: float
    careless: float


def repeats(passage: Passage, training: Training, random: Random) -> int:
    """How often an epoch reads some text: on average, as often as its corpus's weight."""
    whole, part = divmod(training.weight(passage.document) if passage.document else 1, 1)
    return int(whole) + (part > 0 and random.random() < part)


def extra_passages(tasks: Iterable[Task], corpus_size: int, random: Random) -> list[Passage]:
    offered = [passage for task in tasks for passage in task.extra_passages(random)]
    random.shuffle(offered)
    room = _MOST_EXTRA_TEXT * corpus_size
    return [passage for passage in offered if (room := room - len(passage)) >= 0]


def _plan(
    passages: Sequence[Passage],
    tasks: Sequence[Task],
    subwords: Subwords,
    epochs: int,
    training: Training,
) -> list[list[tuple[Passage, range]]]:
    """Each step's windows, as a passage and some of its tokens. Cuts move each epoch."""
    steps: list[list[tuple[Passage, range]]] = []
    random = Random(training.seed)
    for _ in range(epochs):
        windows = [
            (passage, window.tokens)
            for passage in passages
            for window in subwords.windows(passage, random.randint(WINDOW // 4, WINDOW))
            for _ in range(repeats(passage, training, random))
        ]
        extra = extra_passages(tasks, sum(len(tokens) for _, tokens in windows), random)
        windows += [(passage, range(len(passage))) for passage in extra]
        random.shuffle(windows)
        steps.append([])
        for window in windows:
            if sum(len(tokens) for _, tokens in steps[-1]) >= _FEWEST_TOKENS_IN_A_STEP:
                steps.append([])
            steps[-1].append(window)
    return steps


def finetune(
    encoder: AdaptedEncoder,
    learners: Sequence[Learner],
    passages: Sequence[Passage],
    held_out: Sequence[Passage],
    schedule: Schedule,
    training: Training,
) -> None:
    """Train in place. A checkpoint in `training.checkpoints` is resumed, with the same result.

    Of the late checkpoints and their mean, the one that does best on `held_out` is kept.
    """
    tasks = [learner.task for learner in learners]
    steps = _plan(passages, tasks, encoder.subwords, schedule.epochs, training)
    heads = nn.ModuleDict({task.name: head for task, head, _ in learners}).to(device()).train()
    encoder.to(device()).speed_up(passages)
    adapter = encoder.train().adapter()
    descent = Descent(
        [(adapter.values(), schedule.learning_rate), (heads.parameters(), _HEAD_LEARNING_RATE)],
        len(steps),
    )
    trained = adapter | dict(heads.named_parameters())
    checkpoint = Checkpoint(training.checkpoints, trained, descent.optimizer)
    stocks: dict[str, list[Sequence[str]]] = defaultdict(list)
    for passage in passages if schedule.stacked_asides else ():
        stocks[passage.language] += [passage.words[edu.start : edu.stop] for edu in asides(passage)]
    judged = {round(share * len(steps)) for share in _JUDGED_AT} if held_out else set()

    def judge(done: int) -> None:
        encoder.eval()
        heads.eval()
        checkpoint.offer(done, dev_loss(encoder, learners, held_out))
        encoder.train()
        heads.train()

    for number in range(checkpoint.resume(), len(steps)):
        random = Random(f"{training.seed} {number}")
        torch.manual_seed(random.getrandbits(32))
        for source, tokens in steps[number]:
            passage = source.select(tokens)
            for task in tasks:
                passage = task.vary(passage, random) if task.learns_from(passage) else passage
            stock = stocks[passage.language]
            passage = with_stacked_asides(passage, random, stock, schedule.stacked_asides)
            passage = vary(passage, random, schedule.word_dropout, schedule.careless)
            vectors = encoder(passage)
            losses = [
                learner.task.weight * learner.loss(vectors, example)
                for learner in learners
                if (example := learner.example(passage)) is not None
            ]
            if losses:
                torch.autograd.backward(torch.stack(losses).sum() / WINDOW)
        descent.step(number)
        training.progress("adapter and heads", number + 1, len(steps))
        if number >= _AVERAGED_FROM * len(steps) and number % _STEPS_BETWEEN_AVERAGED == 0:
            checkpoint.add_to_mean()
        if number + 1 in judged:
            judge(number + 1)
        checkpoint.keep(number + 1, number + 1 == len(steps))
    if held_out:
        checkpoint.take_mean()
        judge(len(steps))
    checkpoint.restore_best()
    encoder.eval()
    heads.eval()
