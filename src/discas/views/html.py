"""Self-contained HTML pages: one analysis, gold against predicted, and an index of either."""

import base64
import hashlib
import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import count
from typing import TYPE_CHECKING, Final, NamedTuple

from discas.core.document import Document
from discas.core.layers import DISCOURSE_LAYERS, Relation, Span
from discas.core.spans import paragraph_starts
from discas.views import cards, differences, wording
from discas.views.layout import Layout

if TYPE_CHECKING:
    from jinja2 import Environment

_OPENING_LENGTH: Final = 90


class Page(NamedTuple):
    html: str
    entry: bytes
    """What `index` needs to know of the page."""


def analysis(document: Document) -> Page:
    """A document's EDUs and relations."""
    lines = wording.lines(document, document.edus)
    counts = {
        "Tokens": len(document.tokens),
        "EDUs": len(document.edus),
        "Relations": len(document.relations),
    }
    return _page(
        document,
        lines,
        {"": Layout(document, lines, dict(enumerate(document.relations)))},
        [cards.card(document, [relation]) for relation in document.relations],
        counts,
    )


def comparison(
    gold: Document,
    predicted: Document,
    layers: Collection[str] = DISCOURSE_LAYERS,
    sense_level: int = 2,
) -> Page:
    """Two annotations of the same tokens side by side, with the errors in `layers` marked."""
    if len(gold.tokens) != len(predicted.tokens):
        raise ValueError("gold and predicted must have the same tokens; align them first")
    gold, predicted = _scored(gold, layers), _scored(predicted, layers)
    lines = wording.lines(gold, gold.edus + predicted.edus)
    wanted, found = ({Span(*edu[:2]) for edu in side.edus} for side in (gold, predicted))
    pairs = differences.pair_up(gold.relations, predicted.relations)
    listed = [
        cards.card(gold, pair, differences.errors(pair, layers, sense_level)) for pair in pairs
    ]
    counts: dict[str, int] = {}
    if "EDU" in layers:
        counts |= {
            "Gold EDUs": len(gold.edus),
            "Missed EDUs": len(wanted - found),
            "Extra EDUs": len(found - wanted),
        }
    if "Connective" in layers or "NonExplicit" in layers:
        counts |= {
            "Gold relations": len(gold.relations),
            "Relation errors": sum(bool(card.errors) for card in listed),
        }

    def numbered(relations: Iterable[Relation | None]) -> dict[int, Relation]:
        return {card: relation for card, relation in enumerate(relations) if relation}

    columns = {
        "Gold": Layout(gold, lines, numbered(pair.gold for pair in pairs), wanted - found),
        "Predicted": Layout(predicted, lines, numbered(p.predicted for p in pairs), found - wanted),
    }
    return _page(gold, lines, columns, listed, counts)


def index(entries: Iterable[tuple[str, bytes]]) -> tuple[str, Iterator[bytes]]:
    """The name and content of a page that links to each `{name}.html`. Reads `entries` twice."""
    if iter(entries) is entries:
        entries = list(entries)
    taken = {name.casefold() for name, _ in entries if name.casefold().startswith("index")}
    names = (f"index-{number}" if number > 1 else "index" for number in count(1))
    rows = (
        {"file": f"{name}.html", "name": wording.one_line(name), **json.loads(entry)}
        for name, entry in entries
    )
    pieces = _templates().get_template("index.jinja").generate(title="Documents", rows=rows)
    return next(n for n in names if n not in taken) + ".html", (piece.encode() for piece in pieces)


def _scored(document: Document, layers: Collection[str]) -> Document:
    scored = document.copy()
    scored.clear(*(layer for layer in ("EDU", "Connective", "NonExplicit") if layer not in layers))
    scored.relations = [relation for relation in scored.relations if relation.type != "NoRel"]
    return scored


def _page(
    document: Document,
    lines: Sequence[Span],
    columns: Mapping[str, Layout],
    listed: Sequence[cards.Card],
    counts: Mapping[str, int],
) -> Page:
    template = _templates().get_template("page.jinja")
    html = template.render(
        title=wording.one_line(document.id),
        language=wording.one_line(document.language),
        counts=counts,
        lines=lines,
        paragraphs=set(paragraph_starts(document.text, document.tokens)),
        bare_text="" if lines else wording.one_line(document.text),
        columns=columns,
        cards=listed,
        types=cards.choices(card.types for card in listed),
        senses=cards.choices(card.senses for card in listed),
    )
    opening = wording.one_line(document.text.strip()[:_OPENING_LENGTH])
    return Page(html, json.dumps({"opening": opening, "counts": counts}).encode())


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("discas.views", ""),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # A page runs these two and nothing else, whatever its text holds.
    for name, file in (("style", "view.css"), ("script", "view.js")):
        source = (files("discas.views") / file).read_text(encoding="utf-8")
        digest = base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
        environment.globals[name] = {"source": source, "hash": f"sha256-{digest}"}
    return environment
