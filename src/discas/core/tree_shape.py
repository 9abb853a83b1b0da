"""The shape of an RST tree: putting loose nodes in order, and how the tree fits the EDUs.

A text's tree can be as deep as the text is long, so nothing here recurses.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Final

from discas.core.document_view import DocumentView
from discas.core.spans import edu_parts, flat_segments
from discas.core.values import ROOT, Edu, Link, TreeNode

NUCLEUS: Final = "nucleus"
SATELLITE: Final = "satellite"
SPAN: Final = "span"
SAME_UNIT: Final = "same-unit"
UNATTACHED: Final = "unattached"
"""The relation under the root between the pieces of a tree that nobody has joined."""

Tree = Sequence[TreeNode]


class NotATree(ValueError):
    """`node` is the index of the node at fault, and the message completes "the node ..."."""

    def __init__(self, node: int, fault: str) -> None:
        super().__init__(fault)
        self.node = node


def is_same_unit(relation: str) -> bool:
    return relation.lower().replace("_", "-") in (SAME_UNIT, "sameunit", "same")


def children_of(tree: Tree) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in tree]
    for index, node in enumerate(tree):
        if node.parent != ROOT:
            children[node.parent].append(index)
    return children


def leaves_of(tree: Tree) -> list[int]:
    parents = {node.parent for node in tree}
    return [index for index in range(len(tree)) if index not in parents]


def heads_of(tree: Tree) -> list[int]:
    """For each node, the leaf that is reached by always taking the first nucleus."""
    heads = list(range(len(tree)))
    for index in reversed(range(len(tree))):
        if tree[index].nuclearity == NUCLEUS:
            heads[tree[index].parent] = heads[index]
    return heads


def dependencies(tree: Tree) -> Iterator[tuple[int, int, TreeNode]]:
    """(head leaf, dependent leaf, the highest node that the dependent heads), in pre-order."""
    heads = heads_of(tree)
    for index, node in enumerate(tree):
        if node.parent != ROOT and heads[node.parent] != heads[index]:
            yield heads[node.parent], heads[index], node


def tidied(nodes: Tree) -> list[TreeNode]:
    """Nodes in any order as one tree in pre-order, in which every inner node has several children.

    Only the spans of the leaves are read, and the empty ones are left out. Several tops are joined
    as UNATTACHED. Raises NotATree for a cycle, or for a node with a gap in it.
    """
    return list(nodes) if _is_tidy(nodes) else _rebuilt(nodes)


def _rebuilt(nodes: Tree) -> list[TreeNode]:
    top = len(nodes)
    loose = [
        node._replace(parent=top, nuclearity=NUCLEUS, relation=UNATTACHED)
        if node.parent == ROOT
        else node
        for node in nodes
    ]
    tops = [node.confidence for node in nodes if node.parent == ROOT]
    loose.append(TreeNode(0, 0, ROOT, "root", "", tops[0] if len(tops) == 1 else None))
    children = children_of(loose)
    order = [top]
    for index in order:
        order += children[index]
    if len(order) < len(loose):
        raise NotATree(min(set(range(top)).difference(order)), "is in or under a circle of parents")
    dissolved = _measure(loose, children, order)
    return _in_preorder(loose, children, dissolved) if loose[top].start < loose[top].stop else []


def _is_tidy(nodes: Tree) -> bool:
    """Whether `tidied` would change nothing, which is quicker to see than to do."""
    if not nodes or nodes[0][2:5] != (ROOT, "root", "") or nodes[0].start >= nodes[0].stop:
        return False
    around = [0]
    for index, (start, stop, parent, _, _, _) in enumerate(nodes[1:], 1):
        while around and nodes[around[-1]].stop <= start:
            around.pop()
        if not around or parent != around[-1] or start >= stop:
            return False
        around.append(index)
    for node, children in zip(nodes, children_of(nodes), strict=True):
        if children and not _fill(node, [nodes[child] for child in children]):
            return False
    return all(name == SAME_UNIT or not is_same_unit(name) for name in {n.relation for n in nodes})


def _fill(parent: TreeNode, children: Tree) -> bool:
    """Whether they cover it in order, with a nucleus that has `span` just if it is the only one."""
    edge, nuclei, spans = parent.start, 0, 0
    for start, stop, _, nuclearity, relation, _ in children:
        if start != edge or (relation == SPAN and nuclearity != NUCLEUS):
            return False
        edge = stop
        nuclei += nuclearity == NUCLEUS
        spans += relation == SPAN
    return edge == parent.stop and len(children) > 1 and nuclei > 0 and spans == (nuclei == 1)


def _measure(nodes: list[TreeNode], children: list[list[int]], order: list[int]) -> set[int]:
    """Give the inner nodes their spans. Returns those whose children go to their own parent."""
    sizes = [0] * len(nodes)
    dissolved: set[int] = set()
    without_nucleus: set[int] = set()
    for index in reversed(order):
        node = nodes[index]
        if not children[index]:
            sizes[index] = max(0, node.stop - node.start)
            continue
        kept = children[index] = [child for child in children[index] if sizes[child]]
        start = min((nodes[child].start for child in kept), default=0)
        stop = max((nodes[child].stop for child in kept), default=0)
        nodes[index] = TreeNode(start, stop, *node[2:])
        sizes[index] = sum(sizes[child] for child in kept)
        if all(nodes[child].nuclearity != NUCLEUS or child in without_nucleus for child in kept):
            without_nucleus.add(index)
            dissolved.add(index)
        elif sizes[index] != stop - start:
            # A nucleus may be interrupted by its own satellite.
            if node.relation != SPAN:
                raise NotATree(min(kept), "has a parent whose parts are not next to each other")
            dissolved.add(index)
    return dissolved


def _in_preorder(nodes: Tree, children: list[list[int]], dissolved: set[int]) -> list[TreeNode]:
    def under(index: int) -> list[int]:
        found = list(children[index])
        for child in found:
            found += children[child] if child in dissolved else ()
        return sorted((c for c in found if c not in dissolved), key=lambda c: nodes[c].start)

    tree: list[TreeNode] = []
    waiting = [(len(nodes) - 1, nodes[-1])]
    while waiting:
        index, node = waiting.pop()
        tree.append(node)
        below = under(index)
        while len(below) == 1:
            below = under(below[0])
        nuclei = [child for child in below if nodes[child].nuclearity == NUCLEUS] or below[:1]
        for child in reversed(below):
            start, stop, _, nuclearity, relation, confidence = nodes[child]
            if nuclei == [child]:
                nuclearity, relation = NUCLEUS, SPAN
            elif is_same_unit(relation):
                relation = SAME_UNIT
            elif relation == SPAN:
                relation = ""
            placed = TreeNode(start, stop, len(tree) - 1, nuclearity, relation, confidence)
            waiting.append((child, placed))
    return tree


def moved(tree: Tree, place: Callable[[int], int]) -> list[TreeNode]:
    """The tree with every edge between two leaves at its new place. Leaves may vanish."""
    return tidied([node._replace(start=place(node.start), stop=place(node.stop)) for node in tree])


def edu_owners(edus: Sequence[Edu]) -> dict[int, int]:
    """By the first token of each flat segment, the index of the EDU that it is a part of."""
    return {part.start: index for index, own in enumerate(edu_parts(edus)) for part in own}


def links_of(tree: Tree, edus: Sequence[Edu]) -> list[Link]:
    """The tree as dependencies between its EDUs, in the order of the dependents.

    A satellite depends on its nucleus, and each further nucleus on the first, as in GUM.

    Args:
        tree: A document's `tree`.
        edus: Its `edus`.
    """
    owner = edu_owners(edus)
    links = []
    for head_leaf, dependent_leaf, node in dependencies(tree):
        head, dependent = owner.get(tree[head_leaf].start), owner.get(tree[dependent_leaf].start)
        if head is None or dependent is None or head == dependent or node.relation == UNATTACHED:
            continue
        links.append(Link(head, dependent, node.relation, node.confidence))
    return sorted(links, key=lambda link: link.dependent)


def disagreement(tree: Tree, edus: Sequence[Edu], size: int) -> tuple[int, str] | None:
    """The first token at which a tree and the EDUs of `size` tokens disagree, and in what."""
    if not tree:
        return None
    if not edus:
        return 0, "there are no EDUs"
    leaves = {tree[leaf][:2] for leaf in leaves_of(tree)}
    if odd := leaves.symmetric_difference(flat_segments(edus, size)):
        return min(odd)[0], "its leaves are not the segments that the EDUs cut the text into"
    owners = edu_owners(edus)
    joined = set()
    for head, dependent, node in dependencies(tree):
        if node.relation == SAME_UNIT:
            start = tree[dependent].start
            if start not in owners or owners[start] != owners.get(tree[head].start):
                return start, f"{SAME_UNIT} joins segments that are not parts of one EDU"
            joined.add(start)
    for parts in edu_parts(edus):
        if len(loose := [part.start for part in parts if part.start not in joined]) > 1:
            return loose[1], f"no {SAME_UNIT} joins the parts of an interrupted EDU"
    return None


def left_out_notice(tree: Tree, document: DocumentView) -> str | None:
    """Why a tree cannot be the document's, if it disagrees with the EDUs."""
    size = len(document.tokens)
    if not (found := disagreement(tree, document.edus, size)):
        return None
    words = " ".join(document.covered_text(found[0], min(found[0] + 5, size)).split())
    return f"left out the tree: at {words[:60]!r}, {found[1]}. Make the tree and the EDUs agree."


def pieces_notice(tree: Tree) -> str | None:
    if pieces := sum(node.relation == UNATTACHED for node in tree):
        return f"the tree is in {pieces} pieces, which stand under its root as '{UNATTACHED}'."
    return None
