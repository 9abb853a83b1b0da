"""Varying training passages, so that the model copes with text as people have it."""

from dataclasses import replace
from random import Random
from typing import Final

import numpy as np

from discas.algorithms.arguments import is_punctuation
from discas.neural.inputs import edu_edges
from discas.neural.passage import Passage

_LOWER_CASE: Final = 0.03
_LOWER_CASE_UNPUNCTUATED: Final = 0.03
_OTHER_PARAGRAPHS: Final = 0.1


def vary(passage: Passage, random: Random, word_dropout: float) -> Passage:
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
