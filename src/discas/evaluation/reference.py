"""The gold side of an evaluation: each document's genre and conventions, and its scoring."""

import logging
import re
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Final, NamedTuple

from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError
from discas.evaluation.alignment import align
from discas.evaluation.checked import score_checked_segments, within_checked
from discas.evaluation.metrics import METRICS, Convention, score, scored_layers
from discas.evaluation.relation_metrics import SENSE_PREFIX, calibrate, sense_confusion
from discas.evaluation.results import DocumentScores
from discas.evaluation.systems import System
from discas.formats.pdtb.conll_input import parses_file
from discas.review.coverage import is_for_checking
from discas.training.corpus import Entry, layers_of

_GENRE_IN_ID: Final = re.compile(r"(?:GUM|GENTLE)_([a-z]+)_|(news|geop|ling)_|(wik)\d_")
Metrics = Mapping[str, tuple[str, ...]]
"""Each metric with the layers that it scores."""

log = logging.getLogger("discas")


class Reference(NamedTuple):
    document: Document
    genre: str = ""
    convention: Convention = "pdtb"
    sense_level: int = 2

    def annotated(self, metrics: Metrics) -> Metrics:
        """Those of the metrics whose layers this document is annotated for."""
        # A person who checks an analysis does not judge its tokens or sentences.
        unjudged = ("Token", "Sentence", "Boundary") if is_for_checking(self.document) else ()
        return {
            metric: layers
            for metric, layers in metrics.items()
            if all(self.document.is_annotated("EDU" if n == "Boundary" else n) for n in layers)
            and set(layers).isdisjoint(unjudged)
        }

    def counted(self, predicted: Document) -> Document:
        """The prediction over the gold's tokens, without what the gold was not checked for."""
        aligned = align(self.document, predicted)
        return within_checked(self.document, aligned) if is_for_checking(self.document) else aligned

    def scores(self, predicted: Document, metrics: Metrics) -> DocumentScores:
        gold, metrics = self.document, self.annotated(metrics)
        rules = self.convention, self.sense_level
        aligned = self.counted(predicted)
        if is_for_checking(gold):
            counts = score(gold, aligned, *rules) | score_checked_segments(gold, aligned)
        else:
            counts = score(gold, predicted, *rules)
        return DocumentScores(
            gold.id,
            self.genre,
            {
                m: counts[m]
                for m in counts
                if ("parser" if m.startswith(SENSE_PREFIX) else m) in metrics
            },
            sense_confusion(gold, aligned, *rules) if "parser" in metrics else {},
            calibrate(gold, aligned, *rules) if "parser" in metrics else {},
        )


def references(entries: Sequence[Entry], sense_level: int = 2) -> list[Reference]:
    if sense_level not in (1, 2, 3):
        raise ConfigurationError(f"the level of senses is 1, 2 or 3, not {sense_level}.")
    in_folders = len({entry.folder for entry in entries}) > 1
    return [
        Reference(
            entry.document,
            entry.folder if in_folders else _genre(entry.document.id),
            _convention(entry),
            sense_level,
        )
        for entry in entries
    ]


def _genre(document_id: str) -> str:
    match = _GENRE_IN_ID.match(document_id)
    return (match[1] or match[2] or "wiki") if match else ""


def _convention(entry: Entry) -> Convention:
    name = entry.path.name.lower().removesuffix(".gz")
    if parses_file(entry.path):
        return "conll"
    if entry.reader == "pdtb":
        return "pipe"
    # Outside a GUM checkout, these files can mark connectives only as DISRPT does.
    if name.endswith((".conllu", ".conll", ".tok", ".rels")) and entry.reader != "gum":
        return "disrpt"
    return "pdtb"


def is_standoff(corpus: Sequence[Reference]) -> bool:
    """Whether the gold is over raw text. Its tokens are then ours, cut at the annotated spans."""
    return all(reference.convention == "pipe" for reference in corpus)


def shared_metrics(system: System, corpus: Sequence[Reference]) -> Metrics:
    """The metrics that the gold has the layers for, and that score the system's own work."""
    documents = [reference.document for reference in corpus]
    for document, layer in product(documents, system.own_layers):
        document.declare(layer)
    known = {**METRICS} | {
        m: (each.name,) for each in scored_layers(documents) for m in each.metrics
    }
    gold = layers_of(documents)
    if "EDU" in gold:
        gold.add("Boundary")
    if is_standoff(corpus):
        gold.discard("Token")
    if all(map(is_for_checking, documents)):
        gold -= {"Token", "Sentence", "Boundary"}
    shared = gold & (system.layers | system.given)
    metrics = {
        metric: layers
        for metric, layers in known.items()
        if shared.issuperset(layers) and not system.layers.isdisjoint(layers)
    }
    if not metrics:
        ours, theirs = (
            ", ".join(sorted(side - {"Boundary"} & set().union(*known.values()))) or "nothing"
            for side in (system.layers, gold)
        )
        raise InputError(
            f"there is nothing to score: {system.name} adds {ours}, and the corpus has {theirs}. "
            "Give a corpus that is annotated for the same layers."
        )
    if partial := sum(len(reference.annotated(metrics)) < len(metrics) for reference in corpus):
        log.warning(
            "%d document(s) are not annotated for every layer, and count only for those that they "
            "have.",
            partial,
        )
    return metrics
