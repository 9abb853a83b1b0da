"""The part of a tree that a figure shows."""

from dataclasses import dataclass, field

from discas.core.document import Document
from discas.core.tree_shape import SATELLITE, leaves_of
from discas.core.values import Span
from discas.views import wording

ELIDED = "…"


@dataclass(eq=False)
class Branch:
    relation: str
    is_satellite: bool
    segments: str
    """Their numbers in the whole document."""
    text: str = ""
    """Of one without children."""
    children: list["Branch"] = field(default_factory=list)

    @property
    def nuclei(self) -> list["Branch"]:
        return [own for own in self.children if not own.is_satellite] or self.children[:1]


def branches_over(document: Document, passage: Span) -> list[Branch]:
    """The smallest subtree that covers a passage, in pre-order.

    What lies outside the passage is folded and not dropped, so each relation keeps its real ends.
    """
    tree = document.tree
    ends, numbers = set(leaves_of(tree)), wording.segment_numbers(document)
    covering = (
        i for i, own in enumerate(tree) if own.start <= passage.start < passage.stop <= own.stop
    )
    top = max(covering, default=0)
    branches: dict[int, Branch] = {}
    for index, node in enumerate(tree):
        parent = branches.get(node.parent)
        if index != top and (parent is None or parent.text):
            continue
        branch = branches[index] = Branch(
            wording.one_line(node.relation), node.nuclearity == SATELLITE, numbers(Span(*node[:2]))
        )
        if node.stop <= passage.start or node.start >= passage.stop:
            branch.text = ELIDED
        elif index in ends:
            branch.text = wording.one_line(document.covered_text(node.start, node.stop))
        if parent:
            parent.children.append(branch)
    return list(branches.values())
