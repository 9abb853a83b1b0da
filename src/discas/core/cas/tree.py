"""The RST tree and its links: from the CAS to plain values and back.

A node's parent is the smallest node around it, so a person reshapes a tree by adding and deleting
spans. Whatever they leave unfinished is read as well as it can be, and named in a flaw.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

from discas.core.cas import uima
from discas.core.cas.checksums import checksum, confidences, set_confidence
from discas.core.cas.syntax import located
from discas.core.cas.uima import Cas, FeatureStructure
from discas.core.document_view import DocumentView
from discas.core.spans import flat_segments
from discas.core.tree_shape import (
    NUCLEUS,
    SATELLITE,
    SPAN,
    UNATTACHED,
    children_of,
    left_out_notice,
    links_of,
    pieces_notice,
    tidied,
)
from discas.core.values import ROOT, Link, Span, TreeNode


def write_tree(cas: Cas, tree: Sequence[TreeNode], document: DocumentView) -> None:
    tokens = document.token_offsets
    offsets = [tokens.offsets(node.start, node.stop) for node in tree]
    for annotation, node in zip(uima.place(cas, uima.TREE_NODE, offsets), tree, strict=True):
        annotation.nuclearity, annotation.relation = node.nuclearity, node.relation or None
        set_confidence(annotation, node.confidence)


def annotated_tree(cas: Cas, document: DocumentView) -> tuple[list[TreeNode], list[str]]:
    """The tree, and a message for each flaw."""
    annotations = located(cas, uima.TREE_NODE, document.token_offsets)
    if not annotations:
        return [], []
    if not document.edus:
        return [], ["the tree cannot be read until there are EDUs."]
    flaws: list[str] = []
    segments = flat_segments(document.edus, len(document.tokens))
    spanned = _on_edges(annotations, segments, document, flaws)
    marked = {node[:2] for node in spanned}
    bare = [TreeNode(*segment, ROOT, "", "") for segment in segments if segment not in marked]
    nodes = _nested([*spanned, *bare], document, flaws)
    tree = tidied(_labelled(nodes, document, flaws))
    if notice := left_out_notice(tree, document):
        return [], [*flaws, notice]
    return tree, [*flaws, *filter(None, [pieces_notice(tree)])]


def _words(document: DocumentView, span: Span | TreeNode) -> str:
    begin, end = document.token_offsets.offsets(span.start, span.stop)
    # A node can cover the whole text, which must not be copied for every message.
    text = document.text[begin:end] if end - begin < 200 else ""
    text = text or f"{document.text[begin : begin + 100]} {document.text[end - 100 : end]}"
    return f"{uima.excerpt(text, 0, len(text))} at character {begin}"


def _on_edges(
    annotations: Sequence[tuple[Span, FeatureStructure]],
    segments: Sequence[Span],
    document: DocumentView,
    flaws: list[str],
) -> list[TreeNode]:
    """The nodes, each edge at the nearest edge of a segment, so that they follow corrected EDUs."""
    edges = [0, *(segment.stop for segment in segments)]

    def nearest(edge: int) -> int:
        after = bisect_left(edges, edge)
        return min(edges[max(0, after - 1) : after + 1], key=lambda other: abs(other - edge))

    nodes: dict[Span, TreeNode] = {}
    known = set(edges)
    off_edges = []
    for span, fs in annotations:
        fitted = span if known.issuperset(span) else Span(*map(nearest, span))
        if fitted != span:
            off_edges.append(span)
        elif span in nodes and not off_edges:
            flaws.append(f"the TreeNode {_words(document, span)} is there twice, and is read once.")
        if fitted.start < fitted.stop and fitted not in nodes:
            nuclearity = (fs.nuclearity or "").strip().lower()
            confidence = confidences(fs)[0] if fitted == span else None
            nodes[fitted] = TreeNode(*fitted, ROOT, nuclearity, fs.relation or "", confidence)
    if off_edges:
        flaws.append(
            f"{len(off_edges)} TreeNode(s) are off the edges of the EDUs, and are fitted to the "
            f"nearest; the first is {_words(document, off_edges[0])}."
        )
    return list(nodes.values())


def _nested(nodes: Sequence[TreeNode], document: DocumentView, flaws: list[str]) -> list[TreeNode]:
    """In pre-order under one root, with the first of those that have the same span."""
    whole = TreeNode(0, len(document.tokens), ROOT, "", "")
    nested: list[TreeNode] = []
    around: list[int] = []
    for node in sorted([*nodes, whole], key=lambda node: (node.start, -node.stop)):
        while around and nested[around[-1]].stop <= node.start:
            around.pop()
        if around and nested[around[-1]].stop < node.stop:
            flaws.append(
                f"the TreeNode {_words(document, node)} crosses the one on "
                f"{_words(document, nested[around[-1]])}, and is left out."
            )
        elif not nested or nested[-1][:2] != node[:2]:
            nested.append(
                TreeNode(node.start, node.stop, around[-1] if around else ROOT, *node[3:])
            )
            around.append(len(nested) - 1)
    return nested


def _labelled(nodes: list[TreeNode], document: DocumentView, flaws: list[str]) -> list[TreeNode]:
    has_root = bool(nodes[0].nuclearity)
    nodes[0] = nodes[0]._replace(nuclearity="root", relation="")
    for parent, children in enumerate(children_of(nodes)):
        if not children:
            continue
        unmarked = {c for c in children if nodes[c].nuclearity not in (NUCLEUS, SATELLITE)}
        if unmarked and parent == 0 and not has_root:
            for child in children:
                nodes[child] = TreeNode(*nodes[child][:3], NUCLEUS, UNATTACHED)
            continue
        for child in sorted(unmarked):
            nodes[child] = nodes[child]._replace(nuclearity=NUCLEUS, confidence=None)
            flaws.append(
                f"no TreeNode says whether {_words(document, nodes[child])} is a nucleus or a "
                "satellite. It is read as a nucleus."
            )
        nuclei = [child for child in children if nodes[child].nuclearity == NUCLEUS]
        if not nuclei:
            nuclei = children[:1]
            nodes[nuclei[0]] = TreeNode(*nodes[nuclei[0]][:3], NUCLEUS, SPAN)
            flaws.append(
                f"the TreeNode {_words(document, nodes[parent])} has no nucleus. Its first part "
                "is read as one."
            )
        flaws += [
            f"the TreeNode {_words(document, nodes[child])} has no relation."
            for child in children
            if nodes[child].relation in ("", SPAN) and nuclei != [child] and child not in unmarked
        ]
    return nodes


def _stamp(link: FeatureStructure) -> str:
    """All that INCEpTION lets a person change about a link that is there."""
    return _stamp_of(link.relation, link.Governor.begin < link.Dependent.begin)


@lru_cache(maxsize=1024)
def _stamp_of(relation: str | None, head_is_first: bool) -> str:
    return checksum((relation, head_is_first))


def write_links(cas: Cas, links: Sequence[Link], document: DocumentView) -> None:
    at: dict[tuple[int, int], FeatureStructure]
    at, edus = dict(reversed(located(cas, uima.EDU, document.token_offsets))), document.edus
    ends = [(at[edus[link.head][:2]], at[edus[link.dependent][:2]]) for link in links]
    placed = uima.place(cas, uima.LINK, ((dependent.begin, dependent.end) for _, dependent in ends))
    from_tree = list(links) == links_of(document.tree, document.edus)
    for annotation, link, (head, dependent) in zip(placed, links, ends, strict=True):
        annotation.Governor, annotation.Dependent = head, dependent
        annotation.relation = link.relation or None
        annotation.fromTree = _stamp(annotation) if from_tree else None
        set_confidence(annotation, link.confidence)


def annotated_links(cas: Cas, document: DocumentView) -> tuple[list[Link], list[str]]:
    """The links, and a message for each flaw. Those made from the tree follow it, if untouched."""
    annotations = uima.select(cas, uima.LINK)
    if not annotations:
        return [], []
    index_of = {edu[:2]: index for index, edu in enumerate(document.edus)}

    def edu_at(end: FeatureStructure | None) -> int | None:
        if end is None or not uima.is_annotation(end):
            return None
        return index_of.get(document.token_offsets.span(end.begin, end.end))

    def name(fs: FeatureStructure) -> str:
        return (
            f"the Link to {uima.excerpt(document.text, fs.begin, fs.end)} at character {fs.begin}"
        )

    links: dict[tuple[int, int, str], Link] = {}
    flaws, untouched = [], True
    for fs in annotations:
        head, dependent = edu_at(fs.Governor), edu_at(fs.Dependent)
        if head is None or dependent is None or head == dependent:
            flaws.append(f"{name(fs)} does not join two EDUs, and is left out.")
            continue
        untouched &= fs.fromTree == _stamp(fs)
        link = Link(head, dependent, fs.relation or "", confidences(fs)[0])
        if link[:3] in links:
            flaws.append(f"{name(fs)} is there twice, and is read once.")
        elif not link.relation:
            flaws.append(f"{name(fs)} has no relation.")
        links.setdefault(link[:3], link)
    if not document.tree:
        return list(links.values()), flaws
    implied = links_of(document.tree, document.edus)
    if untouched:
        return implied, flaws
    if differing := sorted({link[1] for link in links.keys() ^ {each[:3] for each in implied}}):
        flaws.append(
            f"the links and the tree disagree about {len(differing)} EDU(s), and both are kept as "
            f"they are; the first is {_words(document, Span(*document.edus[differing[0]][:2]))}."
        )
    return list(links.values()), flaws
