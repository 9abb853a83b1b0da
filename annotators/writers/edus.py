"""Formats that hold a text with its EDUs."""

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.io import Rendered, Writer
from discas.core.spans import edu_parents
from discas.formats.gold import crossing_edus
from discas.formats.losses import CROSSING, SYNTAX, exact_bytes, lost
from discas.formats.plain import in_sentences
from discas.formats.rst.brackets import format_brackets


def _losses(document: Document) -> list[str]:
    crossing = [CROSSING] if crossing_edus(document.edus) else []
    return lost(document, *SYNTAX, "EDU labels", "relations", "confidences") + crossing


class BracketWriter(Writer[Parameters]):
    def render(self, document: Document) -> Rendered:
        content = exact_bytes(format_brackets(document))
        return Rendered({"{name}.brackets": content}, losses=tuple(_losses(document)))


class Rs3Writer(Writer[Parameters]):
    """Segments to start an RST annotation from. A document without EDUs gives its sentences."""

    def render(self, document: Document) -> Rendered:
        from discas.formats.rst.rs3 import format_rs3

        losses = ["the text's spacing", *_losses(document)]
        if any(parent is not None for parent in edu_parents(document.edus)):
            losses.append("the nesting of EDUs (each part becomes a segment)")
        return Rendered({"{name}.rs3": format_rs3(in_sentences(document))}, losses=tuple(losses))
