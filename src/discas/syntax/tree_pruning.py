"""A connective's place in a constituency tree, and the constituents that may be its arguments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Final

from discas.core.document import Document
from discas.core.values import ROOT

MOST_SIBLINGS: Final = 50
"""How many siblings on either side of a path node are candidates. It bounds work on flat trees."""
MOST_LEVELS: Final = 50
"""How far towards the root candidates are sought. It bounds work on deep trees."""


@dataclass(eq=False, slots=True)
class Node:
    """A phrase, or a token with its tag as label."""

    label: str
    start: int
    stop: int
    parent: "Node | None" = field(default=None, repr=False)
    children: list["Node"] = field(default_factory=list, repr=False)
    position: int = 0
    """Its index among its parent's children."""

    def sibling(self, offset: int) -> "Node | None":
        siblings = self.parent.children if self.parent else []
        index = self.position + offset
        return siblings[index] if 0 <= index < len(siblings) else None

    def upwards(self) -> Iterator["Node"]:
        """The node itself, and then its ancestors."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent


def _leaves(document: Document) -> list[Node]:
    leaves = [Node(t.xpos or t.upos, i, i + 1) for i, t in enumerate(document.tokens)]
    phrases: list[Node] = []
    for start, stop, label, parent, _ in document.constituents:
        phrases.append(Node(label, start, stop, None if parent == ROOT else phrases[parent]))
    # In reverse pre-order, the lowest phrase over a token comes before its ancestors.
    for phrase in reversed(phrases):
        phrase.children.reverse()
        below, children, index = iter(phrase.children), [], phrase.start
        child = next(below, None)
        while index < phrase.stop:
            if child and child.start <= index:
                children.append(child)
                index, child = max(index, child.stop), next(below, None)
            else:
                children.append(leaves[index])
                index += 1
        phrase.children = children
        for position, node in enumerate(children):
            node.parent, node.position = phrase, position
        if phrase.parent:
            phrase.parent.children.append(phrase)
    return leaves


def leaves(document: Document) -> list[Node]:
    """Each token's node. In a sentence without a tree, it has no parent."""
    return document.derived(_leaves, "tokens", "constituents")


def self_category(tokens: Sequence[Node]) -> Node:
    """SelfCat: the highest node over exactly these tokens, or else the lowest over them all."""
    start, stop = tokens[0].start, tokens[-1].stop
    ancestors = islice(tokens[0].upwards(), MOST_LEVELS)
    node = next((above for above in ancestors if above.stop >= stop), tokens[0])
    while (parent := node.parent) and (parent.start, parent.stop) == (start, stop):
        node = parent
    return node


def argument_candidates(tokens: Sequence[Node]) -> list[Node]:
    """The nodes that hang directly off the path from a connective's tokens to the root."""
    path = dict.fromkeys(node for token in tokens for node in islice(token.upwards(), MOST_LEVELS))
    hanging = dict.fromkeys(
        sibling
        for node in path
        if node.parent
        for sibling in node.parent.children[
            max(0, node.position - MOST_SIBLINGS) : node.position + MOST_SIBLINGS + 1
        ]
        if sibling not in path
    )
    return sorted(hanging, key=lambda node: node.start)
