"""DISRPT's .rels files: a table with one pair of units a row."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from discas.core.errors import InputError
from discas.core.reader_writer import Source
from discas.formats.sources import Excerpt, excerpt, lines_of, stream_text

_NEEDED = ("doc", "unit1_toks", "unit2_toks", "dir", "orig_label")
_DIRECTIONS = {"1>2": True, "1<2": False, "_": None, "": None}
_RANGE = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")


class Row(NamedTuple):
    """Two units in the order of the text. One that the corpus leaves out is empty."""

    first: tuple[int, ...]
    second: tuple[int, ...]
    forward: bool | None
    """True for 1>2, False for 1<2, and None in a corpus that gives no direction."""
    type: str
    label: str


def rels_by_document(path: Path, encoding: str) -> dict[str, Excerpt]:
    """Each document's rows under the header, each row led by its line number."""
    rows: dict[str, list[str]] = {}
    header = ""
    for number, line in enumerate(stream_text(path, encoding), 1):
        if line.strip() and not header:
            header = line.rstrip() + "\n"
            text = excerpt("", path, number, header)
            _columns(next(lines_of(text))[1], path, number)
        # Files that were joined with cat repeat the header.
        elif line.strip() and line.rstrip() != header.rstrip():
            name = line.partition("\t")[0].strip()
            rows.setdefault(name, []).append(f"{number}\t{line.rstrip(chr(10))}\n")
    if not header:
        raise InputError("it is empty, without even a header. Copy it again, or remove it.", path)
    return {name: excerpt(name, path, 1, header + "".join(own)) for name, own in rows.items()}


def _columns(header: str, path: Path, line: int) -> list[str]:
    columns = [name.strip().lower() for name in header.split("\t")]
    if columns[0] != "doc" or not set(_NEEDED) <= set(columns):
        raise InputError(
            f"the first line must name the columns, with tabs between them: {', '.join(_NEEDED)} "
            "are needed, and doc comes first.",
            path,
            line,
        )
    return columns


def cells_of(source: Source) -> Iterator[tuple[int, dict[str, str]]]:
    lines = (line for _, line in lines_of(source) if line)
    columns = _columns(next(lines), source.path, 1)
    for line in lines:
        number, *cells = line.split("\t")
        if len(cells) < len(columns) or "".join(cells[len(columns) :]).strip():
            message = f"the header has {len(columns)} columns, and this line has {len(cells)}."
            raise InputError(message, source.path, int(number))
        yield int(number), dict(zip(columns, map(str.strip, cells), strict=False))


def word_ranges(cell: str, word_count: int, path: Path, line: int) -> list[range]:
    """`3-5,9` as ranges of words counted from 0. `_` stands for a unit that is not in the text."""
    ranges = []
    for piece in cell.split(","):
        if piece.strip() == "_":
            continue
        match = _RANGE.fullmatch(piece.strip())
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 0 < first <= last <= word_count:
            raise InputError(
                f"'{cell[:40]}' is not a list of ranges such as 3-5,9 within the document's "
                f"{word_count:,} words.",
                path,
                line,
            )
        ranges.append(range(first - 1, last))
    return ranges


def parse_rows(source: Source, token_of: Sequence[int]) -> list[Row]:
    rows = []
    for line, row in cells_of(source):
        if row["dir"] not in _DIRECTIONS:
            message = f"the direction is '{row['dir'][:20]}', and must be 1<2, 1>2 or _."
            raise InputError(message, source.path, line)
        first, second = (
            tuple(sorted({token_of[word] for part in ranges for word in part}))
            for ranges in (
                word_ranges(row[column], len(token_of), source.path, line)
                for column in ("unit1_toks", "unit2_toks")
            )
        )
        kind = row.get("rel_type", "").lower()
        rows.append(Row(first, second, _DIRECTIONS[row["dir"]], kind, row["orig_label"]))
    return rows
