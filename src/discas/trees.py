"""Other readings of an RST tree: binary, as dependencies, and reduced to its nuclei."""

from discas.core.tree_shape import NUCLEUS, SATELLITE, SPAN, Tree, children_of, leaves_of, links_of
from discas.core.values import ROOT, Span, TreeNode

__all__ = ["binarised", "links_of", "reduced", "satellite_depths"]

__all__ = ["binarised", "links_of", "reduced"]


def binarised(tree: Tree) -> list[TreeNode]:
    """Every inner node with two children: A B C becomes A (B C).

    Satellites after the last nucleus are split off first, so that every node keeps a nucleus.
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
    """For each node, the number of satellites on the way down to it, itself included."""
    depths: list[int] = []
    for node in tree:
        above = 0 if node.parent == ROOT else depths[node.parent]
        depths.append(above + (node.nuclearity == SATELLITE))
    return depths


def reduced(tree: Tree, depth: int = 0) -> list[Span]:
    """The segments under at most `depth` satellites: at 0, the text's nuclei alone."""
    depths = satellite_depths(tree)
    return [Span(*tree[leaf][:2]) for leaf in leaves_of(tree) if depths[leaf] <= depth]
