"""What must hold of a document's layers, whoever wrote them."""

from collections.abc import Iterator

from discas.core.document import Document


def faults(document: Document) -> Iterator[str]:
    """Each rule that the document breaks."""
    for layer in document.layers:
        yield from layer.faults(document.get(layer), document)
