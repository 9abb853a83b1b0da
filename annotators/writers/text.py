"""The readable analysis."""

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.io import EVERY_LAYER, OTHER_TYPES, Rendered, Writer
from discas.views.text import render_text


class TextWriter(Writer[Parameters]):
    """Nested EDUs in brackets, then each relation, then the tree."""

    # A view is not meant to be read back, so it loses nothing.
    holds = frozenset({EVERY_LAYER, OTHER_TYPES})

    def render(self, document: Document) -> Rendered:
        return Rendered({"{name}.analysis.txt": render_text(document).encode()})
