"""What `stats` can count in a document."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

from discas.core.pdtb_senses import at_level
from discas.core.rst_relations import coarse_class
from discas.findings.corpus import required_layers
from discas.findings.corpus.outline import Outline
from discas.findings.search.selection import Selection, connective_of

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

Items = Iterator[tuple[str, int]]
"""Each occurrence of an item, with its length in words if it is an EDU."""


class Subject(NamedTuple):
    needs: required_layers.Annotation
    items: Callable[[Outline, Selection, int | None], Items]
    """The last argument is the level of senses or of links."""


def _connectives(document: Outline, selection: Selection, level: int | None) -> Items:
    for _, relation in selection.relations(document):
        if relation.connective:
            yield connective_of(document, relation), 0


def _senses(document: Outline, selection: Selection, level: int | None) -> Items:
    for _, relation in selection.relations(document):
        taken = filter(selection.takes_sense, relation.senses)
        for sense in dict.fromkeys(at_level(sense, level or 2) for sense in taken):
            yield sense, 0


def _types(document: Outline, selection: Selection, level: int | None) -> Items:
    return ((relation.type, 0) for _, relation in selection.relations(document))


def _links(document: Outline, selection: Selection, level: int | None) -> Items:
    for link in document.links:
        if selection.is_sure_enough(link.confidence):
            yield coarse_class(link.relation) if level == 1 else link.relation, 0


def _edus(document: Outline, selection: Selection, level: int | None) -> Items:
    for edu, _, depth, parts, words in document.edus:
        if selection.is_sure_enough(edu.confidence):
            yield "all", words
            if len(parts) > 1:
                yield "interrupted", words
            if depth:
                yield "embedded", words
            yield f"depth {depth}" if depth < 3 else "depth 3 or more", words
            yield _LENGTHS[bisect_right(_SHORTEST, words) - 1], words


SUBJECTS: Final = {
    "connectives": Subject(required_layers.CONNECTIVES, _connectives),
    "senses": Subject(required_layers.SENSES, _senses),
    "types": Subject(required_layers.RELATIONS, _types),
    "links": Subject(required_layers.LINKS, _links),
    "edus": Subject(required_layers.EDUS, _edus),
}
