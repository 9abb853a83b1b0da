"""What every RST format holds: flat segments and, if they are joined, their tree."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from discas.core.document import Document
from discas.core.layers import Edu, Span, TreeNode
from discas.core.spans import flat_segments
from discas.core.trees import moved
from discas.formats.alignment import CharacterSpan, TokenFinder
from discas.formats.gold import nested_edus, report_crossing


@dataclass
class Segmentation:
    """Flat segments, their relation names, and the pairs of them that make one unit."""

    texts: list[str]
    labels: list[str] = field(default_factory=list)
    same_unit: list[tuple[int, int]] = field(default_factory=list)
    tree: list[TreeNode] = field(default_factory=list)
    """Its spans count segments."""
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


def add_edus(document: Document, found: Segmentation, finder: TokenFinder) -> None:
    ranges = (finder.span(*span) for span in found.spans)
    segments = [Span(tokens.start, tokens.stop) for tokens in ranges]
    document.edus = nested_edus(segments, found.same_unit, found.labels)
    report_crossing(document)


def tree_over_tokens(
    found: Segmentation, finder: TokenFinder, edus: Sequence[Edu], size: int
) -> list[TreeNode]:
    """The parts of one unit that nothing stands between become one leaf."""
    edges = {segment.start for segment in flat_segments(edus, size)}
    places = [*(finder.span(*span).start for span in found.spans), size]
    for index in reversed(range(len(found.texts))):
        if places[index] not in edges:
            places[index] = places[index + 1]
    return moved(found.tree, places.__getitem__)
