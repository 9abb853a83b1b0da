"""The text of an input file, and cutting up files that hold several documents."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from discas.core.errors import InputError
from discas.core.limits import MAX_FILE_BYTES
from discas.core.reader_writer import Source
from discas.storage.files import check_mark, decode

_HEAD_BYTES = 4_000
_NEWDOC = re.compile(r"#\s*newdoc(?:[\s_]+id)?\s*(?:=(.*))?$", re.IGNORECASE)


@dataclass(frozen=True)
class Excerpt(Source):
    """One document of a file, in UTF-8, with its share of the files beside that one."""

    beside: tuple["Excerpt", ...] = ()


def whole(path: Path) -> Source:
    return Source(path.stem, path)


def excerpt(id: str, path: Path, line: int, text: str) -> Excerpt:
    return Excerpt(id, path, line, text.encode(errors="surrogateescape"))


def sibling(path: Path, *suffixes: str) -> Path | None:
    """The first file that has this one's name with one of the suffixes."""
    candidates = (path.with_suffix(spelt) for each in suffixes for spelt in (each, each.upper()))
    return next(filter(Path.is_file, candidates), None)


def bytes_of(source: Source) -> bytes:
    try:
        return source.path.read_bytes() if source.content is None else source.content
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", source.path) from None


def head_of(source: Source) -> bytes:
    """Enough of a source to tell its format by."""
    if source.content is not None:
        return source.content[:_HEAD_BYTES]
    try:
        with source.path.open("rb") as file:
            return file.read(_HEAD_BYTES)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", source.path) from None


def text_of(source: Source, encoding: str = "utf-8") -> str:
    encoding = "utf-8" if isinstance(source, Excerpt) else encoding
    return decode(bytes_of(source), source.path, encoding, source.line)


def lines_of(source: Source, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """A source's lines with their numbers. U+2028 and the like are text, and end no line."""
    text = text_of(source, encoding).replace("\r\n", "\n").replace("\r", "\n")
    return enumerate(text.replace("\n\ufeff", "\n").split("\n"), source.line)


def stream_text(path: Path, encoding: str, piece_length: int = MAX_FILE_BYTES) -> Iterator[str]:
    """A file line by line, long lines in pieces. Bad bytes wait for `text_of` to report them.

    Files that were joined with cat each bring a byte order mark, so any line may start with one.
    """
    check_mark(head_of(whole(path)), path, encoding)
    try:
        with path.open(encoding=encoding, errors="surrogateescape") as file:
            starts_line = True
            while piece := file.readline(piece_length):
                if piece := piece.lstrip("\ufeff") if starts_line else piece:
                    yield piece
                starts_line = piece.endswith("\n")
    except UnicodeError:
        raise InputError(f"the text is not {encoding}. Check --encoding.", path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None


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
        if size <= MAX_FILE_BYTES:
            lines.append(line)
            size += len(line)
    unnamed = f"{path.stem}-{count + 1}" if count else path.stem
    yield excerpt(name or unnamed, path, first, "".join(lines))
