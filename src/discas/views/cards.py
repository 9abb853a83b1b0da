"""The list of relations beside the text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

from discas.core.document import Document
from discas.core.layers import Relation
from discas.views import wording

# A card quotes only the ends of a long argument, which the text beside it shows in full.
_QUOTED_AT_EACH_END: Final = 7


class Description(NamedTuple):
    type: str
    connective: str
    sense: str
    confidence: str
    arg1: str
    arg2: str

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


def _shortened(document: Document, indices: Sequence[int]) -> str:
    if len(indices) <= 3 * _QUOTED_AT_EACH_END:
        return wording.quote(document, indices)
    ends = [*indices[:_QUOTED_AT_EACH_END], *indices[-_QUOTED_AT_EACH_END:]]
    return wording.quote(document, ends)
