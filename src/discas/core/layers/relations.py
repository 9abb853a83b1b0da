"""Relations in the manner of the Penn Discourse Treebank, which several stages build up."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from itertools import pairwise
from typing import Any, Final, Required

from typing_extensions import TypedDict

from discas.core.cas import discourse as cas_discourse
from discas.core.cas.uima import Cas
from discas.core.document_view import DocumentView
from discas.core.errors import unknown_name
from discas.core.layers.confidences import revised_relations
from discas.core.layers.edus import Probability
from discas.core.layers.layer import Json, Layer, Part, are_probabilities, given
from discas.core.layers.retokenisation import Move
from discas.core.pdtb_senses import canonical
from discas.core.spans import runs
from discas.core.values import RELATION_TYPES, Relation

_PARTS: Final = ("connective", "arg1", "arg2")
TYPES_BY_LOWER_CASE: Final = {name.lower(): name for name in RELATION_TYPES}


class _PartEntry(TypedDict):
    spans: list[tuple[int, int]]


class _Entry(TypedDict, total=False):
    type: Required[str]
    senses: list[str]
    connective: _PartEntry | None
    arg1: _PartEntry | None
    arg2: _PartEntry | None
    implicit_connective: str
    confidence: Probability
    detection_confidence: Probability
    argument_confidence: Probability
    sense_confidence: Probability


class _Relations(Layer[Relation]):
    def ordered(self, values: Iterable[Relation]) -> tuple[Relation, ...]:
        return tuple(sorted(values, key=lambda r: (r.anchor, r.connective, r.arg2, r.arg1, r.type)))

    def has(self, values: Sequence[Relation], part: str) -> bool:
        match part:
            case "NonExplicit":
                return any(not relation.connective for relation in values)
            case "Relation:sense":
                return any(relation.senses for relation in values)
        return any(r.connective and getattr(r, part.lower()) for r in values)

    def without(self, values: Sequence[Relation], part: str) -> list[Relation]:
        match part:
            case "Connective":
                return [r for r in values if not r.connective]
            case "NonExplicit":
                return [r for r in values if r.connective]
            case "Relation:sense":
                return [r._replace(senses=(), sense_confidence=None) for r in values]
        blank: dict[str, Any] = {part.lower(): (), "argument_confidence": None}
        return [r._replace(**blank) if r.connective else r for r in values]

    def is_complete(self, values: Sequence[Relation], part: str) -> bool:
        if part in ("Arg1", "Arg2"):
            return all(getattr(r, part.lower()) for r in values if r.connective)
        return part != "Relation:sense" or all(relation.senses for relation in values)

    def revised(self, old: Sequence[Relation], new: Sequence[Relation]) -> list[Relation]:
        return revised_relations(old, new)

    def restored(
        self, before: Sequence[Relation], after: Sequence[Relation], given: Set[str]
    ) -> list[Relation]:
        def is_given(relation: Relation) -> bool:
            return ("Connective" if relation.connective else "NonExplicit") in given

        successors: dict[Hashable, deque[Relation]] = defaultdict(deque)
        for relation in after:
            successors[self.identity(relation)].append(relation)
        restored = [relation for relation in after if not is_given(relation)]
        for old in filter(is_given, before):
            candidates = successors[self.identity(old)]
            new = candidates.popleft() if candidates else old
            arg1 = old.arg1 if old.arg1 and "Arg1" in given else new.arg1
            arg2 = old.arg2 if old.arg2 and "Arg2" in given else new.arg2
            arguments_from = old if (arg1, arg2) == (old.arg1, old.arg2) else new
            sense_from = old if old.senses and "Relation:sense" in given else new
            is_unscored = any(r.has_unscored_part for r in (old, arguments_from, sense_from))
            restored.append(
                old._replace(
                    arg1=arg1,
                    arg2=arg2,
                    argument_confidence=arguments_from.argument_confidence,
                    senses=sense_from.senses,
                    sense_confidence=sense_from.sense_confidence,
                ).with_unscored_part(is_unscored)
            )
        return restored

    def faults(self, values: Sequence[Relation], document: DocumentView) -> Iterator[str]:
        if len(set(values)) < len(values):
            yield "a relation is there twice"
        count = len(document.tokens)
        for relation in values:
            if any(a >= b for part in relation[1:4] for a, b in pairwise((-1, *part, count))):
                yield f"a relation's parts are not ascending token indices: {relation}"
            if relation.type not in RELATION_TYPES:
                yield f"a relation's type is none of {', '.join(RELATION_TYPES)}: {relation}"
            if not are_probabilities(*relation.confidences):
                yield f"a confidence is not between 0 and 1: {relation}"

    def identity(self, value: Relation) -> Hashable:
        return value.connective or (value.arg1, value.arg2)

    def moved(self, values: Sequence[Relation], move: Move) -> list[Relation]:
        return [
            r._replace(connective=connective, arg1=arg1, arg2=arg2)
            for r in values
            for connective, arg1, arg2 in [map(move.indices, r[1:4])]
        ]

    def mended(self, values: Iterable[Relation], move: Move) -> Iterable[Relation]:
        return values

    def read(self, cas: Cas, document: DocumentView) -> list[Relation]:
        return cas_discourse.read_relations(cas, document.token_offsets)

    def write(self, cas: Cas, values: Sequence[Relation], document: DocumentView) -> None:
        cas_discourse.write_relations(cas, values, document.token_offsets)

    def to_json(self, values: Sequence[Relation], document: DocumentView) -> list[Json]:
        tokens, text = document.tokens, document.text

        def part(indices: Sequence[int]) -> Json | None:
            spans = [(tokens[start].begin, tokens[stop - 1].end) for start, stop in runs(indices)]
            covered = " ".join([text[begin:end] for begin, end in spans])
            return {"spans": spans, "text": covered} if spans else None

        return [
            {
                "type": r.type,
                "senses": r.senses,
                "confidence": r.confidence,
                "connective": part(r.connective) if r.connective else None,
                "arg1": part(r.arg1),
                "arg2": part(r.arg2),
            }
            | given(
                implicit_connective=r.implicit_connective,
                detection_confidence=r.detection_confidence,
                argument_confidence=r.argument_confidence,
                sense_confidence=r.sense_confidence,
            )
            for r in values
        ]

    def character_spans(self, entries: Sequence[Any]) -> list[tuple[int, int]]:
        return [span for entry in entries for name in _PARTS for span in _spans(entry, name)]

    def from_json(self, entries: Sequence[Any], document: DocumentView) -> Iterator[Relation]:
        for index, entry in enumerate(entries):
            parts = []
            for name in _PARTS:
                own = [range(*self.span_at(document, index, *s)) for s in _spans(entry, name)]
                parts.append(tuple(own[0] if len(own) == 1 else sorted(set().union(*own))))
            yield _relation(entry, parts)


def _spans(entry: Any, part: str) -> Sequence[tuple[int, int]]:
    spans: Sequence[tuple[int, int]] = entry[part]["spans"] if entry.get(part) else ()
    return spans


def _relation(entry: _Entry, parts: Sequence[tuple[int, ...]]) -> Relation:
    kind = TYPES_BY_LOWER_CASE.get(entry["type"].lower())
    if kind is None:
        raise ValueError(unknown_name("relation type", entry["type"][:40], RELATION_TYPES))
    connective, arg1, arg2 = parts
    relation = Relation(
        kind,
        connective,
        arg1,
        arg2,
        tuple(map(canonical, entry.get("senses", ()))),
        entry.get("implicit_connective", ""),
        entry.get("detection_confidence"),
        entry.get("argument_confidence"),
        entry.get("sense_confidence"),
    )
    if relation.confidence is None:
        return relation._replace(detection_confidence=entry.get("confidence"))
    return relation.with_unscored_part(entry.get("confidence", 1) is None)


RELATIONS: Final[Layer[Relation]] = _Relations(
    "Relation",
    Relation,
    key="relations",
    plural="relations",
    in_json="always",
    json_type=_Entry,
    parts=(
        Part("Connective"),
        Part("Arg1", inside=("Connective",)),
        Part("Arg2", inside=("Connective",)),
        Part("NonExplicit", derived_from=("Connective",)),
        Part("Relation:sense", ("Arg1", "Arg2"), inside=("Connective", "NonExplicit")),
    ),
    keeps={
        "connectives": ("Connective",),
        "arguments": ("Connective", "Arg1", "Arg2", "NonExplicit"),
        "senses": ("Connective", "NonExplicit", "Relation:sense"),
        "relations": ("Connective", "Arg1", "Arg2", "NonExplicit", "Relation:sense"),
    },
)
