"""The readable analysis."""

from pydantic import Field

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.reader_writer import EVERY_LAYER, OTHER_TYPES, Rendered, Writer
from discas.views.text import render_text


class TextParameters(Parameters):
    width: int = Field(
        0, ge=0, description="Wrap at this many columns; 0 does not. A terminal gives its own."
    )


class TextWriter(Writer[TextParameters]):
    """Nested EDUs in brackets, then each relation, then the tree."""

    Parameters = TextParameters
    # A view is not meant to be read back, so it loses nothing.
    holds = frozenset({EVERY_LAYER, OTHER_TYPES})

    def render(self, document: Document) -> Rendered:
        text = render_text(document, self.parameters.width)
        return Rendered({"{name}.analysis.txt": text.encode()})
