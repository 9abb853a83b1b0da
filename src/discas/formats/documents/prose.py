"""What every kind of document comes down to: paragraphs of plain text, and a few properties."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Final, NamedTuple

import regex

from discas.core import limits
from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.reader_writer import Source
from discas.core.values import Block
from discas.formats.sources import bytes_of
from discas.formats.tables.values import Value, tidy
from discas.text.speakers import labelled_turns

# Ligatures, hyphens that do not break or do not show, and other traces of typesetting.
_TYPESETTING: Final = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict.fromkeys([*range(9), *range(0x0E, 0x20), 0xAD, 0x200B, 0x2060, 0xFEFF, 0xFFFC], ""),
    **dict.fromkeys([0x2010, 0x2011], "-"),
}
# A no-break space stays where it binds a number or a mark, as in French before a colon.
_SPACES: Final = re.compile(r"\s{2,}|[^\S \xa0\u202f]|(?<![\d«‹])[\xa0\u202f](?![\d:;!?»›%])")
_PASTED_CODES: Final = re.compile(r"(?m)\x1b\[[\d;]*m|(?<!\0)\0++(?=\r?$)")
_UNSPACED_LETTER: Final = r"[\p{Han}\p{Hiragana}\p{Katakana}\u30fc\u3001-\u303f\uff01-\uff60“”‘’—…]"
_UNSPACED: Final = regex.compile(rf"(?![“”‘’—…]{{2}}){_UNSPACED_LETTER}{{2}}")
_RAISED: Final = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_EXPONENT: Final = re.compile(r"\s*[-+−–]?[0-9][0-9,–\s+-]*")
_PERSONAL_KEY: Final = re.compile(
    r"(?i)(?:^|[\W_])(?:(?:co)?authors?|auteur|autor|creators?|editors?|translators?|contributors?"
    r"|byline|e?mail|phone|address|affiliations?|orcid)(?:$|[\W_])"
    r"|^(?:(?:first|last|full|sur|student|user)[\W_]?)?name$"
)
# Printing to PDF makes the file's name its title, and users rename files to hide who wrote them.
_FILE_NAME: Final = re.compile(r"(?i)^Microsoft Word - |\.(?:docx?|odt|rtf|txt|pdf|tex|dvi|pages)$")
_DESCRIPTIONS: Final = ("title", "subject", "keywords", "description")
_LONGEST_HEADING: Final = 300
_NAME_PART: Final = regex.compile(r"\p{L}{3,}|\p{Han}{2,}")


class Paragraph(NamedTuple):
    """A paragraph, table cell or the like. `kind`, `level` and `speaker` are those of a Block."""

    text: str
    kind: str = ""
    level: int = 0
    speaker: str = ""
    continues: bool = False
    """Whether it belongs to the same item, note or turn as the last one of its kind."""


@dataclass
class Prose:
    paragraphs: list[Paragraph] = field(default_factory=list)
    """In the file's order. Notes may stand anywhere."""
    metadata: dict[str, Value] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

    def document(
        self, id: str, language: str, notes: bool = True, personal: bool = False
    ) -> Document:
        body = [each for each in self.paragraphs if each.kind != "note"]
        foot = [each for each in self.paragraphs if each.kind == "note" and notes]
        text, blocks = _laid_out(body + foot)
        document = Document(text, id, language)
        if not any(block.kind == "turn" for block in blocks):
            blocks += labelled_turns(text, blocks)
        document.structure = blocks
        document.metadata = self.metadata if personal else _impersonal(self.metadata, text)
        document.notices += self.notices if text else [*self.notices, "it has no text."]
        return document

    def report_unread(self, counts: Mapping[str, int]) -> None:
        """Name what the file shows and the text lacks, given as {"equation(s)": 2}."""
        if unread := [f"{count:,} {what}" for what, count in counts.items() if count]:
            self.notices.append(f"left out, since they cannot be read: {', '.join(unread)}.")


def _laid_out(paragraphs: Iterable[Paragraph]) -> tuple[str, list[Block]]:
    texts: list[str] = []
    blocks: list[Block] = []
    begin, is_open = 0, False
    for paragraph in paragraphs:
        is_open &= paragraph.continues
        if not (text := _clean(paragraph.text)):
            continue
        # Writers also use a heading's style to make a passage of prose stand out.
        if paragraph.kind == "heading" and len(text) > _LONGEST_HEADING:
            paragraph = Paragraph(text)
        block = Block(begin, begin + len(text), *paragraph[1:4])
        if is_open and blocks[-1][2:] == block[2:]:
            blocks[-1] = blocks[-1]._replace(end=block.end)
        elif block.kind:
            blocks.append(block)
        texts.append(text)
        begin, is_open = block.end + 2, bool(block.kind)
    return "\n\n".join(texts), blocks


def _impersonal(metadata: Mapping[str, Value], text: str) -> dict[str, Value]:
    """Without who made the file, and without a title or the like that would give them away."""
    people = [key for key in metadata if _PERSONAL_KEY.search(key)]
    named = " ".join(str(metadata[key]) for key in people).casefold()
    names = set(_NAME_PART.findall(named)) - {"and", "the", "und", "der", "com", "org"}

    def tells(value: str) -> bool:
        parts = _NAME_PART.findall(value.casefold())
        return (bool(_FILE_NAME.search(value)) or not names.isdisjoint(parts)) and value not in text

    return {
        key: value
        for key, value in metadata.items()
        if key not in people and not (key in _DESCRIPTIONS and tells(str(value)))
    }


def plain_letters(text: str) -> str:
    return unicodedata.normalize("NFC", text.translate(_TYPESETTING))


def without_pasted_codes(text: str) -> str:
    """Without a terminal's colours, and the NULs that pad the lines of some exports."""
    return _PASTED_CODES.sub("", text)


def _clean(block: str) -> str:
    lines = (_SPACES.sub(" ", line).strip() for line in plain_letters(block).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def raised(text: str) -> str:
    """Superscript as plain text: 10³ must not become 103, whereas 1st and Mme lose nothing."""
    return text.translate(_RAISED) if _EXPONENT.fullmatch(text) else text


def space_between(line: str, following: str) -> str:
    """What a line's end stands for: a space, except in Chinese and Japanese."""
    return "" if _UNSPACED.fullmatch(line[-1:] + following[:1]) else " "


def unwrap(lines: Iterable[str]) -> str:
    parts: list[str] = []
    for line in lines:
        parts += [space_between(parts[-1], line), line] if parts else [line]
    return "".join(parts)


def unwrapped(text: str) -> str:
    """The text of markup, in which a line's end is no more than a space."""
    if "\n" not in text:
        return text
    return unwrap(filter(None, (line.strip(" \t\r") for line in text.split("\n"))))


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
