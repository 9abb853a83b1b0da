"""What diagram.js needs to draw a document's RST tree, or its links where it has no tree."""

from collections.abc import Iterable
from typing import Any

from discas.core.document import Document
from discas.core.spans import edu_parts, paragraph_starts
from discas.core.tree_shape import leaves_of
from discas.core.values import Span
from discas.trees import satellite_depths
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
        return {
            "units": [unit([Span(*tree[leaf][:2])]) for leaf in leaves_of(tree)],
            "nodes": [
                (node.parent, depth, *label(node.relation, node.confidence))
                for node, depth in zip(tree, satellite_depths(tree), strict=True)
            ],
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


def _with_space_after(document: Document, span: Span) -> str:
    """So that a summary can join segments as the text does: Chinese has no space between them."""
    tokens = document.tokens
    end = tokens[span.stop].begin if span.stop < len(tokens) else tokens[-1].end
    return document.text[tokens[span.start].begin : end]
