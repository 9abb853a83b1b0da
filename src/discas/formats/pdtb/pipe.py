"""PDTB-3 pipe files: a relation a line, in character offsets over a raw text."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from discas.core.document import Document
from discas.core.errors import InputError, unknown_name
from discas.core.io import Source
from discas.core.layers import RELATION_TYPES, Relation
from discas.formats.alignment import CharacterSpan, TokenFinder, character_spans, text_of_spans
from discas.formats.gold import CONNECTIVE_TYPES, TYPES_BY_LOWER_CASE, merged
from discas.formats.sources import lines_of

_COLUMNS = 34
_TYPE, _CONNECTIVE, _WORDING, _ARG1, _ARG2, _OFFSET, _PROVENANCE = 0, 1, 7, 14, 20, 31, 32
_SENSES = (8, 9, 11, 12)
_SPAN = re.compile(r"([0-9]{1,12})\.\.([0-9]{1,12})")


class PipeLine(NamedTuple):
    type: str
    parts: tuple[list[CharacterSpan], ...]
    """The connective, Arg1 and Arg2."""
    senses: tuple[str, ...]
    wording: str


def parse_pipes(source: Source, text_length: int, encoding: str = "utf-8") -> list[PipeLine]:
    found = []
    for number, line in lines_of(source, encoding):
        if not line.strip():
            continue
        row = [column.strip() for column in line.split("|")]
        try:
            found.append(_parse_line(row, text_length))
        except ValueError as error:
            raise InputError(str(error), source.path, number) from None
    return found


def _parse_line(row: list[str], text_length: int) -> PipeLine:
    if not _ARG2 < len(row) <= _COLUMNS + 1:
        raise ValueError(
            f"a PDTB-3 line has {_COLUMNS} columns with | between them, and this one has "
            f"{len(row)}. PDTB-2's 48 columns are not read."
        )
    kind = TYPES_BY_LOWER_CASE.get(row[_TYPE].lower())
    if kind is None:
        raise ValueError(unknown_name("relation type", row[_TYPE][:40], RELATION_TYPES))
    connective = _spans(row[_CONNECTIVE], text_length) if kind in CONNECTIVE_TYPES else []
    parts = (connective, _spans(row[_ARG1], text_length), _spans(row[_ARG2], text_length))
    wording = "" if row[_WORDING] == "_" else row[_WORDING]
    return PipeLine(kind, parts, tuple(row[column] for column in _SENSES), wording)


def _spans(column: str, text_length: int) -> list[CharacterSpan]:
    spans = []
    for piece in filter(None, column.split(";")):
        match = _SPAN.fullmatch(piece.strip())
        if not match or int(match[1]) > int(match[2]):
            raise ValueError(f"'{piece[:40]}' is not a span such as 10..25.")
        if int(match[2]) > text_length:
            raise ValueError(
                f"the span {piece} ends past the raw text, which has {text_length} characters."
            )
        spans.append((int(match[1]), int(match[2])))
    return spans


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


def check_offsets(lines: Sequence[PipeLine], text: str, path: Path) -> None:
    """Refuse a raw text in which most connectives are not where the lines say."""
    found = [
        line.wording.split()[0].lower() in text_of_spans(text, line.parts[0]).lower()
        for line in lines
        if line.type == "Explicit" and line.wording and line.parts[0]
    ]
    if sum(found) * 2 < len(found) > 1:
        raise InputError(
            "most connectives are not where the pipe file places them. Check that this is the "
            "text that was annotated, with its own line ends and encoding.",
            path,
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
        row[_TYPE], row[_PROVENANCE] = relation.type, "discas"
        row[_CONNECTIVE], row[_ARG1], row[_ARG2] = map(format_spans, (connective, arg1, arg2))
        row[_OFFSET] = row[_CONNECTIVE] or (str(arg2[0][0]) if arg2 else "")
        row[_WORDING] = text_of_spans(document.text, connective).lower()
        row[_WORDING] = row[_WORDING] or relation.implicit_connective
        for first in range(0, len(relation.senses) or 1, 2):
            row[_SENSES[0]], row[_SENSES[1]] = (*relation.senses[first:], "", "")[:2]
            lines.append("|".join(" ".join(cell.replace("|", " ").split()) for cell in row) + "\n")
    return "".join(lines)
