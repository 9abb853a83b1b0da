"""The relations that a search finds, each in its context."""

import pickle
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from operator import itemgetter
from tempfile import TemporaryFile
from typing import Final, NamedTuple

from rich.cells import cell_len

from discas.core.layers import RELATIONS, Relation
from discas.core.spans import runs
from discas.findings.columns import one_line
from discas.findings.corpus import Entry
from discas.findings.selection import Selection
from discas.formats.alignment import character_spans
from discas.formats.native.json_output import Json
from discas.formats.tables import relations
from discas.formats.tables.rows import DocumentRows, Row, gapped_text, with_metadata

CONTEXT: Final = 40
"""Characters on each side."""
_PLACE_COLUMNS: Final = ("relation", "sentence", "begin", "end", "left", "right", "page")
_CUT_WORD_BEFORE: Final = re.compile(r"\S{0,15}\s")
_CUT_WORD_AFTER: Final = re.compile(r"\s\S{0,15}\Z")


class Hit(NamedTuple):
    """`begin` and `end` are those of the connective's first part, or both where Arg2 begins."""

    entry: Entry
    found: Relation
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
        document, page = entry.document, None
        text, tokens, sentences = document.text, document.tokens, document.sentences
        for index, relation in selection.relations(document):
            begin = end = tokens[relation.anchor].begin
            if relation.connective:
                end = tokens[runs(relation.connective)[0].stop - 1].end
            sentence = bisect_right(sentences, relation.anchor, key=itemgetter(0)) or None
            page = entry.page() if page is None else page
            place = begin, end, left_context(text, begin), right_context(text, end)
            yield Hit(entry, relation, index, sentence, *place, page and f"{page}#r{index + 1}")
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
    document = hit.entry.document
    return (
        {"document": hit.entry.name}
        | RELATIONS.to_json([hit.found], document)[0]
        | dict(zip(_PLACE_COLUMNS, hit[2:], strict=True))
        | {"metadata": dict(document.metadata)}
    )


def hit_rows(found: Iterable[Hit]) -> Iterator[Row]:
    """The header names every metadata key, so the rows wait on disk until the last is known."""
    keys: dict[str, None] = {}
    with TemporaryFile(prefix="discas-") as spool:
        count = 0
        for hit in found:
            metadata = dict(hit.entry.document.metadata)
            keys |= dict.fromkeys(metadata)
            row = [hit.entry.name, *relations.relation_row(hit.entry.document, hit.found), *hit[2:]]
            pickle.dump((metadata, [row]), spool)
            count += 1
        spool.seek(0)
        stored: Iterator[DocumentRows] = (pickle.load(spool) for _ in range(count))
        yield from with_metadata([*relations.COLUMNS, *_PLACE_COLUMNS], list(keys), stored)


def concordance_lines(found: Iterable[Hit]) -> Iterator[str]:
    count = 0
    for hit in found:
        yield from _lines(hit)
        count += 1
    yield f"{count:,} found."


def _lines(hit: Hit) -> Iterator[str]:
    document, relation = hit.entry.document, hit.found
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
    left, key = one_line(hit.left), one_line(document.text[hit.begin : hit.end] or implied)
    yield f"  {' ' * (CONTEXT - cell_len(left))}{left} [{key}] {one_line(hit.right)}".rstrip()
    parts = {"Connective": relation.connective, "Arg1": relation.arg1, "Arg2": relation.arg2}
    for name, part in parts.items():
        spans = character_spans(document.tokens, part)
        if len(spans) > (name == "Connective"):
            yield f"  {name}: {one_line(gapped_text(document.text, spans))}"
    yield ""
