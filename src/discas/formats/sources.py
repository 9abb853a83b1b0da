"""Opening input files, gzipped or not, and cutting those that hold several documents."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from discas.core.errors import InputError
from discas.core.files import decode
from discas.core.io import Source
from discas.core.limits import MAX_SOURCE_BYTES

_NEWDOC = re.compile(r"#\s*newdoc(?:[\s_]+id)?\s*(?:=(.*))?$", re.IGNORECASE)


@dataclass(frozen=True)
class Excerpt(Source):
    """One document of a file, with its share of the files beside it, which hold several too."""

    beside: tuple[Source, ...] = ()


def bare_name(path: Path) -> str:
    """The file's name without `.gz`."""
    return path.name[:-3] if path.name.lower().endswith(".gz") else path.name


def stem(path: Path) -> str:
    return Path(bare_name(path)).stem


def suffix(path: Path) -> str:
    return Path(bare_name(path)).suffix.lower()


def with_gzip(*suffixes: str) -> tuple[str, ...]:
    return (*suffixes, *(f"{each}.gz" for each in suffixes))


def sibling(path: Path, *suffixes: str) -> Path | None:
    """The first file that has this one's name with one of the suffixes."""
    endings = (spelt for each in with_gzip(*suffixes) for spelt in (each, each.upper()))
    candidates = (path.with_name(stem(path) + ending) for ending in endings)
    return next((candidate for candidate in candidates if candidate.is_file()), None)


def too_large(path: Path, line: int | None = None) -> InputError:
    return InputError(
        f"one document takes more than {MAX_SOURCE_BYTES:,} bytes, which is the limit. "
        "Cut it into several documents.",
        path,
        line,
    )


@contextmanager
def _opened(path: Path) -> Iterator[io.BufferedReader | gzip.GzipFile]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"the gzip file is damaged ({error}). Compress it again.", path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None


def whole(path: Path) -> Source:
    return Source(stem(path), path)


def bytes_of(source: Source) -> bytes:
    content = source.content
    if content is None:
        with _opened(source.path) as file:
            # In pieces, since asking for the limit at once would allocate it.
            pieces, size = [], 0
            while size <= MAX_SOURCE_BYTES and (piece := file.read(1 << 16)):
                pieces.append(piece)
                size += len(piece)
        content = b"".join(pieces)
    if len(content) > MAX_SOURCE_BYTES:
        raise too_large(source.path, source.line)
    return content


def text_of(source: Source, encoding: str = "utf-8") -> str:
    """A source's text as it is. Excerpts are in UTF-8, whatever their file is in."""
    encoding = "utf-8" if isinstance(source, Excerpt) else encoding
    return decode(bytes_of(source), source.path, encoding, source.line)


def lines_of(source: Source, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """A source's lines with their numbers. U+2028 and the like are text, and end no line."""
    text = text_of(source, encoding).replace("\r\n", "\n").replace("\r", "\n")
    return enumerate(text.split("\n"), source.line)


def stream_lines(path: Path, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """A file's lines with their numbers and ends. Bad bytes wait for `text_of` to report them."""
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    with _opened(path) as file:
        text = io.TextIOWrapper(file, codec, "surrogateescape")
        try:
            for number, line in enumerate(iter(lambda: text.readline(MAX_SOURCE_BYTES), ""), 1):
                if len(line) == MAX_SOURCE_BYTES:
                    raise too_large(path, number)
                yield number, line
        except UnicodeError:
            raise InputError(f"the text is not {encoding}. Check --encoding.", path) from None


def excerpt(id: str, path: Path, line: int, text: str) -> Excerpt:
    return Excerpt(id, path, line, text.encode(errors="surrogateescape"))


def split_at_newdoc(path: Path, encoding: str = "utf-8") -> Iterator[Excerpt]:
    """The documents of a CoNLL-U or DISRPT file. Those without an id are named after the file."""
    lines: list[str] = []
    name, first, count, size, body_end = "", 1, 0, 0, 0
    for number, line in stream_lines(path, encoding):
        if line[0] not in "#\n":
            body_end = len(lines) + 1
        elif match := _NEWDOC.match(line):
            if name or any(each.strip()[:1] not in ("", "#") for each in lines):
                # Comments that stand before `# newdoc` belong to the sentence that follows.
                count += 1
                body, lines = "".join(lines[:body_end]), lines[body_end:]
                yield excerpt(name or f"{stem(path)}-{count}", path, first, body)
                first, size, body_end = number - len(lines), 0, 0
            name = (match[1] or "").strip()
        if size <= MAX_SOURCE_BYTES:
            lines.append(line)
            size += len(line)
    unnamed = f"{stem(path)}-{count + 1}" if count else stem(path)
    yield excerpt(name or unnamed, path, first, "".join(lines))
