"""The index: an entry for each page, and the corpus browser that is made of the entries."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, Final

from discas.core.document import Document
from discas.core.spans import runs
from discas.core.values import Link
from discas.views import wording
from discas.views.cards import Card
from discas.views.direction import Direction
from discas.views.templates import templates

_OPENING_LENGTH: Final = 90
_CONTEXT_LENGTH: Final = 60
_CUT_WORD: Final = re.compile(r"\A\S{1,20}\s")


def entry(
    document: Document,
    direction: Direction,
    counts: Mapping[str, int],
    cards: Sequence[Card],
    links: Sequence[Link],
    errors_only: bool,
) -> bytes:
    """What the index needs to know of a page. Journals store it, so `index` reads older forms."""
    opening = wording.on_page(document.text.strip()[:_OPENING_LENGTH])
    confidences = defaultdict(list)
    for link in links:
        confidences[wording.one_line(link.relation)].append(link.confidence)
    searched = {
        "words": wording.word_count(document.tokens),
        "metadata": [(wording.on_page(key), _plain(v)) for key, v in document.metadata.items()],
        "relations": [
            _hit(document, direction, number, card)
            for number, card in enumerate(cards, 1)
            if card.errors or not errors_only
        ],
        "links": list(confidences.items()),
    }
    fields = {
        "opening": opening,
        "direction": direction.of(opening),
        "counts": counts,
        "errors_only": errors_only,
        "searched": searched,
    }
    return json.dumps(fields, ensure_ascii=False).encode()


def _plain(value: str | float) -> str | float:
    """A browser's JSON has no NaN, and rounds long whole numbers."""
    exact = not isinstance(value, str | bool) and abs(value) < 2**53
    return value if exact else wording.on_page(str(value))


def _hit(document: Document, direction: Direction, number: int, card: Card) -> tuple[object, ...]:
    """A line of the concordance, in the order in which index.js takes it apart."""
    relation, text = card.relation, document.text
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
        [wording.one_line(sense) for sense in relation.senses],
        card.confidence,
        card.errors,
        [wording.on_page(part) for part in (before, text[begin:end], after)],
        direction.of(before + after),
    )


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
        listed="Relation errors" if errors_only else "Relations",
        columns=list(columns),
        rows=_rows(entries),
    )
    return next(name for name in names if name not in taken), (piece.encode() for piece in pieces)


def _rows(entries: Iterable[tuple[str, bytes]]) -> Iterator[dict[str, Any]]:
    # Version 0.1.0 stored only the opening and the counts.
    absent = {"direction": "auto", "errors_only": False, "searched": None}
    for name, stored in entries:
        yield {
            "file": f"{name}.html",
            "name": wording.on_page(name),
            **absent,
            **json.loads(stored),
        }
