"""PDTB-3 pipe files: a relation a line, in character offsets over a raw text."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from discas.core.document import Document
from discas.core.errors import InputError, unknown_name
from discas.core.reader_writer import Source
from discas.core.values import RELATION_TYPES, Relation
from discas.formats.alignment import CharacterSpan, TokenFinder, character_spans, text_of_spans
from discas.formats.gold import CONNECTIVE_TYPES, TYPES_BY_LOWER_CASE, merged
from discas.formats.pdtb import offsets
from discas.formats.sources import lines_of

_COLUMNS = 34
_TYPE, _CONNECTIVE, _WORDING, _ARG1, _ARG2, _OFFSET, _PROVENANCE = 0, 1, 7, 14, 20, 31, 32
_SENSES = (8, 9, 11, 12)
_VERDICT = 27
_US = "discas"
_SPAN = re.compile(r"([0-9]{1,12})\.\.([0-9]{1,12})")
_ADVICE = "Check that the raw text is the one that was annotated, and its encoding."


class PipeLine(NamedTuple):
    type: str
    parts: tuple[list[CharacterSpan], ...]
    """The connective, Arg1 and Arg2."""
    senses: tuple[str, ...]
    wording: str
    number: int
    is_ours: bool

    @property
    def spans(self) -> list[CharacterSpan]:
        return [span for part in self.parts for span in part]


def parse_pipes(source: Source, text_length: int, encoding: str = "utf-8") -> list[PipeLine]:
    """The lines of a file whose offsets are known to count code points."""
    lines = _parse_lines(source, encoding)
    _check_length(lines, text_length, source.path)
    return lines


def pipes_over(document: Document, source: Source, encoding: str = "utf-8") -> list[PipeLine]:
    """The lines of a file, with their offsets counted in the way that fits the document's text."""
    text, written = document.text, _parse_lines(source, encoding)
    # Our own spans may lie on parts of words, but their connectives vouch for them.
    if all(line.is_ours for line in written) and set(_worded_connectives(written, text)) == {True}:
        _check_length(written, len(text), source.path)
        return written
    lines, least = written, None
    for counting in offsets.countings(text):
        moved = [line._replace(parts=tuple(map(counting.spans, line.parts))) for line in written]
        misfit = sum(offsets.misfit(text, span) for line in moved for span in line.spans)
        misfit += 4 * _worded_connectives(moved, text).count(False)
        if least is None or misfit < least:
            lines, least = moved, misfit
        if not least:
            break
    _check_length(lines, len(text), source.path)
    _check_fit(lines, document, source.path)
    return lines


def _parse_lines(source: Source, encoding: str) -> list[PipeLine]:
    found = []
    for number, line in lines_of(source, encoding):
        row = [column.strip() for column in line.split("|")]
        if not any(row) or "".join(row[_VERDICT : _VERDICT + 1]).lower() == "rejected":
            continue
        try:
            found.append(_parse_line(row, number))
        except ValueError as error:
            raise InputError(str(error), source.path, number) from None
    return found


def _parse_line(row: list[str], number: int) -> PipeLine:
    # PDTB-2 has the treebank's section where PDTB-3 has the connective.
    if len(row) <= _ARG2 or (len(row) > _COLUMNS + 1 and row[_CONNECTIVE].isdigit()):
        raise ValueError(
            f"a PDTB-3 line has {_COLUMNS} columns with | between them, and this one has "
            f"{len(row)}. PDTB-2's 48 columns are not read."
        )
    kind = TYPES_BY_LOWER_CASE.get(row[_TYPE].lower())
    if kind is None:
        raise ValueError(unknown_name("relation type", row[_TYPE][:40], RELATION_TYPES))
    connective = _spans(row[_CONNECTIVE]) if kind in CONNECTIVE_TYPES else []
    parts = (connective, _spans(row[_ARG1]), _spans(row[_ARG2]))
    wording = "" if row[_WORDING] == "_" else row[_WORDING]
    senses = tuple(row[column] for column in _SENSES)
    return PipeLine(kind, parts, senses, wording, number, _US in row[_PROVENANCE : _PROVENANCE + 1])


def _spans(column: str) -> list[CharacterSpan]:
    spans = []
    for piece in filter(None, column.split(";")):
        match = _SPAN.fullmatch(piece.strip())
        if not match or int(match[1]) > int(match[2]):
            raise ValueError(f"'{piece[:40]}' is not a span such as 10..25.")
        spans.append((int(match[1]), int(match[2])))
    return spans


def _check_length(lines: Sequence[PipeLine], text_length: int, path: Path) -> None:
    for line in lines:
        if any(end > text_length for _, end in line.spans):
            raise InputError(
                f"a span ends past the raw text, which has {text_length} characters. {_ADVICE}",
                path,
                line.number,
            )


def _worded_connectives(lines: Sequence[PipeLine], text: str) -> list[bool]:
    """For each connective that its line spells out, whether the text has it at that place."""
    return [
        _folded(line.wording.split()[0]) in _folded(text_of_spans(text, line.parts[0]))
        for line in lines
        if line.type == "Explicit" and line.wording and line.parts[0]
    ]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.lower().replace("|", " "))


def _check_fit(lines: Sequence[PipeLine], document: Document, path: Path) -> None:
    """Refuse offsets that miss the words. A few may be meant: some connectives are suffixes."""
    found = _worded_connectives(lines, document.text)
    if sum(found) * 2 < len(found) > 1:
        raise InputError(f"most connectives are not where this file places them. {_ADVICE}", path)
    edges = [(line.number, edge) for line in lines for span in line.spans for edge in span]
    cutting = [number for number, edge in edges if offsets.cuts_word(document.text, edge)]
    share = f"{len(cutting)} of the {len(edges)} span edges fall inside words"
    if len(cutting) > max(len(edges) / 4, 2):
        raise InputError(
            f"{share}, however line ends and a byte order mark are counted. {_ADVICE}",
            path,
            cutting[0],
        )
    if len(cutting) > len(edges) / 100:
        document.notices.append(f"{share}, the first in line {cutting[0]}. {_ADVICE}")


def relations_of(lines: Iterable[PipeLine], finder: TokenFinder) -> list[Relation]:
    return merged(
        Relation(
            line.type,
            finder.indices(line.parts[0]),
            finder.indices(line.parts[1]),
            finder.indices(line.parts[2]),
            line.senses,
            line.wording if line.type == "Implicit" else "",
        )
        for line in lines
    )


def format_spans(spans: Iterable[CharacterSpan]) -> str:
    return ";".join(f"{begin}..{end}" for begin, end in spans)


def format_pipes(document: Document) -> str:
    """A line a relation, and further lines for senses past the two that a line holds."""
    lines = []
    for relation in document.relations:
        connective, arg1, arg2 = (
            character_spans(document.tokens, part)
            for part in (relation.connective, relation.arg1, relation.arg2)
        )
        row = [""] * _COLUMNS
        row[_TYPE], row[_PROVENANCE] = relation.type, _US
        row[_CONNECTIVE], row[_ARG1], row[_ARG2] = map(format_spans, (connective, arg1, arg2))
        row[_OFFSET] = row[_CONNECTIVE] or (str(arg2[0][0]) if arg2 else "")
        row[_WORDING] = text_of_spans(document.text, connective).lower()
        row[_WORDING] = row[_WORDING] or relation.implicit_connective
        for first in range(0, len(relation.senses) or 1, 2):
            row[_SENSES[0]], row[_SENSES[1]] = (*relation.senses[first:], "", "")[:2]
            lines.append("|".join(" ".join(cell.replace("|", " ").split()) for cell in row) + "\n")
    return "".join(lines)
