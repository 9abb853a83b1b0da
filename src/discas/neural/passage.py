"""A stretch of a document as the networks see it, free of how the text was typed."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from discas.core.document import Document
from discas.core.languages import base_language
from discas.core.values import Edu, Relation
from discas.lexicons.matching import Text, spelling
from discas.neural.encoders.spelling import Flags, flags_at, layers_of

_BLOCK: Final = 3000
_BLOCK_MARGIN: Final = 400


def _sentence_starts(document: Document) -> Flags:
    return flags_at([sentence.start for sentence in document.sentences], len(document.tokens))


class Block(NamedTuple):
    """A passage that starts at token `offset`. Results count for `own`; the rest is context."""

    passage: "Passage"
    offset: int
    own: range


@dataclass(frozen=True)
class Passage:
    """A document, or a piece of one, as the heads see it.

    Attributes:
        words: The tokens in a standard spelling, each with a space before it unless it clings.
        paragraph_starts: For each word, whether a paragraph starts there.
        sentence_starts: The same for sentences.
        edus: The EDUs, counted in these words.
        relations: The relations, likewise.
        document: The document that it is from; None for a text that training made up.
        places: For each word, the token of `document` that it stands for. Training cuts and varies
            passages, so this is the way to a layer that has no field here.
        gold: In training, the layers that it is annotated for.
        language: Its code without a region: `pt` for `pt-BR`.
    """

    words: Sequence[str]
    paragraph_starts: Flags
    sentence_starts: Flags
    edus: Sequence[Edu]
    relations: Sequence[Relation]
    document: Document | None = None
    places: Sequence[int] = ()
    gold: frozenset[str] = frozenset()
    language: str = ""

    @classmethod
    def of(
        cls, document: Document, gold: frozenset[str] = frozenset(), layout: bool = False
    ) -> "Passage":
        words, paragraphs = layers_of(document, layout)
        sentences = document.derived(_sentence_starts, "tokens", "sentences")
        layers = document.edus, document.relations
        places, language = range(len(words)), base_language(document.language)
        return cls(words, paragraphs, sentences, *layers, document, places, gold, language)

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
            self.document,
            [self.places[index] for index in kept] if self.places else (),
            self.gold,
            self.language,
        )

    def rewritten(self, start: int, stop: int, words: Sequence[str]) -> "Passage":
        """With other words for some tokens. They lie in whatever the first of those lay in."""
        sources = [*range(start), *[start] * len(words), *range(stop, len(self))]
        growth = len(sources) - len(self)

        def move(indices: tuple[int, ...]) -> tuple[int, ...]:
            before, after = (i for i in indices if i < start), (i for i in indices if i >= stop)
            new = range(start, stop + growth) if start in indices else ()
            return (*before, *new, *(index + growth for index in after))

        def starts(flags: Flags) -> Flags:
            moved: Flags = flags[sources] & (np.diff(sources, prepend=-1) > 0)
            return moved

        edus = (
            edu._replace(start=bisect_left(sources, edu.start), stop=bisect_left(sources, edu.stop))
            for edu in self.edus
        )
        return Passage(
            [*self.words[:start], *words, *self.words[stop:]],
            starts(self.paragraph_starts),
            starts(self.sentence_starts),
            [edu for edu in edus if edu.start < edu.stop],
            [
                r._replace(connective=move(r.connective), arg1=move(r.arg1), arg2=move(r.arg2))
                for r in self.relations
            ],
            self.document,
            [self.places[index] for index in sources] if self.places else (),
            self.gold,
            self.language,
        )

    def text(self) -> Text:
        """The words as phrases are looked up."""
        return Text(list(map(spelling, self.words)), self.sentence_starts.cumsum().tolist())

    def blocks(self) -> Iterator[Block]:
        """The passage in overlapping pieces, which bounds the memory that a network takes."""
        if 0 < len(self) <= _BLOCK:
            yield Block(self, 0, range(len(self)))
            return
        for start in range(0, len(self), _BLOCK):
            offset, stop = max(start - _BLOCK_MARGIN, 0), min(start + _BLOCK, len(self))
            piece = self.select(range(offset, min(stop + _BLOCK_MARGIN, len(self))))
            yield Block(piece, offset, range(start - offset, stop - offset))
