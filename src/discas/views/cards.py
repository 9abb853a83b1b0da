"""The list of relations beside the text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, Literal, NamedTuple

from discas.core.document import Document
from discas.core.spans import runs
from discas.core.values import Relation
from discas.views import wording
from discas.views.direction import Direction

# A card quotes only the ends of a long argument, which the text beside it shows in full.
_QUOTED_AT_EACH_END: Final = 7


class Stretch(NamedTuple):
    """A part of a quotation. A gap is no part of the argument; a cut is, but is not quoted."""

    kind: Literal["words", "gap", "cut"]
    text: str = ""


class Quotation(NamedTuple):
    stretches: list[Stretch]
    direction: str


class Description(NamedTuple):
    type: str
    connective: str
    sense: str
    confidence: str
    confidences: str
    """Those of its parts."""
    arg1: Quotation
    arg2: Quotation

    @property
    def summary(self) -> str:
        return ", ".join(filter(None, self[:4]))


class Card(NamedTuple):
    """One relation, as each column of the page has it (None where a column lacks it)."""

    versions: list[Description | None]
    types: list[str]
    senses: list[str]
    """Its senses at every level, for the filter."""
    errors: Sequence[str]
    relations: Sequence[Relation | None]

    @property
    def shown_confidence(self) -> float | None:
        """Rounded as its label is, so that the page's filter goes by what the reader sees."""
        label = next(filter(None, reversed(self.versions))).confidence
        return float(label) if label else None


def card(
    document: Document,
    direction: Direction,
    versions: Sequence[Relation | None],
    errors: Sequence[str] = (),
) -> Card:
    present = [relation for relation in versions if relation]
    senses = [wording.one_line(sense).split(".") for r in present for sense in r.senses]
    return Card(
        [_describe(document, direction, relation) if relation else None for relation in versions],
        sorted({wording.one_line(relation.type) for relation in present}),
        sorted({".".join(parts[: level + 1]) for parts in senses for level in range(len(parts))}),
        errors,
        versions,
    )


def choices(values: Iterable[Sequence[str]]) -> list[tuple[str, int]]:
    """What a filter offers, each with its number of cards."""
    return sorted(Counter(value for own in values for value in own).items())


def _describe(document: Document, direction: Direction, relation: Relation) -> Description:
    def quotation(indices: Sequence[int]) -> Quotation:
        stretches = _shortened(document, indices)
        words = " ".join(text for kind, text in stretches if kind == "words")
        return Quotation(stretches, direction.of(words))

    parts = zip(("found", "arguments", "sense"), relation.confidences, strict=True)
    known = [f"{name} {wording.confidence_label(own)}" for name, own in parts if own is not None]
    return Description(
        wording.one_line(relation.type),
        wording.connective_label(document, relation),
        wording.sense_label(relation),
        wording.confidence_label(relation.confidence),
        " · ".join(known) if len(known) > 1 else "",
        quotation(relation.arg1),
        quotation(relation.arg2),
    )


def _shortened(document: Document, indices: Sequence[int]) -> list[Stretch]:
    if len(indices) <= 3 * _QUOTED_AT_EACH_END:
        return list(_quoted(document, indices))
    middle = indices[_QUOTED_AT_EACH_END:-_QUOTED_AT_EACH_END]
    whole = indices[-_QUOTED_AT_EACH_END] - indices[_QUOTED_AT_EACH_END - 1] == len(middle) + 1
    return [
        *_quoted(document, indices[:_QUOTED_AT_EACH_END]),
        Stretch("cut", f"{len(middle)} more tokens" + ("" if whole else " and a gap")),
        *_quoted(document, indices[-_QUOTED_AT_EACH_END:]),
    ]


def _quoted(document: Document, indices: Sequence[int]) -> Iterator[Stretch]:
    for number, span in enumerate(runs(indices)):
        if number:
            yield Stretch("gap")
        yield Stretch("words", wording.on_page(document.covered_text(*span)))
