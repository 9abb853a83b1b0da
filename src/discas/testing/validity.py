"""What must hold of a document's layers, whoever wrote them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from discas.algorithms.cycles import first_in_cycle
from discas.core.document import Document
from discas.core.layers import BOUNDARY_LABELS, RELATION_TYPES, ROOT, Chunk, Constituent, Edu, Span


def faults(document: Document) -> Iterator[str]:
    """Each rule that the document breaks."""
    count = len(document.tokens)
    layers: dict[str, Sequence[Span | Constituent | Chunk | Edu]] = {
        "sentence": document.sentences,
        "constituent": document.constituents,
        "chunk": document.chunks,
        "EDU": document.edus,
    }
    for name, spans in layers.items():
        if wrong := [span for span in spans if not 0 <= span.start < span.stop <= count]:
            yield f"a {name} is empty or reaches past the {count} tokens: {wrong[0]}"
            return
    yield from _tokens(document)
    yield from _syntax(document)
    yield from _units(document)
    yield from _relations(document)


def _tokens(document: Document) -> Iterator[str]:
    end = 0
    for token in document.tokens:
        if not end <= token.begin < token.end:
            yield f"a token is empty, out of order or overlaps another: {token[:3]}"
        elif token.form != document.text[token.begin : token.end].strip():
            yield f"a token's form is not its text, or has a space at its edge: {token[:3]}"
        end = token.end
    covered = [index for sentence in document.sentences for index in range(*sentence)]
    if covered and covered != list(range(len(document.tokens))):
        yield "the sentences do not cover each token once, in order"


def _syntax(document: Document) -> Iterator[str]:
    heads = [token.head for token in document.tokens]
    for start, stop in document.sentences or [(0, len(heads))]:
        if not {None, ROOT, *range(start, stop)}.issuperset(heads[start:stop]):
            yield f"a head lies outside its sentence, which starts at token {start}"
            return
    if (
        all(head is None or head < len(heads) for head in heads)
        and first_in_cycle(heads) is not None
    ):
        yield "the heads go round in a circle"
    nodes = document.constituents
    for index, node in enumerate(nodes):
        parent = nodes[node.parent] if 0 <= node.parent < index else None
        if node.parent != ROOT and not (
            parent and parent.start <= node.start < node.stop <= parent.stop
        ):
            yield f"a constituent does not follow and lie within its parent: {node}"
    base = [chunk for chunk in document.chunks if chunk.kind == "base"]
    if any(one.stop > following.start for one, following in pairwise(base)):
        yield "base chunks overlap"


def _units(document: Document) -> Iterator[str]:
    if len(document.boundaries) not in (0, len(document.tokens)):
        yield "there is not one boundary decision for each token"
    for boundary in document.boundaries:
        if boundary.label not in BOUNDARY_LABELS or not _probabilities(*boundary[1:]):
            yield f"a boundary decision has an unknown label or an impossible value: {boundary}"
    around: list[Edu] = []
    for edu in document.edus:
        while around and around[-1].stop <= edu.start:
            around.pop()
        if around and (edu.stop > around[-1].stop or edu[:2] == around[-1][:2]):
            yield f"two EDUs cross or are the same: {around[-1]} and {edu}"
        if not _probabilities(edu.confidence):
            yield f"a confidence is not between 0 and 1: {edu}"
        around.append(edu)


def _relations(document: Document) -> Iterator[str]:
    if len(set(document.relations)) < len(document.relations):
        yield "a relation is there twice"
    for relation in document.relations:
        parts = (relation.connective, relation.arg1, relation.arg2)
        edges = (-1,), (len(document.tokens),)
        if any(a >= b for part in parts for a, b in pairwise(edges[0] + part + edges[1])):
            yield f"a relation's parts are not ascending token indices: {relation}"
        if relation.type not in RELATION_TYPES:
            yield f"a relation's type is none of {', '.join(RELATION_TYPES)}: {relation}"
        if not _probabilities(
            relation.detection_confidence, relation.argument_confidence, relation.sense_confidence
        ):
            yield f"a confidence is not between 0 and 1: {relation}"


def _probabilities(*values: float | None) -> bool:
    return all(value is None or 0 <= value <= 1 for value in values)
