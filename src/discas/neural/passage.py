"""A stretch of a document as the networks see it, free of how the text was typed."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from discas.core.document import Document
from discas.core.layers import Edu, Relation
from discas.neural.spelling import Flags, flags_at, text_layers

_BLOCK: Final = 3000
_BLOCK_MARGIN: Final = 400


class Block(NamedTuple):
    """A passage that starts at token `offset`. Results count for `own`; the rest is context."""

    passage: "Passage"
    offset: int
    own: range


@dataclass(frozen=True)
class Passage:
    words: Sequence[str]
    paragraph_starts: Flags
    sentence_starts: Flags
    edus: Sequence[Edu]
    relations: Sequence[Relation]
    syntax_tags: Sequence[str] = ()
    """Only a side task of training reads these."""

    @classmethod
    def of(cls, document: Document) -> "Passage":
        words, paragraphs = document.derived(text_layers, "tokens")
        sentences = flags_at([sentence.start for sentence in document.sentences], len(words))
        return cls(words, paragraphs, sentences, document.edus, document.relations)

    def __len__(self) -> int:
        return len(self.words)

    def select(self, kept: Sequence[int]) -> "Passage":
        """The passage of some of the tokens. A relation that reaches outside loses its Arg1."""
        first, last = kept[0], kept[-1]
        position = {index: place for place, index in enumerate(kept)}

        def move(indices: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(position[index] for index in indices if index in position)

        def inside(indices: tuple[int, ...]) -> bool:
            return not indices or first <= indices[0] <= indices[-1] <= last

        def starts(flags: Flags) -> Flags:
            # A start on a token that is left out passes to the next one.
            counts = np.cumsum(flags[first : last + 1])[np.asarray(kept) - first]
            moved: Flags = np.diff(counts, prepend=0) > 0
            return moved

        edus = [
            edu._replace(start=bisect_left(kept, edu.start), stop=bisect_left(kept, edu.stop))
            for edu in self.edus
            if edu.start <= last and edu.stop > first
        ]
        relations = [
            relation._replace(
                connective=move(relation.connective),
                arg1=move(relation.arg1) if inside(relation.arg1) and inside(relation.arg2) else (),
                arg2=move(relation.arg2),
            )
            for relation in self.relations
            if first <= relation.anchor <= last
            and move(relation.connective or relation.arg2 or (relation.anchor,))
        ]
        return Passage(
            [self.words[index] for index in kept],
            starts(self.paragraph_starts),
            starts(self.sentence_starts),
            [edu for edu in edus if edu.start < edu.stop],
            relations,
            [self.syntax_tags[index] for index in kept] if self.syntax_tags else (),
        )

    def blocks(self) -> Iterator[Block]:
        """The passage in overlapping pieces, which bounds the memory that a network takes."""
        if 0 < len(self) <= _BLOCK:
            yield Block(self, 0, range(len(self)))
            return
        for start in range(0, len(self), _BLOCK):
            offset, stop = max(start - _BLOCK_MARGIN, 0), min(start + _BLOCK, len(self))
            piece = self.select(range(offset, min(stop + _BLOCK_MARGIN, len(self))))
            yield Block(piece, offset, range(start - offset, stop - offset))
