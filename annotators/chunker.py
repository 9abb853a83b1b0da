"""Chunks and phrase projections, read off Universal Dependencies."""

from collections.abc import Iterator
from itertools import groupby
from typing import Final

from discas.core.annotator import Annotator, Parameters
from discas.core.document import Document
from discas.core.values import ROOT, Chunk, Span
from discas.features.index import Index, index_of

_LABELS: Final = {
    **dict.fromkeys(("NOUN", "PROPN", "PRON", "NUM", "SYM", "X"), "NP"),
    **dict.fromkeys(("VERB", "AUX"), "VP"),
    "ADJ": "AP",
    "ADV": "ADVP",
}
_ONE_WORD: Final = frozenset({"fixed", "flat", "goeswith", "compound"})
# The dependents that share a base chunk with a head that follows them.
_LEADING: Final = {
    "NP": frozenset({"det", "nummod", "amod", "clf"}),
    "VP": frozenset({"aux", "expl"}),
    "AP": frozenset({"advmod", "det"}),
    "ADVP": frozenset({"advmod"}),
}
_MODIFIERS: Final = frozenset({"amod", "nmod", "nummod"})


class Chunker(Annotator[Parameters]):
    """Base chunks never overlap. Nested ones join a chunk to the modifiers and the preposition
    beside it. Projections are whole NP, VP and PP subtrees."""

    requires = frozenset({"Token", "Sentence", "Token:pos", "Dependency"})
    provides = frozenset({"Chunk"})

    def process(self, document: Document) -> None:
        index = index_of(document)
        owners = _owners(index)
        base, cores = [], {}
        for owner, run in groupby(range(index.size), owners.__getitem__):
            tokens = list(run)
            if label := _LABELS.get(index.upos[owner]):
                base.append(Chunk(tokens[0], tokens[-1] + 1, label))
                if tokens[0] <= owner <= tokens[-1]:
                    cores[owner] = base[-1]
        # Of two with the same extent, the outer comes first.
        projections = dict.fromkeys(_projections(index, cores))
        document.chunks = [*projections, *reversed(_nested(index, owners, cores)), *base]


def _owners(index: Index) -> list[int]:
    """For each token, the head of its base chunk."""
    owners = list(range(index.size))
    for token in index.top_down:
        if (head := index.heads[token]) != ROOT and _joins_head(index, token, head):
            owners[token] = owners[head]
    # What stands inside a chunk belongs to it: "has never seen", "well - known author".
    for token in range(1, index.size - 1):
        inside = owners[token - 1] == owners[token + 1]
        if inside and (index.upos[token] in ("ADV", "PART", "PRON") or index.forms[token] == "-"):
            owners[token] = owners[token - 1]
    return owners


def _joins_head(index: Index, token: int, head: int) -> bool:
    relation = index.relations[token]
    if relation in _ONE_WORD:
        return True
    possessive = index.deprels[token] == "nmod:poss" and index.upos[token] in ("PRON", "DET")
    leading = _LEADING.get(_LABELS.get(index.upos[head], ""), ())
    return token < head and (possessive or relation in leading)


def _nested(index: Index, owners: list[int], cores: dict[int, Chunk]) -> list[Chunk]:
    """Inner ones first."""
    nested: list[Chunk] = []
    widest: dict[int, Span] = {}
    for head in reversed(index.top_down):
        if head not in cores:
            continue
        start, stop, label, _ = cores[head]
        parts = [
            widest[child]
            for child in index.children[head]
            if child in widest and index.relations[child] in _MODIFIERS
        ]
        for part in parts:
            stop = part.stop if part.start == stop else stop
        for part in reversed(parts):
            start = part.start if part.stop == start else start
        if (start, stop) != cores[head][:2]:
            nested.append(Chunk(start, stop, label, "nested"))
        marked = start
        while marked and _is_preposition_of(index, owners[marked - 1], head):
            marked -= 1
        if marked < start:
            nested.append(Chunk(marked, stop, "PP", "nested"))
        elif stop < index.size and _is_preposition_of(index, stop, head):
            stop += 1  # A postposition, or the English possessive.
            nested.append(
                Chunk(start, stop, "PP" if index.upos[stop - 1] == "ADP" else label, "nested")
            )
        widest[head] = Span(marked, stop)
    return nested


def _is_preposition_of(index: Index, token: int, head: int) -> bool:
    relation = index.relations[token]
    marks = relation == "case" or (relation == "mark" and index.upos[token] == "ADP")
    return marks and index.heads[token] == head and index.upos[token] not in _LABELS


def _projections(index: Index, cores: dict[int, Chunk]) -> Iterator[Chunk]:
    for head in cores:
        children = index.children[head]
        start, stop = index.subtree(head)
        while index.upos[start] == "PUNCT":
            start += 1
        while index.upos[stop - 1] == "PUNCT":
            stop -= 1
        auxiliary = any(index.relations[child] in ("aux", "cop") for child in children)
        if auxiliary or index.upos[head] == "VERB":
            yield Chunk(start, stop, "VP", "projection")
        elif cores[head].label == "NP":
            cases = [c for c in children if c < head and index.relations[c] == "case"]
            if cases:
                yield Chunk(start, stop, "PP", "projection")
                start = min(index.subtree(cases[-1]).stop, head)
            yield Chunk(start, stop, "NP", "projection")
