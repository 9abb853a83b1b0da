"""The relations that a search finds, each in its context."""

import pickle
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from tempfile import TemporaryFile
from typing import Final, NamedTuple

from rich.cells import cell_len

from discas.findings.columns import one_line, table
from discas.findings.corpus.documents import Entry
from discas.findings.corpus.metadata import Grouping, label, order, spelling
from discas.findings.corpus.outline import Confidences, Outline
from discas.findings.search.selection import Selection
from discas.formats.alignment import text_of_spans
from discas.formats.native.json_output import Json
from discas.formats.tables.relations import COLUMNS, PARTS, PlacedRelation, relation_row
from discas.formats.tables.rows import (
    Cell,
    DocumentRows,
    Row,
    cell_text,
    gapped_text,
    with_metadata,
)

CONTEXT: Final = 40
"""Characters on each side."""
_PLACE_COLUMNS: Final = ("relation", "sentence", "begin", "end", "left", "right", "page")
CONFIDENCE_COLUMNS: Final = ("detection_confidence", "with_sense_confidence")
_SETTING: Final = ("speaker", "section", "block")
_MOST_GROUPS_NAMED: Final = 30
_CUT_WORD_BEFORE: Final = re.compile(r"\S{0,15}\s")
_CUT_WORD_AFTER: Final = re.compile(r"\s\S{0,15}\Z")


class Hit(NamedTuple):
    """`begin` and `end` are those of the connective's first part, or both where Arg2 begins."""

    entry: Entry
    found: PlacedRelation
    confidences: Confidences
    confidence: float | None
    """That of what was searched for."""
    setting: dict[str, Cell]
    """Its speaker, section and kind of block, and its values of the `--by` keys."""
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

    @property
    def place(self) -> Row:
        """The values of _PLACE_COLUMNS."""
        return self.relation, self.sentence, self.begin, self.end, self.left, self.right, self.page

    @property
    def metadata(self) -> dict[str, Cell]:
        """The document's, and then the setting, which gives way to it as it does in `--by`."""
        own: dict[str, Cell] = dict(self.entry.outline.metadata)
        for key, value in self.setting.items():
            if own.setdefault(key, value) != value:
                own[f"structure.{key}" if key in _SETTING else f"{key}_group"] = value
        return own


class Search:
    """The hits of a selection, with the share that `--min-confidence` kept in each group."""

    def __init__(self, selection: Selection, by: Sequence[str] = ()) -> None:
        self._selection, self._groupings = selection, list(map(Grouping, by))
        self._found: Counter[str] = Counter()
        self._kept: Counter[str] = Counter()

    def first(self, entries: Iterable[Entry], limit: int | None = None) -> Iterator[Hit]:
        """The hits up to a limit. The other documents are read too, as one may be refused."""
        hits = (hit for e in entries for passage in e.passages for hit in self._hits_in(e, passage))
        yield from (hit for number, hit in enumerate(hits) if limit is None or number < limit)
        self._selection.check()
        for grouping in self._groupings:
            grouping.key.check_found()

    def _hits_in(self, entry: Entry, passage: Outline) -> Iterator[Hit]:
        values = [grouping.group(passage) for grouping in self._groupings]
        group, page = ", ".join(spelling(values)), None
        setting: dict[str, Cell] = {k: passage.setting[k] for k in _SETTING if k in passage.setting}
        for grouping, value in zip(self._groupings, values, strict=True):
            setting[grouping.key.name] = label(value)
        for number, relation, confidence in self._selection.candidates(passage):
            self._found[group] += 1
            if not self._selection.is_sure_enough(confidence):
                continue
            self._kept[group] += 1
            begin, end = relation.connective[0] if relation.connective else (relation.anchor,) * 2
            sentence = bisect_right(passage.sentence_begins, begin) or None
            page = entry.page() if page is None else page
            around = left_context(passage.text, begin), right_context(passage.text, end)
            head = entry, relation, entry.outline.confidences[number], confidence, setting
            address = page and f"{page}#r{number + 1}"
            yield Hit(*head, number, sentence, begin, end, *around, address)

    def kept_lines(self) -> Iterator[str]:
        """After the hits."""
        if (least := self._selection.min_confidence) and self._found:
            unnamed = "(none)" if self._groupings else "all"
            rows = [
                (one_line(group) or unnamed, f"{kept:,} of {found:,}", f"{kept / found:.0%}")
                for group in sorted(self._found, key=order)[:_MOST_GROUPS_NAMED]
                for kept, found in [(self._kept[group], self._found[group])]
            ]
            yield f"Kept at a confidence of {least:g} or more:"
            yield from (f"  {line}" for line in table(rows))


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
    place = dict(zip(_PLACE_COLUMNS, hit.place, strict=True))
    return {
        "document": hit.entry.name,
        **relation._asdict(),
        **parts,
        **place,
        **dict(zip(CONFIDENCE_COLUMNS, hit.confidences[:2], strict=True)),
        "metadata": hit.metadata,
    }


def hit_rows(found: Iterable[Hit]) -> Iterator[Row]:
    """The header names every metadata key, so the rows wait on disk until the last is known."""
    keys: dict[str, None] = {}
    with TemporaryFile(prefix="discas-") as spool:
        count = 0
        for hit in found:
            metadata, cells = hit.metadata, relation_row(hit.entry.outline.text, hit.found)
            keys |= dict.fromkeys(metadata)
            row = [hit.entry.name, *cells, *hit.place, *hit.confidences[:2]]
            pickle.dump((metadata, [row]), spool)
            count += 1
        spool.seek(0)
        stored: Iterator[DocumentRows] = (pickle.load(spool) for _ in range(count))
        columns = [*COLUMNS, *_PLACE_COLUMNS, *CONFIDENCE_COLUMNS]
        yield from with_metadata(columns, list(keys), stored)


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
        "" if hit.confidence is None else f"{hit.confidence:.2f}",
        *(
            f"{key}={cell_text(value)}"
            for key, value in hit.setting.items()
            if (key, value) != ("block", "text") and (key, value) != ("block", "turn")
        ),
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
