"""The RST tree over the flat segments, and the links between EDUs."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Final, Literal, NotRequired

from typing_extensions import TypedDict

from discas.core.cas import tree as cas_tree
from discas.core.cas.uima import Cas
from discas.core.document_view import DocumentView
from discas.core.layers.edus import Probability
from discas.core.layers.layer import Json, Layer, are_probabilities
from discas.core.layers.retokenisation import Move
from discas.core.layers.tokens import SpanEntry
from discas.core.tree_shape import NotATree, disagreement, leaves_of, left_out_notice, tidied
from discas.core.values import ROOT, Link, TreeNode


class _NodeEntry(SpanEntry):
    parent: int | None
    nuclearity: Literal["root", "nucleus", "satellite"]
    relation: NotRequired[str | None]
    confidence: NotRequired[Probability]


class _Tree(Layer[TreeNode]):
    def ordered(self, values: Iterable[TreeNode]) -> tuple[TreeNode, ...]:
        return tuple(values)

    def faults(self, values: Sequence[TreeNode], document: DocumentView) -> Iterator[str]:
        yield from super().faults(values, document)
        if not all(ROOT <= node.parent < index for index, node in enumerate(values)):
            yield "the tree's nodes are not in pre-order"
            return
        try:
            tidy = tidied(values)
        except NotATree as fault:
            yield f"a node {fault}: {values[fault.node]}"
            return
        if odd := next((a for a, b in zip(values, [*tidy, None], strict=False) if a != b), None):
            yield (
                "the tree needs one root, pre-order, and at each inner node several children that "
                f"cover it, with a nucleus among them (`span` if it is the only one): {odd}"
            )
        elif any(node.nuclearity not in ("nucleus", "satellite") for node in values[1:]):
            yield "a node below the root is neither a nucleus nor a satellite"
        elif mismatch := disagreement(values, document.edus, len(document.tokens)):
            yield f"the tree disagrees with the EDUs at token {mismatch[0]}: {mismatch[1]}"

    def are_versions(self, old: TreeNode, new: TreeNode) -> bool:
        # An edit elsewhere in the tree renumbers its parent.
        return old[:2] == new[:2] and (old.nuclearity, old.relation) != new[3:5]

    def moved(self, values: Sequence[TreeNode], move: Move) -> list[TreeNode]:
        placed = ((node, move.span(node.start, node.stop)) for node in values)
        return [node._replace(start=start, stop=stop) for node, (start, stop) in placed]

    def mended(self, values: Iterable[TreeNode], move: Move) -> list[TreeNode]:
        nodes, document = list(values), move.document
        if not document.edus:
            return []
        # A new token that lies across two leaves goes to the second, as it does between EDUs.
        stop = len(document.tokens)
        for leaf in reversed(leaves_of(nodes)):
            nodes[leaf] = nodes[leaf]._replace(stop=stop)
            stop = nodes[leaf].start
        return _if_it_agrees(tidied(nodes), document)

    def read(self, cas: Cas, document: DocumentView) -> list[TreeNode]:
        return cas_tree.annotated_tree(cas, document)[0]

    def write(self, cas: Cas, values: Sequence[TreeNode], document: DocumentView) -> None:
        cas_tree.write_tree(cas, values, document)

    def to_json(self, values: Sequence[TreeNode], document: DocumentView) -> list[Json]:
        tokens = document.tokens
        entries = [
            {
                "begin": tokens[start].begin,
                "end": tokens[stop - 1].end,
                "parent": None if parent == ROOT else parent,
                "nuclearity": nuclearity,
                "relation": relation or None,
            }
            for start, stop, parent, nuclearity, relation, _ in values
        ]
        return _with_confidences(entries, values)

    def from_json(self, entries: Sequence[Any], document: DocumentView) -> list[TreeNode]:
        nodes = []
        for index, entry in enumerate(entries):
            parent, nuclearity = entry["parent"], entry["nuclearity"]
            if parent is not None and not 0 <= parent < index:
                raise ValueError(
                    f"tree[{index}] has the parent {parent}, which is no earlier node."
                )
            if (parent is None) != (nuclearity == "root"):
                raise ValueError(f"tree[{index}] must have a parent, or else the nuclearity root.")
            span = self.span_at(document, index, entry["begin"], entry["end"])
            parent = ROOT if parent is None else parent
            relation, confidence = entry.get("relation") or "", entry.get("confidence")
            nodes.append(TreeNode(*span, parent, nuclearity, relation, confidence))
        try:
            return _if_it_agrees(tidied(nodes), document)
        except NotATree as fault:
            raise ValueError(f"tree[{fault.node}] {fault}.") from None


def _with_confidences(entries: list[Json], values: Iterable[TreeNode | Link]) -> list[Json]:
    for entry, value in zip(entries, values, strict=True):
        if value.confidence is not None:
            entry["confidence"] = value.confidence
    return entries


def _if_it_agrees(tree: list[TreeNode], document: DocumentView) -> list[TreeNode]:
    if notice := left_out_notice(tree, document):
        document.notices.append(notice)
        return []
    return tree


class _LinkEntry(TypedDict):
    head: int
    dependent: int
    relation: NotRequired[str | None]
    confidence: NotRequired[Probability]


class _Links(Layer[Link]):
    def ordered(self, values: Iterable[Link]) -> tuple[Link, ...]:
        return tuple(sorted(values, key=lambda link: (link.dependent, link.head, link.relation)))

    def faults(self, values: Sequence[Link], document: DocumentView) -> Iterator[str]:
        for link in values:
            if not _joins_two(link, document):
                yield f"a link does not join two of the {len(document.edus)} EDUs: {link}"
            if not are_probabilities(link.confidence):
                yield f"a confidence is not between 0 and 1: {link}"

    def are_versions(self, old: Link, new: Link) -> bool:
        return old.dependent == new.dependent or old[:2] == (new.dependent, new.head)

    def identity(self, value: Link) -> tuple[int, int]:
        return value.head, value.dependent

    def moved(self, values: Sequence[Link], move: Move) -> Iterator[Link]:
        positions = dict(enumerate(move.positions("EDU")))
        for link in values:
            head, dependent = positions.get(link.head), positions.get(link.dependent)
            if head is not None and dependent is not None:
                yield link._replace(head=head, dependent=dependent)

    def mended(self, values: Iterable[Link], move: Move) -> list[Link]:
        return [link for link in values if link.head != link.dependent]

    def read(self, cas: Cas, document: DocumentView) -> list[Link]:
        return cas_tree.annotated_links(cas, document)[0]

    def write(self, cas: Cas, values: Sequence[Link], document: DocumentView) -> None:
        cas_tree.write_links(cas, values, document)

    def to_json(self, values: Sequence[Link], document: DocumentView) -> list[Json]:
        entries = [
            {"head": head, "dependent": dependent, "relation": relation or None}
            for head, dependent, relation, _ in values
        ]
        return _with_confidences(entries, values)

    def from_json(self, entries: Sequence[Any], document: DocumentView) -> list[Link]:
        links = [
            Link(
                each["head"], each["dependent"], each.get("relation") or "", each.get("confidence")
            )
            for each in entries
        ]
        for index, link in enumerate(links):
            if not _joins_two(link, document):
                raise ValueError(
                    f"links[{index}] joins {link.head} and {link.dependent}, which are not the "
                    f"indices of two of the {len(document.edus)} EDUs."
                )
        return links


def _joins_two(link: Link, document: DocumentView) -> bool:
    return link.head != link.dependent and all(0 <= end < len(document.edus) for end in link[:2])


TREE: Final[Layer[TreeNode]] = _Tree(
    "Tree",
    TreeNode,
    key="tree",
    plural="RST trees",
    depends_on=("EDU",),
    may_be_empty=False,
    json_type=_NodeEntry,
    keeps={"tree": ("Tree", "Link", "SecondaryEdge", "Signal")},
)
LINKS: Final[Layer[Link]] = _Links(
    "Link",
    Link,
    key="links",
    plural="links between EDUs",
    depends_on=("EDU",),
    derived_from=("Tree",),
    may_be_empty=False,
    json_type=_LinkEntry,
)
