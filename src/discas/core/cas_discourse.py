"""Boundaries, EDUs and relations: from the CAS to plain values and back."""

from collections.abc import Sequence
from typing import Final

from discas.core import uima
from discas.core.cas_syntax import located
from discas.core.layers import Boundary, Edu, Relation, Span
from discas.core.spans import runs
from discas.core.uima import Cas, FeatureStructure, TokenOffsets

_BOUNDARY_FEATURES: Final = ("label", "pNothing", "pLeft", "pRight", "pBoth", "pStart")
# The link feature (also the field of Relation), its target type, and the field with its confidence.
_PARTS: Final = (
    ("connective", uima.CONNECTIVE, "detection_confidence"),
    ("arg1", uima.ARG1, "argument_confidence"),
    ("arg2", uima.ARG2, "argument_confidence"),
)


def _confidence(value: float | None) -> float | None:
    # Java UIMA has no unset Float: an annotation that a person made comes back with 0.0.
    return value or None


def read_boundaries(cas: Cas, tokens: TokenOffsets) -> list[Boundary]:
    return [
        Boundary(*(getattr(annotation, feature) for feature in _BOUNDARY_FEATURES))
        for _, annotation in located(cas, uima.BOUNDARY, tokens)
    ]


def write_boundaries(cas: Cas, boundaries: Sequence[Boundary], tokens: TokenOffsets) -> None:
    offsets = (tokens.offsets(index, index + 1) for index in range(len(boundaries)))
    placed = uima.place(cas, uima.BOUNDARY, offsets)
    for annotation, boundary in zip(placed, boundaries, strict=True):
        for feature, value in zip(_BOUNDARY_FEATURES, boundary, strict=True):
            setattr(annotation, feature, value)


def read_edus(cas: Cas, tokens: TokenOffsets) -> list[Edu]:
    return [
        Edu(span.start, span.stop, _confidence(edu.confidence), edu.label or "")
        for span, edu in located(cas, uima.EDU, tokens)
    ]


def write_edus(cas: Cas, edus: Sequence[Edu], tokens: TokenOffsets) -> None:
    placed = uima.place(cas, uima.EDU, (tokens.offsets(edu.start, edu.stop) for edu in edus))
    for annotation, edu in zip(placed, edus, strict=True):
        annotation.confidence, annotation.label = edu.confidence, edu.label or None


def read_relations(cas: Cas, tokens: TokenOffsets) -> list[Relation]:
    linked: set[int] = set()

    def indices(links: FeatureStructure | None) -> tuple[int, ...]:
        targets = [link.target for link in uima.elements(links) if link.target is not None]
        linked.update(map(id, targets))
        spans = (tokens.span(target.begin, target.end) for target in targets)
        return tuple(sorted({index for span in spans for index in range(*span)}))

    relations = []
    for annotation in uima.select(cas, uima.RELATION):
        connective, arg1, arg2 = (indices(getattr(annotation, name)) for name, _, _ in _PARTS)
        senses = (annotation.sense, *uima.elements(annotation.otherSenses))
        relations.append(
            Relation(
                annotation.relationType or ("Explicit" if connective else "Implicit"),
                connective,
                arg1,
                arg2,
                tuple(sense for sense in senses if sense),
                annotation.implicitConnective or "",
                _confidence(annotation.detectionConfidence),
                _confidence(annotation.argumentConfidence),
                _confidence(annotation.senseConfidence),
            )
        )
    # A connective that someone marked on its own is a relation that has no arguments yet.
    return relations + [
        Relation(connective=tuple(range(*span)), detection_confidence=_confidence(fs.confidence))
        for span, fs in located(cas, uima.CONNECTIVE, tokens)
        if id(fs) not in linked
    ]


def write_relations(cas: Cas, relations: Sequence[Relation], tokens: TokenOffsets) -> None:
    anchors = (
        runs(relation.connective)[0]
        if relation.connective
        else (relation.anchor, relation.anchor + 1)
        for relation in relations
    )
    placed = uima.place(cas, uima.RELATION, (tokens.offsets(*anchor) for anchor in anchors))
    for annotation, relation in zip(placed, relations, strict=True):
        annotation.relationType = relation.type
        annotation.sense = relation.senses[0] if relation.senses else None
        annotation.otherSenses = (
            uima.create(cas, "uima.cas.StringArray", elements=list(relation.senses[1:]))
            if relation.senses[1:]
            else None
        )
        annotation.implicitConnective = relation.implicit_connective or None
        annotation.confidence = relation.confidence
        annotation.detectionConfidence = relation.detection_confidence
        annotation.argumentConfidence = relation.argument_confidence
        annotation.senseConfidence = relation.sense_confidence
    for name, type_name, confidence_field in _PARTS:
        parts = [runs(getattr(relation, name)) for relation in relations]
        # Relations share a span that they have in common, so that editors show it once.
        confidences: dict[Span, float | None] = {}
        for relation, spans in zip(relations, parts, strict=True):
            for span in spans:
                confidences.setdefault(span, getattr(relation, confidence_field))
        targets = uima.place(cas, type_name, (tokens.offsets(*span) for span in confidences))
        target_at = dict(zip(confidences, targets, strict=True))
        for span, target in target_at.items():
            target.confidence = confidences[span]
        link_type = f"{uima.RELATION}{name.capitalize()}Link"
        for annotation, spans in zip(placed, parts, strict=True):
            links = [uima.create(cas, link_type, role=name, target=target_at[s]) for s in spans]
            setattr(annotation, name, uima.create(cas, "uima.cas.FSArray", elements=links))
