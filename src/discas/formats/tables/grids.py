"""The rows of CSV, TSV and XLSX files, as text and before any header is known."""

import csv
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime, time
from functools import partial
from pathlib import Path
from typing import Any, Final, NamedTuple

from discas.core import limits
from discas.formats.documents.packages import Kind, library_faults, open_package
from discas.formats.sources import stream_text

_EXCEL: Final = Kind("an Excel workbook", ".xlsx")
_BAD_BYTE: Final = re.compile("[\ud800-\udfff]")
_SEPARATOR_LINE: Final = re.compile(r'"?sep=.?"?\s*', re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]
    fault: str = ""


@dataclass(frozen=True)
class Grid:
    rows: Callable[[], Iterator[Row]]
    """Those that are not empty, from the first each time."""
    sheet: str = ""
    delimiter: str = ""


def delimited_grids(path: Path, encoding: str) -> list[Grid]:
    """The file as each delimiter would cut it, the likeliest first."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_DOCUMENT_CHARACTERS))
    delimiters = "\t,;" if path.suffix.lower() == ".tsv" else ",;\t"
    return [Grid(partial(_delimited, path, encoding, each), delimiter=each) for each in delimiters]


def _delimited(path: Path, encoding: str, delimiter: str) -> Iterator[Row]:
    rows = partial(_parsed, path, encoding, delimiter)
    # Spreadsheets quote the cells of a TSV file. Scripts do not, and then a quote is text.
    quoted = delimiter != "\t" or not any(row.fault for row in rows(True))
    for row in rows(quoted):
        is_hint = row.line == 1 and _SEPARATOR_LINE.fullmatch(delimiter.join(row.cells))
        if any(map(_BAD_BYTE.search, row.cells)):
            fault = (
                f"the text is not {encoding}. Save it as CSV UTF-8, or name its encoding with "
                "--encoding (for example cp1252)."
            )
            yield Row(row.line, [_BAD_BYTE.sub("\ufffd", cell) for cell in row.cells], fault)
        elif row.fault or (any(map(str.strip, row.cells)) and not is_hint):
            yield row


def _parsed(path: Path, encoding: str, delimiter: str, quoted: bool) -> Iterator[Row]:
    reader = csv.reader(
        stream_text(path, encoding),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    while True:
        line = reader.line_num + 1
        try:
            yield Row(line, next(reader))
        except StopIteration:
            return
        except csv.Error as error:
            fault = (
                f"a cell is longer than the limit of {limits.MAX_DOCUMENT_CHARACTERS:,} characters."
                if "field limit" in str(error)
                else f"the quotation marks do not pair up between here and line {reader.line_num}. "
                'Put the cell in quotes, and write a quote inside it as "".'
            )
            yield Row(line, [], fault)


@contextmanager
def workbook_grids(path: Path) -> Iterator[list[Grid]]:
    """The sheets that are not hidden, with the last results of their formulas."""
    from openpyxl import load_workbook

    package = open_package(path, path, _EXCEL, limits.MAX_ZIP_MEMBER_BYTES)
    with _quietly(path):
        book = load_workbook(package, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        yield [Grid(partial(_sheet_rows, sheet, path), sheet.title) for sheet in shown]


@contextmanager
def _quietly(path: Path) -> Iterator[None]:
    # openpyxl warns of every feature that it would lose on saving.
    with library_faults(path, _EXCEL), warnings.catch_warnings(action="ignore"):
        yield


def _sheet_rows(sheet: Any, path: Path) -> Iterator[Row]:
    # Some programs state a size that is too small, which would cut the table short.
    sheet.reset_dimensions()
    rows = enumerate(sheet.iter_rows(), 1)
    while True:
        with _quietly(path):
            filled = (Row(line, list(map(_cell_text, cells))) for line, cells in rows if cells)
            row = next((row for row in filled if any(map(str.strip, row.cells))), None)
        if row is None:
            return
        yield row


def _cell_text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return value.replace("_x000D_", "\r").replace("\r\n", "\n")
    if isinstance(value, datetime):
        return (value.date() if value.time() == time() else value).isoformat()
    if isinstance(value, float):
        value = int(value) if value.is_integer() else f"{value:.15g}"
    if type(value) is int and set(cell.number_format) == {"0"}:
        return str(value).zfill(len(cell.number_format))
    return str(value)
