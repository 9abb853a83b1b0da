"""The relations that a search finds, each in its context."""

import pickle
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from tempfile import TemporaryFile
from typing import Final, NamedTuple

from rich.cells import cell_len

from discas.findings.columns import one_line
from discas.findings.corpus.documents import Entry
from discas.findings.search.selection import Selection
from discas.formats.alignment import text_of_spans
from discas.formats.native.json_output import Json
from discas.formats.tables.relations import COLUMNS, PARTS, PlacedRelation, relation_row
from discas.formats.tables.rows import DocumentRows, Row, gapped_text, with_metadata

CONTEXT: Final = 40
"""Characters on each side."""
_PLACE_COLUMNS: Final = ("relation", "sentence", "begin", "end", "left", "right", "page")
_CUT_WORD_BEFORE: Final = re.compile(r"\S{0,15}\s")
_CUT_WORD_AFTER: Final = re.compile(r"\s\S{0,15}\Z")


class Hit(NamedTuple):
    """`begin` and `end` are those of the connective's first part, or both where Arg2 begins."""

    entry: Entry
    found: PlacedRelation
    relation: int
    """Its index in the document."""
    sentence: int | None
    """Counted from 1."""
    begin: int
    end: int
    left: str
    right: str
    page: str
    """Its address in the browser, if the document has a page."""


def hits(entries: Iterable[Entry], selection: Selection) -> Iterator[Hit]:
    for entry in entries:
        outline, page = entry.outline, None
        for index, relation in selection.relations(outline):
            begin, end = relation.connective[0] if relation.connective else (relation.anchor,) * 2
            sentence = bisect_right(outline.sentence_begins, begin) or None
            page = entry.page() if page is None else page
            around = left_context(outline.text, begin), right_context(outline.text, end)
            address = page and f"{page}#r{index + 1}"
            yield Hit(entry, relation, index, sentence, begin, end, *around, address)
    selection.check_senses()


def left_context(text: str, begin: int) -> str:
    start = max(0, begin - CONTEXT - 1)
    cut = _CUT_WORD_BEFORE.match(text, start, begin) if begin > CONTEXT else None
    return " ".join(text[cut.end() if cut else max(0, begin - CONTEXT) : begin].split())


def right_context(text: str, end: int) -> str:
    stop = end + CONTEXT + 1
    cut = _CUT_WORD_AFTER.search(text, end, stop) if stop <= len(text) else None
    return " ".join(text[end : cut.start() if cut else stop - 1].split())


def hit_json(hit: Hit) -> Json:
    outline, relation = hit.entry.outline, hit.found
    parts = {
        name: {"spans": spans, "text": text_of_spans(outline.text, spans)} if spans else None
        for name, spans in zip(PARTS, relation.parts, strict=True)
    }
    place = dict(zip(_PLACE_COLUMNS, hit[2:], strict=True))
    return {
        "document": hit.entry.name,
        **relation._asdict(),
        **parts,
        **place,
        "metadata": outline.metadata,
    }


def hit_rows(found: Iterable[Hit]) -> Iterator[Row]:
    """The header names every metadata key, so the rows wait on disk until the last is known."""
    keys: dict[str, None] = {}
    with TemporaryFile(prefix="discas-") as spool:
        count = 0
        for entry, own in groupby(found, attrgetter("entry")):
            name, outline = entry.name, entry.outline
            keys |= dict.fromkeys(outline.metadata)
            rows = [[name, *relation_row(outline.text, hit.found), *hit[2:]] for hit in own]
            pickle.dump((outline.metadata, rows), spool)
            count += 1
        spool.seek(0)
        stored: Iterator[DocumentRows] = (pickle.load(spool) for _ in range(count))
        yield from with_metadata([*COLUMNS, *_PLACE_COLUMNS], list(keys), stored)


def concordance_lines(found: Iterable[Hit]) -> Iterator[str]:
    count = 0
    for hit in found:
        yield from _lines(hit)
        count += 1
    yield f"{count:,} found."


def _lines(hit: Hit) -> Iterator[str]:
    text, relation = hit.entry.outline.text, hit.found
    sentence = f", sentence {hit.sentence}" if hit.sentence else ""
    facts = [
        f"{hit.entry.name}{sentence}, character {hit.begin}",
        relation.type,
        "; ".join(sense for sense in relation.senses if sense != relation.type),
        "" if relation.confidence is None else f"{relation.confidence:.2f}",
        hit.page,
    ]
    yield "  ".join(map(one_line, filter(None, facts)))
    implied = relation.implicit_connective and f"({relation.implicit_connective})"
    left, key = one_line(hit.left), one_line(text[hit.begin : hit.end] or implied)
    is_joined = hit.begin < hit.end and text[hit.end : hit.end + 1].strip()
    right = f"{'' if is_joined else ' '}{one_line(hit.right)}"
    yield f"  {' ' * (CONTEXT - cell_len(left))}{left} [{key}]{right}".rstrip()
    for name, spans in zip(("Connective", "Arg1", "Arg2"), relation.parts, strict=True):
        if len(spans) > (name == "Connective"):
            yield f"  {name}: {one_line(gapped_text(text, spans))}"
    yield ""
