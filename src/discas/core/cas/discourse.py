"""Boundaries, EDUs and relations: from the CAS to plain values and back."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, filterfalse, islice, repeat, zip_longest
from typing import Final, NamedTuple

from discas.core.cas import uima
from discas.core.cas.checksums import (
    checksum,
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
ONCE_LINKED: Final = "-"
"""The checksum of a part that has no confidence. Any checksum shows that it had a Relation."""
_NEARBY_TOKENS: Final = 2
"""How much punctuation may stand between a connective and its argument."""

TYPES_WITH_CONNECTIVE: Final = ("Explicit", "AltLex", "AltLexC")


class Marked(NamedTuple):
    """A relation as a CAS has it, however unfinished."""

    relation: Relation
    annotation: FeatureStructure
    """Its Relation, or a Connective that belongs to none."""
    is_remnant: bool = False
    """Whether it is what a person left when they deleted the Relation or the Connective."""

    @property
    def host(self) -> FeatureStructure | None:
        return self.annotation if hasattr(self.annotation, "relationType") else None

    @property
    def is_rejected(self) -> bool:
        """Whether it is the remnant of what discas wrote, and not of a person's own work."""
        return self.is_remnant and bool(self.annotation.checksum)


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


def annotated_relations(cas: Cas, tokens: TokenOffsets) -> list[Marked]:
    """Each Relation annotation, and then each Connective that belongs to none."""

    def indices(targets: Iterable[FeatureStructure]) -> tuple[int, ...]:
        own = [range(*tokens.span(target.begin, target.end)) for target in targets]
        return tuple(own[0] if len(own) == 1 else sorted(set().union(*own)))

    annotations = uima.select(cas, uima.RELATION)
    lone = dict(unlinked(cas, "connective", tokens))
    found = []
    for annotation in annotations:
        connective, arg1, arg2 = (indices(link_targets(annotation, name)) for name, _, _ in PARTS)
        kind, own_span = annotation.relationType, tokens.span(annotation.begin, annotation.end)
        # Laying a relation on a connective is as clear as linking the two.
        if not connective and (not kind or kind in TYPES_WITH_CONNECTIVE) and own_span in lone:
            del lone[own_span]
            connective = tuple(range(*own_span))
        senses = (annotation.sense, *uima.elements(annotation.otherSenses))
        detection, arguments, sense = confidences(annotation)
        relation = Relation(
            kind or ("Explicit" if connective else "Implicit"),
            connective,
            arg1,
            arg2,
            tuple(filter(None, senses)),
            annotation.implicitConnective or "",
            detection,
            arguments,
            sense,
        ).with_unscored_part(has_unscored_part(annotation))
        found.append(Marked(relation, annotation, _lost_connective(relation, annotation, own_span)))
    return found + list(_lone_connectives(cas, lone, tokens))


def unlinked(cas: Cas, part: str, tokens: TokenOffsets) -> list[tuple[Span, FeatureStructure]]:
    """The annotations for a part (see PARTS) that no Relation links to."""
    type_name = next(own for name, own, _ in PARTS if name == part)
    linked = {id(target) for fs in cas.select(uima.RELATION) for target in link_targets(fs, part)}
    if linked.issuperset(map(id, cas.select(type_name))):
        return []
    return [(span, fs) for span, fs in located(cas, type_name, tokens) if id(fs) not in linked]


def _lost_connective(relation: Relation, annotation: FeatureStructure, place: Span) -> bool:
    """A corpus may have such a relation without its connective, but that lies in an argument."""
    if relation.connective or relation.type not in TYPES_WITH_CONNECTIVE:
        return False
    had_one_here = checksum((relation.type, [(annotation.begin, annotation.end)]))
    return (annotation.checksum or "").startswith(had_one_here) or (
        place.start not in relation.arg1 + relation.arg2
    )


def marks_connectives_alone(cas: Cas) -> bool:
    others = (uima.RELATION, uima.ARG1, uima.ARG2)
    return bool(cas.select(uima.CONNECTIVE)) and not any(map(cas.select, others))


def _lone_connectives(
    cas: Cas, lone: Mapping[Span, FeatureStructure], tokens: TokenOffsets
) -> Iterator[Marked]:
    """Deleting a Relation leaves its Connective and its arguments. A Connective is such a remnant
    if discas wrote it, which it never does without a Relation, or if it adjoins a loose argument
    that a person drew."""
    if not lone:
        return
    are_alone = marks_connectives_alone(cas)
    loose = (pair for name, _, _ in PARTS[1:] for pair in unlinked(cas, name, tokens))
    edges = sorted(edge for span, argument in loose if not argument.checksum for edge in span)
    for span, fs in lone.items():
        nearest = bisect_left(edges, span.start - _NEARBY_TOKENS)
        adjoins = nearest < len(edges) and edges[nearest] <= span.stop + _NEARBY_TOKENS
        relation = Relation(connective=tuple(range(*span)), detection_confidence=confidences(fs)[0])
        yield Marked(relation, fs, not are_alone and (bool(fs.checksum) or adjoins))


def readable(relations: Iterable[Marked]) -> list[Relation]:
    return [own.relation for own in relations if any(own.relation[1:4]) and not own.is_remnant]


def read_relations(cas: Cas, tokens: TokenOffsets) -> list[Relation]:
    return readable(annotated_relations(cas, tokens))


def anchor(relation: Relation) -> Span:
    """The tokens on which a Relation annotation lies, unless another is there."""
    if relation.connective:
        return runs(relation.connective)[0]
    return Span(relation.anchor, relation.anchor + 1)


def own_spans(
    relations: Sequence[Relation], token_count: int, wanted: Sequence[Span | None] = ()
) -> list[Span]:
    """A span for each Relation annotation that no other has, and the `wanted` one if it can.

    INCEpTION's curation leaves out all annotations that share their span with another.
    """
    wishes = [own or anchor(r) for r, own in zip_longest(relations, wanted)]
    connectives = {span for relation in relations for span in runs(relation.connective)}
    spans: dict[int, Span] = {}
    taken: set[Span] = set()
    for index, (relation, wish) in enumerate(zip(relations, wishes, strict=True)):
        if wish not in taken and (relation.connective or wish not in connectives):
            taken.add(spans.setdefault(index, wish))
    taken |= connectives
    for index, relation in enumerate(relations):
        if index not in spans:
            start = relation.anchor
            later = (token for token in relation.arg2 or relation.arg1 if token >= start)
            others = chain(
                (Span(token, token + 1) for token in later),
                (Span(start, stop) for stop in range(start + 1, token_count + 1)),
                (Span(token, token + 1) for token in relation.arg2 + relation.arg1),
            )
            spans[index] = next(filterfalse(taken.__contains__, others), wishes[index])
            taken.add(spans[index])
    return [spans[index] for index in range(len(relations))]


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
    places: dict[object, list[Span]] = defaultdict(list)
    for old in reversed(annotated_relations(cas, tokens)):
        if old.host and not old.is_remnant and tokens.fits(old.host.begin, old.host.end):
            key = old.relation.connective or old.relation[1:4]
            places[key].append(tokens.span(old.host.begin, old.host.end))
    known = [own.pop() if (own := places[r.connective or r[1:4]]) else None for r in relations]
    spans = own_spans(relations, len(tokens), known)
    placed = uima.place(cas, uima.RELATION, (tokens.offsets(*span) for span in spans))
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
            target.checksum = target.checksum or ONCE_LINKED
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
