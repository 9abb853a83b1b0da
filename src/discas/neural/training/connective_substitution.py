"""Putting rare connectives into a corpus's relations, in the place of common ones or of none."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Final

from discas.core.document import Document
from discas.core.pdtb_senses import level2
from discas.core.spans import runs
from discas.core.values import Relation, Span
from discas.lexicons.inventory import ADVERBIAL, Inventory, Use
from discas.lexicons.matching import GAP, Text
from discas.neural.encoders.spelling import plain_words
from discas.neural.passage import Passage
from discas.text.tokenizer.rules import tokenize

_SHARE: Final = {"subordinator": 0.16, "preposition": 0.2, ADVERBIAL: 0.3, "coordinator": 0.2}
_IMPLICIT_SHARE: Final = 0.14
# Corpora have far more of these than the lexicon has phrases for.
_PLENTIFUL: Final = ("Expansion.Conjunction", "Expansion.Level-of-detail")
_MOVED_SHARE: Final = 0.35
_COMMA_SHARE: Final = 0.88
_LEAD_IN_SHARE: Final = 0.3
_BEFORE_A_CLAUSE: Final = re.compile(r"(?!which|meaning)[^…]* (that|because|why)")
"""The AltLex phrases that can open any sentence, such as "this is because"."""
_INVERTED_SHARE: Final = 0.15


class Substitution:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._rare: dict[tuple[str, str], list[Use]] = defaultdict(list)
        self._lead_ins: dict[str, list[Use]] = defaultdict(list)
        for use in inventory.uses:
            taught = inventory.tally(use.entry).marked >= 20 or inventory.is_declined(use.entry)
            if use.type == "AltLex" and _BEFORE_A_CLAUSE.fullmatch(use.phrase):
                self._lead_ins[use.senses[0]].append(use)
            elif not taught and use.type == "Explicit" and GAP not in use.phrase:
                for sense in use.senses[:1]:
                    self._rare[use.kind, sense].append(use)

    def __call__(self, passage: Passage, random: Random) -> Passage:
        if not self._rare:
            return passage
        text, taken = passage.text(), [i for r in passage.relations for i in r.connective]
        anchors = [relation.anchor for relation in passage.relations]
        # From the end, so that the relations still to come keep their places.
        for number, relation in reversed(list(enumerate(passage.relations))):
            near = sum(0 <= index - relation.anchor <= 4 for index in taken)
            alone = near == len(relation.connective) and anchors.count(relation.anchor) == 1
            if alone and relation.senses and relation.arg2 and len(runs(relation.connective)) < 2:
                luck = random.random() * (3 if level2(relation.senses[0]) in _PLENTIFUL else 1)
                if relation.type == "Explicit":
                    passage = self._swapped(passage, text, number, luck, random)
                elif relation.type == "Implicit" and luck < _IMPLICIT_SHARE:
                    passage = self._inserted(passage, number, random)
        return passage

    def _swapped(
        self, passage: Passage, text: Text, number: int, luck: float, random: Random
    ) -> Passage:
        relation = passage.relations[number]
        start, stop = relation.anchor, relation.connective[-1] + 1
        if text.phrase(Span(start, stop)) == "if" and self._can_invert(passage, stop, random):
            should = " Should" if passage.words[start].strip() == "If" else " should"
            inverted = passage.rewritten(start, stop, [should])
            return _marked(inverted, number, start, 1, relation.senses[0], "AltLex")
        # The lexicon's direction, since GDTB's often follows the RST nucleus instead.
        fitting = [
            (use.kind, sense)
            for use in self._inventory.uses_in(text, relation)
            for sense in use.senses
            if level2(sense) == level2(relation.senses[0])
        ]
        if not fitting or luck >= _SHARE.get(fitting[0][0], 0):
            return passage
        (kind, sense), opening = fitting[0], passage.sentence_starts[start]
        following = "".join(text.words[stop : stop + 1])
        if {kind for kind, _ in fitting} >= {"subordinator", "preposition"}:
            kind = "preposition" if following.endswith("ing") else "subordinator"
        if kind == "coordinator" and (opening or text.words[start - 1] == ";"):
            kind = ADVERBIAL
        if kind == "coordinator" and level2(sense) in _PLENTIFUL:
            return passage  # "nor" and "but also" need a negation before them.
        inner = any(text.words[index].isalnum() for index in relation.arg2 if index < start)
        place = "m" if inner and following not in ".!?" else "f" if inner else "i"
        choices = [
            use for use in self._rare[kind, sense] if kind != ADVERBIAL or place in use.places
        ]
        if not choices:
            return passage
        words = _words(random.choice(choices), passage, passage.words[start].strip()[0].isupper())
        comma = kind == ADVERBIAL and place == "i" and following != ","
        new = [*words, ","] if comma and random.random() < _COMMA_SHARE else words
        return _marked(passage.rewritten(start, stop, new), number, start, len(words), sense)

    def _can_invert(self, passage: Passage, subject: int, random: Random) -> bool:
        """Whether "should" may stand for the "if" before a pronoun and a plain verb."""
        if not (passage.document and self._inventory.is_altlex("should")):
            return False
        after = [passage.document.tokens[at] for at in passage.places[subject : subject + 2]]
        tags = [(token.upos, token.xpos) for token in after]
        return tags == [("PRON", "PRP"), ("VERB", "VBP")] and random.random() < _INVERTED_SHARE

    def _inserted(self, passage: Passage, number: int, random: Random) -> Passage:
        """An Implicit relation made Explicit, if its Arg2 opens a sentence."""
        relation, document = passage.relations[number], passage.document
        start, sense = relation.anchor, relation.senses[0]
        choices, first = self._rare[ADVERBIAL, sense], passage.words[start]
        if not (choices and document and passage.sentence_starts[start] and first[1:].isalpha()):
            return passage
        use = random.choice(choices)
        tags = [document.tokens[place].upos for place in passage.places[start : start + 4]]
        ends = (i for i in range(start + 1, len(passage)) if passage.sentence_starts[i])
        last = next(ends, len(passage)) - 1
        name = tags[0] == "PROPN" or first.isupper() and first != " A"  # noqa: RUF021
        first = first if name else first.lower()
        if self._lead_ins[sense] and random.random() < _LEAD_IN_SHARE:
            words = _words(random.choice(self._lead_ins[sense]), passage, True)
            passage = passage.rewritten(start, start + 1, [*words, first])
            return _marked(passage, number, start, len(words), sense, "AltLex")
        words, moved = _words(use, passage, False), random.random() < _MOVED_SHARE
        if moved and "f" in use.places and last in relation.arg2 and passage.words[last] == ".":
            before = [","] if random.random() < 0.7 else []
            at, after = last - 1, []
        elif moved and "m" in use.places and "AUX" in tags[1:]:
            at = start + tags.index("AUX", 1)
            before = after = [","] if len(words) > 1 or random.random() < 0.4 else []
        elif "i" in use.places:
            comma = [","] if random.random() < _COMMA_SHARE else []
            new = [*_words(use, passage, True), *comma, first]
            return _marked(
                passage.rewritten(start, start + 1, new), number, start, len(words), sense
            )
        else:
            return passage
        if any(at in other.connective for other in passage.relations):
            return passage
        passage = passage.rewritten(at, at + 1, [passage.words[at], *before, *words, *after])
        return _marked(passage, number, at + 1 + len(before), len(words), sense)


def _words(use: Use, passage: Passage, capital: bool) -> list[str]:
    document = Document(use.phrase[0].upper() + use.phrase[1:] if capital else use.phrase)
    document.tokens = tokenize(document.text, passage.document.language if passage.document else "")
    return plain_words(document)


def _marked(
    passage: Passage, number: int, start: int, size: int, sense: str, kind: str = "Explicit"
) -> Passage:
    """With these tokens as the connective of one relation."""
    relations: Sequence[Relation] = passage.relations
    old, connective = relations[number], tuple(range(start, start + size))
    arg1, arg2 = (tuple(i for i in part if i not in connective) for part in (old.arg1, old.arg2))
    new = Relation(kind, connective, arg1, arg2, (sense,))
    return replace(passage, relations=[*relations[:number], new, *relations[number + 1 :]])
