"""discas's own JSON, and JSON Lines."""

import re
from collections.abc import Iterator
from pathlib import Path

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.reader_writer import Reader, ReadOptions, Source
from discas.formats.native.json_input import read_json, scan_json, scan_json_lines
from discas.formats.pdtb.conll_input import parses_file
from discas.formats.treebanks.conllu import SYNTAX_LAYERS

_OTHER_JSON = re.compile(rb'[{,]\s*"(?:%TYPES|%HEADER|%FEATURE_STRUCTURES|DocID)"\s*:')


class JsonReader(Reader[Parameters]):
    provides = SYNTAX_LAYERS
    suffixes = (".json",)

    @classmethod
    def claims(cls, path: Path) -> bool:
        if not super().claims(path) or parses_file(path):
            return False
        try:
            if path.is_file():
                with path.open("rb") as file:
                    start = file.read(200)
                # A document's metadata may well have a key DocID.
                return b'"format_version"' in start or not _OTHER_JSON.search(start)
        except OSError:
            pass  # Reading it will name the cause.
        return True

    def scan(self, path: Path, options: ReadOptions) -> Iterator[Source]:
        return scan_json(path, options.encoding)

    def read(self, source: Source, options: ReadOptions) -> Document:
        return read_json(source, options)


class JsonLinesReader(Reader[Parameters]):
    """A document a line: `id` and `text`, or all that the JSON format has."""

    provides = SYNTAX_LAYERS
    suffixes = (".jsonl", ".ndjson")

    def scan(self, path: Path, options: ReadOptions) -> Iterator[Source]:
        return scan_json_lines(path, options.encoding)

    def read(self, source: Source, options: ReadOptions) -> Document:
        return read_json(source, options)
