"""The features of Laali, Davoodi and Kosseim (2015), Table 1."""

from collections.abc import Collection, Sequence
from itertools import islice, takewhile
from typing import Final

from discas.core.document import Document
from discas.lexicons.matching import entry_at, spellings
from discas.syntax.tree_pruning import MOST_LEVELS, Node, leaves, self_category

CONNECTIVE_FAMILIES: Final = ("text", "case", "selfcat", "parent", "left_sibling", "right_sibling")
ARGUMENT_FAMILIES: Final = (*CONNECTIVE_FAMILIES, "path", "context", "position")


def _label(node: Node | None) -> str:
    return node.label if node else "null"


def _case(text: str) -> str:
    return "upper" if text.isupper() else "initial" if text[0].isupper() else "lower"


class ClacFeatures:
    """The features of one document's connectives and argument candidates."""

    def __init__(self, document: Document, families: Collection[str] = ARGUMENT_FAMILIES) -> None:
        self._tokens, self._words = document.tokens, spellings(document)
        self._leaves, self._families = leaves(document), families

    def nodes(self, connective: Sequence[int]) -> list[Node]:
        return [self._leaves[index] for index in connective]

    def of_connective(self, connective: Sequence[int]) -> list[str]:
        own = self_category(self.nodes(connective))
        return self._named(
            text=entry_at(connective, self._words),
            case=_case("".join(self._tokens[index].form for index in connective)),
            selfcat=own.label,
            parent=_label(own.parent),
            left_sibling=_label(own.sibling(-1)),
            right_sibling=_label(own.sibling(1)),
        )

    def of_candidates(self, connective: Sequence[int], nodes: Sequence[Node]) -> list[list[str]]:
        shared = self.of_connective(connective)
        own = self_category(self.nodes(connective))
        above = dict.fromkeys(islice(own.upwards(), MOST_LEVELS + 1))
        return [
            shared
            + self._named(
                path=_path(node, above),
                context="-".join(
                    map(_label, (node, node.parent, node.sibling(-1), node.sibling(1)))
                ),
                position="left" if node.start < connective[0] else "right",
            )
            for node in nodes
        ]

    def _named(self, **values: str) -> list[str]:
        return [f"{family}={value}" for family, value in values.items() if family in self._families]


def _path(node: Node, above_target: dict[Node, None]) -> str:
    """The labels from a node up to the common ancestor, and down to the target."""
    up = [node]
    while up[-1] not in above_target and (parent := up[-1].parent):
        up.append(parent)
    down = reversed(list(takewhile(lambda step: step is not up[-1], above_target)))
    return "↑".join(step.label for step in up) + "".join(f"↓{step.label}" for step in down)
