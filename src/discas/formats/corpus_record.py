"""What a corpus is annotated for, where its documents do not say so themselves."""

from collections.abc import Sequence

from discas.core.document import Document
from discas.core.layers.relations import RELATIONS


def infer_annotated(documents: Sequence[Document]) -> None:
    """Take a document that has relations, but no record, as annotated like the others.

    So one that has explicit relations alone, in a corpus with implicit ones, has none of those.
    """
    parts = [part for part in RELATIONS.names if any(d.is_annotated(part) for d in documents)]
    for document in documents:
        if document.relations and {*document.marked_layers}.isdisjoint(RELATIONS.names):
            document.mark_annotated(*parts)
