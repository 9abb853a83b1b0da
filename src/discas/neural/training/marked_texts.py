"""Short texts with one marked phrase, as passages that teach connectives and their senses."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import Final

import numpy as np

from discas.core.cas.uima import TokenOffsets
from discas.core.document import Document
from discas.core.values import Relation
from discas.formats.pdtb.inventories import MarkedText, senses_named
from discas.neural.passage import Passage
from discas.text.sentences import punctuated_starts, spans_from_starts
from discas.text.tokenizer.rules import tokenize

MARKED_PHRASES: Final = "marked phrases"
"""The `gold` of such a passage. A look-alike in it is a relation of the type NoRel."""
_TOKENS_IN_A_PASSAGE: Final = 200


def marked_passages(marked: Iterable[MarkedText], language: str) -> list[Passage]:
    """Lines in a row that have the same text make one passage."""
    return [_passage(text, own, language) for text, own in groupby(marked, lambda m: m.text)]


def _passage(text: str, marked: Iterable[MarkedText], language: str) -> Passage:
    document = Document(text, language=language)
    tokens = document.tokens = tuple(tokenize(text, language))
    document.sentences = spans_from_starts(punctuated_starts(tokens), len(tokens))
    offsets, passage = TokenOffsets(tokens), Passage.of(document)
    relations = []
    for _, spans, names in marked:
        phrase = tuple(index for span in spans for index in range(*offsets.span(*span)))
        senses = tuple(sense for name in names for sense in senses_named(name))
        relation = Relation("NoRel", phrase)
        if senses:
            relation = Relation("Explicit", phrase, *_rough_arguments(passage, phrase), senses)
        relations.append(relation)
    return replace(passage, relations=relations, document=None, places=())


def _rough_arguments(
    passage: Passage, phrase: tuple[int, ...]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Arguments by punctuation, which is near enough to learn senses from."""
    size, first = len(passage), phrase[0]
    start = int(np.flatnonzero(passage.sentence_starts[: first + 1])[-1])
    commas = [i + 1 for i in range(phrase[-1] + 2, size) if passage.words[i] == ","]
    if start:
        own = range(start, size)
    elif first:
        own = range(first, size)
    else:
        own = range(commas[0] if commas else phrase[-1] + 1)
    arg1 = tuple(i for i in range(size) if i not in own and i not in phrase)
    arg2 = tuple(i for i in own if i not in phrase)
    return arg1, arg2


def packed(passages: Sequence[Passage]) -> list[Passage]:
    """The passages as the paragraphs of fewer, which the encoder reads faster."""
    by_language = groupby(sorted(passages, key=lambda p: p.language), lambda p: p.language)
    groups = (group for _, own in by_language for group in _groups(list(own)))
    return [joined(group, frozenset({MARKED_PHRASES})) for group in groups]


def _groups(passages: Sequence[Passage]) -> Iterator[list[Passage]]:
    group: list[Passage] = []
    for passage in passages:
        group.append(passage)
        if sum(map(len, group)) >= _TOKENS_IN_A_PASSAGE or passage is passages[-1]:
            yield group
            group = []


def joined(group: Sequence[Passage], gold: frozenset[str]) -> Passage:
    """One passage that is annotated for the layers `gold`."""
    placed = list(zip(group, accumulate(map(len, group), initial=0), strict=False))
    return Passage(
        [word for passage in group for word in passage.words],
        np.concatenate([passage.paragraph_starts for passage in group]),
        np.concatenate([passage.sentence_starts for passage in group]),
        [e._replace(start=e.start + at, stop=e.stop + at) for p, at in placed for e in p.edus],
        [relation.shifted(at) for passage, at in placed for relation in passage.relations],
        gold=gold,
        language=group[0].language,
    )
