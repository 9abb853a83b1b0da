"""Other readings of an RST tree: binary, as dependencies, and reduced to its nuclei."""

from typing import Final

from discas.core.tree_shape import NUCLEUS, SATELLITE, SPAN, Tree, children_of, leaves_of, links_of
from discas.core.values import ROOT, Span, TreeNode
from discas.core.worded_tree import WordedTree
from discas.text.claims import claims_of, sentence_starts, with_needs

__all__ = ["binarised", "links_of", "reduced", "satellite_depths", "summary_levels"]

# Parts of the names of the relations whose satellite limits what its nucleus says.
_LIMITING: Final = ("attribut", "condition", "contingency", "otherwise", "unless")


def binarised(tree: Tree) -> list[TreeNode]:
    """Every inner node with two children: A B C becomes A (B C).

    Satellites after the last nucleus are split off first, so that every node keeps a nucleus.

    Args:
        tree: A document's `tree`.

    Returns:
        The nodes of the binary tree, in pre-order.
    """
    children = children_of(tree)
    binary: list[TreeNode] = []
    # A node to write, with the children that it covers: children[index][first:stop].
    waiting = [(tree[0], 0, 0, len(children[0]))] if tree else []
    while waiting:
        node, index, first, stop = waiting.pop()
        own = children[index]
        if stop - first == 1:
            waiting.append((node, own[first], 0, len(children[own[first]])))
            continue
        binary.append(node)
        if first == stop:
            continue
        left, right = tree[own[first]], tree[own[stop - 1]]
        if left.nuclearity == NUCLEUS and right.nuclearity == SATELLITE:
            cut = stop - 1
            left = left._replace(stop=right.start, relation=SPAN)
        else:
            cut = first + 1
            relation = right.relation if left.nuclearity == NUCLEUS else SPAN
            right = right._replace(start=left.stop, nuclearity=NUCLEUS, relation=relation)
            if stop - cut > 1:
                right = right._replace(confidence=None)
        waiting.append((right._replace(parent=len(binary) - 1), index, cut, stop))
        waiting.append((left._replace(parent=len(binary) - 1), index, first, cut))
    return binary


def satellite_depths(tree: Tree) -> list[int]:
    """How far each node is from the tree's nuclei.

    Args:
        tree: A document's `tree`.

    Returns:
        For each node, the number of satellites on the way down to it, itself included.
    """
    depths: list[int] = []
    for node in tree:
        above = 0 if node.parent == ROOT else depths[node.parent]
        depths.append(above + (node.nuclearity == SATELLITE))
    return depths


def summary_levels(tree: Tree) -> list[int]:
    """The least `depth` at which `reduced` keeps each node, or some segment of it.

    Args:
        tree: A document's `tree`.

    Returns:
        A level for each node. It is the node's satellite depth, or less where the truth of a more
        central segment depends on it.
    """
    wording = (
        tree.wording if isinstance(tree, WordedTree) and sentence_starts(tree.wording) else None
    )
    levels = _depths_by_label(tree, has_words=wording is not None)
    if wording:
        leaves = {tree[leaf].start: leaf for leaf in leaves_of(tree)}
        claims = claims_of(wording)
        own = [[leaves[s.start] for s in claim.segments if s.start in leaves] for claim in claims]
        had: set[int] = set()
        for level, first in sorted(
            (levels[leaf], i) for i, each in enumerate(own) for leaf in each
        ):
            for index in list(with_needs(claims, first, had)):
                had.add(index)
                for leaf in own[index]:
                    levels[leaf] = level
    for index in reversed(range(1, len(tree))):
        parent = tree[index].parent
        levels[parent] = min(levels[parent], levels[index])
    return levels


def _depths_by_label(tree: Tree, has_words: bool) -> list[int]:
    """Satellite depths, in which a condition or a source counts as a part of its nucleus."""
    # With the words at hand, they tell a clause that picks out its noun from one that adds a fact.
    adds_a_fact = {"elaboration-attribute"} if has_words else set()
    depths: list[int] = []
    for node in tree:
        name = node.relation.lower()
        limits = name not in adds_a_fact and any(part in name for part in _LIMITING)
        above = 0 if node.parent == ROOT else depths[node.parent]
        depths.append(above + (node.nuclearity == SATELLITE and not limits))
    return depths


def reduced(tree: Tree, depth: int = 0) -> list[Span]:
    """The text's nuclei, with everything that their truth depends on.

    A condition, a denial, a restriction or the source of a claim stays with that claim, whatever
    the tree calls it.

    Args:
        tree: A document's `tree`, which carries the words that show this. For a plain list of
            nodes, only the relations' names can show it.
        depth: How many levels of satellites to keep as well.

    Returns:
        The segments to keep, as spans of tokens in the order of the text.
    """
    levels = summary_levels(tree)
    return [Span(*tree[leaf][:2]) for leaf in leaves_of(tree) if levels[leaf] <= depth]
