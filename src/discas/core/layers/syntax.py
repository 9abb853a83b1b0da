"""Sentences, constituency trees and chunks."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, Final, Required

from discas.core.cas import syntax as cas_syntax
from discas.core.cas.uima import Cas
from discas.core.document_view import DocumentView
from discas.core.layers.layer import Json, Layer, Part, given, hull
from discas.core.layers.retokenisation import Move
from discas.core.layers.tokens import SpanEntry
from discas.core.values import ROOT, Chunk, Constituent, Span


class _Sentences(Layer[Span]):
    def ordered(self, values: Iterable[Span]) -> tuple[Span, ...]:
        return tuple(values)

    def faults(self, values: Sequence[Span], document: DocumentView) -> Iterator[str]:
        yield from super().faults(values, document)
        covered = [index for sentence in values for index in range(*sentence)]
        if covered and covered != list(range(len(document.tokens))):
            yield "the sentences do not cover each token once, in order"

    def moved(self, values: Sequence[Span], move: Move) -> list[Span]:
        return [move.span(*sentence) for sentence in values]

    def mended(self, values: Iterable[Span], move: Move) -> list[Span]:
        return cas_syntax.tiled(super().mended(values, move), len(move.document.tokens))

    def read(self, cas: Cas, document: DocumentView) -> list[Span]:
        return cas_syntax.read_sentences(cas, document.token_offsets)

    def write(self, cas: Cas, values: Sequence[Span], document: DocumentView) -> None:
        cas_syntax.write_sentences(cas, values, document.token_offsets)

    def to_json(self, values: Sequence[Span], document: DocumentView) -> list[Json]:
        return [hull(document, *sentence) for sentence in values]

    def from_json(self, entries: Sequence[Any], document: DocumentView) -> list[Span]:
        sentences = list(super().from_json(entries, document))
        for index, (before, sentence) in enumerate(pairwise(sentences), 1):
            if sentence.start < before.stop:
                raise ValueError(f"sentences[{index}] begins before the one before it ends.")
        return sentences


class _ConstituentEntry(SpanEntry, total=False):
    label: Required[str]
    parent: int | None
    function: str


class _Constituents(Layer[Constituent]):
    def ordered(self, values: Iterable[Constituent]) -> tuple[Constituent, ...]:
        return tuple(values)

    def faults(self, values: Sequence[Constituent], document: DocumentView) -> Iterator[str]:
        yield from super().faults(values, document)
        for index, node in enumerate(values):
            parent = values[node.parent] if 0 <= node.parent < index else None
            if node.parent != ROOT and not (
                parent and parent.start <= node.start < node.stop <= parent.stop
            ):
                yield f"a constituent does not follow and lie within its parent: {node}"

    def moved(self, values: Sequence[Constituent], move: Move) -> list[Constituent]:
        return []

    def read(self, cas: Cas, document: DocumentView) -> list[Constituent]:
        return cas_syntax.read_constituents(cas, document.token_offsets)

    def write(self, cas: Cas, values: Sequence[Constituent], document: DocumentView) -> None:
        cas_syntax.write_constituents(cas, values, document.token_offsets)

    def to_json(self, values: Sequence[Constituent], document: DocumentView) -> list[Json]:
        return [
            hull(document, start, stop)
            | {"label": label, "parent": None if parent == ROOT else parent}
            | given(function=function)
            for start, stop, label, parent, function in values
        ]

    def from_json(self, entries: Sequence[Any], document: DocumentView) -> Iterator[Constituent]:
        for index, node in enumerate(entries):
            parent = node.get("parent")
            if parent is not None and not 0 <= parent < index:
                raise ValueError(f"constituents[{index}].parent must be an earlier index, or null.")
            span = self.span_at(document, index, node["begin"], node["end"])
            parent = ROOT if parent is None else parent
            yield Constituent(*span, node["label"], parent, node.get("function", ""))


class _Chunks(Layer[Chunk]):
    def faults(self, values: Sequence[Chunk], document: DocumentView) -> Iterator[str]:
        yield from super().faults(values, document)
        base = [chunk for chunk in values if chunk.kind == "base"]
        if any(one.stop > following.start for one, following in pairwise(base)):
            yield "base chunks overlap"

    def moved(self, values: Sequence[Chunk], move: Move) -> list[Chunk]:
        return []

    def read(self, cas: Cas, document: DocumentView) -> list[Chunk]:
        return cas_syntax.read_chunks(cas, document.token_offsets)

    def write(self, cas: Cas, values: Sequence[Chunk], document: DocumentView) -> None:
        cas_syntax.write_chunks(cas, values, document.token_offsets)


SENTENCES: Final[Layer[Span]] = _Sentences(
    "Sentence",
    Span,
    key="sentences",
    plural="sentences",
    may_be_empty=False,
    in_json="always",
    is_discourse=False,
)
CONSTITUENTS: Final[Layer[Constituent]] = _Constituents(
    "Constituent",
    Constituent,
    key="constituents",
    plural="constituency trees",
    json_type=_ConstituentEntry,
    is_discourse=False,
    # It is empty where a reader had trees, but none that fitted the sentences.
    parts=(Part("Constituent", ("Sentence",), (), "constituency trees"),),
    keeps={},
)
CHUNKS: Final[Layer[Chunk]] = _Chunks(
    "Chunk",
    Chunk,
    key="chunks",
    plural="chunks",
    derived_from=("Sentence", "Dependency"),
    in_json="never",
    is_discourse=False,
    keeps={},
)
