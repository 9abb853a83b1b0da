"""Rows of values, with a document's metadata after them, and as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

Cell: TypeAlias = str | int | float | None
Row: TypeAlias = Sequence[Cell]
DocumentRows: TypeAlias = tuple[Mapping[str, Cell], Iterable[Row]]
"""One document's metadata and rows."""

# Some locales cut cells at a semicolon, so a formula may start after one too.
_FORMULA = re.compile(r'(?:^|(?<=;))(?=[ "]{0,9}[-=+@＝＋－＠])')


def gapped_text(text: str, spans: Iterable[tuple[int, int]]) -> str:
    return " … ".join([text[begin:end] for begin, end in spans])


def metadata_columns(keys: Sequence[str], columns: Sequence[str]) -> list[str]:
    """The keys as the names of further columns: `metadata.type` if there is a `type` already."""
    own, taken, names = set(columns), {*columns, *keys}, []
    for key in keys:
        name = key
        while key in own and name in taken:
            name = f"metadata.{name}"
        taken.add(name)
        names.append(name)
    return names


def with_metadata(
    columns: Sequence[str], keys: Sequence[str], documents: Iterable[DocumentRows]
) -> Iterator[Row]:
    """The header, and then each row with its document's values for the keys."""
    yield [*columns, *metadata_columns(keys, columns)]
    for metadata, rows in documents:
        values = [metadata.get(key) for key in keys]
        yield from ([*row, *values] for row in rows)


def cell_text(cell: Cell) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    return "" if cell is None else str(cell)


def _safe(cell: Cell) -> Cell:
    if not isinstance(cell, str):
        return cell_text(cell) if isinstance(cell, bool) else cell
    # Most cells are tidy prose, and splitting and searching it is the greater part of the cost.
    if not cell.isprintable() or "  " in cell or cell != cell.strip():
        cell = " ".join(cell.replace("\0", " ").split())
    return _FORMULA.sub("'", cell) if ";" in cell or (cell and not cell[0].isalnum()) else cell


def csv_lines(rows: Iterable[Row]) -> Iterator[bytes]:
    """CSV in which a cell is one line, and text that could start a formula has a ' before it."""
    output = io.StringIO()
    writer = csv.writer(output)
    for row in rows:
        writer.writerow(map(_safe, row))
        yield output.getvalue().encode(errors="replace")
        output.seek(0)
        output.truncate()
