"""The index: an entry for each page, and the corpus browser that is made of the entries."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, Final

from discas.core.document import Document
from discas.core.languages import base_language
from discas.core.spans import runs
from discas.core.values import Relation, Token
from discas.views import wording
from discas.views.cards import Card
from discas.views.direction import Direction
from discas.views.shared_files import LONGEST_SHORT_TEXT, shared_files
from discas.views.templates import templates

_OPENING_LENGTH: Final = 90
_CONTEXT_LENGTH: Final = 60
_CUT_WORD: Final = re.compile(r"\A\S{1,20}\s")


def entry(
    document: Document,
    direction: Direction,
    counts: Mapping[str, int],
    cards: Sequence[Card],
    predicted: Document | None = None,
) -> bytes:
    """What the index needs to know of a page. With `predicted`, that is its errors alone.

    Output folders store it, so `index` also reads the forms that earlier releases wrote.
    """
    opening = wording.on_page(document.text.strip()[:_OPENING_LENGTH])
    confidences = defaultdict(list)
    for link in () if predicted else document.links:
        confidences[wording.one_line(link.relation)].append(link.confidence)
    counted = {
        "words": wording.word_count(_counted_tokens(document)),
        "metadata": [(wording.on_page(key), _plain(v)) for key, v in document.metadata.items()],
        "relations": [
            _hit(document, direction, number, card)
            for number, card in enumerate(cards, 1)
            if card.errors or not predicted
        ],
        "links": list(confidences.items()),
        "language": base_language(document.language),
    }
    if analysis := (predicted or document).analysis:
        counted["analysis"] = wording.analysis_label(analysis)
        counted["fingerprint"] = analysis.fingerprint
        counted["isMisread"] = "detected_language" in analysis.details
    fields = {
        "opening": opening,
        "direction": direction.of(opening),
        "counts": counts,
        "errors_only": predicted is not None,
        "is_short": len(document.text) <= LONGEST_SHORT_TEXT,
        "counted": {name: value for name, value in counted.items() if value},
    }
    return json.dumps(fields, ensure_ascii=False).encode()


def _counted_tokens(document: Document) -> Sequence[Token]:
    """The context of a sample's sentence has no relations, so its words would lower the rates."""
    begin, end = (document.metadata.get(key) for key in ("check_begin", "check_end"))
    if isinstance(begin, int) and isinstance(end, int):
        return [token for token in document.tokens if begin <= token.begin < end]
    return document.tokens


def _plain(value: str | float) -> str | float:
    """A browser's JSON has no NaN, and rounds long whole numbers."""
    exact = not isinstance(value, str | bool) and abs(value) < 2**53
    return value if exact else wording.on_page(str(value))


def _hit(document: Document, direction: Direction, number: int, card: Card) -> tuple[object, ...]:
    """A line of the concordance, in the order in which index.js takes it apart."""
    relation, text = next(filter(None, reversed(card.relations))), document.text
    *gold, own = card.relations
    begin = end = document.tokens[relation.anchor].begin if document.tokens else 0
    if relation.connective:
        end = document.tokens[runs(relation.connective)[0].stop - 1].end
    before, after = text[max(0, begin - _CONTEXT_LENGTH) : begin], text[end : end + _CONTEXT_LENGTH]
    if begin > _CONTEXT_LENGTH:
        before = _CUT_WORD.sub("", before)
    if end + _CONTEXT_LENGTH < len(text):
        after = _CUT_WORD.sub("", after[::-1])[::-1]
    connective = wording.connective_label(document, relation)
    return (
        number,
        wording.one_line(relation.type),
        unicodedata.normalize("NFC", connective.lower()),
        _senses(own),
        [relation.counted_confidence(with_sense) for with_sense in (False, True)],
        [wording.on_page(part) for part in (before, text[begin:end], after)],
        direction.around(before, text[begin:end], after),
        *([card.errors, _senses(gold[0])] if gold else ()),
    )


def _senses(relation: Relation | None) -> list[str]:
    return [wording.one_line(sense) for sense in relation.senses] if relation else []


def index(entries: Iterable[tuple[str, bytes]]) -> tuple[str, Iterator[bytes]]:
    """The name and content of a page that links to each `{name}.html`. Reads `entries` twice."""
    if iter(entries) is entries:
        entries = list(entries)
    taken = set()
    columns: dict[str, int] = {}
    errors_only = False
    for row in _rows(entries):
        if row["file"].casefold().startswith("index"):
            taken.add(row["file"].casefold())
        columns |= row["counts"]
        errors_only |= row["errors_only"]
    names = (f"index-{number}.html" if number > 1 else "index.html" for number in count(1))
    template = templates().get_template("index.jinja")
    pieces = template.generate(
        title="Gold against predicted" if errors_only else "Corpus",
        compared=errors_only,
        columns=list(columns),
        rows=_rows(entries),
    )
    return next(name for name in names if name not in taken), (piece.encode() for piece in pieces)


def collection_files(entries: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, Iterable[bytes]]]:
    """The index, and what short pages share. Reads `entries` several times."""
    yield index(entries)
    if any(row.get("is_short") for row in _rows(entries)):
        yield from shared_files(sum(1 for _ in entries))


def _rows(entries: Iterable[tuple[str, bytes]]) -> Iterator[dict[str, Any]]:
    # What releases before 0.3 stored says neither what made it nor how sure each part is.
    absent = {"direction": "auto", "errors_only": False, "counted": None}
    for name, stored in entries:
        yield {
            "file": f"{name}.html",
            "name": wording.on_page(name),
            **absent,
            **json.loads(stored),
        }
