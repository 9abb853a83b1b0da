"""PDTB-3 pipe files: a relation a line, in character offsets over a raw text."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from discas.core.errors import InputError, unknown_name
from discas.core.io import Source
from discas.core.layers import RELATION_TYPES, Relation
from discas.formats.alignment import CharacterSpan, TokenFinder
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
