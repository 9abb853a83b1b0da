"""What diagram.js needs to draw a document's RST tree, or its links where it has no tree."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from discas.core.document import Document
from discas.core.spans import edu_parts, paragraph_starts
from discas.core.tree_shape import leaves_of
from discas.core.values import Span
from discas.trees import satellite_depths, summary_levels
from discas.views import wording
from discas.views.direction import Direction


def diagram(document: Document, direction: Direction) -> dict[str, Any] | None:
    paragraphs = set(paragraph_starts(document.text, document.tokens))

    def part(span: Span) -> str:
        text = wording.on_page(_with_space_after(document, span))
        return f"{text.rstrip()}\n" if span.stop in paragraphs else text

    def unit(spans: Iterable[Span]) -> tuple[list[str], str]:
        parts = list(map(part, spans))
        return parts, direction.of("".join(parts))

    def label(relation: str, confidence: float | None) -> tuple[str, str]:
        return wording.one_line(relation), wording.confidence_label(confidence)

    if tree := document.tree:
        nodes = zip(tree, satellite_depths(tree), summary_levels(tree), strict=True)
        return {
            "units": [unit([Span(*tree[leaf][:2])]) for leaf in leaves_of(tree)],
            "nodes": [
                (node.parent, depth, level, *label(node.relation, node.confidence))
                for node, depth, level in nodes
            ],
            **_enhancements(document),
        }
    if document.links:
        return {
            "units": [unit(parts) for parts in edu_parts(document.edus)],
            "links": [
                (link.head, link.dependent, *label(link.relation, link.confidence))
                for link in document.links
            ],
        }
    return None


def _enhancements(document: Document) -> dict[str, Any]:
    """eRST's secondary edges and signals, which name nodes and edges by their indices."""
    if not (document.secondary_edges or document.signals):
        return {}
    node_at = {node[:2]: index for index, node in enumerate(document.tree)}
    edge_at = {edge[:2]: index for index, edge in enumerate(document.secondary_edges)}
    return {
        "secondary": [
            (node_at[source], node_at[target], wording.one_line(relation))
            for source, target, relation in document.secondary_edges
        ],
        "signals": [
            (
                node_at[signal.source],
                edge_at[signal.source, signal.target] if signal.target else None,
                wording.signal_kind(signal),
                wording.quote(document, signal.tokens),
            )
            for signal in document.signals
        ],
        "marked": _marked_segments(document),
    }


def _marked_segments(document: Document) -> dict[int, list[tuple[str, list[int]]]]:
    """Each segment that holds a signal, as pieces of text with the signals that they are in."""
    signals_at: dict[int, list[int]] = defaultdict(list)
    for number, signal in enumerate(document.signals):
        for token in signal.tokens:
            signals_at[token].append(number)
    tree, marked = document.tree, {}
    for segment, leaf in enumerate(leaves_of(tree)):
        tokens = range(tree[leaf].start, tree[leaf].stop)
        if not any(token in signals_at for token in tokens):
            continue
        pieces: list[tuple[str, list[int]]] = []
        for signals, run in groupby(tokens, lambda token: signals_at.get(token, [])):
            own = list(run)
            span = Span(own[0], own[-1] + 1)
            words = document.covered_text(*span)
            space = _with_space_after(document, span)[len(words) :]
            pieces += [(wording.on_page(words), signals), (wording.on_page(space), [])]
        marked[segment] = pieces
    return marked


def _with_space_after(document: Document, span: Span) -> str:
    """So that a summary can join segments as the text does: Chinese has no space between them."""
    tokens = document.tokens
    end = tokens[span.stop].begin if span.stop < len(tokens) else tokens[-1].end
    return document.text[tokens[span.start].begin : end]
