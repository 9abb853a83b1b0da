"""The small encoder of the fast pipelines, which learns from a teacher."""

import logging
from copy import deepcopy
from pathlib import Path
from typing import Final, Literal

from pydantic import Field

from discas.core.annotator import Teacher, Training
from discas.core.errors import ConfigurationError
from discas.core.languages import base_language
from discas.neural.encoder import (
    SharedEncoder,
    SharedParameters,
    by_name,
    training_code,
    training_passages,
)
from discas.neural.student.runtime import Shape, StoredStudent, StudentRuntime
from discas.neural.task import HeadWeights, found_labels
from discas.storage.model_files import MANIFEST

# Without a teacher to hold it in place, a trained student moves slowly, to keep what it knows.
_UNTAUGHT_RATE: Final = 0.1

logger = logging.getLogger("discas")


Kind = Literal["convolution", "gated_convolution", "lstm", "narrow_lstm", "dense", "gated_dense"]


class StudentParameters(SharedParameters):
    layers: tuple[Kind, ...] = Field(
        ("convolution", "lstm", "convolution", "lstm", "dense"),
        description="Training: the kinds of its layers, from the lowest.",
    )
    width: int = Field(256, ge=2, multiple_of=2, description="Training: the width of its layers.")
    word_width: int = Field(128, ge=1, description="Training: the width of its table of words.")
    words: int = Field(40_000, ge=1, description="Training: the most words in that table.")
    epochs: int = Field(
        4, ge=0, description="Training: passes over the teacher's vectors and probabilities."
    )
    joint_epochs: float = Field(
        2, gt=0, description="Training: further passes, in which all heads learn its layers."
    )
    gold_epochs: int = Field(4, ge=0, description="Training: passes over the gold, among those.")
    learning_rate: float = Field(2e-3, gt=0, description="Training: the peak rate.")
    warm_start: bool = Field(
        True,
        description="Training: go on from `model`, in its shape, unless another shape is asked "
        "for or the corpus has another language.",
    )


class Student(SharedEncoder[StudentParameters]):
    Parameters = StudentParameters
    small_heads = True
    fills_one_core = True

    def _use(self, stored: StoredStudent) -> None:
        self._stored, self.fingerprint = stored, stored.fingerprint
        self.runtime = StudentRuntime(stored)

    def load(self) -> None:
        self._use(StoredStudent.read(self.parameters.model))

    def save(self, folder: Path) -> None:
        self._stored.write(folder)

    def _starting_point(self, shape: Shape, training: Training) -> StoredStudent | None:
        model = self.parameters.model
        if not (self.parameters.warm_start and model and (model / MANIFEST).exists()):
            return None
        previous = StoredStudent.read(model)
        languages = {base_language(document.language) for document in training.documents} - {""}
        asked = self.parameters.model_fields_set.intersection(Shape._fields)
        same_shape = all(getattr(previous.shape, name) == getattr(shape, name) for name in asked)
        fitting = same_shape and languages.issubset(previous.languages)
        return previous if fitting else None

    def _take_over(self, teacher: Teacher) -> dict[str, list[str]]:
        """Give each stage what its like in the teacher has counted. Returns the tasks' labels."""
        from discas.neural.training.lessons import neural_stages

        models = {stage.tasks[0].name: stage for stage in neural_stages(teacher)}
        for stage in self.stages:
            if model := models.get(stage.tasks[0].name):
                stage.learned = deepcopy(model.learned)
                stage.learned.pop("calibration", None)
        return {name: own for model in models.values() for name, own in model.labels.items()}

    def fit(self, training: Training) -> None:
        training_code()
        from discas.neural.student.distilling import Course, distil
        from discas.neural.training.lessons import lessons_from

        given, teacher = self.parameters, training.teacher
        shape = Shape(given.word_width, given.width, given.layers)
        previous = self._starting_point(shape, training)
        if not (previous or teacher):
            raise ConfigurationError(
                "a new student needs a teacher. Add --teacher PIPELINE --unlabelled FOLDER."
            )
        start: dict[str, HeadWeights] = {}
        for stage in self.stages:
            start |= stage.stored_heads(previous.fingerprint) if previous else {}
        own = list(by_name(task for stage in self.stages for task in stage.tasks).values())
        # Only a head that imitates the teacher's scores needs its labels in the same order.
        imitating = {task.name for task in own if task.choices}
        for name, labels in (self._take_over(teacher) if teacher else {}).items():
            if name not in start or (
                name in imitating and start[name].labels[: len(labels)] != labels
            ):
                start[name] = HeadWeights({}, labels)
        gold = training_passages(training.documents, own, given.layout)
        for stage in self.stages:
            stage.prepare(gold)
        # The teacher reads the text of the gold corpus too.
        texts = [*teacher.texts, *training.documents] if teacher else []
        lessons = [*lessons_from(teacher, texts, own, given.layout, training)] if teacher else []
        passages = [*gold, *(lesson.passage for lesson in lessons)]
        tasks = {t: found for t in own if (found := found_labels(t, passages)) is not None}
        if lacking := ", ".join(task.name for task in own if task not in tasks):
            if teacher:
                raise ConfigurationError(
                    f"neither the teacher nor the corpus has an example for {lacking}. Give more "
                    "text, or leave that stage out with --set STAGE.use=none."
                )
            logger.warning(
                "The corpus has no gold for %s, which a changed encoder would break. The encoder "
                "stays as it is, and the other heads are trained over it.",
                lacking,
            )
            self.load()
            return
        rate = given.learning_rate * (1 if teacher else _UNTAUGHT_RATE)
        epochs = given.epochs, given.joint_epochs, given.gold_epochs
        shape = previous.shape if previous else shape
        course = Course(shape, given.words, *epochs, rate, given.careless, given.missed_breaks)
        stored, self.joint_heads = distil(previous, start, tasks, lessons, gold, course, training)
        self._use(stored)
