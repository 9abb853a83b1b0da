"""The rows of an Excel workbook's sheets."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time, timedelta
from functools import partial
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any, Final

from discas.core import limits
from discas.formats.documents.packages import Kind, library_faults, open_package
from discas.formats.tables.grids import Grid, Progress, Row
from discas.formats.tables.values import ERROR_VALUES, NO_RESULT

_EXCEL: Final = Kind("an Excel workbook", ".xlsx")
# Strict Open XML differs, in what is read here, by its namespaces alone.
_STRICT: Final = re.compile(rb'(?<==["\'])http://purl\.oclc\.org/ooxml/(\w+)/')
_FORMULA_WITHOUT_RESULT: Final = re.compile(
    rb'<c((?: [rs]="\w+")*)(?: t="n")?><f\b(?:[^<>]*/>|[^<>]*>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_ESCAPE: Final = re.compile(r"_x([0-9A-Fa-f]{4})_")
_ROWS_AT_ONCE: Final = 20


class _Watched(BytesIO):
    """openpyxl reads all of a workbook's strings before its first row, and reports nothing."""

    progress: Progress | None = None

    def read(self, size: int | None = -1, /) -> bytes:
        if self.progress:
            self.progress.report("its strings")
        return super().read(size)


@contextmanager
def workbook_grids(path: Path) -> Iterator[list[Grid]]:
    """The sheets, with the last results of their formulas."""
    from openpyxl import load_workbook

    progress = Progress(path)
    package = _Watched(
        open_package(path, path, _EXCEL, limits.MAX_ZIP_MEMBER_BYTES, _prepared).getvalue()
    )
    package.progress = progress
    with _quietly(path):
        book = load_workbook(package, read_only=True, data_only=True, keep_links=False)
    package.progress = None
    with closing(book):
        yield [
            Grid(partial(_sheet_rows, each, path), each.title, "", each.sheet_state != "visible")
            for each in book.worksheets
        ]


def _prepared(name: str, part: bytes) -> bytes:
    """An XML part in the form that openpyxl reads without loss."""
    if b"purl.oclc.org/ooxml" in part:
        part = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", part)
    if b"<f" in part:
        error = rb'<c\1 t="e"><v>' + NO_RESULT.encode() + rb"</v></c>"
        part = _FORMULA_WITHOUT_RESULT.sub(error, part)
    if "sharedstrings" in name.lower():
        # openpyxl deletes x005F_ from shared strings, once. This leaves one behind.
        part = part.replace(b"x005F_", b"x005x005F_F_")
    return part


@contextmanager
def _quietly(path: Path) -> Iterator[None]:
    # openpyxl warns of every feature that it would lose on saving.
    with library_faults(path, _EXCEL), warnings.catch_warnings(action="ignore"):
        yield


def _sheet_rows(sheet: Any, path: Path) -> Iterator[Row]:
    # Some programs state a size that is too small, which would cut the table short.
    sheet.reset_dimensions()
    numbered = enumerate(sheet.iter_rows(), 1)
    rows = (Row(line, list(map(_cell_text, cells))) for line, cells in numbered if cells)
    filled = (row for row in rows if any(map(str.strip, row.cells)))
    while True:
        with _quietly(path):
            some = list(islice(filled, _ROWS_AT_ONCE))
        if not some:
            return
        yield from some


def _cell_text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        return value if value in ERROR_VALUES else "#VALUE!"
    if isinstance(value, str):
        return _unescaped(value).replace("\r\n", "\n")
    if isinstance(value, datetime):
        return (value.date() if value.time() == time() else value).isoformat()
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, float):
        value = int(value) if value.is_integer() else f"{value:.15g}"
    if type(value) is int and set(cell.number_format) == {"0"}:
        return str(value).zfill(len(cell.number_format))
    return str(value)


def _unescaped(text: str) -> str:
    """Excel writes a character that XML cannot hold as _xHHHH_, in units of UTF-16."""
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
