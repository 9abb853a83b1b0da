"""The text of an input file, and cutting up files that hold several documents."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import TextIOWrapper
from pathlib import Path

from discas.core import limits
from discas.core.errors import InputError
from discas.core.reader_writer import Source
from discas.storage.files import cannot_read, decode, encoding_of, undecodable

HEAD_BYTES = 4_000
_PIECE_LENGTH = 1 << 20
_NEWDOC = re.compile(r"#\s*newdoc(?:[\s_]+id)?\s*(?:=(.*))?$", re.IGNORECASE)


@dataclass(frozen=True)
class Excerpt(Source):
    """One document of a file, in UTF-8, with its share of the files beside that one."""

    beside: tuple["Excerpt", ...] = ()


@dataclass(frozen=True)
class Refused(Source):
    """A document that is known to be unreadable. It fails alone, when its bytes are asked for."""

    fault: str = ""


def whole(path: Path) -> Source:
    return Source(path.stem, path)


def excerpt(id: str, path: Path, line: int, text: str) -> Excerpt:
    return Excerpt(id, path, line, text.encode(errors="surrogateescape"))


def sibling(path: Path, *suffixes: str) -> Path | None:
    """The first file that has this one's name with one of the suffixes."""
    candidates = (path.with_suffix(spelt) for each in suffixes for spelt in (each, each.upper()))
    return next(filter(Path.is_file, candidates), None)


def bytes_of(source: Source) -> bytes:
    if isinstance(source, Refused):
        raise InputError(source.fault, source.path, source.line)
    try:
        return source.path.read_bytes() if source.content is None else source.content
    except OSError as error:
        raise cannot_read(error, source.path) from None


def head_of(source: Source) -> bytes:
    """Enough of a source to tell its format by."""
    if source.content is not None:
        return source.content[:HEAD_BYTES]
    try:
        with source.path.open("rb") as file:
            return file.read(HEAD_BYTES)
    except OSError as error:
        raise cannot_read(error, source.path) from None


def text_of(source: Source, encoding: str = "utf-8") -> str:
    encoding = "utf-8" if isinstance(source, Excerpt) else encoding
    return decode(bytes_of(source), source.path, encoding, source.line)


def lines_of(source: Source, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """A source's lines with their numbers. U+2028 and the like are text, and end no line."""
    text = text_of(source, encoding).replace("\r\n", "\n").replace("\r", "\n")
    return enumerate(text.replace("\n\ufeff", "\n").split("\n"), source.line)


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIOWrapper]:
    """A file to be read bit by bit. Bad bytes become surrogates, which `text_of` reports."""
    try:
        with path.open("rb") as file:
            encoding = encoding_of(file, encoding)
            file.seek(0)
            with TextIOWrapper(file, encoding, "surrogateescape") as text:
                yield text
    except UnicodeError:
        raise undecodable(encoding, path) from None
    except OSError as error:
        raise cannot_read(error, path) from None


def stream_text(path: Path, encoding: str, piece_length: int | None = None) -> Iterator[str]:
    """A file line by line. With `piece_length`, longer lines come in pieces."""
    if piece_length is None:
        for number, line in enumerate(lines_within_limit(path, encoding), 1):
            if line is None:
                raise InputError(_line_too_long(), path, number)
            yield line
        return
    with open_text(path, encoding) as file:
        starts_line = True
        while piece := file.readline(piece_length):
            if piece := piece.lstrip("\ufeff") if starts_line else piece:
                yield piece
            starts_line = piece.endswith("\n")


def lines_within_limit(path: Path, encoding: str) -> Iterator[str | None]:
    """A file's lines, with None for one that is too long, which is never held in memory.

    Files that were joined with cat each bring a byte order mark, so any line may start with one.
    """
    with open_text(path, encoding) as file:
        while line := file.readline(_PIECE_LENGTH):
            if len(line) == _PIECE_LENGTH and line[-1] != "\n":
                rest, length, piece = file.tell(), len(line), line
                while piece[-1:] != "\n" and (piece := file.readline(_PIECE_LENGTH)):
                    length += len(piece)
                if length > limits.MAX_FILE_BYTES:
                    yield None
                    continue
                file.seek(rest)
                line += file.readline()
            if line := line.lstrip("\ufeff"):
                yield line


def _line_too_long() -> str:
    return (
        f"the line is longer than the limit of {limits.MAX_FILE_BYTES:,} bytes for one document. "
        "Split it into several."
    )


def overlong_line(id: str, path: Path, line: int) -> Refused:
    return Refused(id, path, line, b"", fault=_line_too_long())


def split_at_newdoc(path: Path, encoding: str = "utf-8") -> Iterator[Excerpt]:
    """The documents of a CoNLL-U or DISRPT file. Those without an id are named after the file."""
    lines: list[str] = []
    name, first, count, size, body_end = "", 1, 0, 0, 0
    for number, line in enumerate(stream_text(path, encoding), 1):
        if line[0] != "#":
            body_end = len(lines) + 1
        elif match := _NEWDOC.match(line):
            if name or any(each.strip()[:1] not in ("", "#") for each in lines):
                # Comments just before `# newdoc` belong to the sentence that follows.
                count += 1
                body_end = body_end or len(lines)
                body, lines = "".join(lines[:body_end]), lines[body_end:]
                yield excerpt(name or f"{path.stem}-{count}", path, first, body)
                first, size, body_end = number - len(lines), 0, 0
            name = (match[1] or "").strip()
        # What lies past the limit is not needed to refuse the document.
        if size <= limits.MAX_FILE_BYTES:
            lines.append(line)
            size += len(line)
    unnamed = f"{path.stem}-{count + 1}" if count else path.stem
    yield excerpt(name or unnamed, path, first, "".join(lines))
