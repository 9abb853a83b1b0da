"""Reading text files and writing files atomically."""

import codecs
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from discas.core.errors import InputError

PARTIAL_SUFFIX = ".discas-partial"
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def check_mark(start: bytes, path: Path | str, encoding: str) -> None:
    """Refuse an encoding that a file's byte order mark contradicts."""
    for mark, family in _MARKS:
        if start.startswith(mark):
            if codecs.lookup(encoding).name.startswith(family):
                return
            fix = "Leave out --encoding" if family == "utf-8" else f"Add --encoding {family}"
            raise InputError(
                f"the file starts with the byte order mark of {family}, so it is not {encoding}. "
                f"{fix} for this file.",
                path,
            )


def decode(content: bytes, path: Path | str, encoding: str = "utf-8", first_line: int = 1) -> str:
    """The text of a file, without its byte order mark and with its line ends as they are."""
    check_mark(content, path, encoding)
    takes_mark = codecs.lookup(encoding).name in ("utf-8-sig", "utf-16", "utf-32")
    try:
        return content.decode(encoding).removeprefix("" if takes_mark else "\ufeff")
    except UnicodeDecodeError as error:
        raise InputError(
            f"the text is not {encoding}. Save it as UTF-8, or name its encoding with --encoding "
            "(for example cp1252 or utf-16).",
            path,
            first_line + error.object.count(b"\n", 0, error.start),
        ) from None


def read_text(path: Path, encoding: str = "utf-8") -> str:
    try:
        return decode(path.read_bytes(), path, encoding)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A file that appears at `path` whole, or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(8)}{PARTIAL_SUFFIX}")
    try:
        with partial.open("xb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes | str) -> None:
    with atomic_file(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)
