"""A language's connectives: what a lexicon says of each, and how a corpus marks it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Final, NamedTuple, Self

from discas.core.values import Relation
from discas.decoding.arguments.edges import is_punctuation
from discas.lexicons.matching import GAP, Lexicon, Match, Text, entry_at, spelling

CLASSES: Final = ("adverbial", "subordinator", "coordinator", "preposition", "infinitive", "paired")
ADVERBIAL: Final = CLASSES[0]

_COMMON: Final = 5
"""From this many examples on, the corpus knows a phrase better than the lexicon does."""
_FEWEST_TO_LIST: Final = 2


class Use(NamedTuple):
    """One row of a lexicon. An adverbial's `places` are i (initial), m (medial) and f (final)."""

    phrase: str
    kind: str = ""
    senses: Sequence[str] = ()
    places: str = ""
    type: str = "Explicit"

    @property
    def entry(self) -> str:
        return GAP.join(map(spelling, self.phrase.split(GAP)))


class Tally(NamedTuple):
    """How often a corpus has a phrase, marks it, and marks only a part of it."""

    matches: int = 0
    marked: int = 0
    marked_in_part: int = 0


def opens_clause(text: Text, index: int) -> bool:
    sentence_of = text.sentence_of
    first = not index or sentence_of[index - 1] != sentence_of[index]
    return first or is_punctuation(text.words[index - 1].replace(" ", ""))


def is_set_off(text: Text, indices: Sequence[int]) -> bool:
    """Whether a phrase opens a clause and has a comma after it."""
    after = indices[-1] + 1
    return opens_clause(text, indices[0]) and "," in text.words[after : after + 1]


class Inventory:
    def __init__(self, uses: Iterable[Use] = (), tallies: Mapping[str, Tally] = {}) -> None:
        self.uses, self.tallies = list(uses), dict(tallies)
        self._uses_of: dict[str, list[Use]] = defaultdict(list)
        for use in self.uses:
            self._uses_of[use.entry].append(use)

    @cached_property
    def _lexicon(self) -> Lexicon:
        attested = (entry for entry, own in self.tallies.items() if own.marked >= _FEWEST_TO_LIST)
        return Lexicon([*self._uses_of, *attested])

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        tallies = {entry: Tally(*counts) for entry, counts in stored.get("tallies", {}).items()}
        return cls((Use(*row) for row in stored.get("uses", ())), tallies)

    def to_json(self) -> dict[str, Any]:
        return {"uses": self.uses, "tallies": dict(sorted(self.tallies.items()))}

    def with_uses(self, uses: Iterable[Use]) -> "Inventory":
        """With these in the place of what it says of the same phrases."""
        new = list(uses)
        entries = {use.entry for use in new}
        return Inventory([*(u for u in self.uses if u.entry not in entries), *new], self.tallies)

    def counted(self, corpus: Sequence[tuple[Text, Sequence[Relation]]]) -> "Inventory":
        """With the tallies of a corpus, where they rest on more examples than the present ones."""
        marked = [{r.connective for r in own if r.type == "Explicit"} - {()} for _, own in corpus]
        spelt = (
            entry_at(indices, text.words)
            for (text, _), connectives in zip(corpus, marked, strict=True)
            for indices in connectives
        )
        lexicon = Lexicon([*self._lexicon.entries, *spelt])
        counts: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
        for (text, _), connectives in zip(corpus, marked, strict=True):
            starting = {indices[0]: set(indices) for indices in connectives}
            for entry, indices in lexicon.matches(text.words, text.sentences()):
                counts[entry][0] += 1
                counts[entry][1] += indices in connectives
                counts[entry][2] += starting.get(indices[0], {-1}) < set(indices)
        new = {entry: max(Tally(*row), self.tally(entry)) for entry, row in counts.items()}
        return Inventory(self.uses, self.tallies | new)

    def find(self, text: Text) -> list[Match]:
        return self._lexicon.matches(text.words, text.sentences())

    def tally(self, entry: str) -> Tally:
        return self.tallies.get(entry, Tally())

    def uses_of(self, entry: str) -> Sequence[Use]:
        return self._uses_of.get(entry, ())

    def is_altlex(self, entry: str) -> bool:
        return any(use.type == "AltLex" for use in self.uses_of(entry))

    def is_common(self, entry: str) -> bool:
        return self.tally(entry).marked >= _COMMON

    def is_declined(self, entry: str) -> bool:
        """Whether the corpus has a convention against it: GDTB marks "in order" without "to"."""
        _, marked, marked_in_part = self.tally(entry)
        return marked_in_part >= 2 * _COMMON and marked_in_part > 3 * marked

    def uses_in(self, text: Text, relation: Relation) -> Sequence[Use]:
        """The uses that suit the connective's place: "though" before a comma is an adverbial."""
        uses = self.uses_of(entry_at(relation.connective, text.words))
        after = relation.connective[-1] + 1
        inner = any(text.words[i][:1].isalnum() for i in relation.arg2 if i < relation.anchor)
        adverbial = inner or all(map(is_punctuation, text.words[after : after + 1]))
        return [use for use in uses if (use.kind == ADVERBIAL) == adverbial] or uses
