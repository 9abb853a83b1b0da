"""Corrected documents as gold: only what a person has checked is scored or learned from."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final

from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.layers.edus import EDUS
from discas.core.layers.relations import RELATIONS
from discas.core.spans import runs as runs_of
from discas.core.values import Relation, Span
from discas.evaluation.counts import Counts
from discas.evaluation.edu_metrics import score_edus
from discas.evaluation.folds import excerpt
from discas.review import coverage
from discas.review.checks import read_checks
from discas.review.coverage import Task
from discas.storage.corrections import checkers
from discas.training.corpus import Entry

_LAYERS: Final[dict[Task, tuple[str, ...]]] = {"relations": RELATIONS.names, "edus": ("EDU",)}
_NEVER_CHECKED: Final = ("Boundary", "Tree", "Link")

log = logging.getLogger("discas")


def as_gold(entries: Sequence[Entry], corpus: str | Path) -> list[Entry]:
    """A corpus as people have checked it. One that nobody was to check stays as it is.

    In a folder with corrections, those take the place of the model's analyses. A partly checked
    document keeps its whole text, as context, but only the annotation that was checked.
    """
    gold, left_out = [], 0
    for entry, is_uncorrected in _with_corrections(entries, Path(corpus).absolute()):
        document = entry.document
        document.clear(*document.unchecked)
        if not (is_uncorrected or coverage.is_for_checking(document)):
            gold.append(entry)
        elif not is_uncorrected and any(coverage.checked_ranges(document, own) for own in _LAYERS):
            gold.append(entry._replace(document=_checked_only(document)))
        else:
            left_out += 1
    if not gold:
        raise InputError("nothing here has been checked yet. Run `discas review` on it.", corpus)
    if left_out:
        log.info("Left out %d document(s) that nobody has checked.", left_out)
    return gold


def _with_corrections(entries: Sequence[Entry], corpus: Path) -> Iterator[tuple[Entry, bool]]:
    """Each entry or its correction, and whether it is an analysis that still lacks one."""
    above = {own for path in {e.path for e in entries} for own in path.absolute().parents}
    reviewed = [own for own in above if own.is_relative_to(corpus) and checkers(own)]
    corrections: dict[tuple[Path, str], list[Document]] = defaultdict(list)
    for folder in reviewed:
        for check in read_checks(folder):
            corrections[folder, check.corrected.id].append(check.corrected)
    versions: dict[tuple[Path, str], dict[str, Entry]] = defaultdict(dict)
    for entry in entries:
        if place := next((own for own in entry.path.absolute().parents if own in reviewed), None):
            # A folder may hold one document in several formats.
            versions[place, entry.document.id].setdefault(entry.document.text, entry)
        else:
            yield entry, False
    for key, by_text in versions.items():
        first = next(iter(by_text.values()))
        for corrected in corrections[key]:
            yield by_text.get(corrected.text, first)._replace(document=corrected), False
        yield from [(first, True)] * (len(by_text) - len(corrections[key]))


def _checked_only(gold: Document) -> Document:
    kept = within_checked(gold, gold)
    for task, layers in _LAYERS.items():
        if not coverage.checked_ranges(gold, task):
            kept.clear(*layers)
    return kept


def within_checked(gold: Document, other: Document) -> Document:
    """`other`, which has the gold's tokens, with what starts where the gold was checked."""
    kept = other.copy(layers_only=True)
    kept.clear(*_NEVER_CHECKED)
    relations, edus = (_checked_tokens(gold, task) for task in coverage.TASKS)
    kept.put_back(RELATIONS, [own for own in other.relations if own.anchor in relations])
    kept.put_back(EDUS, [edu for edu in other.edus if edu.start in edus])
    kept.mark_annotated(*filter(other.is_annotated, RELATIONS.names))
    return kept


def score_checked_segments(gold: Document, predicted: Document) -> dict[str, Counts]:
    """The metrics that go by every token, to which an unchecked stretch would add right answers."""
    runs = _checked_runs(gold, "edus")
    if not runs:
        return {}
    scores = score_edus(*(_cut(side, runs) for side in (gold, predicted)))
    return {metric: scores[metric] for metric in ("segment", "well_formed")}


def for_training(entries: Sequence[Entry], corpus: str | Path) -> list[Entry]:
    """`as_gold`, with each run of checked sentences as a document of its own.

    Unchecked context would teach a model that it has no connectives and no EDUs.
    """
    return [
        entry._replace(document=part)
        for entry in as_gold(entries, corpus)
        for part in (
            _parts(entry.document) if coverage.is_for_checking(entry.document) else [entry.document]
        )
    ]


def _parts(gold: Document) -> Iterator[Document]:
    runs = {task: _checked_runs(gold, task) for task in coverage.TASKS}
    for run in dict.fromkeys(run for own in runs.values() for run in own):
        is_whole = run == (0, len(gold.tokens))
        part = gold.copy(layers_only=True) if is_whole else _cut(gold, [run])
        part.metadata = {k: v for k, v in gold.metadata.items() if not k.startswith("check")}
        for task, layers in _LAYERS.items():
            if run not in runs[task]:
                part.clear(*layers)
        yield part


def _cut(document: Document, runs: Sequence[Span]) -> Document:
    run_of = {token: run for run in runs for token in range(*run)}

    def inside(relation: Relation) -> Relation:
        run = run_of.get(relation.anchor)
        arg1, arg2 = (
            part if all(run_of.get(token) == run for token in part) else ()
            for part in (relation.arg1, relation.arg2)
        )
        # A connective is one without its arguments too. Any other relation is left out whole.
        return relation._replace(arg1=arg1, arg2=arg2) if relation.connective else relation

    cut = document.copy(layers_only=True)
    edus = (edu for edu in document.edus if edu.start in run_of)
    cut.put_back(EDUS, {edu._replace(stop=min(edu.stop, run_of[edu.start].stop)) for edu in edus})
    cut.put_back(RELATIONS, map(inside, document.relations))
    cut.sentences = [
        Span(start, min(stop, run_of[start].stop))
        for start, stop in document.sentences
        if start in run_of
    ]
    return excerpt(cut, runs)


def _checked_tokens(gold: Document, task: Task) -> set[int]:
    ranges = coverage.checked_ranges(gold, task)
    return {at for at, token in enumerate(gold.tokens) if coverage.covers(ranges, token.begin)}


def _checked_runs(gold: Document, task: Task) -> list[Span]:
    return runs_of(sorted(_checked_tokens(gold, task)))
