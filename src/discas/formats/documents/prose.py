"""What every kind of document comes down to: paragraphs of plain text, and a few properties."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Final

import regex

from discas.core import limits
from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.reader_writer import Source
from discas.formats.sources import bytes_of
from discas.formats.tables.values import Value, tidy

# Ligatures, hyphens that do not break or do not show, and other traces of typesetting.
_TYPESETTING: Final = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict.fromkeys([*range(9), *range(0x0E, 0x20), 0xAD, 0x200B, 0x2060, 0xFEFF, 0xFFFC], ""),
    **dict.fromkeys([0x2010, 0x2011], "-"),
}
# A no-break space that stands alone is the author's, as in French before a colon.
_SPACES: Final = re.compile(r"\s{2,}|[^\S \xa0\u202f]")
_UNSPACED: Final = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\u3000-\u303f\uff01-\uff60]{2}")


@dataclass
class Prose:
    paragraphs: list[str] = field(default_factory=list)
    """Headings, list items and table cells too."""
    notes: list[str] = field(default_factory=list)
    """The paragraphs of footnotes and endnotes."""
    metadata: dict[str, Value] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

    def document(self, id: str, language: str, notes: bool = True) -> Document:
        blocks = self.paragraphs + self.notes if notes else self.paragraphs
        text = re.sub(r"\n{3,}", "\n\n", "\n\n".join(map(_clean, blocks))).strip()
        document = Document(text, id, language)
        document.metadata = self.metadata
        document.notices += self.notices if text else [*self.notices, "it has no text."]
        return document


def plain_letters(text: str) -> str:
    return unicodedata.normalize("NFC", text.translate(_TYPESETTING))


def _clean(block: str) -> str:
    return "\n".join(_SPACES.sub(" ", line).strip() for line in plain_letters(block).split("\n"))


def space_between(line: str, following: str) -> str:
    """What a line's end stands for: a space, except in Chinese and Japanese."""
    return "" if _UNSPACED.fullmatch(line[-1:] + following[:1]) else " "


def unwrap(lines: Iterable[str]) -> str:
    parts: list[str] = []
    for line in lines:
        parts += [space_between(parts[-1], line), line] if parts else [line]
    return "".join(parts)


def properties(given: Mapping[str, str | None]) -> dict[str, Value]:
    return {name: text for name, value in given.items() if (text := tidy(value or ""))}


def markup_bytes(source: Source) -> bytes:
    size = source.path.stat().st_size if source.content is None else len(source.content)
    if size > limits.MAX_MARKUP_BYTES:
        raise InputError(
            f"it is larger than the limit of {limits.MAX_MARKUP_BYTES:,} bytes. Split it up.",
            source.path,
        )
    return bytes_of(source)
