"""The token features of Afantenos et al. (2010), Table 1."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from discas.core.document import Document
from discas.core.values import ROOT
from discas.features.index import index_of
from discas.learners.rows import ABSENT, Keys, joint_keys, name_key, name_keys
from discas.lexicons.wordlists import WordLists

FAMILIES: Final = (
    "lemma",
    "pos",
    "category",
    "marker",
    "speech_verb",
    "dependency_path",
    "inbound_dependencies",
    "projections",
    "sentence_position",
    "context_trigrams",
    "chunk_edges",
    "chunk_sequence",
    "ngrams",
)
_CATEGORIES: Final = {"PROPN": "NOUN", "AUX": "VERB", "CCONJ": "CONJ", "SCONJ": "CONJ"}
_TAGS: Final = ("lemma", "pos", "category", "sentence_position")
_LONGEST_NGRAM: Final = 6
_MOST_PROJECTIONS: Final = 4
_OUTSIDE: Final = name_key("outside the sentence")

_Column = NDArray[Any]


class PaperFeatures:
    """Each family is a method that gives columns, with a value for every token."""

    def __init__(self, document: Document, lists: WordLists) -> None:
        self._document, self._lists = document, lists
        index = self._index = index_of(document)
        self._tokens = np.arange(index.size)
        starts, stops = np.array(index.sentences).T[:, index.sentence_of]
        self._before, self._after = self._tokens - starts, stops - 1 - self._tokens
        self._lemmas, self._tags = name_keys(index.lemmas), name_keys(index.tags)
        self._chunks = [chunk for chunk in document.chunks if chunk.kind != "projection"]
        self._innermost, self._outward = self._chunk_paths()

    def table(self, families: Iterable[str], window: int) -> Keys:
        """A row of keys for each token."""
        columns: list[Keys] = []
        for family in families:
            make: Callable[[], Iterable[_Column]] = getattr(self, f"_{family}")
            for number, values in enumerate(make()):
                if family in ("context_trigrams", "ngrams"):
                    columns.append(values)
                    continue
                for offset in range(-window, window + 1):
                    moved = self._at(values, offset)
                    keys = joint_keys(f"{family} {number} {offset}", moved)
                    # False and zero say nothing, and a few families suffice to mark an edge.
                    silent = (moved == 0) | ((moved == _OUTSIDE) & (family not in _TAGS))
                    columns.append(np.where(silent, ABSENT, keys))
        return np.stack(columns, axis=1)

    def _at(self, values: _Column, offset: int) -> _Column:
        inside = (self._before >= -offset) & (self._after >= offset)
        moved = values.take(self._tokens + offset, mode="clip").astype(np.uint32)
        return np.where(inside, moved, _OUTSIDE)

    def _chunk_paths(self) -> tuple[Keys, Keys]:
        """Each token's innermost chunk tag, and the sequence of all its chunks' tags."""
        innermost, outward = [0] * self._index.size, [0] * self._index.size
        around: list[tuple[int, int, int]] = []
        waiting = self._chunks[::-1]
        for token in range(self._index.size):
            while around and around[-1][0] <= token:
                around.pop()
            while waiting and waiting[-1].start <= token:
                chunk = waiting.pop()
                path = f"{chunk.label} {around[-1][2] if around else ''}"
                around.append((chunk.stop, name_key(chunk.label), name_key(path)))
            if around:
                _, innermost[token], outward[token] = around[-1]
        return np.array(innermost, np.uint32), np.array(outward, np.uint32)

    def _counts(self, tokens: Iterable[int]) -> _Column:
        return np.bincount(np.fromiter(tokens, np.intp), minlength=self._index.size + 1)[:-1]

    def _lemma(self) -> Iterator[_Column]:
        yield self._lemmas

    def _pos(self) -> Iterator[_Column]:
        yield self._tags

    def _category(self) -> Iterator[_Column]:
        yield name_keys([_CATEGORIES.get(tag, tag) for tag in self._index.upos])

    def _marker(self) -> Iterator[_Column]:
        yield self._lists.marker_starts(self._document) > 0

    def _speech_verb(self) -> Iterator[_Column]:
        yield self._lists.speech_verbs(self._document)

    def _dependency_path(self) -> Iterator[_Column]:
        # ROOT is -1, so it finds the item that is appended.
        heads = np.array([*self._index.heads, ROOT])
        leftward = heads < np.arange(len(heads))
        arcs = joint_keys("arc", name_keys([*self._index.deprels, ""]), leftward)
        path, nodes = arcs[:-1], self._tokens
        yield path
        for _ in range(2):
            nodes = heads[nodes]
            path = joint_keys("path", path, arcs[nodes])
            yield path

    def _inbound_dependencies(self) -> Iterator[_Column]:
        relations = self._index.relations
        yield name_keys(
            [" ".join(sorted({relations[c] for c in cs})) for cs in self._index.children]
        )

    def _projections(self) -> Iterator[_Column]:
        for label in ("NP", "VP", "PP"):
            spans = [c for c in self._document.chunks if (c.label, c.kind) == (label, "projection")]
            starts = self._counts(span.start for span in spans)
            ends = self._counts(span.stop - 1 for span in spans)
            long = [span for span in spans if span.stop - span.start > 1]
            entered = self._counts(span.start + 1 for span in long)
            middles = np.cumsum(entered - self._counts(span.stop - 1 for span in long))
            yield from (np.minimum(count, _MOST_PROJECTIONS) for count in (starts, ends, middles))

    def _sentence_position(self) -> Iterator[_Column]:
        length = self._before + self._after + 1
        yield 1 + 100 * self._before // length
        yield 1 + 100 * self._after // length

    def _context_trigrams(self) -> Iterator[_Column]:
        for name, values in (("lemma", self._lemmas), ("pos", self._tags)):
            for first in (-3, 1):
                trigram = (self._at(values, first + step) for step in range(3))
                yield joint_keys(f"context {name} {first}", *trigram)

    def _chunk_edges(self) -> Iterator[_Column]:
        yield self._counts(chunk.start for chunk in self._chunks) > 0
        yield self._counts(chunk.stop - 1 for chunk in self._chunks) > 0

    def _chunk_sequence(self) -> Iterator[_Column]:
        yield self._innermost
        yield self._outward

    def _ngrams(self) -> Iterator[_Column]:
        for name, values in (
            ("lemma", self._lemmas),
            ("pos", self._tags),
            ("chunk", self._innermost),
        ):
            ngrams = values
            for length in range(2, _LONGEST_NGRAM + 1):
                ngrams = joint_keys(name, ngrams, self._at(values, length - 1))
                for place in range(length):
                    fits = (self._before >= place) & (self._after >= length - 1 - place)
                    keys = joint_keys(
                        f"place {place}", ngrams.take(self._tokens - place, mode="clip")
                    )
                    yield np.where(fits, keys, ABSENT)
