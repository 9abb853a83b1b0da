"""The type system and low-level CAS operations. cassis ships no types, so its objects are Any."""

import gc
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from itertools import repeat
from operator import itemgetter
from typing import Any, Final, TypeAlias

from discas.core.cas import columns as cas_columns
from discas.core.cas import type_system
from discas.core.cas.type_system import Declarations, TypeSystem
from discas.core.values import Span, Token

Cas: TypeAlias = Any
FeatureStructure: TypeAlias = Any

_DKPRO: Final = "de.tudarmstadt.ukp.dkpro.core.api."
METADATA: Final = _DKPRO + "metadata.type.DocumentMetaData"
METADATA_FIELD: Final = _DKPRO + "metadata.type.MetaDataStringField"
SENTENCE: Final = _DKPRO + "segmentation.type.Sentence"
TOKEN: Final = _DKPRO + "segmentation.type.Token"
LEMMA: Final = _DKPRO + "segmentation.type.Lemma"
POS: Final = _DKPRO + "lexmorph.type.pos.POS"
MORPHOLOGY: Final = _DKPRO + "lexmorph.type.morph.MorphologicalFeatures"
DEPENDENCY: Final = _DKPRO + "syntax.type.dependency.Dependency"
CONSTITUENT: Final = _DKPRO + "syntax.type.constituent.Constituent"
CHUNK: Final = _DKPRO + "syntax.type.chunk.Chunk"
BLOCK: Final = "discas.type.Block"
FOCUS: Final = "discas.type.Focus"
WORD: Final = "discas.type.Word"
NESTED_CHUNK: Final = "discas.type.NestedChunk"
BOUNDARY: Final = "discas.type.Boundary"
EDU: Final = "discas.type.EDU"
CONNECTIVE: Final = "discas.type.Connective"
ARG1: Final = "discas.type.Arg1"
ARG2: Final = "discas.type.Arg2"
RELATION: Final = "discas.type.Relation"
TREE_NODE: Final = "discas.type.TreeNode"
LINK: Final = "discas.type.Link"
SECONDARY_EDGE: Final = "discas.type.SecondaryEdge"
SIGNAL: Final = "discas.type.Signal"
SIGNAL_WORDS: Final = "discas.type.SignalWords"

BOOKKEEPING: Final = (
    "uima.",
    "org.dkpro.core.api.",
    "de.tudarmstadt.ukp.clarin.",
    _DKPRO + "metadata.",
    _DKPRO + "structure.",
    *(f"{_DKPRO}segmentation.type.{name}" for name in ("Div", "Document", "Heading", "Paragraph")),
)
"""How the names start of what INCEpTION keeps about a document besides its layers."""

_SURROGATE: Final = re.compile("[\ud800-\udfff]")


def typesystem_xml() -> str:
    return (files("discas.typesystem") / "TypeSystem.xml").read_text(encoding="utf-8")


@cache
def declarations(*extensions: str) -> Declarations:
    """discas's types, merged with further type systems given as XML."""
    from lxml import etree

    # These come with installed code. Users' files go through formats.xml.
    parser = etree.XMLParser(resolve_entities=False, encoding="utf-8")
    roots = (etree.fromstring(xml.encode(), parser) for xml in (typesystem_xml(), *extensions))
    return type_system.merge(*map(type_system.from_xml, roots))


def typesystem(*extensions: str) -> TypeSystem:
    """`declarations` as a cassis type system. Shared: do not change it."""
    return type_system.build(declarations(*extensions))


def new_cas(text: str, extensions: Sequence[str] = (), types: Declarations = ()) -> Cas:
    known = declarations(*extensions)
    system = type_system.build(type_system.merge(known, types) if types else known)
    # cassis cannot count the offsets of a text with half a surrogate pair.
    return cas_columns.empty_cas(system, _SURROGATE.sub("\ufffd", text))


@contextmanager
def paused_gc() -> Iterator[None]:
    """Making many small values, as in a large CAS, otherwise sets off vain searches for garbage."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def is_annotation(fs: FeatureStructure) -> bool:
    return hasattr(fs, "sofa") and hasattr(fs, "begin")


def excerpt(text: str, begin: int, end: int) -> str:
    """A stretch of text for a message: quoted, on one line, and short."""
    covered = " ".join(text[begin:end].split()) or text[begin:end]
    return repr(covered if len(covered) <= 70 else f"{covered[:40]} … {covered[-25:]}")


def describe(fs: FeatureStructure) -> str:
    """A feature structure for a message: its type, and its text if it has one."""
    name = str(fs.type.short_name)
    if not is_annotation(fs) or fs.sofa is None:
        return name
    return f"{name} {excerpt(fs.sofa.sofaString or '', fs.begin, fs.end)}"


def select(cas: Cas, type_name: str) -> list[FeatureStructure]:
    """A type's annotations in a stable order: by begin, then longest first."""
    annotations: list[FeatureStructure] = cas.select(type_name)
    if cas_columns.begin_in_turn(annotations):
        return annotations
    return sorted(annotations, key=lambda fs: (fs.begin, -fs.end, fs.xmiID))


def create(cas: Cas, type_name: str, **features: Any) -> FeatureStructure:
    return cas.typesystem.get_type(type_name)(**features)


def place(cas: Cas, type_name: str, offsets: Iterable[tuple[int, int]]) -> list[FeatureStructure]:
    """Make `offsets` a type's only annotations, and return them in that order.

    An annotation that is already there is reused, since other people's layers may point at it.
    """
    existing: dict[tuple[int, int], list[FeatureStructure]] = defaultdict(list)
    for annotation in reversed(select(cas, type_name)):
        existing[annotation.begin, annotation.end].append(annotation)
    spans = list(offsets)
    reused = []
    if existing:
        reused = [own.pop() if (own := existing.get((b, e))) else None for b, e in spans]
        spans = [span for span, annotation in zip(spans, reused, strict=True) if not annotation]
    begins, ends = (list(map(itemgetter(edge), spans)) for edge in (0, 1))
    new = cas_columns.add(cas, type_name, begin=begins, end=ends)
    for leftovers in existing.values():
        remove(cas, leftovers)
    unplaced = iter(new)
    return [annotation or next(unplaced) for annotation in reused] or new


def remove(cas: Cas, annotations: Iterable[FeatureStructure]) -> None:
    for annotation in annotations:
        cas.remove(annotation)


def elements(array: FeatureStructure | None) -> list[Any]:
    return [item for item in (array and array.elements) or () if item is not None]


class TokenOffsets:
    """Converts between character offsets and token spans."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self._begins = [token.begin for token in tokens]
        self._ends = [token.end for token in tokens]

    def __len__(self) -> int:
        return len(self._begins)

    def span(self, begin: int, end: int) -> Span:
        """The tokens that overlap the characters; `start >= stop` if there are none."""
        return Span(bisect_right(self._ends, begin), bisect_left(self._begins, end))

    def spans(self, begins: Iterable[int], ends: Iterable[int]) -> list[Span]:
        """`span`, for many at once."""
        starts = map(bisect_right, repeat(self._ends), begins)
        stops = map(bisect_left, repeat(self._begins), ends)
        return list(map(tuple.__new__, repeat(Span), zip(starts, stops, strict=True)))

    def first(self, count: int) -> Iterator[tuple[int, int]]:
        """The offsets of each of the first tokens."""
        return zip(self._begins[:count], self._ends[:count], strict=True)

    def are_at(self, begins: list[int], ends: list[int]) -> bool:
        return begins == self._begins and ends == self._ends

    def offsets(self, start: int, stop: int) -> tuple[int, int]:
        return self._begins[start], self._ends[stop - 1]

    def span_of(self, other: "TokenOffsets", start: int, stop: int) -> Span:
        """The tokens that overlap a span of other tokens of the same text."""
        return self.span(*other.offsets(start, stop))

    def fits(self, begin: int, end: int) -> bool:
        """Whether the characters are whole tokens."""
        start, stop = self.span(begin, end)
        return start < stop and self.offsets(start, stop) == (begin, end)
