"""Relations as the rows of a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from discas.core.document import Document
from discas.formats.alignment import character_spans
from discas.formats.pdtb.pipe import format_spans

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
# Some locales cut cells at a semicolon, so a formula may start after one too.
_FORMULA = re.compile(r'(?:^|(?<=;))(?=[ "]{0,9}[-=+@＝＋－＠])')


def relation_rows(document: Document) -> Iterator[list[str]]:
    """All columns but the first."""
    for relation in document.relations:
        parts = [character_spans(document.tokens, getattr(relation, part)) for part in _PARTS]
        yield [
            relation.type,
            "; ".join(relation.senses),
            "" if relation.confidence is None else str(relation.confidence),
            *(" … ".join(document.text[begin:end] for begin, end in spans) for spans in parts),
            relation.implicit_connective,
            *map(format_spans, parts),
        ]


def format_rows(rows: Iterable[Sequence[str]]) -> bytes:
    """CSV in which a cell is one line, and one that could start a formula has a ' before it."""
    output = io.StringIO()
    csv.writer(output).writerows(
        [_FORMULA.sub("'", " ".join(cell.replace("\0", " ").split())) for cell in row]
        for row in rows
    )
    return output.getvalue().encode(errors="replace")
