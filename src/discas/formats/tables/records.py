"""A table's rows as records: finding its header, and naming each cell by its column."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Final

from discas.core.errors import InputError, NotDocumentsError, unknown_name
from discas.formats.tables.grids import Grid, Row, delimited_grids, workbook_grids
from discas.formats.tables.values import Value, tidy, typed

_HEADER_ROWS: Final = 30
_LISTED_COLUMNS: Final = 40


@dataclass(frozen=True)
class Record:
    line: int
    cells: dict[str, str]
    """By column, for every column that has a name."""
    key: str
    """The column that was asked for, as the table spells it."""
    sheet: str = ""
    """Its sheet, if several are read."""
    delimiter: str = ""
    fault: str = ""

    def column(self, name: str) -> str | None:
        return _find(list(self.cells), [name])

    def metadata(self, *without: str | None) -> dict[str, Value]:
        values = {
            name: typed(cell, self.delimiter)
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
) -> Iterator[Record]:
    """The rows below a header with one of the `wanted` columns. `fix` is for when none has it."""
    if workbook:
        with workbook_grids(path) as grids:
            chosen = [g for g in grids if sheet is None or _fold(g.sheet) == _fold(sheet)]
            if sheet is not None and not chosen:
                raise NotDocumentsError(
                    unknown_name("sheet", sheet, (g.sheet for g in grids)), path
                )
            tables = _with_key([_table(grid, wanted) for grid in chosen], wanted, fix, path)
            for table in tables:
                yield from _records(table, path, table.grid.sheet if len(tables) > 1 else "")
    else:
        cuts = [_table(grid, wanted) for grid in delimited_grids(path, encoding)]
        tables = _with_key(cuts, wanted, fix, path)
        yield from _records(min(tables, key=lambda t: (-_width(t.header), t.overflow)), path, "")


def _fold(name: str) -> str:
    return tidy(name).casefold()


def _find(columns: Sequence[str], wanted: Sequence[str]) -> str | None:
    exact = (tidy(name) for name in wanted[:1] if name in columns)
    loose = (tidy(each) for name in wanted for each in columns if _fold(each) == _fold(name))
    return next(exact, None) or next(loose, None)


def _width(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _table(grid: Grid, wanted: Sequence[str]) -> _Table:
    first = list(islice(grid.rows(), _HEADER_ROWS))
    widest = Row(1, [])
    for row in first:
        # A title is narrower than the header. Below a row as wide, the name is a mere value.
        if _width(widest) < max(_width(row), 2) and (key := _find(row.cells, wanted)):
            below = (each for each in first if each.line > row.line)
            return _Table(grid, row, key, sum(bool(_fault(each, row, grid)) for each in below))
        widest = max(widest, row, key=_width)
    # Prose is full of commas, so a row of long cells is no header to report.
    short = (row for row in first if max(map(len, row.cells), default=0) < 60)
    named = next((row for row in short if _width(row) > 1), first[0] if first else widest)
    return _Table(grid, named, None, 0)


def _with_key(tables: list[_Table], wanted: Sequence[str], fix: str, path: Path) -> list[_Table]:
    if found := [table for table in tables if table.key]:
        return found
    headers = (table.header for table in tables)
    header = min(headers, key=lambda h: (_width(h) < 2, h.line, -_width(h)), default=Row(1, []))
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


def _records(table: _Table, path: Path, sheet: str) -> Iterator[Record]:
    header, grid, key = table.header, table.grid, table.key or ""
    if header.fault:
        raise InputError(header.fault, path, header.line)
    columns: dict[str, int] = {}
    for index, name in enumerate(map(tidy, header.cells)):
        if name in columns and name == key:
            raise InputError(f"two columns are named '{name}'. Rename one.", path, header.line)
        if name:
            columns[f"{name} {index + 1}" if name in columns else name] = index
    for row in grid.rows():
        # Tables that were pasted together repeat their header.
        if row.line > header.line and row.cells != header.cells:
            cells = {n: row.cells[i] if i < len(row.cells) else "" for n, i in columns.items()}
            yield Record(row.line, cells, key, sheet, grid.delimiter, _fault(row, header, grid))
