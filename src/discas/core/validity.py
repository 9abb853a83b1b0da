"""What must hold of a document's layers, whoever wrote them."""

from collections.abc import Iterator, Set
from typing import Any

from discas.core.annotator import Annotator, Trainable
from discas.core.document import Document
from discas.core.errors import InputError, unknown_name
from discas.core.pdtb_senses import PDTB3_SENSES, canonical, is_known


def faults(document: Document) -> Iterator[str]:
    """Each rule that the document breaks."""
    for layer in document.layers:
        yield from layer.faults(document.get(layer), document)


def senses_of(document: Document) -> set[str]:
    return {sense for relation in document.relations for sense in relation.senses}


def unknown_senses(annotator: Annotator[Any], new: Set[str]) -> Iterator[str]:
    # A stage that learns has the labels of its corpus.
    for sense in () if isinstance(annotator, Trainable) else sorted(new, key=str):
        is_standard = isinstance(sense, str) and is_known(sense) and canonical(sense) == sense
        if not is_standard and sense not in annotator.own_senses:
            choices = (*PDTB3_SENSES, *annotator.own_senses)
            yield (
                f"it gave an {unknown_name('sense', str(sense)[:80], choices)} "
                "A stage with other senses lists them in its `own_senses`"
            )


def process_checked(annotator: Annotator[Any], document: Document) -> None:
    """Run a stage, and refuse a plug-in's invalid result. Tests hold our own stages to this."""
    if type(annotator).__module__.startswith("discas."):
        annotator.process(document)
        return
    before = {layer.name: document.get(layer) for layer in document.layers}
    senses = senses_of(document)
    annotator.process(document)
    for layer in document.layers:
        if (values := document.get(layer)) != before.get(layer.name, ()):
            # What was wrong with the input is not this stage's fault.
            inherited = set(layer.faults(before.get(layer.name, ()), document))
            for fault in layer.faults(values, document):
                if fault not in inherited:
                    raise InputError(f"it left an invalid layer: {fault}.")
    for fault in unknown_senses(annotator, senses_of(document) - senses):
        raise InputError(f"{fault}.")
