"""eRST's secondary edges: relations between nodes of the RST tree that the tree cannot hold."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Final, NotRequired, TypeVar

from typing_extensions import TypedDict

from discas.core.cas import signals as cas_signals
from discas.core.cas.uima import Cas
from discas.core.document_view import DocumentView
from discas.core.layers.layer import Json, Layer, hull
from discas.core.layers.retokenisation import Move
from discas.core.layers.tokens import SpanEntry
from discas.core.values import SecondaryEdge, Span

Value = TypeVar("Value")


def node_spans(document: DocumentView) -> set[tuple[int, int]]:
    return {(node.start, node.stop) for node in document.tree}


def moved_node(span: Span, move: Move) -> Span:
    """A new token that lies across two leaves goes to the second, as it does in the tree."""
    start, stop = move.span(*span)
    if span.stop < len(move.before["Token"]):
        stop = min(stop, move.span(span.stop, span.stop + 1).start)
    return Span(start, stop)


def with_notice(
    kept: list[Value], values: Sequence[Value], layer: Layer[Value], document: DocumentView
) -> list[Value]:
    """`kept`, after telling the user if that is not all of `values`."""
    if count := len(values) - len(kept):
        notice = f"left out {count} of the {layer.plural}, whose place is not in the tree."
        if notice not in document.notices:
            document.notices.append(notice)
    return kept


class _EdgeEntry(TypedDict):
    source: SpanEntry
    target: SpanEntry
    relation: NotRequired[str | None]


def _in_tree(edges: Iterable[SecondaryEdge], document: DocumentView) -> list[SecondaryEdge]:
    nodes = node_spans(document)
    return [edge for edge in edges if edge.source != edge.target and nodes.issuperset(edge[:2])]


class _SecondaryEdges(Layer[SecondaryEdge]):
    def ordered(self, values: Iterable[SecondaryEdge]) -> tuple[SecondaryEdge, ...]:
        return tuple(sorted(values))

    def faults(self, values: Sequence[SecondaryEdge], document: DocumentView) -> Iterator[str]:
        for edge in sorted(set(values).difference(_in_tree(values, document))):
            yield f"a secondary edge does not join two nodes of the tree: {edge}"

    def identity(self, value: SecondaryEdge) -> tuple[Span, Span]:
        return value.source, value.target

    def moved(self, values: Sequence[SecondaryEdge], move: Move) -> list[SecondaryEdge]:
        return [
            SecondaryEdge(moved_node(source, move), moved_node(target, move), relation)
            for source, target, relation in values
        ]

    def mended(self, values: Iterable[SecondaryEdge], move: Move) -> list[SecondaryEdge]:
        return _in_tree(values, move.document)

    def read(self, cas: Cas, document: DocumentView) -> list[SecondaryEdge]:
        edges = cas_signals.read_edges(cas, document)
        return edges and with_notice(_in_tree(edges, document), edges, self, document)

    def write(self, cas: Cas, values: Sequence[SecondaryEdge], document: DocumentView) -> None:
        cas_signals.write_edges(cas, values, document)

    def to_json(self, values: Sequence[SecondaryEdge], document: DocumentView) -> list[Json]:
        return [
            {
                "source": hull(document, *source),
                "target": hull(document, *target),
                "relation": relation or None,
            }
            for source, target, relation in values
        ]

    def from_json(self, entries: Sequence[Any], document: DocumentView) -> list[SecondaryEdge]:
        edges = [
            SecondaryEdge(
                self.span_at(document, index, entry["source"]["begin"], entry["source"]["end"]),
                self.span_at(document, index, entry["target"]["begin"], entry["target"]["end"]),
                entry.get("relation") or "",
            )
            for index, entry in enumerate(entries)
        ]
        return with_notice(_in_tree(edges, document), edges, self, document)


SECONDARY_EDGES: Final[Layer[SecondaryEdge]] = _SecondaryEdges(
    "SecondaryEdge",
    SecondaryEdge,
    key="secondary_edges",
    plural="secondary edges",
    depends_on=("Tree",),
    json_type=_EdgeEntry,
    keeps={},
)
