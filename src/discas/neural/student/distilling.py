"""Training a student: on a teacher's vectors, then on its layers too, and last on the gold."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Final, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, mse_loss
from torch.optim import Optimizer

from discas.core.annotator import Training
from discas.neural.encoders.adapted import device, has_bfloat16
from discas.neural.passage import Passage
from discas.neural.student.network import Network
from discas.neural.student.orthogonal_descent import Muon
from discas.neural.student.runtime import Shape, StoredStudent
from discas.neural.student.words import UNKNOWN, Vocabulary, commonest_words
from discas.neural.task import HeadWeights, Task
from discas.neural.training.augment import vary
from discas.neural.training.bfloat16_heads import large_products_in_bfloat16
from discas.neural.training.careless_typing import carelessly_typed, with_missed_breaks
from discas.neural.training.checkpoints import Checkpoint
from discas.neural.training.finetune import Descent, Learner, repeats
from discas.neural.training.learning import exported, new_learner
from discas.neural.training.lessons import VECTORS, Lesson, in_pieces

_ROW: Final = 128
"""The tokens that the network reads at a stretch in training."""
_TOKENS_IN_A_STEP: Final = (1000, 3700)
"""The least, in a short course and in a long one."""
_ENOUGH_STEPS: Final = 3000
_TEMPERATURE: Final = 2
_TABLE_RATE: Final = 4
"""As a multiple of the other weights' rate. A row is seldom used."""
_VECTOR_WEIGHT: Final = (1.0, 0.3)
"""Before all heads learn, and when they do."""
_VARIED_SHARE: Final = 0.3
"""Of the lessons, when all heads learn. Variation leaves the vectors and the layers to learn."""
_LOWER_CASE: Final = 0.03
_HIDDEN_WORDS: Final = 0.03
_RARE_HIDDEN: Final = 0.25
"""The chance that a word seen once in a million tokens is hidden, so that affixes are learnt."""
_EXTRA_TEXT_ROUNDS: Final = 2
"""How often the tasks' own passages are read for each pass over the gold."""


class Course(NamedTuple):
    shape: Shape
    words: int
    epochs: int
    joint_epochs: float
    gold_epochs: int
    learning_rate: float
    careless: float
    missed_breaks: float


class _Item(NamedTuple):
    passage: Passage
    targets: Mapping[str, np.ndarray] = {}
    joint: bool = True


def _plan(
    lessons: Sequence[Lesson],
    gold: Sequence[Passage],
    tasks: Sequence[Task],
    course: Course,
    training: Training,
) -> list[list[_Item]]:
    random = Random(training.seed)

    def drawn(epochs: float) -> list[Lesson]:
        rounds = (random.sample(lessons, len(lessons)) for _ in range(int(epochs) + 1))
        return [lesson for own in rounds for lesson in own][: round(epochs * len(lessons))]

    pieces = [passage.select(piece) for passage in gold for piece in in_pieces(passage)]
    epochs = range(course.gold_epochs)
    golden = [
        piece for _ in epochs for piece in pieces for _ in range(repeats(piece, training, random))
    ]
    rounds = range(course.gold_epochs * _EXTRA_TEXT_ROUNDS)
    extra = [passage for _ in rounds for task in tasks for passage in task.extra_passages(random)]
    joint = [(random.random(), _Item(*lesson)) for lesson in drawn(course.joint_epochs)]
    joint += [(random.random(), _Item(passage)) for passage in extra]
    # The gold grows denser towards the end.
    joint += [(random.random() ** 0.5, _Item(passage)) for passage in golden]
    items = [_Item(*lesson, joint=False) for lesson in drawn(course.epochs)]
    items += [item for _, item in sorted(joint, key=lambda placed: placed[0])]
    size = np.clip(sum(len(item.passage) for item in items) / _ENOUGH_STEPS, *_TOKENS_IN_A_STEP)
    steps: list[list[_Item]] = [[]]
    for item in items:
        if sum(len(each.passage) for each in steps[-1]) >= size:
            steps.append([])
        steps[-1].append(item)
    return steps


def _new_network(course: Course, lessons: Sequence[Lesson]) -> Network:
    """Each word's row starts as the mean of the teacher's vectors for it."""
    vocabulary = Vocabulary(commonest_words((each.passage for each in lessons), course.words))
    network = Network(course.shape, vocabulary)
    width = min(course.shape.word_width, lessons[0].targets[VECTORS].shape[1])
    totals, counts = torch.zeros(vocabulary.size, width), torch.ones(vocabulary.size, 1)
    for passage, targets in lessons:
        rows = torch.as_tensor(vocabulary.rows(passage)[:, 0])
        totals.index_add_(0, rows, torch.as_tensor(targets[VECTORS][:, :width]).float())
        counts.index_add_(0, rows, torch.ones(len(rows), 1))
    network.table.weight.data[:, :width] += totals / counts
    return network


def _resumed_network(previous: StoredStudent, course: Course, lessons: Sequence[Lesson]) -> Network:
    """It keeps its words, and gains the commonest new ones while there is room."""
    known = previous.vocabulary().words
    found = commonest_words((each.passage for each in lessons), course.words)
    words = [*dict.fromkeys([*known, *found])][: max(course.words, len(known))]
    return Network.of(previous, Vocabulary(words))


class _Class:
    """The student with its heads, and what one step costs them."""

    def __init__(
        self,
        network: Network,
        learners: Sequence[Learner],
        lessons: Sequence[Lesson],
        course: Course,
    ) -> None:
        self._careless, self._missed_breaks = course.careless, course.missed_breaks
        self.network, self._learners = network.to(device()).train(), learners
        taught = lessons[0].targets[VECTORS].shape[1] if lessons else 1
        self._imitate = nn.Linear(network.shape.width, taught)
        heads = (learner.head for learner in learners)
        self.dense = nn.ModuleList([network.body, self._imitate, *heads]).to(device()).train()
        rank = np.arange(network.vocabulary.size) - UNKNOWN
        # By Zipf's law, the word of rank 100,000 comes once in a million tokens.
        self._hidden = _HIDDEN_WORDS + _RARE_HIDDEN * np.sqrt(rank.clip(0) / 100_000)
        self._bfloat16 = has_bfloat16()

    def _varied(self, item: _Item, random: Random) -> _Item:
        """The student reads the varied text, and learns what the teacher made of the clean one."""
        passage, targets = item.passage, item.targets
        if not targets or (item.joint and random.random() < _VARIED_SHARE):
            for task, _, _ in self._learners:
                passage = task.vary(passage, random) if task.learns_from(passage) else passage
            passage = vary(passage, random, 0, self._careless)
            targets = {VECTORS: targets[VECTORS]} if targets else {}
        elif random.random() < self._careless:
            passage = carelessly_typed(passage, random)
        elif random.random() < _LOWER_CASE:
            passage = replace(passage, words=[word.lower() for word in passage.words])
        if targets and passage.places is not item.passage.places:
            rows = np.asarray(passage.places) - item.passage.places[0]
            targets = {name: own[rows] for name, own in targets.items()}
        return _Item(passage, targets, item.joint)

    def _vectors(self, passages: Sequence[Passage], random: Random) -> Sequence[Tensor]:
        rows = np.vstack([self.network.vocabulary.rows(passage) for passage in passages])
        draws = np.random.default_rng(random.getrandbits(32)).random(len(rows))
        rows[draws < self._hidden[rows[:, 0]], 0] = UNKNOWN
        with torch.autocast(device().type, torch.bfloat16, enabled=self._bfloat16):
            states = self.network(torch.as_tensor(rows, device=device()), _ROW)
        own: Sequence[Tensor] = states.float().split(list(map(len, passages)))
        return own

    def _losses(self, item: _Item, vectors: Tensor, random: Random) -> list[Tensor]:
        targets = {k: torch.as_tensor(v, device=device()).float() for k, v in item.targets.items()}
        losses = []
        if VECTORS in targets:
            error = mse_loss(self._imitate(vectors), targets[VECTORS])
            losses.append(_VECTOR_WEIGHT[item.joint] * len(vectors) * error)
        misread = with_missed_breaks(item.passage, random, self._missed_breaks)
        for learner in self._learners:
            task, passage = learner.task, learner.shown(item.passage, misread)
            if task.name in targets:
                scores = learner.scores(vectors, task.inputs(passage))
                losses.append(task.weight * _imitation(scores, targets[task.name], task.choices))
            elif item.joint and (example := learner.example(passage)):
                losses.append(task.weight * learner.loss(vectors, example))
        return losses

    def loss(self, step: Sequence[_Item], random: Random) -> Tensor | None:
        items = [self._varied(item, random) for item in step]
        vectors = self._vectors([item.passage for item in items], random)
        pairs = zip(items, vectors, strict=True)
        losses = [loss for item, own in pairs for loss in self._losses(item, own, random)]
        return torch.stack(losses).sum() / sum(map(len, vectors)) if losses else None


def _imitation(scores: Tensor, taught: Tensor, choices: int) -> Tensor:
    """The mean over a token's blocks of choices, as a head has one for each style."""
    given, wanted = (
        each[:, : taught.shape[1]].reshape(-1, choices) / _TEMPERATURE for each in (scores, taught)
    )
    total = cross_entropy(given, wanted.softmax(dim=-1), reduction="sum")
    return total * _TEMPERATURE**2 * choices / taught.shape[1]


def distil(
    previous: StoredStudent | None,
    start: Mapping[str, HeadWeights],
    tasks: Mapping[Task, Sequence[str]],
    lessons: Sequence[Lesson],
    gold: Sequence[Passage],
    course: Course,
    training: Training,
) -> tuple[StoredStudent, dict[str, HeadWeights]]:
    """Train a student and the tasks' heads, from nothing or from `previous` and `start`."""
    torch.manual_seed(training.seed)
    network = (
        _resumed_network(previous, course, lessons) if previous else _new_network(course, lessons)
    )
    size = course.shape.width
    learners = [new_learner(t, size, found, start.get(t.name), True) for t, found in tasks.items()]
    taught, table = _Class(network, learners, lessons, course), network.table.weight
    steps, rate = _plan(lessons, gold, list(tasks), course, training), course.learning_rate
    # Muon's steps are too bold for a small corpus without a teacher.
    matrices = [each for each in network.body.parameters() if each.ndim == 2 and lessons]
    others = set(taught.dense.parameters()).difference(matrices)
    descent = Descent([(filter(others.__contains__, taught.dense.parameters()), rate)], len(steps))
    further: dict[Optimizer, float] = {torch.optim.SparseAdam([table]): _TABLE_RATE * rate}
    further |= {Muon(matrices): rate} if matrices else {}
    trained = dict(taught.dense.named_parameters()) | {"table": table}
    checkpoint = Checkpoint(training.checkpoints, trained, descent.optimizer, *further)
    for number in range(checkpoint.resume(), len(steps)):
        random = Random(f"{training.seed} {number}")
        torch.manual_seed(random.getrandbits(32))
        with large_products_in_bfloat16(*(learner.head for learner in learners)):
            loss = taught.loss(steps[number], random)
        if loss is not None:
            torch.autograd.backward(loss)
            for optimizer, peak in further.items():
                optimizer.param_groups[0]["lr"] = peak * descent.share(number)
                optimizer.step()
                optimizer.zero_grad()
            descent.step(number)
        training.progress("student and heads", number + 1, len(steps))
        checkpoint.keep(number + 1, number + 1 == len(steps))
    passages = [*gold, *(lesson.passage for lesson in lessons)]
    languages = {passage.language for passage in passages}.union(
        previous.languages if previous else ()
    )
    heads = {learner.task.name: exported(learner, size, passages) for learner in learners}
    return network.stored(sorted(languages)), heads
