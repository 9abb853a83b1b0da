"""Varying training passages, so that the model copes with text as people have it."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Final

import numpy as np

from discas.core.values import Edu
from discas.decoding.arguments.edges import is_punctuation
from discas.neural.passage import Passage
from discas.neural.tasks.head_inputs import edu_edges
from discas.neural.training.careless_typing import carelessly_typed

_LOWER_CASE: Final = 0.03
_LOWER_CASE_UNPUNCTUATED: Final = 0.03
_OTHER_PARAGRAPHS: Final = 0.1


def vary(passage: Passage, random: Random, word_dropout: float, careless: float) -> Passage:
    """`careless` is the share of passages that are retyped with a learner's errors."""
    if careless and random.random() < careless:
        return carelessly_typed(passage, random)
    if random.random() < _OTHER_PARAGRAPHS:
        passage = _other_paragraphs(passage, random)
    draw = random.random()
    if draw < _LOWER_CASE + _LOWER_CASE_UNPUNCTUATED:
        passage = replace(passage, words=[word.lower() for word in passage.words])
    if draw < _LOWER_CASE_UNPUNCTUATED:
        passage = _unpunctuated(passage)
    if word_dropout:
        words = [
            " _" if word[0] == " " and random.random() < word_dropout else word
            for word in passage.words
        ]
        passage = replace(passage, words=words)
    return passage


def asides(passage: Passage) -> list[Edu]:
    """The embedded EDUs that stand between commas, and hold no other."""
    edges = edu_edges(passage)
    return [
        edu
        for edu in passage.edus
        if any(outer.start < edu.start and edu.stop < outer.stop for outer in passage.edus)
        and passage.words[edu.start - 1] == passage.words[edu.stop - 1] == ","
        and not edges[edu.start + 1 : edu.stop].any()
    ]


def with_stacked_asides(
    passage: Passage, random: Random, stock: Sequence[Sequence[str]], share: float
) -> Passage:
    """With words from `stock` as a second aside after a share of the passage's own.

    Two interruptions in a row are too rare in a small corpus to be learnt from it as it is.
    """
    if not (share and stock) or passage.relations or "Tree" in passage.gold:
        return passage
    for at in sorted((edu.stop for edu in asides(passage)), reverse=True):
        if random.random() < share:
            passage = _with_edu(passage, at, random.choice(stock))
    return passage


def _with_edu(passage: Passage, at: int, words: Sequence[str]) -> Passage:
    size = len(words)
    moved = [
        edu._replace(
            start=edu.start + size * (edu.start >= at), stop=edu.stop + size * (edu.stop > at)
        )
        for edu in passage.edus
    ]
    return replace(
        passage,
        words=[*passage.words[:at], *words, *passage.words[at:]],
        paragraph_starts=np.insert(passage.paragraph_starts, at, [False] * size),
        sentence_starts=np.insert(passage.sentence_starts, at, [False] * size),
        edus=sorted([*moved, Edu(at, at + size)], key=lambda edu: (edu.start, -edu.stop)),
        # The new words stand for nothing in the document.
        document=None,
        places=(),
    )


def _other_paragraphs(passage: Passage, random: Random) -> Passage:
    """Without its paragraph breaks, or with some if the corpus marks none."""
    starts = np.zeros(len(passage), bool)
    if not passage.paragraph_starts[1:].any() and not passage.relations:
        for index in np.flatnonzero(passage.sentence_starts & edu_edges(passage)):
            starts[index] = random.random() < 0.4
    return replace(passage, paragraph_starts=starts)


def _unpunctuated(passage: Passage) -> Passage:
    marks = [is_punctuation(word.strip()) for word in passage.words]
    words = [
        " " + word.lstrip() if index and marks[index - 1] else word
        for index, word in enumerate(passage.words)
    ]
    kept = [index for index, mark in enumerate(marks) if not mark]
    return replace(passage, words=words).select(kept) if kept else passage
