"""k-fold cross-validation, and learning curves made of it."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from discas.core.annotator import Trainable
from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError
from discas.core.values import Span
from discas.engine.config.model_matching import with_matching_models
from discas.engine.config.specs import ComponentSpec, PipelineSpec
from discas.evaluation.checked import for_training
from discas.evaluation.counts import total
from discas.evaluation.folds import assign_folds, excerpt, sentence_units, shuffled
from discas.evaluation.reference import Reference, references, shared_metrics
from discas.evaluation.results import DocumentScores, Evaluation, Result, total_calibration
from discas.evaluation.systems import Predictor, pipeline_variants
from discas.training.corpus import Progress, layers_of, listed, no_progress, read_corpus
from discas.training.fitting import Fitting, chosen_components

Unit = Literal["document", "sentence"]

log = logging.getLogger("discas")


def cross_validate(
    pipelines: str | Path | Sequence[str | Path],
    corpus: str | Path,
    *,
    folds: int = 10,
    unit: Unit = "document",
    step: int | None = None,
    split: str | None = None,
    overrides: Iterable[str] = (),
    raw: bool = False,
    gold: Collection[str] = (),
    seed: int = 0,
    reader: str | None = None,
    encoding: str = "utf-8",
    sense_level: int = 2,
    progress: Progress = no_progress,
) -> dict[int, Evaluation]:
    """Train on all folds but one and score that one, for each fold; by the number of documents.

    Args:
        pipelines: One or several pipelines to train and compare.
        corpus: The gold annotation. Of a checked folder, only the checked sentences count.
        folds: How many parts to cut the corpus into.
        unit: Whether the folds are made of documents or of sentences.
        step: For a learning curve: the same is done for this many random documents, for as many
            more, and so on.
        split: The split to use, or `all`. By default `train`, or all of a corpus without splits.
        overrides: Settings as for `--set`. A key that is set twice makes variants to compare.
        raw: Whether pipelines start from the text alone.
        gold: The layers to take from the corpus: `edus`, `tree`, `connectives` or `arguments`.
        seed: Decides the folds and the training's random choices.
        reader: The corpus's format, if its extension does not tell.
        encoding: That of files which are not UTF-8.
        sense_level: The level at which senses are compared, from 1 to 3.
        progress: Called with a task's name, how much of it is done, and its size.

    Returns:
        The scores by the number of documents. Without `step` there is one entry.
    """
    if folds < 2 or unit not in ("document", "sentence") or (step is not None and step < 1):
        raise ConfigurationError(
            "give 2 folds or more, by document or sentence, and a step above 0."
        )
    names, overrides, gold = listed(pipelines), listed(overrides), listed(gold)
    specs = [variant for name in names for variant in pipeline_variants(name, overrides, reader)]
    read = read_corpus(
        corpus, specs[0][1], split or "train", encoding, progress, must_have_split=bool(split)
    )
    entries = for_training(read, corpus)
    whole = references(entries, sense_level)
    experiment = _Experiment(specs, whole, unit, raw, gold, seed, progress)
    documents = [reference.document for reference in whole]
    units = [
        sentence_units(document) if unit == "sentence" else [Span(0, len(document.tokens))]
        for document in documents
    ]
    if (count := sum(map(len, units))) < folds:
        raise ConfigurationError(
            f"{folds} folds need as many {unit}s, and there are {count}. Lower --folds.", corpus
        )
    if unit == "sentence":
        pairs = zip(documents, units, strict=True)
        if lost := sum(len(d.relations) - len(excerpt(d, own).relations) for d, own in pairs):
            log.warning("%d relation(s) reach across sentences, and are left out.", lost)
    order = shuffled(range(len(whole)), seed)
    curve = {}
    for size in [*(range(step, len(whole), step) if step else ()), len(whole)]:
        subset = [(index, part) for index in sorted(order[:size]) for part in units[index]]
        if len(subset) > 1:
            curve[size] = experiment.run(subset, min(folds, len(subset)), f"{size} documents")
    return curve


@dataclass
class _Experiment:
    specs: Sequence[tuple[str, PipelineSpec]]
    corpus: Sequence[Reference]
    unit: Unit
    raw: bool
    gold: Collection[str]
    seed: int
    progress: Progress

    def __post_init__(self) -> None:
        documents = [reference.document for reference in self.corpus]
        self.layers = layers_of(documents)
        self.metrics = [shared_metrics(self._predictor(*each), self.corpus) for each in self.specs]
        everywhere = {
            layer for layer in self.layers if all(d.is_annotated(layer) for d in documents)
        }
        self.recipes = [_bearing_on_training(spec, everywhere) for _, spec in self.specs]

    def _predictor(self, name: str, spec: PipelineSpec) -> Predictor:
        return Predictor(name, spec, self.layers, self.raw, self.gold)

    def _documents(self, units: Iterable[tuple[int, Span]]) -> list[tuple[int, Document]]:
        """The units of each document as one, since a stage has a cost for every document."""
        documents = []
        for index, own in groupby(units, key=itemgetter(0)):
            document = self.corpus[index].document
            if self.unit == "sentence":
                document = excerpt(document, [span for _, span in own])
            documents.append((index, document))
        return documents

    def run(self, units: Sequence[tuple[int, Span]], folds: int, task: str) -> Evaluation:
        """`units` are in the corpus's order, each with its document's index."""
        fold_of = list(zip(assign_folds(len(units), folds, self.seed), units, strict=True))
        scores: list[dict[int, list[DocumentScores]]] = [defaultdict(list) for _ in self.specs]
        for fold in range(folds):
            self.progress(f"{task}: folds", fold, folds)
            held_out = self._documents(unit for own, unit in fold_of if own == fold)
            rest = [d for _, d in self._documents(unit for own, unit in fold_of if own != fold)]
            with TemporaryDirectory(prefix="discas-") as work:
                for number, system in enumerate(self._trained(rest, Path(work))):
                    predictions = system.predictions(part for _, part in held_out)
                    for (index, part), predicted in zip(held_out, predictions, strict=True):
                        if not isinstance(predicted, Document):
                            raise InputError(str(predicted), part.id) from predicted
                        reference = self.corpus[index]._replace(document=part)
                        scores[number][index].append(
                            reference.scores(predicted, self.metrics[number])
                        )
        return Evaluation(
            [
                Result(name, [_joined(parts) for _, parts in sorted(own.items())])
                for (name, _), own in zip(self.specs, scores, strict=True)
            ]
        )

    def _trained(self, documents: Sequence[Document], work: Path) -> Iterable[Predictor]:
        models: dict[int, dict[str, Path]] = {}
        for recipe, (name, spec) in zip(self.recipes, self.specs, strict=True):
            first = self.recipes.index(recipe)
            if first not in models:
                twins = [document.copy(layers_only=True) for document in documents]
                fitting = Fitting(spec, twins, work / str(first), self.seed)
                models[first] = fitting.run(chosen_components(spec))
            for id, folder in models[first].items():
                spec = spec.with_parameters(id, model=folder)
            yield self._predictor(name, with_matching_models(spec))


def _bearing_on_training(spec: PipelineSpec, gold: set[str]) -> list[object]:
    """Variants that agree in these share a training. A stage whose layers are gold never runs."""

    def matters(stage: ComponentSpec) -> bool:
        return issubclass(stage.factory, Trainable) or not stage.create().provides <= gold

    components = [*spec.resources, *filter(matters, spec.stages)]
    return [(component.id, component.factory, component.parameters) for component in components]


def _joined(parts: Sequence[DocumentScores]) -> DocumentScores:
    confusion: Counter[tuple[str, str]] = Counter()
    for part in parts:
        confusion.update(part.sense_confusion)
    return parts[0]._replace(
        counts=total(p.counts for p in parts),
        sense_confusion=confusion,
        calibration=total_calibration(parts),
    )
