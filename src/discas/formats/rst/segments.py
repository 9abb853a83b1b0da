"""What every RST format holds: flat segments and, if they are joined, their tree."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from discas.core.document import Document
from discas.core.spans import flat_segments
from discas.core.tree_shape import (
    NUCLEUS,
    NotATree,
    edu_owners,
    is_same_unit,
    left_out_notice,
    links_of,
    moved,
    pieces_notice,
    tidied,
)
from discas.core.values import ROOT, Link, Span, TreeNode
from discas.formats.alignment import CharacterSpan, TokenFinder
from discas.formats.gold import nested_edus, report_crossing


@dataclass
class Segmentation:
    """The spans of `tree` and the ends of `links` count segments."""

    texts: list[str]
    labels: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    tree: list[TreeNode] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(self.texts)

    @property
    def spans(self) -> list[CharacterSpan]:
        spans, begin = [], 0
        for text in self.texts:
            spans.append((begin, begin + len(text)))
            begin += len(text) + 1
        return spans

    @classmethod
    def of_nodes(cls, texts: list[str], nodes: Sequence[TreeNode], lines: Sequence[int]) -> Self:
        """From a file's nodes, which need not make a tree. Only the leaves have a span."""
        found = cls(texts)
        heads: dict[int, int] = {}
        tops: list[TreeNode] = []
        for top in (index for index, node in enumerate(nodes) if node.start < node.stop):
            heads[top] = len(tops)
            while (node := nodes[top]).nuclearity == NUCLEUS and node.parent not in heads:
                top = node.parent
                heads[top] = len(tops)
            tops.append(nodes[top])
        for segment, node in enumerate(tops):
            if node.parent in heads:
                found.links.append(Link(heads[node.parent], segment, node.relation))
        governing = {link.head for link in found.links}
        found.labels = [
            "ROOT" if node.parent == ROOT and segment in governing else node.relation
            for segment, node in enumerate(tops)
        ]
        found.set_tree(nodes, lines)
        return found

    def set_tree(self, nodes: Sequence[TreeNode], lines: Sequence[int]) -> None:
        """`lines` has each node's line in the file. Only a relation between EDUs makes a tree."""
        if all(is_same_unit(link.relation) for link in self.links):
            return
        try:
            self.tree = tidied(nodes)
        except NotATree as fault:
            self.notices.append(f"left out the tree: the unit on line {lines[fault.node]} {fault}.")

    @classmethod
    def of_document(cls, document: Document) -> Self:
        """A document without a tree gives its flat segments, or else its sentences, unattached."""
        segments = flat_segments(document.edus or document.sentences, len(document.tokens))
        texts = [" ".join(document.covered_text(*segment).split()) for segment in segments]
        numbers = {edge: number for number, edge in enumerate([0, *(s.stop for s in segments)])}
        loose = [TreeNode(*segment, ROOT, "root", "") for segment in segments]
        return cls(texts, tree=moved(document.tree or loose, numbers.__getitem__))


def add_segmentation(document: Document, found: Segmentation, finder: TokenFinder) -> None:
    """Give the document its EDUs, links and tree."""
    ranges = (finder.span(*span) for span in found.spans)
    segments = [Span(tokens.start, tokens.stop) for tokens in ranges]
    same_unit = [link[:2] for link in found.links if is_same_unit(link.relation)]
    labels = ["" if is_same_unit(label) else label for label in found.labels]
    document.edus = nested_edus(segments, same_unit, labels)
    report_crossing(document)
    document.notices += found.notices
    if tree := _tree_over_tokens(document, found.tree, segments):
        document.tree, document.links = tree, links_of(tree, document.edus)
        document.notices += filter(None, [pieces_notice(tree)])
        return
    owners = edu_owners(document.edus)
    links = []
    for link in found.links:
        head, dependent = (owners.get(segments[end].start) for end in link[:2])
        if head is not None and dependent is not None and head != dependent:
            links.append(Link(head, dependent, link.relation))
    document.links = links


def _tree_over_tokens(
    document: Document, tree: Sequence[TreeNode], segments: Sequence[Span]
) -> list[TreeNode]:
    size = len(document.tokens)
    edges = {segment.start for segment in flat_segments(document.edus, size)}
    places = [*(segment.start for segment in segments), size]
    # The parts of one unit that nothing stands between become one leaf.
    for index in reversed(range(len(segments))):
        if places[index] not in edges:
            places[index] = places[index + 1]
    tree = moved(tree, places.__getitem__)
    if notice := left_out_notice(tree, document):
        document.notices.append(notice)
        return []
    return tree
