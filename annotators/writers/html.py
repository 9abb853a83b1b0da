"""The analysis as web pages."""

from collections.abc import Iterable, Iterator

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.io import Rendered, Writer
from discas.views.html import analysis, index


class HtmlWriter(Writer[Parameters]):
    """A self-contained page for each document, and an index of them."""

    def render(self, document: Document) -> Rendered:
        page = analysis(document)
        return Rendered({"{name}.html": page.html.encode()}, page.entry)

    def collect(self, parts: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, Iterable[bytes]]]:
        yield index(parts)
