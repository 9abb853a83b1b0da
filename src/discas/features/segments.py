"""A document's flat segments as a table: their words, syntax, and links to each other."""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import Final

import numpy as np
from numpy.typing import NDArray

from discas.core.document import Document
from discas.core.spans import paragraph_starts
from discas.core.values import ROOT
from discas.decoding.arguments.candidates import Numbers
from discas.features.clauses import connective_cuts, segment_starts
from discas.features.index import Index, index_of
from discas.features.templates import Columns
from discas.learners.rows import name_keys
from discas.lexicons.matching import entry_at, spellings

ATTRIBUTES: Final = (
    "word",  # The first word that is no punctuation.
    "words",
    "tag",
    "tags",
    "end",  # The last token if it is punctuation, or else its tag.
    "last",
    "head",
    "pos",
    "deprel",
    "subject",
    "verb",  # The tag of the finite verb or auxiliary.
    "marker",  # The word that coordinates or subordinates the head.
    "connective",
    "size",
    "shape",  # Whether the head has a subject, a conjunction, a subordinator or a complement.
    "opens",  # paragraph, sentence, edu, or resumed after an embedded EDU.
)
_ROLES: Final = {
    **dict.fromkeys(("nsubj", "nsubjpass", "csubj", "expl"), "s"),
    **dict.fromkeys(("aux", "auxpass", "cop"), "a"),
    **{"cc": "c", "mark": "m", "ccomp": "q"},
}
_MARKS: Final = {"(": 1, "[": 1, ")": -1, "]": -1, '"': 2}


def segments_of(document: Document) -> "Segments":
    """The table, made once for as long as the syntax, EDUs and connectives stay the same."""
    known = document.derived(_tables, "tokens", "sentences", "edus")
    marked = tuple(relation.connective for relation in document.relations if relation.connective)
    if marked not in known:
        known.clear()
        known[marked] = Segments(document, marked)
    return known[marked]


def _tables(_: Document) -> dict[object, "Segments"]:
    return {}


class Segments:
    """Arrays with an item for each segment, and one more, at -1, for all outside the document."""

    def __init__(self, document: Document, marked: Sequence[tuple[int, ...]]) -> None:
        index = index_of(document)
        starts = segment_starts(document)
        starts |= connective_cuts(index, starts, (connective[0] for connective in marked))
        self.edges = [*sorted(starts), index.size]
        self.count = len(self.edges) - 1
        self.of_token: Numbers = np.repeat(np.arange(self.count), np.diff(self.edges))
        self.heads = _heads(index, self.edges)
        governors = np.array([index.heads[head] for head in self.heads], np.intp)
        self.parent = _padded(np.where(governors == ROOT, -1, self.of_token[governors]))
        self.depth = _padded([index.depths[head] for head in self.heads])
        self.sentence = _padded([index.sentence_of[start] for start in self.edges[:-1]])
        paragraphs = paragraph_starts(document.text, [document.tokens[t] for t in self.edges[:-1]])
        self.paragraph = _padded(np.searchsorted(paragraphs, np.arange(self.count), "right"))
        self.children = np.bincount(self.parent + 1, minlength=self.count + 2)[1:]
        self.sizes = np.diff(self.edges, append=index.size)
        marks = np.fromiter(map(_MARKS.get, ["", *index.forms], repeat(0)), np.intp)
        self.brackets = np.cumsum(marks * (marks != _MARKS['"']))[self.edges]
        self.quotes = np.cumsum(marks == _MARKS['"'])[self.edges]
        names = list(chain.from_iterable(self._rows(document, marked, set(paragraphs))))
        self._keys = name_keys(names + [""] * len(ATTRIBUTES)).reshape(-1, len(ATTRIBUTES)).T.copy()

    def inside(self, segments: Numbers) -> Numbers:
        """The numbers, with -1 for those before or after the document."""
        return np.where((segments >= 0) & (segments < self.count), segments, -1)

    def columns(self, prefix: str, segments: Numbers) -> Columns:
        """The ATTRIBUTES of some segments, named `prefix.attribute`."""
        keys = self._keys.take(segments, axis=1)
        return {f"{prefix}.{name}": row for name, row in zip(ATTRIBUTES, keys, strict=True)}

    def attribute(self, name: str) -> NDArray[np.uint32]:
        return np.asarray(self._keys[ATTRIBUTES.index(name)])

    def _rows(
        self, document: Document, marked: Sequence[tuple[int, ...]], paragraphs: set[int]
    ) -> Iterator[tuple[str, ...]]:
        index, words = index_of(document), spellings(document)
        lower, tags, relations = index.lower, index.tags, index.relations
        connectives = {int(self.of_token[c[0]]): entry_at(c, words) for c in reversed(marked)}
        resumed = {edu.stop for edu in document.edus} - {edu.start for edu in document.edus}
        for number, head in enumerate(self.heads):
            start, last = self.edges[number], self.edges[number + 1] - 1
            first = start + (relations[start] == "punct" and start < last)
            second = min(first + 1, last)
            parts: dict[str, int] = {}
            for child in index.children[head]:
                if role := _ROLES.get(relations[child]):
                    parts.setdefault(role, child)
            marker = parts.get("m", parts.get("c"))
            if number in paragraphs:
                opens = "paragraph"
            elif index.sentence_of[start] != index.sentence_of[start - 1]:
                opens = "sentence"
            else:
                opens = "resumed" if start in resumed else "edu"
            yield (
                lower[first],
                f"{lower[first]} {lower[second]}",
                tags[first],
                f"{tags[start]} {tags[second]}",
                lower[last] if relations[last] == "punct" or not words[last].isalnum() else "word",
                lower[last - (relations[last] == "punct" and last > start)],
                index.lower[head],
                tags[head],
                index.deprels[head],
                lower[parts["s"]] if "s" in parts else "",
                tags[parts.get("a", head)],
                "" if marker is None else lower[marker],
                connectives.get(number, ""),
                str((last - start + 1).bit_length()),
                "".join(sorted(parts)),
                opens,
            )


def _heads(index: Index, edges: Sequence[int]) -> list[int]:
    """Each segment's highest word."""
    marks = np.array([relation == "punct" for relation in index.relations], bool)
    ranks = (np.array(index.depths, np.int64) + marks * index.size) * index.size
    lowest = np.minimum.reduceat(ranks + np.arange(index.size), np.array(edges[:-1], np.intp))
    return list((lowest % max(index.size, 1)).tolist())


def _padded(values: Sequence[int] | Numbers) -> Numbers:
    return np.append(np.asarray(values, np.intp), -1)
