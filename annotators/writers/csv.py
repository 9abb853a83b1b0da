"""A table of relations, and one of EDUs."""

import codecs
import json
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import ClassVar

from discas.core.annotator import Parameters
from discas.core.document import Document
from discas.core.reader_writer import Rendered, Writer
from discas.formats.losses import SYNTAX, lost
from discas.formats.native.json_output import json_line
from discas.formats.tables import edus, relations
from discas.formats.tables.rows import Cell, Row, csv_lines, with_metadata


class _TableWriter(Writer[Parameters]):
    """A part is a line with the rows and then, if there is any, a line with the metadata."""

    file: ClassVar[str]
    columns: ClassVar[Sequence[str]]

    @abstractmethod
    def rows(self, document: Document) -> Iterable[Row]: ...

    @abstractmethod
    def losses(self, document: Document) -> tuple[str, ...]: ...

    def render(self, document: Document) -> Rendered:
        metadata = json_line(dict(document.metadata)) if document.metadata else b""
        part = json_line(list(self.rows(document))) + metadata
        return Rendered(part=part, losses=self.losses(document))

    def collect(self, parts: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, Iterable[bytes]]]:
        keys = list(dict.fromkeys(key for _, part in parts for key in _metadata(part)))
        documents = ((_metadata(part), _named_rows(name, part)) for name, part in parts)
        lines = csv_lines(with_metadata(self.columns, keys, documents))
        # Without the byte order mark, Excel does not read UTF-8.
        yield self.file, chain([codecs.BOM_UTF8 + next(lines)], lines)


def _metadata(part: bytes) -> dict[str, Cell]:
    return dict(json.loads(part.partition(b"\n")[2] or b"{}"))


def _named_rows(name: str, part: bytes) -> list[Row]:
    return [[name, *row] for row in json.loads(part.partition(b"\n")[0])]


class CsvWriter(_TableWriter):
    file, columns = "relations.csv", relations.COLUMNS

    def rows(self, document: Document) -> Iterable[Row]:
        return relations.relation_rows(document)

    def losses(self, document: Document) -> tuple[str, ...]:
        return "the text outside relations", *lost(document, *SYNTAX, "EDUs")


class EduCsvWriter(_TableWriter):
    file, columns = "edus.csv", edus.COLUMNS

    def rows(self, document: Document) -> Iterable[Row]:
        return edus.edu_rows(document)

    def losses(self, document: Document) -> tuple[str, ...]:
        return "the text outside EDUs", *lost(document, *SYNTAX, "relations")
