"""Telling a table that was saved as .txt, as Excel saves tab-delimited ones, from prose."""

import gzip
import re
import zlib
from pathlib import Path
from typing import Final

from discas.formats.tables.delimited import parsed
from discas.formats.tables.grids import Row
from discas.storage.files import decode

_HEAD_BYTES: Final = 64_000
_TITLE_ROWS: Final = 5
_COLUMN_NAME: Final = re.compile(r"[^\W\d][\w .%#/()-]*(?<!\.)")


def is_text_file_with_table(path: Path) -> bool:
    """`path` is a file's name without .gz, as readers are asked about it."""
    if path.suffix.lower() != ".txt":
        return False
    try:
        with path.open("rb") if path.is_file() else gzip.open(f"{path}.gz") as file:
            head = file.read(_HEAD_BYTES)
    except (OSError, EOFError, zlib.error):
        return False  # Reading it will name the cause.
    return starts_with_table(head, is_cut=len(head) == _HEAD_BYTES)


def starts_with_table(head: bytes, is_cut: bool) -> bool:
    if b"\t" not in head and b"text" not in head[:2000].replace(b"\0", b"").lower():
        return False
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", decode(head, "", errors="replace"))
    for delimiter, quoted in (("\t", True), ("\t", False), (",", True), (";", True)):
        rows = [row for row in parsed(lines, delimiter, quoted) if row.fault or row.width]
        if _is_table(rows[:-1] if is_cut else rows, delimiter, is_cut):
            return True
    return False


def _is_table(rows: list[Row], delimiter: str, is_cut: bool) -> bool:
    start = next((n for n, row in enumerate(rows[: _TITLE_ROWS + 1]) if row.width > 1), None)
    if start is None:
        return False
    header, body = rows[start], rows[start + 1 :]
    names = [cell.strip() for cell in header.cells if cell.strip()]
    fitting = sum(len(row.cells) == len(header.cells) for row in body)
    if "text" in map(str.lower, names) and (delimiter == "\t" or all(map(_is_name, names))):
        return bool(body or is_cut) and fitting * 2 >= len(body)
    # Without that column it takes more: a transcript has a speaker and a tab on each line.
    is_regular = delimiter == "\t" and not start and 0 < fitting == len(body)
    if len(names) > 2:
        return is_regular and all(row.width > 1 for row in body)
    first = [row.cells[0] for row in rows if row.cells]
    return is_regular and all(map(_is_name, names)) and len(set(first)) == len(first)


def _is_name(cell: str) -> bool:
    return len(cell) <= 40 and len(cell.split()) <= 3 and bool(_COLUMN_NAME.fullmatch(cell))
