"""Nested EDUs, and the bracket decisions that they are made from."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any, Final

from pydantic import Field

from discas.core.cas import discourse as cas_discourse
from discas.core.cas.uima import Cas
from discas.core.document_view import DocumentView
from discas.core.layers.layer import Json, Layer, Part, are_probabilities
from discas.core.layers.retokenisation import Move
from discas.core.layers.tokens import SpanEntry
from discas.core.spans import edu_parents, edu_parts
from discas.core.values import BOUNDARY_LABELS, Boundary, Edu

Probability = Annotated[float, Field(ge=0, le=1)] | None


class _Boundaries(Layer[Boundary]):
    def ordered(self, values: Iterable[Boundary]) -> tuple[Boundary, ...]:
        return tuple(values)

    def faults(self, values: Sequence[Boundary], document: DocumentView) -> Iterator[str]:
        if len(values) not in (0, len(document.tokens)):
            yield "there is not one boundary decision for each token"
        for boundary in values:
            if boundary.label not in BOUNDARY_LABELS or not are_probabilities(*boundary[1:]):
                yield f"a boundary decision has an unknown label or an impossible value: {boundary}"

    def identity(self, value: Boundary) -> str:
        return value.label

    def moved(self, values: Sequence[Boundary], move: Move) -> list[Boundary]:
        return []

    def read(self, cas: Cas, document: DocumentView) -> list[Boundary]:
        return cas_discourse.read_boundaries(cas, document.token_offsets)

    def write(self, cas: Cas, values: Sequence[Boundary], document: DocumentView) -> None:
        cas_discourse.write_boundaries(cas, values, document.token_offsets)


class _Entry(SpanEntry, total=False):
    confidence: Probability
    label: str


class _Edus(Layer[Edu]):
    def faults(self, values: Sequence[Edu], document: DocumentView) -> Iterator[str]:
        yield from super().faults(values, document)
        around: list[Edu] = []
        for edu in values:
            while around and around[-1].stop <= edu.start:
                around.pop()
            if around and (edu.stop > around[-1].stop or edu[:2] == around[-1][:2]):
                yield f"two EDUs cross or are the same: {around[-1]} and {edu}"
            around.append(edu)

    def are_versions(self, old: Edu, new: Edu) -> bool:
        # The confidence is that of the span, whatever its label.
        return old[:2] != new[:2] and super().are_versions(old, new)

    def mended(self, values: Iterable[Edu], move: Move) -> list[Edu]:
        return cas_discourse.well_nested(values)

    def read(self, cas: Cas, document: DocumentView) -> list[Edu]:
        return cas_discourse.read_edus(cas, document.token_offsets)

    def write(self, cas: Cas, values: Sequence[Edu], document: DocumentView) -> None:
        cas_discourse.write_edus(cas, values, document.token_offsets)

    def to_json(self, values: Sequence[Edu], document: DocumentView) -> list[Json]:
        tokens, entries = document.tokens, []
        for edu, parent, parts in zip(values, edu_parents(values), edu_parts(values), strict=True):
            entry: Json = {
                "begin": tokens[edu.start].begin,
                "end": tokens[edu.stop - 1].end,
                "parent": parent,
                "spans": [[tokens[start].begin, tokens[stop - 1].end] for start, stop in parts],
            }
            if edu.confidence is not None:
                entry["confidence"] = edu.confidence
            if edu.label:
                entry["label"] = edu.label
            entries.append(entry)
        return entries

    def from_json(self, entries: Sequence[Any], document: DocumentView) -> Iterator[Edu]:
        for index, entry in enumerate(entries):
            span = self.span_at(document, index, entry["begin"], entry["end"])
            yield Edu(*span, entry.get("confidence"), entry.get("label", ""))


BOUNDARIES: Final[Layer[Boundary]] = _Boundaries(
    "Boundary",
    Boundary,
    key="boundaries",
    plural="boundary decisions",
    in_json="never",
    parts=(Part("Boundary", ("Sentence",), may_be_empty=False),),
    keeps={},
)
EDUS: Final[Layer[Edu]] = _Edus(
    "EDU",
    Edu,
    key="edus",
    plural="EDUs",
    derived_from=("Boundary",),
    may_be_empty=False,
    in_json="always",
    json_type=_Entry,
    keeps={"edus": ("Boundary", "EDU")},
)
