"""PDTB-3 pipe files with their raw text."""

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.reader_writer import Rendered, Writer
from discas.formats.losses import SYNTAX, exact_bytes, lost
from discas.formats.pdtb.pipe import format_pipes


class PdtbWriter(Writer[Parameters]):
    def render(self, document: Document) -> Rendered:
        files = {"{name}.pipe": format_pipes(document), "{name}.txt": document.text}
        return Rendered(
            {name: exact_bytes(text) for name, text in files.items()},
            losses=tuple(lost(document, *SYNTAX, "EDUs", "confidences")),
        )
