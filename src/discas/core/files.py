"""Reading text files and writing files atomically."""

import codecs
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from discas.core.errors import InputError

PARTIAL_SUFFIX = ".discas-partial"


def decode(content: bytes, path: Path | str, encoding: str = "utf-8", first_line: int = 1) -> str:
    """The text of a file, without its byte order mark and with its line ends as they are."""
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    try:
        return content.decode(codec)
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
