"""A table's rows as records: finding its header, and naming each cell by its column."""

import marshal
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Final

from discas.core.errors import InputError, NotDocumentsError, unknown_name
from discas.formats.tables.delimited import delimited_grid, delimited_grids, quotes_enclose_cells
from discas.formats.tables.grids import Grid, Progress, Row, log
from discas.formats.tables.values import ERROR_VALUES, NO_RESULT, ColumnType, Value, tidy
from discas.formats.tables.workbooks import workbook_grids

_HEADER_ROWS: Final = 30
_LISTED_COLUMNS: Final = 40
_LISTED_LINES: Final = 10
_ROWS_AT_ONCE: Final = 200
_SPOOL_IN_MEMORY: Final = 1 << 24
_BAD_BYTE: Final = re.compile("[\ud800-\udfff]")

_Cells = tuple[int, dict[str, str], str, str, bool]
"""A record's fields but the last."""


@dataclass(frozen=True)
class Record:
    line: int
    cells: dict[str, str]
    """By column. One without a name is `column 3`, and is left out where it is empty."""
    key: str
    """The column that was asked for, as the table spells it."""
    sheet: str
    """Its sheet, if several are read."""
    key_is_error: bool
    """Whether that column held an error value. Such a row counts, and is not used."""
    types: Mapping[str, ColumnType]

    def column(self, name: str) -> str | None:
        return _find(list(self.cells), [name])

    def metadata(self, *without: str | None) -> dict[str, Value]:
        has_key = bool(self.cells[self.key].strip())
        values = {
            name: self.types[name].value(cell) if has_key else self.types[name].stray_value(cell)
            for name, cell in self.cells.items()
            if name not in without and cell.strip()
        }
        return {"sheet": self.sheet} | values if self.sheet else values


@dataclass(frozen=True)
class _Table:
    grid: Grid
    header: Row
    key: str | None
    overflow: int
    """How many of the first rows do not fit under the header."""


def records(
    path: Path,
    wanted: Sequence[str],
    fix: str,
    *,
    workbook: bool,
    encoding: str = "utf-8",
    sheet: str | None = None,
    quotes: bool | None = None,
) -> Iterator[Record]:
    """The rows below a header with one of the `wanted` columns. `fix` is for when none has it.

    The table is read to its end before its first row is given, so a fault refuses all of it.
    """
    if workbook:
        with workbook_grids(path) as grids:
            chosen = [g for g in grids if sheet is None or _fold(g.sheet) == _fold(sheet)]
            if sheet is not None and not chosen:
                raise NotDocumentsError(
                    unknown_name("sheet", sheet, (g.sheet for g in grids)), path
                )
            tables = [_table(grid, wanted) for grid in chosen]
            tables = _visible(tables, path) if sheet is None else tables
            yield from _typed(_rows(_with_key(tables, wanted, fix, path), path), "")
        return
    cuts = [_table(grid, wanted) for grid in delimited_grids(path, encoding, quotes)]
    for cut in cuts:
        _check_decoded(cut.header, path)
    tables = _with_key(cuts, wanted, fix, path)
    table = min(tables, key=lambda each: (-each.header.width, each.overflow))
    if table.grid.delimiter == "\t" and quotes is None:
        key = list(map(tidy, table.header.cells)).index(table.key or "")
        quoted = quotes_enclose_cells(path, encoding, table.header, key)
        settled = _table(delimited_grid(path, encoding, "\t", quoted), wanted)
        table = settled if settled.key else table
    yield from _typed(_rows([table], path), table.grid.delimiter)


def _visible(tables: list[_Table], path: Path) -> list[_Table]:
    if hidden := [table.grid.sheet for table in tables if table.key and table.grid.is_hidden]:
        log.warning("%s: passed over the hidden sheet(s) %s.", path.name, ", ".join(hidden))
    return [table for table in tables if not table.grid.is_hidden]


def _typed(rows: Iterable[_Cells], delimiter: str) -> Iterator[Record]:
    """The rows wait in a temporary file until every column's type is known."""
    types: dict[str, ColumnType] = defaultdict(lambda: ColumnType(delimiter))
    rows, batches = iter(rows), 0
    with SpooledTemporaryFile(_SPOOL_IN_MEMORY) as spool:
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            # A row of units or totals has no text, and must not turn numbers into text.
            for cells in (cells for _, cells, key, *_ in batch if cells[key].strip()):
                for name, cell in cells.items():
                    if cell.strip():
                        types[name].see(cell)
            marshal.dump(marshal.dumps(batch), spool)
            batches += 1
        spool.seek(0)
        for _ in range(batches):
            for line, cells, key, sheet, key_is_error in marshal.loads(marshal.load(spool)):
                yield Record(line, cells, key, sheet, key_is_error, types)


def _fold(name: str) -> str:
    return tidy(name).casefold()


def _find(columns: Sequence[str], wanted: Sequence[str]) -> str | None:
    exact = (tidy(name) for name in wanted[:1] if name in columns)
    loose = (tidy(each) for name in wanted for each in columns if _fold(each) == _fold(name))
    return next(exact, None) or next(loose, None)


def _table(grid: Grid, wanted: Sequence[str]) -> _Table:
    first = list(islice(grid.rows(), _HEADER_ROWS))
    widest = Row(1, [])
    for row in first:
        # A title is narrower than the header. Below a row as wide, the name is a mere value.
        if widest.width < max(row.width, 2) and (key := _find(row.cells, wanted)):
            below = (each for each in first if each.line > row.line)
            return _Table(grid, row, key, sum(bool(_fault(each, row, grid)) for each in below))
        widest = max(widest, row, key=lambda each: each.width)
    # Prose is full of commas, so a row of long cells is no header to report.
    short = (row for row in first if max(map(len, row.cells), default=0) < 60)
    named = next((row for row in short if row.width > 1), first[0] if first else widest)
    return _Table(grid, named, None, 0)


def _with_key(tables: list[_Table], wanted: Sequence[str], fix: str, path: Path) -> list[_Table]:
    if found := [table for table in tables if table.key]:
        return found
    headers = (table.header for table in tables)
    header = min(headers, key=lambda h: (h.width < 2, h.line, -h.width), default=Row(1, []))
    names = [tidy(cell)[:60] for cell in header.cells if cell.strip()][:_LISTED_COLUMNS]
    columns = f"Its columns are: {', '.join(names)}" if names else "It is empty"
    fix = header.fault[:1].upper() + header.fault[1:] or fix
    raise NotDocumentsError(f"it has no column '{wanted[0]}'. {columns}. {fix}", path, header.line)


def _fault(row: Row, header: Row, grid: Grid) -> str:
    if grid.delimiter and any(map(str.strip, row.cells[len(header.cells) :])):
        return (
            f"the row has {len(row.cells)} cells, and the header has {len(header.cells)}. "
            f"Put quotes around a cell that holds {grid.delimiter!r}."
        )
    return row.fault


def _check_decoded(row: Row, path: Path) -> None:
    if any(not cell.isascii() and _BAD_BYTE.search(cell) for cell in row.cells):
        raise InputError(
            "the text is not utf-8, or not in the encoding that was named. Save it as CSV UTF-8, "
            "or name its encoding with --encoding (for example cp1252).",
            path,
            row.line,
        )


def _columns(table: _Table, path: Path) -> dict[int, str]:
    """The names of the columns that have one, by position."""
    columns: dict[str, int] = {}
    for index, name in enumerate(map(tidy, table.header.cells)):
        if name in columns and name == table.key:
            message = f"two columns are named '{name}'. Rename one."
            raise InputError(message, path, table.header.line)
        if name:
            columns[_unused(name, index, columns)] = index
    return {index: name for name, index in columns.items()}


def _unused(name: str, index: int, taken: Mapping[str, object]) -> str:
    while name in taken:
        name = f"{name} {index + 1}"
    return name


def _rows(tables: Sequence[_Table], path: Path) -> Iterator[_Cells]:
    progress, count = Progress(path), 0
    emptied, left_out = _Places(), _Places()
    for table in tables:
        header, grid, key = table.header, table.grid, table.key or ""
        sheet = grid.sheet if len(tables) > 1 else ""
        columns = _columns(table, path)
        for row in grid.rows():
            # Tables that were pasted together repeat their header.
            if row.line <= header.line or row.cells == header.cells:
                continue
            _check_decoded(row, path)
            if fault := _fault(row, header, grid):
                raise InputError(fault, path, row.line)
            cells = {n: row.cells[i] if i < len(row.cells) else "" for i, n in columns.items()}
            for index, cell in enumerate(row.cells):
                if index not in columns and cell.strip():
                    cells[_unused(f"column {index + 1}", index, cells)] = cell
            errors = {name: cell for name, cell in cells.items() if cell in ERROR_VALUES}
            if errors:
                (left_out if key in errors else emptied).add(row.line, sheet, errors.values())
            count += 1
            progress.report("{:,} rows so far", count)
            yield row.line, cells | dict.fromkeys(errors, ""), key, sheet, key in errors
    left_out.report(path, f"left out {{:,}} row(s) whose {tables[0].key} is an error value")
    emptied.report(path, "took error values for empty cells in {:,} row(s)")


class _Places:
    """The rows that hold error values, such as #N/A."""

    def __init__(self) -> None:
        self._count, self._lines, self._values = 0, list[str](), set[str]()

    def add(self, line: int, sheet: str, values: Iterable[str]) -> None:
        self._count += 1
        self._values.update(values)
        if self._count <= _LISTED_LINES:
            self._lines.append(f"{sheet}!{line}" if sheet else str(line))

    def report(self, path: Path, what: str) -> None:
        if not self._count:
            return
        values = sorted(self._values - {NO_RESULT})
        if NO_RESULT in self._values:
            values.append("a formula without a result, which saving the workbook in Excel supplies")
        lines = ", ".join(self._lines) + (" and more" if self._count > _LISTED_LINES else "")
        what = what.replace("{:,}", f"{self._count:,}", 1)
        log.warning("%s: %s (%s): row %s.", path.name, what, "; ".join(values), lines)
