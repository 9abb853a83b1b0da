"""Self-contained HTML pages: one analysis, or gold against predicted."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import chain
from operator import attrgetter
from typing import Final, NamedTuple

from discas.core.document import Document
from discas.core.layers.built_in import DISCOURSE_LAYERS
from discas.core.layers.relations import RELATIONS
from discas.core.values import Relation, Span
from discas.views import cards, corpus, differences, wording
from discas.views.diagrams import diagram
from discas.views.direction import Direction
from discas.views.layout import Layout
from discas.views.lines import lines_of
from discas.views.shared_files import LONGEST_SHORT_TEXT, sharing
from discas.views.templates import templates

_DRAWN: Final = ("Tree", "Link", "EDU", "Connective", "NonExplicit")
# Users' text cannot hold this: its < is always escaped.
_INDEX_LINK: Final = b"<!--index-->"


class Page(NamedTuple):
    html: str
    entry: bytes
    """What `corpus.index` needs to know of the page."""


def analysis(document: Document) -> Page:
    """A document's EDUs, relations and tree."""
    lines = wording.lines(document, document.edus)
    direction, counts = Direction(document), {"Words": wording.word_count(document.tokens)}
    # A count of 0 would say that someone had looked.
    if document.is_annotated("EDU"):
        counts["EDUs"] = len(document.edus)
    if any(map(document.is_annotated, RELATIONS.names)):
        counts["Relations"] = len(document.relations)
    return _page(
        document,
        lines,
        {"": Layout(document, lines, dict(enumerate(document.relations)))},
        [cards.card(document, direction, [relation]) for relation in document.relations],
        counts,
    )


def comparison(
    gold: Document,
    predicted: Document,
    layers: Collection[str] = DISCOURSE_LAYERS,
    sense_level: int = 2,
    as_scored: Callable[[Document], Sequence[Relation]] = attrgetter("relations"),
) -> Page:
    """Two annotations of the same tokens side by side, with the errors in `layers` marked.

    A layer that the gold is not annotated for is left out. The page shows each relation whole,
    and judges it in the form that `as_scored` gives it.
    """
    if len(gold.tokens) != len(predicted.tokens):
        raise ValueError("gold and predicted must have the same tokens; align them first")
    layers = set(filter(gold.is_annotated, layers))
    gold, predicted = _scored(gold, layers), _scored(predicted, layers)
    lines = wording.lines(gold, gold.edus + predicted.edus)
    wanted, found = ({Span(*edu[:2]) for edu in side.edus} for side in (gold, predicted))
    sides = [as_scored(side) for side in (gold, predicted)]
    whole = dict(zip(map(id, chain(*sides)), gold.relations + predicted.relations, strict=True))
    judged = differences.pair_up(*sides)
    pairs = [differences.Pair(*(whole.get(id(relation)) for relation in pair)) for pair in judged]
    direction = Direction(gold)
    listed = [
        cards.card(gold, direction, pair, differences.errors(scored, layers, sense_level))
        for pair, scored in zip(pairs, judged, strict=True)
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


def in_folder(page: bytes, name: str, page_count: int) -> bytes:
    """A page with its links to the folder's top, once we know that it goes to `{name}.html`."""
    way_up = "../" * name.count("/")
    link = f'<a class="back" href="{way_up}index.html">All documents</a>'
    return sharing(page.replace(_INDEX_LINK, link.encode()), way_up, page_count)


def _scored(document: Document, layers: Collection[str]) -> Document:
    scored = document.copy(layers_only=True)
    # A tree or links may be scored over given EDUs, and cannot be drawn without them.
    kept = {*layers, "EDU"} if "Tree" in layers or "Link" in layers else layers
    scored.clear(*(layer for layer in _DRAWN if layer not in kept))
    scored.relations = [relation for relation in scored.relations if relation.type != "NoRel"]
    return scored


def _page(
    document: Document,
    lines: Sequence[Span],
    columns: Mapping[str, Layout],
    listed: Sequence[cards.Card],
    counts: Mapping[str, int],
) -> Page:
    compared, direction = len(columns) > 1, Direction(document)
    diagrams = {name: diagram(layout.document, direction) for name, layout in columns.items()}
    analysed = [*columns.values()][-1].document
    template = templates().get_template("page.jinja")
    html = template.render(
        title=wording.on_page(document.id),
        language=wording.one_line(document.language),
        metadata=[
            [wording.on_page(str(own)) for own in pair] for pair in document.metadata.items()
        ],
        counts=counts,
        is_short=len(document.text) <= LONGEST_SHORT_TEXT,
        direction=direction.of,
        origin=_origin(analysed, compared),
        lines=list(lines_of(document, lines, direction)),
        bare_text="" if lines else wording.on_page(document.text),
        compared=compared,
        has_edus=any(layout.document.edus for layout in columns.values()),
        columns=columns,
        cards=listed,
        types=cards.choices(card.types for card in listed),
        senses=cards.choices(card.senses for card in listed),
        errors=cards.choices(card.errors for card in listed),
        diagrams={name: drawn for name, drawn in diagrams.items() if drawn},
    )
    entry = corpus.entry(document, direction, counts, listed, analysed if compared else None)
    return Page(html, entry)


def _origin(document: Document, compared: bool) -> str:
    """What made the analysis, and who has corrected it, as far as the document says."""
    sentences = []
    if analysis := document.analysis:
        verb = "Predicted" if compared else "Analysed"
        sentences.append(f"{verb} by {wording.analysis_label(analysis)}.")
        if other := analysis.details.get("detected_language"):
            sentences.append(f"Its text seems to be in another language ({other}) than that one’s.")
    if not compared and (checker := document.metadata.get("checker")):
        extent = "Checked" if document.metadata.get("checked") is True else "Partly checked"
        sentences.append(f"{extent} by {checker}.")
    return wording.one_line(" ".join(sentences))
