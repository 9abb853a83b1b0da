"""The readable analysis."""

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.io import Rendered, Writer
from discas.views.text import render_text


class TextWriter(Writer[Parameters]):
    """Nested EDUs in brackets, then each relation."""

    def render(self, document: Document) -> Rendered:
        return Rendered({"{name}.analysis.txt": render_text(document).encode()})
