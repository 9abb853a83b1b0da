"""Connective lexicons: LexConn XML, DiMLex XML, or a plain list with one entry a line."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final

from discas.core.errors import ConfigurationError, InputError
from discas.storage.files import read_text

_GAP: Final = re.compile(r"\.{2,}|…")
_COLUMN_BREAK: Final = re.compile(r"[\t;|]|,(?! )")


def read_lexicon(path: Path) -> list[list[str]]:
    """Each entry as its parts: one, or several for a discontinuous connective."""
    try:
        entries = _xml_entries(path) if path.suffix.lower() == ".xml" else _listed_entries(path)
        found = [parts for entry in entries if (parts := split_at_gaps(entry))]
    except InputError as error:
        # --encoding is for the documents, and would not help here.
        raise ConfigurationError(re.sub(r", or name its encoding.*", ".", str(error))) from None
    except OSError as error:
        raise ConfigurationError(f"cannot be read: {error.strerror}", path) from None
    if not found:
        raise ConfigurationError(
            "the lexicon has no connectives. Give LexConn XML (<forme> elements), DiMLex XML "
            "(<orth> elements) or a text file with one connective a line.",
            path,
        )
    return found


def split_at_gaps(parts: Iterable[str]) -> list[str]:
    pieces = (piece for part in parts for piece in _GAP.split(part))
    return [" ".join(words) for piece in pieces if (words := piece.split())]


def _xml_entries(path: Path) -> Iterator[list[str]]:
    from discas.formats.xml import parse_xml  # lxml is needed for XML lexicons only.

    for form in parse_xml(path.read_bytes(), path).iter("{*}forme", "{*}orth"):
        parts = [part.text or "" for part in form.iterfind("{*}part")] or [form.text or ""]
        yield [" ".join(parts)] if form.get("type") == "cont" else parts


def _listed_entries(path: Path) -> Iterator[list[str]]:
    for number, line in enumerate(read_text(path).splitlines(), 1):
        entry = line.strip()
        if entry.startswith("#"):
            continue
        if entry.startswith("<"):
            raise InputError("this looks like XML. End the file's name with .xml.", path, number)
        if _COLUMN_BREAK.search(entry):
            raise InputError(
                "the line has several columns. Keep one connective a line, and nothing else.",
                path,
                number,
            )
        yield [entry]
