"""Giving a gold document what a stage requires and the corpus lacks, such as chunks."""

from collections.abc import Sequence, Set

from discas.core.document import Document
from discas.core.errors import InputError
from discas.engine.checks import Stage
from discas.engine.given_layers import RELATION_LAYERS, Given


def suppliers(document: Document, required: Set[str], earlier: Sequence[Stage]) -> list[Stage]:
    """The earlier stages that have to run, in order, for the document to have these layers."""

    def lacking(layers: Set[str]) -> set[str]:
        # Predicted relations would pass for gold ones.
        return {layer for layer in layers - RELATION_LAYERS if not document.is_annotated(layer)}

    missing, chosen = lacking(required), []
    for stage in reversed(earlier):
        if missing & stage.annotator.provides:
            chosen.append(stage)
            missing = missing - stage.annotator.provides | lacking(stage.annotator.requires)
    return chosen[::-1]


def add_layers(stage: Stage, document: Document) -> None:
    """Run a stage, and put back whatever the document had before."""
    places, relations = [token[:2] for token in document.tokens], document.relations
    names = {name for layer in document.layers for name in layer.names}
    before = Given(document, names - RELATION_LAYERS, tokens=True)
    stage.annotator.process(document)
    if places and [token[:2] for token in document.tokens] != places:
        raise InputError(f"stage '{stage.id}' changed the corpus's own tokens.", document.id)
    before.restore()
    document.relations = relations
