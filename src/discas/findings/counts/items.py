"""What `stats` can count in a document."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from discas.core.errors import ConfigurationError
from discas.core.pdtb_senses import at_level
from discas.core.rst_relations import coarse_class
from discas.findings.corpus import required_layers
from discas.findings.corpus.outline import Outline
from discas.findings.search.selection import Selection, connective_of
from discas.formats.tables.relations import PlacedRelation

_SHORTEST: Final = (0, 5, 10, 15, 20, 30)
_LENGTHS: Final = (
    *("under 5 words", "5 to 9 words", "10 to 14 words", "15 to 19 words", "20 to 29 words"),
    "30 words or more",
)
EDU_ITEMS: Final = (
    *("all", "interrupted", "embedded"),
    *(f"depth {depth}" for depth in ("0", "1", "2", "3 or more")),
    *_LENGTHS,
)
WHOLE: Final = ""
"""The kind of an item that is not split, and the sum of the kinds of one that is."""
KINDS: Final = ("explicit", "non_explicit")
"""Senses are counted apart for these, as a model finds the second kind far less well."""


class Occurrence(NamedTuple):
    item: str
    confidence: float | None
    """The probability that this item is there."""
    place: int | None = None
    """The character at which its connective or EDU starts."""
    kind: str = WHOLE
    words: int = 0
    """The length of an EDU."""


class Subject(NamedTuple):
    needs: required_layers.Annotation
    items: Callable[[Outline, Selection, int | None], Iterator[Occurrence]]
    """However sure they are. The last argument is the level of senses or of links."""
    kinds: tuple[str, ...] = (WHOLE,)


def _place(relation: PlacedRelation) -> int | None:
    return relation.anchor if relation.connective else None


def _connectives(document: Outline, selection: Selection, _: int | None) -> Iterator[Occurrence]:
    for _index, relation, confidence in selection.candidates(document):
        if relation.connective:
            yield Occurrence(connective_of(document, relation), confidence, relation.anchor)


def _senses(document: Outline, selection: Selection, level: int | None) -> Iterator[Occurrence]:
    for _, relation, confidence in selection.candidates(document, counts_senses=True):
        taken = filter(selection.takes_sense, relation.senses)
        kind = KINDS[relation.type != "Explicit"]
        for sense in dict.fromkeys(at_level(sense, level or 2) for sense in taken):
            yield Occurrence(sense, confidence, _place(relation), kind)


def _types(document: Outline, selection: Selection, _: int | None) -> Iterator[Occurrence]:
    for _index, relation, confidence in selection.candidates(document):
        yield Occurrence(relation.type, confidence, _place(relation))


def _links(document: Outline, _: Selection, level: int | None) -> Iterator[Occurrence]:
    for link in document.links:
        item = coarse_class(link.relation) if level == 1 else link.relation
        yield Occurrence(item, link.confidence)


def _edus(document: Outline, _: Selection, level: int | None) -> Iterator[Occurrence]:
    for shape, begin in zip(document.edus, document.edu_begins, strict=True):
        items = [
            "all",
            *["interrupted"] * (len(shape.parts) > 1),
            *["embedded"] * (shape.depth > 0),
            f"depth {shape.depth}" if shape.depth < 3 else "depth 3 or more",
            _LENGTHS[bisect_right(_SHORTEST, shape.words) - 1],
        ]
        for item in items:
            yield Occurrence(item, shape.edu.confidence, begin, WHOLE, shape.words)


SUBJECTS: Final = {
    "connectives": Subject(required_layers.CONNECTIVES, _connectives),
    "senses": Subject(required_layers.SENSES, _senses, KINDS),
    "types": Subject(required_layers.RELATIONS, _types),
    "links": Subject(required_layers.LINKS, _links),
    "edus": Subject(required_layers.EDUS, _edus),
}


@dataclass(frozen=True)
class Question:
    """What is counted: one of SUBJECTS, narrowed by a selection, at a level."""

    of: str
    selection: Selection = field(default_factory=Selection)
    level: int | None = None

    def __post_init__(self) -> None:
        chosen = self.selection
        if self.of in ("links", "edus") and (chosen.connectives or chosen.senses or chosen.types):
            message = f"--connective, --sense and --type do not apply to --of {self.of}."
            raise ConfigurationError(message)
        if self.level and self.of not in ("senses", "links"):
            raise ConfigurationError("--level needs --of senses or --of links.")

    @property
    def needs(self) -> required_layers.Annotation:
        return SUBJECTS[self.of].needs

    @property
    def kinds(self) -> tuple[str, ...]:
        return SUBJECTS[self.of].kinds

    @property
    def kinds_asked(self) -> list[str]:
        """The kinds that `--type` leaves."""
        allowed = {KINDS[name != "Explicit"] for name in self.selection.types} or KINDS
        return [kind for kind in self.kinds if kind == WHOLE or kind in allowed]

    @property
    def summary_item(self) -> str | None:
        """The item that stands for all, where one thing is counted under several items."""
        return "all" if self.of == "edus" else None

    def items(self, totals: Mapping[str, int]) -> list[str]:
        """The commonest first. One that was asked for by name is there even if it never occurs."""
        if self.of == "edus":
            return list(EDU_ITEMS)
        chosen = self.selection
        asked = {
            "connectives": chosen.lacking_connectives(totals),
            "senses": chosen.named_senses(self.level or 2),
            "types": sorted(chosen.types),
        }
        commonest = sorted(totals, key=lambda item: (-totals[item], item))
        return list(dict.fromkeys([*commonest, *asked.get(self.of, ())]))

    def candidates(self, document: Outline) -> list[Occurrence]:
        """The occurrences before `--min-confidence`."""
        return list(SUBJECTS[self.of].items(document, self.selection, self.level))

    def sure_enough(self, candidates: list[Occurrence]) -> list[Occurrence]:
        if not self.selection.min_confidence:
            return candidates
        return [each for each in candidates if self.selection.is_sure_enough(each.confidence)]
