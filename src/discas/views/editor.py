"""The page of `discas review`, and one sentence as that page shows it."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from discas.core.document import Document
from discas.core.layers.edus import EDUS
from discas.core.pdtb_senses import PDTB3_SENSES, SENSELESS_TYPES
from discas.core.sense_definitions import SENSE_DEFINITIONS, TYPE_DEFINITIONS
from discas.core.values import Edu, Relation, Span
from discas.views import cards, wording
from discas.views.direction import Direction
from discas.views.layout import Layout
from discas.views.lines import lines_of
from discas.views.templates import templates


class Listed(NamedTuple):
    relation: Relation
    status: Literal["open", "accepted", "rejected"]


def editor_page(
    title: str, checker: str, blind: bool, tasks: Sequence[str], types: Iterable[str]
) -> str:
    senses = [(name, *SENSE_DEFINITIONS[name]) for name in (*PDTB3_SENSES, *SENSELESS_TYPES)]
    kinds = [(name, TYPE_DEFINITIONS[name], "") for name in types]
    template = templates().get_template("editor.jinja")
    return template.render(
        title=wording.on_page(title),
        checker=wording.on_page(checker),
        blind=blind,
        tasks=tasks,
        choices={"senses": senses, "types": kinds, "senseless": SENSELESS_TYPES},
    )


def sentence_view(
    model: Document, edus: Sequence[Edu], sentence: Span, listed: Sequence[Listed], context: int
) -> dict[str, Any]:
    """The sentence among `context` others on either side, and all that its arguments reach."""
    document = model.without_discourse()
    document.structure = model.structure
    document.put_back(EDUS, edus)
    spans = wording.lines(document, edus)
    reached = [sentence.start, sentence.stop - 1]
    reached += [token for own, _ in listed for token in (*own.arg1, *own.arg2, *own.connective)]
    own = [
        at
        for at, span in enumerate(spans)
        if span.start < sentence.stop and sentence.start < span.stop
    ]
    low, high = min(reached), max(reached)
    shown = [
        span
        for at, span in enumerate(spans)
        if own[0] - context <= at <= own[-1] + context or (span.start <= high and low < span.stop)
    ]
    drawn = {at: each.relation for at, each in enumerate(listed) if each.status != "rejected"}
    direction = Direction(document)
    template = templates().get_template("sentence.jinja")
    html = template.render(
        language=wording.one_line(document.language),
        lines=lines_of(document, shown, direction),
        sentence=sentence,
        layout=Layout(document, shown, drawn, cuts=range(shown[0].start, shown[-1].stop)),
        cards=[cards.card(document, direction, [each.relation]) for each in listed],
        statuses=[each.status for each in listed],
    )
    return {
        "html": html,
        "sentence": sentence,
        "hasMoreContext": len(shown) < len(spans),
        "relations": [relation._asdict() | {"status": status} for relation, status in listed],
    }
