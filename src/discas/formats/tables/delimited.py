"""The rows of CSV and TSV files, and whether a TSV file's quotation marks are text."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Final

from discas.core import limits
from discas.core.errors import InputError
from discas.formats.sources import stream_text
from discas.formats.tables.grids import Grid, Row, log

_SEPARATOR_LINE: Final = re.compile(r'"?sep=.?"?\s*', re.IGNORECASE)
_QUOTED_CELL: Final = re.compile(r'"(?:[^"]|"")*+"')
_CLOSED_CELL: Final = re.compile(r'(?:^|(?<=\t))"(?:[^"]|"")*+"')
# What makes one spreadsheet or another put a cell in quotes.
_REASON_TO_QUOTE: Final = re.compile(r'[",;]|^\s|\s$|^$')
_CHOOSE: Final = "Add --set reader.quotes=true if quotation marks enclose cells, or =false if not."


def delimited_grids(path: Path, encoding: str, quotes: bool | None = None) -> list[Grid]:
    """The file as each delimiter would cut it, the likeliest first."""
    delimiters = ",;\t" if path.suffix.lower() == ".csv" else "\t,;"
    cuts = [(each, quotes is not False) for each in delimiters]
    # A stray quote above the header must not hide it.
    cuts += [("\t", False)] if quotes is None else []
    return [delimited_grid(path, encoding, *cut) for cut in cuts]


def delimited_grid(path: Path, encoding: str, delimiter: str, quoted: bool) -> Grid:
    def rows() -> Iterator[Row]:
        for row in parsed(stream_text(path, encoding), delimiter, quoted):
            is_hint = row.line == 1 and _SEPARATOR_LINE.fullmatch(delimiter.join(row.cells))
            if row.fault or (any(map(str.strip, row.cells)) and not is_hint):
                yield row

    return Grid(rows, delimiter=delimiter)


def parsed(lines: Iterable[str], delimiter: str, quoted: bool) -> Iterator[Row]:
    # A cell that is too long for a document is refused later, as that one document.
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_FILE_BYTES))
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=delimiter != "\t",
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
                f"a cell is longer than the limit of {limits.MAX_FILE_BYTES:,} bytes."
                if "field limit" in str(error)
                else f"the quotation marks do not pair up between here and line {reader.line_num}. "
                'Put the cell in quotes, and write a quote inside it as "".'
            )
            yield Row(line, [], fault)


@dataclass
class _Signs:
    """The first line with each sign of how a TSV file was written, or 0."""

    unpaired: int = 0
    """Quotes that no spreadsheet would write: the file cannot be read with quoting."""
    bare: int = 0
    """A quote in a cell that is not quoted, or quotes around a cell that needs none."""
    merged: int = 0
    """A quoted cell that runs over lines which are each a row in themselves."""
    long: int = 0
    """A quoted cell that holds a tab or a line break, and would be torn without quoting."""


def quotes_enclose_cells(path: Path, encoding: str, header: Row, key: int) -> bool:
    """Spreadsheets quote the cells of a TSV file. Scripts do not, and then a quote is text.

    `key` is the position of the column that every row has.
    """
    lines = partial(_lines_from, path, encoding, header.line)
    if not any('"' in line for line in lines()):
        return False
    width = len(header.cells)
    signs = _signs(lines(), header, key)
    if signs.unpaired:
        if torn := _first_torn(lines(), width, key):
            raise InputError(
                "the quotation marks do not pair up, and a cell that opens with one seems to go "
                'on in the next line. Close its quotes, and write a quote inside it as "". '
                + _CHOOSE,
                path,
                header.line + torn - 1,
            )
        return False
    if signs.merged and signs.long and width > 1:
        raise InputError(
            "the quoted cell that starts here may hold several rows, though the one in line "
            f"{signs.long} does not. {_CHOOSE}",
            path,
            signs.merged,
        )
    if signs.merged:
        # In a single column, any line is a row in itself, so that is no sign.
        quoted = width == 1 and bool(signs.long or not signs.bare)
        one, several = "one cell of several lines", "several rows"
        log.warning(
            "%s:%d: the quotation marks may make this %s. It is read as %s; for the other reading, "
            "add --set reader.quotes=%s.",
            *(path.name, signs.merged, *((several, one) if quoted else (one, several))),
            "false" if quoted else "true",
        )
        return quoted
    return bool(signs.long or not signs.bare)


def _lines_from(path: Path, encoding: str, first: int) -> Iterator[str]:
    return (line for number, line in enumerate(stream_text(path, encoding), 1) if number >= first)


def _signs(lines: Iterable[str], header: Row, key: int) -> _Signs:
    signs, taken, width = _Signs(), list[str](), len(header.cells)
    quotes_freely = False

    def noted() -> Iterator[str]:
        for line in lines:
            taken.append(line.removesuffix("\n"))
            yield line

    for row in parsed(noted(), "\t", quoted=True):
        line, raw = header.line + row.line - 1, taken[:]
        taken.clear()
        if row.fault:
            return _Signs(unpaired=line)
        if not any('"' in each for each in raw):
            continue
        cells = raw[0].split("\t")
        if len(raw) > 1 or len(cells) > len(row.cells):
            if _are_rows([each for each in raw if each.strip()], width, key):
                signs.merged = signs.merged or line
            else:
                signs.long = signs.long or line
        elif row.line == 1:
            # R and pandas can quote every string, and then do so in the header.
            quotes_freely = any(cell.startswith('"') for cell in cells)
        elif any(_is_bare(cell, quotes_freely) for cell in cells):
            signs.bare = signs.bare or line
    return signs


def _are_rows(lines: list[str], width: int, key: int) -> bool:
    """Whether the lines that a quoted cell runs over could as well be rows of their own."""
    numbered = {line.partition("\t")[0].isdecimal() for line in lines}
    return len(numbered) == 1 and all(_is_row(line, width, key) for line in lines)


def _is_row(line: str, width: int, key: int) -> bool:
    cells = line.split("\t")
    is_whole = max(key + 1, min(width, 2)) <= len(cells) <= width
    return is_whole and bool(cells[0].strip()) and (key > 0 or len(cells) == width)


def _is_bare(cell: str, quotes_freely: bool) -> bool:
    if not _QUOTED_CELL.fullmatch(cell):
        return '"' in cell
    return not quotes_freely and not _REASON_TO_QUOTE.search(cell[1:-1])


def _first_torn(lines: Iterable[str], width: int, key: int) -> int:
    """The first line in which a quote opens a cell that goes on in a line which is no row."""
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    for (number, line), (_, following) in pairwise(filled):
        is_open = _CLOSED_CELL.sub("", line).rpartition("\t")[2].startswith('"')
        if is_open and not _is_row(following, width, key):
            return number
    return 0
