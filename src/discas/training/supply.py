"""Giving a gold document what a stage requires and the corpus lacks, such as chunks."""

from collections.abc import Sequence, Set
from typing import Final

from discas.core.document import Document
from discas.core.errors import InputError
from discas.engine.checks import Stage
from discas.engine.keeping import RELATION_LAYERS

_TOKEN_FIELDS: Final = {
    "Token:lemma": ("lemma",),
    "Token:pos": ("upos", "xpos", "feats"),
    "Dependency": ("head", "deprel"),
}
_ATTRIBUTES: Final = ("sentences", "constituents", "chunks", "boundaries", "edus")


def suppliers(document: Document, required: Set[str], earlier: Sequence[Stage]) -> list[Stage]:
    """The earlier stages that have to run, in order, for the document to have these layers."""

    def lacking(layers: Set[str]) -> set[str]:
        # A document without relations is not unannotated: it has none.
        return {layer for layer in layers - RELATION_LAYERS if not document.has(layer)}

    missing, chosen = lacking(required), []
    for stage in reversed(earlier):
        if missing & stage.annotator.provides:
            chosen.append(stage)
            missing = missing - stage.annotator.provides | lacking(stage.annotator.requires)
    return chosen[::-1]


def add_layers(stage: Stage, document: Document) -> None:
    """Run a stage, and put back whatever the document had before."""
    tokens, relations = document.tokens, document.relations
    given = {name: getattr(document, name) for name in _ATTRIBUTES}
    fields = [f for layer, names in _TOKEN_FIELDS.items() if document.has(layer) for f in names]
    stage.annotator.process(document)
    if tokens and document.tokens != tokens:
        if [token[:2] for token in document.tokens] != [token[:2] for token in tokens]:
            raise InputError(f"stage '{stage.id}' changed the corpus's own tokens.", document.id)
        document.tokens = [
            new._replace(**{field: getattr(old, field) for field in fields})
            for old, new in zip(tokens, document.tokens, strict=True)
        ]
    for name, values in given.items():
        if values:
            setattr(document, name, values)
    document.relations = relations
