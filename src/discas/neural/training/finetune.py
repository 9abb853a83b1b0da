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
from discas.neural.training.careless_typing import with_missed_breaks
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
_CARELESS_LESSONS: Final = 0.8
"""A teacher's labels teach most where the text is harder to read than it was for the teacher."""
_LESSONS_IN_THE_LAST_EPOCH: Final = 0.5
"""As a share of another epoch's, so that the gold has the last word."""


class Learner(NamedTuple):
    task: Task
    head: nn.Module
    labels: list[str]

    def example(self, passage: Passage) -> Example | None:
        return self.task.example(passage, self.labels) if self.task.learns_from(passage) else None

    def shown(self, passage: Passage, misread: Passage) -> Passage:
        """The head that finds sentences learns the true ones. The others get what it finds."""
        return passage if "Sentence" in self.task.layers else misread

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
    missed_breaks: float


def repeats(passage: Passage, training: Training, random: Random) -> int:
    """How often an epoch reads some text: on average, as often as its corpus's weight."""
    whole, part = divmod(training.weight(passage.document) if passage.document else 1, 1)
    return int(whole) + (part > 0 and random.random() < part)


def extra_passages(tasks: Iterable[Task], corpus_size: int, random: Random) -> list[Passage]:
    offered = [passage for task in tasks for passage in task.extra_passages(random)]
    random.shuffle(offered)
    room = _MOST_EXTRA_TEXT * corpus_size
    return [passage for passage in offered if (room := room - len(passage)) >= 0]


class _Window(NamedTuple):
    source: Passage
    tokens: range
    is_lesson: bool = False


def _plan(
    passages: Sequence[Passage],
    lessons: Sequence[Passage],
    tasks: Sequence[Task],
    subwords: Subwords,
    epochs: int,
    training: Training,
) -> list[list[_Window]]:
    """Each step's windows. Cuts move each epoch, and each lesson is read in one epoch only."""
    steps: list[list[_Window]] = []
    random = Random(training.seed)

    def cut(passage: Passage) -> list[range]:
        first = random.randint(WINDOW // 4, WINDOW)
        return [window.tokens for window in subwords.windows(passage, first)]

    shares = [*[1] * (epochs - 1), _LESSONS_IN_THE_LAST_EPOCH]
    due = random.choices(range(epochs), shares, k=len(lessons))
    for epoch in range(epochs):
        windows = [
            _Window(passage, tokens)
            for passage in passages
            for tokens in cut(passage)
            for _ in range(repeats(passage, training, random))
        ]
        extra = extra_passages(tasks, sum(len(each.tokens) for each in windows), random)
        windows += [_Window(passage, range(len(passage))) for passage in extra]
        own = (lesson for lesson, when in zip(lessons, due, strict=True) if when == epoch)
        windows += [_Window(lesson, tokens, True) for lesson in own for tokens in cut(lesson)]
        random.shuffle(windows)
        steps.append([])
        for window in windows:
            if sum(len(each.tokens) for each in steps[-1]) >= _FEWEST_TOKENS_IN_A_STEP:
                steps.append([])
            steps[-1].append(window)
    return steps


def finetune(
    encoder: AdaptedEncoder,
    learners: Sequence[Learner],
    passages: Sequence[Passage],
    lessons: Sequence[Passage],
    held_out: Sequence[Passage],
    schedule: Schedule,
    training: Training,
) -> None:
    """Train in place. A checkpoint in `training.checkpoints` is resumed, with the same result.

    `lessons` have a teacher's layers for gold. Of the late checkpoints and their mean, the one that
    does best on `held_out` is kept.
    """
    tasks = [learner.task for learner in learners]
    steps = _plan(passages, lessons, tasks, encoder.subwords, schedule.epochs, training)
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
        for source, tokens, is_lesson in steps[number]:
            passage = source.select(tokens)
            for task in tasks:
                passage = task.vary(passage, random) if task.learns_from(passage) else passage
            stock = stocks[passage.language]
            passage = with_stacked_asides(passage, random, stock, schedule.stacked_asides)
            careless = _CARELESS_LESSONS if is_lesson else schedule.careless
            passage = vary(passage, random, schedule.word_dropout, careless)
            misread = with_missed_breaks(passage, random, schedule.missed_breaks)
            vectors = encoder(passage)
            losses = [
                learner.task.weight * learner.loss(vectors, example)
                for learner in learners
                if (example := learner.example(learner.shown(passage, misread))) is not None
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
