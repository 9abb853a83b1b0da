"""Relations as the rows of a spreadsheet."""

from collections.abc import Iterator
from typing import Final

from discas.core.document import Document
from discas.core.layers import Relation
from discas.formats.alignment import character_spans
from discas.formats.pdtb.pipe import format_spans
from discas.formats.tables.rows import Row, gapped_text

_PARTS: Final = ("connective", "arg1", "arg2")
COLUMNS: Final = (
    "document",
    "type",
    "senses",
    "confidence",
    *_PARTS,
    "implicit_connective",
    *(f"{part}_spans" for part in _PARTS),
)


def relation_row(document: Document, relation: Relation) -> Row:
    """All columns but the first."""
    parts = [character_spans(document.tokens, getattr(relation, part)) for part in _PARTS]
    return [
        relation.type,
        "; ".join(relation.senses),
        relation.confidence,
        *(gapped_text(document.text, spans) for spans in parts),
        relation.implicit_connective,
        *map(format_spans, parts),
    ]


def relation_rows(document: Document) -> Iterator[Row]:
    return (relation_row(document, relation) for relation in document.relations)
