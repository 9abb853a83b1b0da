"""The type system and low-level CAS operations. cassis ships no types, so its objects are Any."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, Final, TypeAlias

from discas.core.layers import Span, Token

Cas: TypeAlias = Any
FeatureStructure: TypeAlias = Any
TypeSystem: TypeAlias = Any

_DKPRO: Final = "de.tudarmstadt.ukp.dkpro.core.api."
METADATA: Final = _DKPRO + "metadata.type.DocumentMetaData"
SENTENCE: Final = _DKPRO + "segmentation.type.Sentence"
TOKEN: Final = _DKPRO + "segmentation.type.Token"
LEMMA: Final = _DKPRO + "segmentation.type.Lemma"
POS: Final = _DKPRO + "lexmorph.type.pos.POS"
MORPHOLOGY: Final = _DKPRO + "lexmorph.type.morph.MorphologicalFeatures"
DEPENDENCY: Final = _DKPRO + "syntax.type.dependency.Dependency"
CONSTITUENT: Final = _DKPRO + "syntax.type.constituent.Constituent"
CHUNK: Final = _DKPRO + "syntax.type.chunk.Chunk"
WORD: Final = "discas.type.Word"
NESTED_CHUNK: Final = "discas.type.NestedChunk"
BOUNDARY: Final = "discas.type.Boundary"
EDU: Final = "discas.type.EDU"
CONNECTIVE: Final = "discas.type.Connective"
ARG1: Final = "discas.type.Arg1"
ARG2: Final = "discas.type.Arg2"
RELATION: Final = "discas.type.Relation"


def typesystem_xml() -> str:
    return (files("discas.typesystem") / "TypeSystem.xml").read_text(encoding="utf-8")


@cache
def typesystem(*extensions: str) -> TypeSystem:
    """discas's types, merged with further type systems given as XML. Shared: do not change it."""
    import cassis

    systems = [cassis.load_typesystem(xml) for xml in (typesystem_xml(), *extensions)]
    return cassis.merge_typesystems(*systems) if extensions else systems[0]


def new_cas(text: str, extensions: Sequence[str] = ()) -> Cas:
    import cassis

    return cassis.Cas(typesystem(*extensions), sofa_string=text)


def declare_types(cas: Cas, wanted: TypeSystem) -> None:
    """Add to a CAS's type system, in place, the types of `wanted` that it lacks."""
    system = cas.typesystem
    missing = [kind for kind in wanted.get_types() if not system.contains_type(kind.name, True)]

    def create(kind: Any) -> None:
        if not system.contains_type(kind.name, True):
            create(kind.supertype)
            system.create_type(kind.name, kind.supertype.name, kind.description)

    for kind in missing:
        create(kind)
    for kind in missing:
        for feature in kind.features:
            system.create_feature(
                kind.name,
                feature.name,
                feature.rangeType.name,
                feature.elementType.name if feature.elementType else None,
                feature.description,
                feature.multipleReferencesAllowed,
            )


def select(cas: Cas, type_name: str) -> list[FeatureStructure]:
    """A type's annotations in a stable order: by begin, then longest first."""
    return sorted(cas.select(type_name), key=lambda fs: (fs.begin, -fs.end, fs.xmiID))


def create(cas: Cas, type_name: str, **features: Any) -> FeatureStructure:
    return cas.typesystem.get_type(type_name)(**features)


def place(cas: Cas, type_name: str, offsets: Iterable[tuple[int, int]]) -> list[FeatureStructure]:
    """Make `offsets` a type's only annotations, and return them in that order.

    An annotation that is already there is reused, since other people's layers may point at it.
    """
    existing: dict[tuple[int, int], list[FeatureStructure]] = defaultdict(list)
    for annotation in reversed(select(cas, type_name)):
        existing[annotation.begin, annotation.end].append(annotation)
    constructor = cas.typesystem.get_type(type_name)
    placed = []
    for begin, end in offsets:
        if reusable := existing.get((begin, end)):
            placed.append(reusable.pop())
        else:
            placed.append(constructor(begin=begin, end=end))
            cas.add(placed[-1])
    for leftovers in existing.values():
        for annotation in leftovers:
            cas.remove(annotation)
    return placed


def elements(array: FeatureStructure | None) -> list[Any]:
    return [item for item in (array and array.elements) or () if item is not None]


class TokenOffsets:
    """Converts between character offsets and token spans."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self._begins = [token.begin for token in tokens]
        self._ends = [token.end for token in tokens]

    def span(self, begin: int, end: int) -> Span:
        """The tokens that overlap the characters; `start >= stop` if there are none."""
        return Span(bisect_right(self._ends, begin), bisect_left(self._begins, end))

    def offsets(self, start: int, stop: int) -> tuple[int, int]:
        return self._begins[start], self._ends[stop - 1]
