"""Boundaries, EDUs and relations: from the CAS to plain values and back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, islice, repeat
from typing import Final, TypeAlias

from discas.core.cas import uima
from discas.core.cas.checksums import (
    confidences,
    has_unscored_part,
    set_confidence,
    set_confidences,
)
from discas.core.cas.columns import assign, column, made
from discas.core.cas.relation_links import PARTS, link_targets
from discas.core.cas.syntax import located
from discas.core.cas.uima import Cas, FeatureStructure, TokenOffsets
from discas.core.spans import runs
from discas.core.values import Boundary, Edu, Relation, Span

BOUNDARY_FEATURES: Final = dict(
    zip(("label", "pNothing", "pLeft", "pRight", "pBoth", "pStart"), Boundary._fields, strict=True)
)

Annotated: TypeAlias = list[tuple[Relation, FeatureStructure | None]]


def read_boundaries(cas: Cas, tokens: TokenOffsets) -> list[Boundary]:
    annotations = uima.select(cas, uima.BOUNDARY)
    if not tokens.are_at(column(annotations, "begin"), column(annotations, "end")):
        annotations = [annotation for _, annotation in located(cas, uima.BOUNDARY, tokens)]
    has_starts = any(annotation.pStart for annotation in annotations)
    return [
        Boundary(
            fs.label or "nothing",
            fs.pNothing or 0.0,
            fs.pLeft or 0.0,
            fs.pRight or 0.0,
            fs.pBoth or 0.0,
            fs.pStart if has_starts else None,
        )
        for fs in annotations
    ]


def write_boundaries(cas: Cas, boundaries: Sequence[Boundary], tokens: TokenOffsets) -> None:
    placed = uima.place(cas, uima.BOUNDARY, tokens.first(len(boundaries)))
    for feature, field in BOUNDARY_FEATURES.items():
        assign(placed, feature, column(boundaries, field))


def well_nested(edus: Iterable[Edu]) -> list[Edu]:
    """The EDUs without empty or doubled ones. Of two that cross, the first ends at the second."""
    mended = sorted((e for e in edus if e.start < e.stop), key=lambda e: (e.start, -e.stop))
    around: list[int] = []
    for index, edu in enumerate(mended):
        while around and mended[around[-1]].stop < edu.stop:
            if mended[ended := around.pop()].stop > edu.start:
                mended[ended] = mended[ended]._replace(stop=edu.start, confidence=None)
        around.append(index)
    return list({edu[:2]: edu for edu in reversed(mended)}.values())[::-1]


def read_edus(cas: Cas, tokens: TokenOffsets) -> list[Edu]:
    return well_nested(
        Edu(span.start, span.stop, confidences(edu)[0], edu.label or "")
        for span, edu in located(cas, uima.EDU, tokens)
    )


def write_edus(cas: Cas, edus: Sequence[Edu], tokens: TokenOffsets) -> None:
    placed = uima.place(cas, uima.EDU, (tokens.offsets(edu.start, edu.stop) for edu in edus))
    for annotation, edu in zip(placed, edus, strict=True):
        annotation.label = edu.label or None
        set_confidence(annotation, edu.confidence)


def annotated_relations(cas: Cas, tokens: TokenOffsets) -> Annotated:
    """Each relation, however unfinished, with its annotation; a lone connective has none."""

    def indices(targets: Iterable[FeatureStructure]) -> tuple[int, ...]:
        own = [range(*tokens.span(target.begin, target.end)) for target in targets]
        return tuple(own[0] if len(own) == 1 else sorted(set().union(*own)))

    annotations = uima.select(cas, uima.RELATION)
    linked = {id(target) for fs in annotations for target in link_targets(fs, "connective")}
    lone = {span: fs for span, fs in located(cas, uima.CONNECTIVE, tokens) if id(fs) not in linked}
    found: Annotated = []
    for annotation in annotations:
        connective, arg1, arg2 = (indices(link_targets(annotation, name)) for name, _, _ in PARTS)
        # Laying a relation on a connective is as clear as linking the two.
        own_span = tokens.span(annotation.begin, annotation.end)
        if not connective and lone.pop(own_span, None):
            connective = tuple(range(*own_span))
        senses = (annotation.sense, *uima.elements(annotation.otherSenses))
        relation = Relation(
            annotation.relationType or ("Explicit" if connective else "Implicit"),
            connective,
            arg1,
            arg2,
            tuple(sense for sense in senses if sense),
            annotation.implicitConnective or "",
            *confidences(annotation),
        )._replace(has_unscored_part=has_unscored_part(annotation))
        found.append((relation, annotation))
    return found + [
        (Relation(connective=tuple(range(*span)), detection_confidence=confidences(fs)[0]), None)
        for span, fs in lone.items()
    ]


def readable(relations: Annotated) -> list[Relation]:
    return [relation for relation, _ in relations if any(relation[1:4])]


def read_relations(cas: Cas, tokens: TokenOffsets) -> list[Relation]:
    return readable(annotated_relations(cas, tokens))


def anchor(relation: Relation) -> Span:
    """The tokens on which a new Relation annotation is laid."""
    if relation.connective:
        return runs(relation.connective)[0]
    return Span(relation.anchor, relation.anchor + 1)


def _link_type(cas: Cas, name: str) -> str:
    declared = cas.typesystem.get_type(uima.RELATION).get_feature(name).elementType
    if declared and declared.get_feature("target"):
        return str(declared.name)
    return f"{uima.RELATION}{name.capitalize()}Link"


def new_links(cas: Cas, name: str, targets: Iterable[FeatureStructure]) -> FeatureStructure:
    """The value for one of Relation's link features."""
    return _link_arrays(cas, name, [list(targets)])[0]


def _link_arrays(
    cas: Cas, name: str, targets: Sequence[Sequence[FeatureStructure]]
) -> list[FeatureStructure]:
    kind, each = cas.typesystem.get_type, list(chain.from_iterable(targets))
    # INCEpTION gives the links that people draw an empty role, and curation compares roles.
    links = iter(made(kind(_link_type(cas, name)), len(each), {"role": repeat(""), "target": each}))
    elements = [list(islice(links, len(own))) for own in targets]
    return made(kind("uima.cas.FSArray"), len(elements), {"elements": elements})


def write_relations(cas: Cas, relations: Sequence[Relation], tokens: TokenOffsets) -> None:
    # A relation that is already there stays where a person put it.
    places: dict[object, list[tuple[int, int]]] = defaultdict(list)
    for old, annotation in reversed(annotated_relations(cas, tokens)):
        if annotation is not None:
            places[old.connective or old[1:4]].append((annotation.begin, annotation.end))
    anchors = [
        known.pop() if (known := places[r.connective or r[1:4]]) else tokens.offsets(*anchor(r))
        for r in relations
    ]
    placed = uima.place(cas, uima.RELATION, anchors)
    for name, type_name, confidence_field in PARTS:
        # INCEpTION indexes link objects, so the old ones would linger.
        uima.remove(cas, cas.select(_link_type(cas, name)))
        parts = list(map(runs, column(relations, name)))
        # Relations share a span that they have in common, so that editors show it once.
        confidence_of: dict[Span, float | None] = {}
        for relation, spans in zip(relations, parts, strict=True):
            for span in spans:
                confidence_of.setdefault(span, getattr(relation, confidence_field))
        targets = uima.place(cas, type_name, (tokens.offsets(*span) for span in confidence_of))
        target_at = dict(zip(confidence_of, targets, strict=True))
        for span, target in target_at.items():
            set_confidence(target, confidence_of[span])
        linked = [[target_at[span] for span in spans] for spans in parts]
        assign(placed, name, _link_arrays(cas, name, linked))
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
        set_confidences(annotation, *relation.confidences)
