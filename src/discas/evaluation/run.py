"""`discas evaluate`: scoring pipelines and annotated sets against a corpus."""

import logging
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, product
from pathlib import Path
from typing import Final

from discas.core.errors import ConfigurationError, InputError
from discas.core.secret import without_secrets
from discas.engine.config.descriptors import load_pipeline
from discas.engine.failures import explain
from discas.evaluation.checked import as_gold
from discas.evaluation.metrics import METRICS
from discas.evaluation.pages import Pages
from discas.evaluation.reference import Reference, is_standoff, references, shared_metrics
from discas.evaluation.results import DocumentScores, Evaluation, Result
from discas.evaluation.systems import (
    AnnotatedSet,
    Predictor,
    System,
    is_pipeline,
    pipeline_variants,
    starts_from_text,
    variants,
)
from discas.training.corpus import Progress, layers_of, listed, no_progress, read_corpus
from discas.training.fitting import model_of
from discas.training.provenance import was_trained_on

SET_PREFIX: Final = "compared."
"""Starts the settings of an annotated set's reader, as `reader.` does those of the corpus's."""

log = logging.getLogger("discas")


def evaluate(
    systems: str | Path | Sequence[str | Path],
    corpus: str | Path,
    *,
    split: str | None = None,
    overrides: Iterable[str] = (),
    raw: bool = False,
    gold: Collection[str] = (),
    html: str | Path | None = None,
    reader: str | None = None,
    encoding: str = "utf-8",
    sense_level: int = 2,
    overwrite: bool = False,
    progress: Progress = no_progress,
) -> Evaluation:
    """Score pipelines, or annotated files and folders, on the same documents of a corpus.

    Args:
        systems: One or several pipelines, or files and folders that are annotated already.
        corpus: The gold annotation. Of a checked folder, only the checked sentences count.
        split: The split to score, or `all`. By default `dev`, or all of a corpus without splits.
        overrides: Settings as for `--set`. A key that is set twice makes variants to compare.
        raw: Whether pipelines start from the text alone.
        gold: The layers to take from the corpus: `edus`, `tree`, `connectives` or `arguments`.
        html: A folder for pages of gold against predicted.
        reader: The corpus's format, if its extension does not tell.
        encoding: That of files which are not UTF-8.
        sense_level: The level at which senses are compared, from 1 to 3.
        overwrite: Whether the pages may replace files that discas did not write.
        progress: Called with a task's name, how much of it is done, and its size.

    Returns:
        Each system's scores, and the documents that failed.
    """
    names, overrides, gold = listed(systems), listed(overrides), listed(gold)
    of_sets = [o for o in overrides if o.startswith(SET_PREFIX)]
    of_pipelines = [o for o in overrides if o not in of_sets]
    specs = {n: pipeline_variants(n, of_pipelines, reader) for n in names if is_pipeline(n)}
    if not specs and (raw or gold):
        raise ConfigurationError("--raw and --gold are for pipelines, and none is named.")
    if of_sets and all(name in specs for name in names):
        raise ConfigurationError(f"--set {of_sets[0]} is for annotated sets, and none is named.")
    # The first pipeline, if there is one, chooses the corpus's reader and language.
    _, reading = pipeline_variants(next(iter(specs), None), of_pipelines, reader)[0]
    failures: list[str] = []
    is_named, split = split is not None, split or "dev"
    read = read_corpus(
        corpus, reading, split, encoding, progress, failures, must_have_split=is_named
    )
    entries = as_gold(read, corpus)
    documents = [entry.document for entry in entries]
    layers, gold_side = layers_of(documents), references(entries, sense_level)
    for label, spec in chain(*specs.values()):
        models = filter(None, map(model_of, spec.components))
        if any(was_trained_on(model, documents) for model in models):
            log.warning("%s was trained on these documents: other text will score lower.", label)
    compared: list[System] = []
    for name in names:
        if name in specs:
            for label, spec in specs[name]:
                text_only = is_standoff(gold_side) and not gold and starts_from_text(spec)
                compared.append(Predictor(label, spec, layers, raw or text_only, gold))
            continue
        for label, settings in variants(name, of_sets):
            spec = load_pipeline(None, ["reader." + s.removeprefix(SET_PREFIX) for s in settings])
            theirs = read_corpus(name, spec, split, encoding, progress, failures)
            compared.append(AnnotatedSet(without_secrets(label), theirs, entries))
    ids = [document.id for document in documents]
    pages = Pages.for_each(Path(html), len(compared), ids, overwrite) if html else None
    return score_systems(compared, gold_side, failures, pages, progress)


def score_systems(
    systems: Sequence[System],
    corpus: Sequence[Reference],
    failures: Iterable[str] = (),
    pages: Sequence[Pages] | None = None,
    progress: Progress = no_progress,
) -> Evaluation:
    """Only the documents that every system has done count, so that the scores are comparable."""
    failures = list(failures)
    # A saved set is scored as a pipeline beside it declares, whichever is named first.
    for system, reference in product(systems, corpus):
        for layer in system.own_layers:
            reference.document.declare(layer)
    metrics = [shared_metrics(system, corpus) for system in systems]
    columns: list[dict[int, DocumentScores]] = [{} for _ in systems]
    for number, system in enumerate(systems):
        predictions = system.predictions(reference.document for reference in corpus)
        for index, (reference, predicted) in enumerate(zip(corpus, predictions, strict=True)):
            progress(system.name, index + 1, len(corpus))
            if isinstance(predicted, Exception):
                failures.append(f"{reference.document.id} ({system.name}): {explain(predicted)}")
            elif predicted is not None:
                try:
                    columns[number][index] = reference.scores(predicted, metrics[number])
                except InputError as error:
                    failures.append(str(error))
                    continue
                if pages:
                    shown = reference.annotated(metrics[number]).keys() & METRICS.keys()
                    pages[number].add(reference, predicted, shown)
        if pages:
            pages[number].finish()
    done = [index for index in range(len(corpus)) if all(index in column for column in columns)]
    if not done:
        raise InputError(failures[-1] if failures else "the sets have no document in common.")
    results = [
        Result(system.name, [column[index] for index in done])
        for system, column in zip(systems, columns, strict=True)
    ]
    return Evaluation(results, failures)
