"""discas's own JSON, and JSON Lines."""

from collections.abc import Iterable, Iterator

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.reader_writer import EVERY_LAYER, Rendered, Writer
from discas.formats.native.json_output import json_line, to_json


class JsonWriter(Writer[Parameters]):
    holds = frozenset({EVERY_LAYER})

    def render(self, document: Document) -> Rendered:
        return Rendered({"{name}.json": json_line(to_json(document))})


class JsonLinesWriter(Writer[Parameters]):
    holds = frozenset({EVERY_LAYER})

    def render(self, document: Document) -> Rendered:
        return Rendered(part=json_line(to_json(document)))

    def collect(self, parts: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, Iterable[bytes]]]:
        yield "output.jsonl", (part for _, part in parts)
