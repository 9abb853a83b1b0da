"""The task of telling a connective from its look-alikes, among the matches of a lexicon."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING, Final

import numpy as np

from discas.core.spans import runs
from discas.lexicons.inventory import CLASSES, Inventory, is_set_off, opens_clause
from discas.lexicons.matching import Match, Text
from discas.lexicons.stored_inventories import Inventories, find_candidates
from discas.neural.passage import Passage
from discas.neural.task import IGNORED, Example, Task
from discas.neural.tasks.head_inputs import Inputs, codes_of, phrase_bucket
from discas.neural.training.connective_substitution import Substitution
from discas.neural.training.marked_texts import MARKED_PHRASES, packed

if TYPE_CHECKING:
    from torch import nn

_COLUMNS: Final = 8
_SUBSTITUTED: Final = "en"
"""Substitution follows this language's word order."""
_FEWEST_MATCHES_TO_KNOW: Final = 8
"""A rarer phrase is judged by its context and class alone, like one that is new."""


def _described(entry: str, inventory: Inventory, named: bool) -> tuple[int, int, int]:
    """A phrase's classes as the bits of two codes, and its bucket."""
    kinds = sum({1 << CLASSES.index(use.kind) for use in inventory.uses_of(entry) if use.kind})
    known = named and inventory.tally(entry).matches >= _FEWEST_MATCHES_TO_KNOW
    return kinds & 7, kinds >> 3, phrase_bucket(entry if known else "")


def candidate_inputs(
    texts: Iterable[tuple[Text, Sequence[Match]]], inventory: Inventory, named: bool = True
) -> Inputs:
    """`places` are the tokens around and at the ends of a phrase, and around its last part.

    They count from the start of the match's own text.
    """
    rows = np.array([row for each in texts for row in _rows(*each, inventory, named)], np.int64)
    return {"places": rows[:, :6], "codes": codes_of(*rows[:, 6:-1].T), "phrases": rows[:, -1]}


def _rows(
    text: Text, matches: Sequence[Match], inventory: Inventory, named: bool
) -> Iterator[tuple[int, ...]]:
    longest: dict[int, int] = defaultdict(int)
    for match in matches:
        if (size := len(match.indices)) > 1:
            longest.update({i: max(longest[i], size) for i in match.indices})
    described: dict[str, tuple[int, int, int]] = {}
    end = len(text.words) - 1
    for entry, indices in matches:
        parts = runs(indices)
        (start, stop), last = parts[0], parts[-1]
        if entry not in described:
            described[entry] = _described(entry, inventory, named)
        low_kinds, high_kinds, phrase = described[entry]
        following = "".join(text.words[stop : stop + 1])
        yield (
            *(max(start - 1, 0), start, stop - 1, min(stop, end), last.start, min(last.stop, end)),
            low_kinds,
            high_kinds,
            min(len(indices), 5),
            len(parts),
            all(longest[index] > len(indices) for index in indices),
            opens_clause(text, start),
            not start or text.sentence_of[start - 1] != text.sentence_of[start],
            (following == ",") + 2 * following.isalnum(),
            phrase,
        )


class CandidateTask(Task):
    name = "candidates"
    layers = frozenset({"Connective"})
    weight = 1.5

    def __init__(self) -> None:
        self.inventories = Inventories()
        self._marked: Sequence[Passage] = ()

    def teach(self, inventories: Inventories, marked: Sequence[Passage]) -> None:
        """`marked` are short texts, each with one phrase marked as a connective or as none."""
        self.inventories, self._marked = inventories, marked
        self._substitution = Substitution(inventories[_SUBSTITUTED])

    def head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.relation_heads import CandidateJudge

        return CandidateJudge(size, 128, _COLUMNS)

    def small_head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.relation_heads import CandidateJudge

        return CandidateJudge(size, 64, _COLUMNS)

    def learns_from(self, passage: Passage) -> bool:
        return super().learns_from(passage) or MARKED_PHRASES in passage.gold

    def vary(self, passage: Passage, random: Random) -> Passage:
        fitting = passage.language == _SUBSTITUTED or not self.inventories.multilingual
        return self._substitution(passage, random) if passage.document and fitting else passage

    def extra_passages(self, random: Random) -> Sequence[Passage]:
        return packed(random.sample(self._marked, len(self._marked)))

    def example(self, passage: Passage, labels: Sequence[str]) -> Example | None:
        text, inventory = passage.text(), self.inventories[passage.language]
        matches = find_candidates(inventory, text, passage.language)
        kinds = {r.connective: r.type for r in passage.relations if r.connective}
        marked = {
            index for indices, kind in kinds.items() if kind == "Explicit" for index in indices
        }
        altlex = {index for indices, kind in kinds.items() if "AltLex" in kind for index in indices}

        def answer(entry: str, indices: tuple[int, ...]) -> int:
            if kinds.get(indices) in ("Explicit", "NoRel"):
                return kinds[indices] == "Explicit"
            if inventory.is_altlex(entry):
                if indices in kinds:
                    return 1
                # A corpus passes over such phrases, but a lone "should" is seldom one.
                return IGNORED if len(indices) > 1 or MARKED_PHRASES in passage.gold else 0
            if MARKED_PHRASES in passage.gold:
                return IGNORED if marked.isdisjoint(indices) else 0
            if inventory.is_common(entry) or inventory.is_declined(entry):
                return 0
            # A corpus passes over the connectives that its own list lacks.
            likely = (
                len(indices) > 1 and is_set_off(text, indices) and not marked.issuperset(indices)
            )
            return IGNORED if likely or not altlex.isdisjoint(indices) else 0

        if not matches:
            return None
        answers = np.array([answer(*match) for match in matches], np.int64)
        named = not self.inventories.multilingual
        return Example(candidate_inputs([(text, matches)], inventory, named), answers)
