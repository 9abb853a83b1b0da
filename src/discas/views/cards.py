"""The list of relations beside the text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, Literal, NamedTuple

from discas.core.document import Document
from discas.core.spans import runs
from discas.core.values import Relation
from discas.views import wording

# A card quotes only the ends of a long argument, which the text beside it shows in full.
_QUOTED_AT_EACH_END: Final = 7


class Stretch(NamedTuple):
    """A part of a quotation. A gap is no part of the argument; a cut is, but is not quoted."""

    kind: Literal["words", "gap", "cut"]
    text: str = ""


class Description(NamedTuple):
    type: str
    connective: str
    sense: str
    confidence: str
    arg1: list[Stretch]
    arg2: list[Stretch]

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
    confidence: float | None
    relation: Relation
    """Its first version, by which the index lists it."""


def card(
    document: Document, versions: Sequence[Relation | None], errors: Sequence[str] = ()
) -> Card:
    present = [relation for relation in versions if relation]
    senses = [wording.one_line(sense).split(".") for r in present for sense in r.senses]
    return Card(
        [_describe(document, relation) if relation else None for relation in versions],
        sorted({wording.one_line(relation.type) for relation in present}),
        sorted({".".join(parts[: level + 1]) for parts in senses for level in range(len(parts))}),
        errors,
        present[-1].confidence,
        present[0],
    )


def choices(values: Iterable[Sequence[str]]) -> list[tuple[str, int]]:
    """What a filter offers, each with its number of cards."""
    return sorted(Counter(value for own in values for value in own).items())


def _describe(document: Document, relation: Relation) -> Description:
    return Description(
        wording.one_line(relation.type),
        wording.connective_label(document, relation),
        wording.sense_label(relation),
        wording.confidence_label(relation.confidence),
        _shortened(document, relation.arg1),
        _shortened(document, relation.arg2),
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
