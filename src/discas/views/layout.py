"""A document's text as a flat run of marks: EDU edges, pieces of text and handles of relations.

The text is cut only where something starts or ends, and relations point at pieces by number. So
a page grows with the document, however much its arguments overlap.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from typing import Final, Literal, NamedTuple

from discas.core.document import Document
from discas.core.spans import edu_parents, runs
from discas.core.values import Edu, Relation, Span
from discas.views import wording

ROLES: Final = ("connective", "arg1", "arg2")


class Mark(NamedTuple):
    kind: Literal["open", "close", "piece", "marker"]
    text: str = ""
    """A piece's words, or what is known of an EDU."""
    card: int | None = None
    """The relation that a piece is the connective of, or that a marker stands for."""
    handle: bool = False
    """Whether this is the one place where the keyboard reaches that relation."""
    height: int = 0
    """The levels of EDUs inside an EDU."""
    wrong: bool = False
    token: int | None = None
    """The first token of a piece of words."""


class Layout:
    """One annotation of a text. `relations` are keyed by the number of their card.

    The text is also cut at the tokens of `cuts`.
    """

    def __init__(
        self,
        document: Document,
        lines: Sequence[Span],
        relations: Mapping[int, Relation],
        wrong_edus: Collection[Span] = (),
        cuts: Iterable[int] = (),
    ) -> None:
        self.document = document
        self._parts = {
            card: {role: runs(getattr(relation, role)) for role in ROLES}
            for card, relation in relations.items()
        }
        self._place_relations(relations)
        self._place_edus(wrong_edus)
        cuts = set(self._markers).union(cuts, *lines, *(edu[:2] for edu in document.edus))
        for parts in self._parts.values():
            cuts.update(*chain(*parts.values()))
        self._cuts = sorted(cuts)
        self._position = {cut: position for position, cut in enumerate(self._cuts)}

    def _place_relations(self, relations: Mapping[int, Relation]) -> None:
        self._owners: dict[int, int] = {}
        self._handles: set[int] = set()
        self._markers: dict[int, list[int]] = defaultdict(list)
        for card, relation in relations.items():
            if relation.connective and relation.anchor not in self._owners:
                self._handles.add(relation.anchor)
            else:
                self._markers[relation.anchor].append(card)
            for token in relation.connective:
                self._owners.setdefault(token, card)

    def _place_edus(self, wrong: Collection[Span]) -> None:
        edus = self.document.edus
        heights = [0] * len(edus)
        for index, parent in reversed(list(enumerate(edu_parents(edus)))):
            if parent is not None:
                heights[parent] = max(heights[parent], heights[index] + 1)
        self._opening: dict[int, list[tuple[int, Mark]]] = defaultdict(list)
        for edu, height in zip(edus, heights, strict=True):
            mark = Mark("open", _describe(edu), height=height, wrong=edu[:2] in wrong)
            self._opening[edu.start].append((edu.stop, mark))

    def pieces(self, card: int) -> Iterator[tuple[str, int, int]]:
        """Each role of a relation with a range of piece numbers."""
        for role, spans in self._parts.get(card, {}).items():
            for start, stop in spans:
                yield role, 2 * self._position[start], 2 * self._position[stop] - 1

    def marks(self, line: Span) -> Iterator[Mark]:
        """Two pieces for each cut: the words, and the gap after them."""
        text, tokens = self.document.text, self.document.tokens
        cuts = self._cuts[self._position[line.start] : self._position[line.stop] + 1]
        around: list[int] = []
        for start, stop in pairwise(cuts):
            for edu_stop, mark in self._opening.get(start, ()):
                around.append(edu_stop)
                yield mark
            for card in self._markers.get(start, ()):
                yield Mark("marker", card=card, handle=True)
            words = wording.on_page(self.document.covered_text(start, stop))
            yield Mark("piece", words, self._owners.get(start), start in self._handles, token=start)
            # Boxes cannot cross, so an EDU that ends inside a later one stays open as long.
            while around and around[-1] <= stop:
                around.pop()
                yield Mark("close")
            gap_end = tokens[stop].begin if stop < len(tokens) else len(text)
            yield Mark("piece", wording.on_page(text[tokens[stop - 1].end : gap_end]))


def _describe(edu: Edu) -> str:
    details = ("EDU", wording.one_line(edu.label), wording.confidence_label(edu.confidence))
    return " ".join(filter(None, details))
