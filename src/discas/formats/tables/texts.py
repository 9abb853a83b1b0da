"""Tables with a text in each row."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from discas.core.document import Document
from discas.core.errors import NotDocumentsError
from discas.core.reader_writer import Source
from discas.formats.sources import bytes_of
from discas.formats.tables.records import Record
from discas.formats.tables.values import tidy


def scan_rows(records: Iterable[Record], path: Path, id_column: str | None) -> Iterator[Source]:
    """Rows without an id are named after the file, and counted from 1."""
    for number, record in enumerate(records, 1):
        column = record.column(id_column or "id")
        if id_column and not column:
            raise NotDocumentsError(
                f"it has no column '{id_column}'. Its columns are: {', '.join(record.cells)}. "
                "Name one of them with --set reader.id=COLUMN.",
                path,
            )
        if record.key_is_error:
            continue
        row = {"text": record.cells[record.key], "metadata": record.metadata(record.key, column)}
        id = tidy(record.cells.get(column or "", "")) or f"{path.stem}-{number}"
        yield Source(id, path, record.line, json.dumps(row, ensure_ascii=False).encode())


def read_row(source: Source, language: str) -> Document:
    row = json.loads(bytes_of(source))
    document = Document(row["text"], source.id, language)
    document.metadata = row["metadata"]
    if not document.text.strip():
        document.notices.append("the row has no text.")
    return document
