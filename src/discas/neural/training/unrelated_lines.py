"""Sentences of different documents side by side, between which there is no relation.

A corpus of coherent texts links nearly every sentence to the one before, so without these a model
would also link the lines of a list of survey answers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Final

import numpy as np

from discas.neural.passage import Passage
from discas.neural.training.marked_texts import joined

_LINES_IN_A_PASSAGE: Final = 8
_LONGEST_LINE: Final = 30
_TAUGHT: Final = frozenset({"Sentence", "EDU", "NonExplicit"})


def _line(passage: Passage, random: Random) -> Passage | None:
    """A short sentence or two, with the relations that they hold whole."""
    starts = [*np.flatnonzero(passage.sentence_starts).tolist(), len(passage)]
    if len(starts) < 2:
        return None
    first = random.randrange(len(starts) - 1)
    tokens = range(starts[first], starts[min(first + random.choice((1, 1, 1, 2)), len(starts) - 1)])
    if not 3 < len(tokens) <= _LONGEST_LINE:
        return None
    line = passage.select(tokens)
    return replace(
        line,
        words=[" " + line.words[0].lstrip(), *line.words[1:]],
        relations=[each for each in line.relations if each.arg1 or each.connective],
    )


def unrelated_lines(passages: Sequence[Passage], share: float, random: Random) -> Iterator[Passage]:
    """Passages that together have that share of the corpus's tokens."""
    room = share * sum(map(len, passages))
    for _ in range(int(room)):
        language = random.choice(passages).language
        sources = [each for each in passages if each.language == language]
        if room <= 0 or len(sources) < _LINES_IN_A_PASSAGE:
            return
        drawn = (_line(each, random) for each in random.sample(sources, _LINES_IN_A_PASSAGE))
        if len(lines := list(filter(None, drawn))) > 1:
            blank_lines = random.random() < 0.5
            for line in lines:
                line.paragraph_starts[:] = False
                line.paragraph_starts[0] = blank_lines
            room -= sum(map(len, lines))
            yield joined(lines, _TAUGHT.intersection(*(line.gold for line in lines)))
