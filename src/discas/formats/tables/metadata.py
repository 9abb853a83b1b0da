"""Joining a table of metadata to documents, by their ids."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Final

from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError
from discas.formats.tables.records import Record, records
from discas.formats.tables.values import Value, tidy

_ID_COLUMNS: Final = ("id", "document", "doc_id", "file", "filename", "file name", "path")
_EXTENSION: Final = re.compile(
    r"\.(docx?|odt|pdf|x?html?|md|markdown|srt|vtt|txt|json|conllu|xmi)$"
)
_WHOLE_NUMBER: Final = re.compile(r"([0-9]+)(?:[.,]0+)?")
_EXAMPLES: Final = 10


def _loosely(id: str) -> str:
    """What is left of an id that a spreadsheet, or whoever filled it in, may have changed."""
    id = _EXTENSION.sub("", tidy(id).casefold().replace("\\", "/").removeprefix("./"))
    return number[1].lstrip("0") or "0" if (number := _WHOLE_NUMBER.fullmatch(id)) else id


def _some(names: Sequence[str], count: int) -> str:
    more = f" and {count - _EXAMPLES:,} more" if count > _EXAMPLES else ""
    return ", ".join(names[:_EXAMPLES]) + more


class MetadataTable:
    """A CSV, TSV or XLSX file with a row for each document. It remembers who found a partner."""

    def __init__(self, path: Path, encoding: str = "utf-8") -> None:
        self.path = path
        self._rows: dict[str, dict[str, Value]] = {}
        self._alike: dict[str, list[str]] = {}
        self._uses: Counter[str] = Counter()
        self._lines_without_id: list[str] = []
        self._strangers: list[str] = []
        self._stranger_count = 0
        if not path.is_file():
            raise ConfigurationError("there is no such table.", path)
        fix = "Give that name to the column with the documents' ids or file names."
        workbook = path.suffix.lower() not in (".csv", ".tsv", ".txt", ".tab", "")
        try:
            for record in records(path, _ID_COLUMNS, fix, workbook=workbook, encoding=encoding):
                self._add(record)
        except InputError as error:
            raise ConfigurationError(str(error)) from None

    def _add(self, record: Record) -> None:
        id, values = tidy(record.cells[record.key]), record.metadata(record.key)
        if not id:
            self._lines_without_id.append(f"line {record.line}")
        elif id not in self._rows:
            self._rows[id] = values
            self._alike.setdefault(_loosely(id), []).append(id)
        elif self._rows[id] != values:
            sheet = f" (sheet {record.sheet})" if record.sheet else ""
            raise InputError(
                f"the id '{id}'{sheet} has an earlier row with other values. Keep one of them or, "
                "for namesakes in different folders, write their paths, such as class-a/essay1.",
                self.path,
                record.line,
            )

    def _partner(self, id: str, path: str) -> str | None:
        names, file = [tidy(id)], PurePosixPath(path)
        # The path of a file that holds many documents names none of them.
        if path and tidy(file.stem) == names[0]:
            names = [tidy(path), tidy(str(file.parent / file.stem)), tidy(file.name), *names]
        for name in names:
            if name in self._rows:
                return name
        for name in names:
            if len(alike := self._alike.get(_loosely(name), [])) == 1:
                return alike[0]
        return None

    def values_for(self, id: str, path: str = "") -> dict[str, Value]:
        """The row of one document, whose file has this path below the input folder."""
        partner = self._partner(id, path)
        if partner is None:
            self._stranger_count += 1
            if len(self._strangers) < _EXAMPLES:
                self._strangers.append(id)
            return {}
        self._uses[partner] += 1
        return self._rows[partner]

    def join(self, document: Document) -> Document:
        """Add its row to a document's metadata. The table wins where both have a key."""
        path = str(document.metadata.get("path", ""))
        document.metadata.update(self.values_for(document.id, path))
        return document

    def warnings(self) -> Iterator[str]:
        """What found no partner, or several, once every document has been joined."""
        unused = [id for id in self._rows if id not in self._uses] + self._lines_without_id
        shared = [id for id, uses in self._uses.items() if uses > 1]
        for names, count, what in (
            (self._strangers, self._stranger_count, "document(s) have no row"),
            (unused, len(unused), "row(s) match no document"),
            (shared, len(shared), "row(s) match several documents"),
        ):
            if count:
                yield f"{self.path}: {count:,} {what}: {_some(names, count)}."
