"""Relations as the rows of a spreadsheet."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from discas.core.document import Document
from discas.core.values import Relation
from discas.formats.alignment import character_spans
from discas.formats.pdtb.pipe import format_spans
from discas.formats.tables.rows import Row, gapped_text

_Spans = tuple[tuple[int, int], ...]
PARTS: Final = ("connective", "arg1", "arg2")
COLUMNS: Final = (
    "document",
    "type",
    "senses",
    "confidence",
    *PARTS,
    "implicit_connective",
    *(f"{part}_spans" for part in PARTS),
)


class PlacedRelation(NamedTuple):
    """A relation whose parts are spans of characters."""

    type: str
    senses: tuple[str, ...]
    confidence: float | None
    connective: _Spans
    arg1: _Spans
    arg2: _Spans
    implicit_connective: str

    @property
    def parts(self) -> tuple[_Spans, _Spans, _Spans]:
        return self.connective, self.arg1, self.arg2

    @property
    def anchor(self) -> int:
        """The character at which it stands in the text."""
        return (self.connective or self.arg2 or self.arg1 or ((0, 0),))[0][0]


def placed(document: Document, relation: Relation) -> PlacedRelation:
    connective, arg1, arg2 = (
        tuple(character_spans(document.tokens, getattr(relation, part))) for part in PARTS
    )
    head = relation.type, relation.senses, relation.confidence
    return PlacedRelation(*head, connective, arg1, arg2, relation.implicit_connective)


def relation_row(text: str, relation: PlacedRelation) -> Row:
    """All columns but the first."""
    return [
        relation.type,
        "; ".join(relation.senses),
        relation.confidence,
        *[gapped_text(text, spans) for spans in relation.parts],
        relation.implicit_connective,
        *map(format_spans, relation.parts),
    ]


def relation_rows(document: Document) -> Iterator[Row]:
    return (relation_row(document.text, placed(document, each)) for each in document.relations)
