"""Whether every stage gets what it requires: for a whole pipeline, and for each document."""

import logging
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

from discas.core import limits
from discas.core.annotator import Annotator, is_optional
from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError, unknown_name
from discas.core.layers.built_in import DISCOURSE_LAYERS, LAYERS
from discas.engine.given_layers import keep_choice

log = logging.getLogger("discas")


@dataclass(frozen=True)
class Stage:
    id: str
    annotator: Annotator[Any]


def without_idle(stages: Sequence[Stage], given: Set[str]) -> list[Stage]:
    """Without the optional stages that require what neither the input nor any stage provides."""
    available = set(given).union(*(stage.annotator.provides for stage in stages))
    for stage in stages:
        lacking = stage.annotator.requires - available
        if lacking and is_optional(stage.annotator, stage.annotator.parameters):
            log.warning("The stage '%s' is left out: nothing provides %s.", stage.id, min(lacking))
            return without_idle([other for other in stages if other is not stage], given)
    return list(stages)


def check_pipeline(
    name: str, stages: Sequence[Stage], resources: Mapping[str, object], given: Set[str]
) -> None:
    """Report every gap at once. `given` is what the input can bring."""
    gaps = []
    available = set(given)
    for position, stage in enumerate(stages):
        annotator = stage.annotator
        for layer in sorted(annotator.requires | annotator.provides):
            if layer not in LAYERS and "." not in layer:
                gaps.append(
                    f"stage '{stage.id}' declares an {unknown_name('layer', layer, LAYERS)}"
                )
        for layer in sorted(annotator.requires - available):
            later = [s.id for s in stages[position + 1 :] if layer in s.annotator.provides]
            fix = f"Move it after '{later[0]}'" if later else "Add a stage that provides it"
            if layer in DISCOURSE_LAYERS or layer not in LAYERS:
                fix += f", or take it from the input with --keep {keep_choice(layer)}"
            gaps.append(
                f"stage '{stage.id}' requires {layer}, which neither the reader nor an earlier "
                f"stage provides. {fix}."
            )
        gaps += [
            f"stage '{stage.id}' needs the resource '{need}'. Declare it under `resources`."
            for need in annotator.needs
            if need not in resources
        ]
        available |= annotator.provides
    if gaps:
        raise ConfigurationError("the pipeline cannot run:\n  " + "\n  ".join(gaps), name)


def check_document(document: Document, stages: Iterable[Stage]) -> None:
    """Report what the stages require of the input, and this document lacks."""
    parts = {part.name: part for layer in document.layers for part in layer.parts}
    in_words = {n: parts[n].in_words for n in (*LAYERS, *parts) if parts[n].in_words}
    provided: set[str] = set()
    missing: dict[str, str] = {}
    for stage in stages:
        for layer in in_words.keys() & stage.annotator.requires - provided:
            if not document.is_annotated(layer):
                missing.setdefault(layer, stage.id)
        provided |= stage.annotator.provides
    if not missing:
        return
    if missing.keys() == {"Constituent"}:
        fix = "Put the Penn trees of X.conllu in X.ptb beside it, or use a pipeline that needs none"
    elif len(missing) == 1 and ((only := next(iter(missing))) in DISCOURSE_LAYERS or "." in only):
        fix = (
            f"Add stages that find {in_words[only]}, or give input that has them and pass "
            f"--keep {keep_choice(only)}"
        )
    else:
        fix = "Give it parsed text (CoNLL-U), or use a pipeline for raw text, such as en or fr"
    lacks = ", ".join(words for layer, words in in_words.items() if layer in missing)
    needers = ", ".join(dict.fromkeys(missing.values()))
    raise InputError(
        f"the document has no {lacks}, which the pipeline needs (for {needers}). {fix}."
    )


def check_size(document: Document) -> None:
    if len(document.text) > limits.MAX_DOCUMENT_CHARACTERS:
        raise InputError(
            f"the document has {len(document.text):,} characters, and the limit is "
            f"{limits.MAX_DOCUMENT_CHARACTERS:,}. Split it into several documents."
        )


def check_sentences(document: Document) -> None:
    for start, stop in document.sentences:
        if stop - start > limits.MAX_SENTENCE_TOKENS:
            raise InputError(
                f"the sentence that starts {document.covered_text(start, start + 5)[:60]!r} has "
                f"{stop - start:,} tokens, and the limit is {limits.MAX_SENTENCE_TOKENS:,}. "
                "Split it into several sentences."
            )
