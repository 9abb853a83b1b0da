"""The analysis as web pages."""

from collections.abc import Iterable, Iterator

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.reader_writer import EVERY_LAYER, OTHER_TYPES, Rendered, Writer
from discas.views.corpus import collection_files
from discas.views.html import analysis, in_folder


class HtmlWriter(Writer[Parameters]):
    """A page for each document, and an index that searches and counts them."""

    # A view is not meant to be read back, so it loses nothing.
    holds = frozenset({EVERY_LAYER, OTHER_TYPES})

    def render(self, document: Document) -> Rendered:
        page = analysis(document)
        return Rendered({"{name}.html": page.html.encode()}, page.entry)

    def placed(self, content: bytes, name: str) -> bytes:
        return in_folder(content, name, self.batch_size)

    def collect(self, parts: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, Iterable[bytes]]]:
        return collection_files(parts)
