"""Retyping an annotated passage as a careless writer would, with its annotation intact.

The kinds of error and their rates were measured on the learner essays of ELLIPSE, against the
essays, letters, speeches and textbooks of GUM. Each passage gets a writer of its own,
with rates between those of the essays' first and last deciles.
"""

from dataclasses import replace
from random import Random
from string import ascii_lowercase
from typing import Final, NamedTuple

import numpy as np

from discas.neural.passage import Passage
from discas.neural.tasks.head_inputs import edu_edges

_SLIPS: Final = {"replace": 32, "add": 31, "drop": 28, "swap": 9}
_SHORTEST_MISSPELT: Final = 4
_FINAL_MARKS: Final = (".", "?", "!", ";")
_RARER_MARKS: Final = (":", ";", '"', "—", "–", "--")
_FALSE_BREAKS: Final = 0.6
"""How many `sentences` makes up for each that it misses."""


class Writer(NamedTuple):
    """How often a writer makes each kind of error, where there is a chance to."""

    lost_stops: float
    comma_splices: float
    """Of the lost full stops, the share that becomes a comma."""
    lost_commas: float
    misspellings: float
    lost_capitals: float
    lost_apostrophes: float
    unspaced_marks: float
    lost_paragraphs: float

    @classmethod
    def drawn(cls, random: Random) -> "Writer":
        def habit(writers: float, most: float = 1) -> float:
            """An error that only a share of the writers make at all."""
            return random.uniform(0, most) if random.random() < writers else 0

        return cls(
            lost_stops=random.uniform(0.1, 0.65),
            comma_splices=random.uniform(0.1, 0.7),
            lost_commas=random.uniform(0.2, 0.9),
            misspellings=random.uniform(0, 0.13),
            lost_capitals=habit(0.4, 0.7),
            lost_apostrophes=habit(0.5),
            unspaced_marks=habit(0.3, 0.2),
            lost_paragraphs=random.choice((0.5, 1)),
        )


def misspelt(word: str, random: Random) -> str:
    """With one slip after the first letter."""
    at, [slip] = random.randrange(1, len(word)), random.choices([*_SLIPS], [*_SLIPS.values()])
    if slip == "swap" and at + 1 < len(word):
        return word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    if slip == "add":
        letter = word[at] if random.random() < 0.4 else random.choice(ascii_lowercase)
        return word[:at] + letter + word[at:]
    vowel = word[at] in "aeiou" and random.random() < 0.7
    letter = "" if slip == "drop" else random.choice("aeiou" if vowel else ascii_lowercase)
    return word[:at] + letter + word[at + 1 :]


def carelessly_typed(passage: Passage, random: Random) -> Passage:
    """A run-on sentence still counts as two, so the model learns to find the lost break."""
    writer, words = Writer.drawn(random), list(passage.words)
    draws = np.array([random.random() for _ in words])
    paragraphs = passage.paragraph_starts & (draws >= writer.lost_paragraphs)
    marked = {index for relation in passage.relations for index in relation.connective}
    lost: set[int] = set()
    run_on: set[int] = set()

    def happens(rate: float) -> bool:
        return random.random() < rate

    for index, word in enumerate(passage.words):
        form = word.lstrip()
        space = word.removesuffix(form)
        inner = 0 < index < len(words) - 1 and index not in marked
        if inner and form in _FINAL_MARKS and passage.sentence_starts[index + 1]:
            if happens(writer.lost_stops):
                run_on.add(index + 1)
                words[index] = ","
                if paragraphs[index + 1] or not happens(writer.comma_splices):
                    lost.add(index)
        elif inner and (form == "," or form in _RARER_MARKS):
            if happens(writer.lost_commas / (1 if form == "," else 2)):
                lost.add(index)
        elif form[:1].isalpha() or form[:1] == "'":
            opens = passage.sentence_starts[index] or form == "I"
            joined = index in run_on and form != "I" and happens(0.85)
            if joined or (opens and happens(writer.lost_capitals)):
                form = form[0].lower() + form[1:]
            if len(form) >= _SHORTEST_MISSPELT and form.isalpha() and happens(writer.misspellings):
                form = misspelt(form, random)
            elif len(form) > 1 and not space and happens(writer.lost_apostrophes):
                form = form.replace("'", "") or form
            after_mark = index and index - 1 not in lost and words[index - 1] in (".", ",")
            words[index] = form if after_mark and happens(writer.unspaced_marks) else space + form
    for index in lost:
        if words[index + 1][:1].isalnum():
            words[index + 1] = " " + words[index + 1]
    retyped = replace(passage, words=words, paragraph_starts=paragraphs)
    return retyped.select([index for index in range(len(words)) if index not in lost])


def with_missed_breaks(passage: Passage, random: Random, share: float) -> Passage:
    """With run-on sentences cut as a model cuts them: a share not at all, and some wrongly."""
    if not share:
        return passage
    unmarked = [
        index
        for index in np.flatnonzero(edu_edges(passage) & ~passage.paragraph_starts).tolist()
        if index and (passage.words[index - 1] == "," or passage.words[index - 1][-1].isalnum())
    ]
    starts = passage.sentence_starts.copy()
    missed = [index for index in unmarked if starts[index] and random.random() < share]
    starts[random.sample(unmarked, round(_FALSE_BREAKS * len(missed)))] = True
    starts[missed] = False
    return replace(passage, sentence_starts=starts)
