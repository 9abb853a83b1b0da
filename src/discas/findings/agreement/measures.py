"""What annotators can agree on. A measure turns a document into labelled units."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import Final, Literal, NamedTuple, TypeAlias

from discas.core.document import Document
from discas.core.pdtb_senses import at_level
from discas.core.spans import flat_segments, runs
from discas.core.values import Relation, Span
from discas.evaluation.relation_metrics import comparable
from discas.findings.agreement.versions import Task
from discas.findings.corpus import required_layers
from discas.findings.corpus.required_layers import Annotation

_Parts: TypeAlias = tuple[tuple[Span, ...], ...]


class Unit(NamedTuple):
    """What two annotators must share to have marked the same thing."""

    parts: _Parts
    occurrence: int = 0
    """Tells apart what one annotator marked twice."""

    @property
    def token(self) -> int:
        """Where it stands: a relation at its connective, or else at its Arg2."""
        return next((part[0].start for part in reversed(self.parts) if part), 0)


Marks: TypeAlias = dict[Unit, Hashable]
_Labelled: TypeAlias = Iterable[tuple[_Parts, Hashable]]
MARKED: Final = "marked"


class Measure(NamedTuple):
    title: str
    needs: Annotation
    labelled: Callable[[Document], _Labelled]
    units: Literal["token", "inner token", "relation", "link"] | None = None
    """What kappa and alpha count. Free spans have no units that both were shown."""

    @property
    def task(self) -> Task:
        tasks: dict[Annotation, Task] = {
            required_layers.EDUS: "edus",
            required_layers.LINKS: "links",
        }
        return tasks.get(self.needs, "relations")

    def marks(self, document: Document) -> Marks:
        marks: Marks = {}
        seen: Counter[object] = Counter()
        for parts, label in sorted(self.labelled(document)):
            marks[Unit(parts, seen[parts])] = label
            seen[parts] += 1
        return marks


def _tokens(indices: Iterable[int]) -> _Labelled:
    return ((((Span(index, index + 1),),), MARKED) for index in set(indices))


def _boundaries(document: Document) -> _Labelled:
    edus = [edu for edu in document.edus if edu.start < edu.stop]
    return _tokens(segment.start for segment in flat_segments(edus, len(document.tokens)))


def _edus(document: Document) -> _Labelled:
    return ((((Span(edu.start, edu.stop),),), MARKED) for edu in document.edus)


def _comparable(document: Document) -> list[tuple[_Parts, Relation]]:
    def identity(relation: Relation) -> Sequence[Sequence[int]]:
        return [relation.connective] if relation.connective else [relation.arg1, relation.arg2]

    relations = comparable(document, "pdtb", 3)
    return [(tuple(tuple(runs(part)) for part in identity(r)), r) for r in relations]


def _relations(label: Callable[[Relation], Hashable], document: Document) -> _Labelled:
    relations = document.derived(_comparable, "relations", "tokens")
    return ((parts, value) for parts, relation in relations if (value := label(relation)))


def _connective_words(document: Document) -> _Labelled:
    return _tokens(i for r in document.relations if r.type == "Explicit" for i in r.connective)


def _argument(name: str, relation: Relation) -> Hashable:
    return tuple(runs(getattr(relation, name))) if relation.connective else ()


def _senses(level: int, relation: Relation) -> str:
    return "; ".join(sorted({at_level(sense, level) for sense in relation.senses}))


def _links(is_labelled: bool, document: Document) -> Iterator[tuple[_Parts, str]]:
    for link in document.links:
        head, dependent = (document.edus[index].start for index in link[:2])
        ends = tuple((Span(start, start + 1),) for start in sorted((head, dependent)))
        yield ends, link.relation if is_labelled else MARKED


def _of_relations(
    title: str, layer: str, label: Callable[[Relation], Hashable], is_label: bool = False
) -> Measure:
    needs = Annotation(title, (layer,)) if layer else required_layers.RELATIONS
    return Measure(title, needs, partial(_relations, label), "relation" if is_label else None)


MEASURES: Final = {
    "segment": Measure("EDU boundary", required_layers.EDUS, _boundaries, "token"),
    "inner_segment": Measure(
        "  within sentences", required_layers.EDUS, _boundaries, "inner token"
    ),
    "nested_edu": Measure("Nested EDU", required_layers.EDUS, _edus),
    "connective": _of_relations(
        "Connective", "Connective", lambda r: r.type == "Explicit" and r.connective and MARKED
    ),
    "connective_word": Measure(
        "  word by word", required_layers.CONNECTIVES, _connective_words, "token"
    ),
    "arg1": _of_relations("Arg1", "Arg1", partial(_argument, "arg1")),
    "arg2": _of_relations("Arg2", "Arg2", partial(_argument, "arg2")),
    "non_explicit": _of_relations("Non-explicit", "", lambda r: r.type != "Explicit" and MARKED),
    "type": _of_relations("Type", "", lambda r: r.type, is_label=True),
    **{
        f"sense_{level}": _of_relations(
            f"Sense, level {level}", "Relation:sense", partial(_senses, level), is_label=True
        )
        for level in (1, 2, 3)
    },
    "attachment": Measure("Attachment", required_layers.LINKS, partial(_links, False)),
    "link_relation": Measure("Link relation", required_layers.LINKS, partial(_links, True), "link"),
}
