"""Reading text files and writing files atomically."""

import codecs
import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO, Final, Literal

from discas.core.errors import InputError

PARTIAL_SUFFIX = ".discas-partial"
_UTF8: Final = "utf-8"
# It takes any bytes, so the library stops there and never goes on to guess.
_NONE_FITS: Final = "latin-1"
# Text in these encodings can be valid UTF-8 too. It then has this byte, which prose never has.
_LOOKALIKES: Final = {"utf-16": b"\0", "utf-32": b"\0", "iso2022": b"\x1b"}
_MARKED: Final = ("utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be")
_EMPTY: Final = {b"": _UTF8} | {"\ufeff".encode(name): name for name in _MARKED}
_BLOCK_BYTES: Final = 1 << 20
HELD_OPEN: Final = "Another program, such as Excel, has it open. Close it there and try again."


def is_held_open(error: BaseException) -> bool:
    """Windows denies access to a file that is open elsewhere, whatever its permissions are."""
    if not (isinstance(error, PermissionError) and (file := error.filename2 or error.filename)):
        return False
    is_file = os.path.isfile(file) and os.access(Path(file).parent, os.W_OK)  # noqa: PTH113
    return is_file and os.access(file, os.R_OK | os.W_OK)


def cannot_read(error: OSError, path: Path) -> InputError:
    cause = HELD_OPEN if is_held_open(error) else error.strerror
    return InputError(f"cannot be read: {cause}", path)


def _decoded(content: bytes, encoding: str) -> tuple[str | None, str]:
    """The text, or None if the bytes are not in the encoding that applies, and that encoding."""
    named = codecs.lookup(encoding).name.removesuffix("-sig")
    # Nothing is to be decided, and importing the library takes longer than a short analysis.
    if named == _UTF8 and content.isascii():
        return content.decode(), _UTF8
    from bs4.dammit import UnicodeDammit

    alike = any(named.startswith(name) and sign in content for name, sign in _LOOKALIKES.items())
    allowed = [named] if alike else [_UTF8, named]
    # The library takes an empty result for a failure, and logs it.
    if len(content) <= 4 and content in _EMPTY:
        return "", _EMPTY[content]
    found = UnicodeDammit(content, user_encodings=[*allowed, _NONE_FITS])
    marked = found.detector.sniffed_encoding
    if found.original_encoding in ([marked] if marked else allowed):
        return found.unicode_markup, found.original_encoding or named
    return None, marked or named


def decode(
    content: bytes,
    path: Path | str,
    encoding: str = _UTF8,
    first_line: int = 1,
    errors: Literal["strict", "replace"] = "strict",
) -> str:
    """Turn a file's bytes into text: by its byte order mark, else as UTF-8, else by `encoding`.

    Args:
        content: The whole file, or a part of it that starts at a character.
        path: The file's name, for messages.
        encoding: The encoding of a file that has no byte order mark and is not valid UTF-8.
        first_line: The line of the file on which `content` starts.
        errors: With `replace`, bytes that do not fit become U+FFFD instead of an error.

    Returns:
        The text without its byte order mark, and with its line ends as they are.

    Raises:
        InputError: The bytes fit none of these encodings.
    """
    text, applies = _decoded(content, encoding)
    if text is not None:
        return text
    try:
        return content.decode(applies, errors).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = first_line + content[: error.start].decode(applies, "replace").count("\n")
        raise undecodable(applies, path, line) from None


def undecodable(encoding: str, path: Path | str, line: int | None = None) -> InputError:
    return InputError(
        f"the text is not {encoding}. Save it as UTF-8, or name its encoding with --encoding "
        "(for example cp1252).",
        path,
        line,
    )


def encoding_of(file: BufferedReader, encoding: str = _UTF8) -> str:
    """The encoding that `decode` would take, for a file that is too large to hold in memory."""
    while block := file.read(_BLOCK_BYTES):
        # Bytes from 0x80 to 0xBF continue a character of UTF-8, which must not be cut in two.
        block += b"".join(file.read(1) for _ in range(3) if b"\x80" <= file.peek(1)[:1] < b"\xc0")
        found = _decoded(block, encoding)[1]
        if found != _UTF8 or encoding == _UTF8 or block.startswith(codecs.BOM_UTF8):
            return found
    return _UTF8


def read_text(path: Path, encoding: str = _UTF8) -> str:
    """Read a text file as discas's own readers do.

    Args:
        path: The file.
        encoding: The encoding of a file that has no byte order mark and is not valid UTF-8. A
            reader passes `options.encoding`.

    Returns:
        The text without its byte order mark, and with its line ends as they are.

    Raises:
        InputError: The file cannot be read, or fits none of these encodings.
    """
    try:
        return decode(path.read_bytes(), path, encoding)
    except OSError as error:
        raise cannot_read(error, path) from None


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A file that appears at `path` whole, or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(8)}{PARTIAL_SUFFIX}")
    try:
        with partial.open("xb") as file:
            yield file
        partial.replace(path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise


def write_atomically(path: Path, content: bytes | str) -> None:
    with atomic_file(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)
