"""Explicit relations in text unlike the training data: GUM typed carelessly, and BioDRB.

Both measures compare parts by their letters and digits, so tokens and punctuation do not count.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

from discas.core.document import Document
from discas.core.pdtb_senses import level2
from discas.evaluation.counts import Counts
from discas.evaluation.results import DocumentScores

LOST_STOPS, LOST_COMMAS, MISSPELT = 0.4, 0.6, 0.1
SHORTEST_MISSPELT = 5
NOT_IN_BIODRB = {"and", "to", "by", "for", "in order", "in order to"}

Letters = tuple[int, ...]
"""Places among a text's letters and digits."""
Analyse = Callable[[str], Document]


class Explicit(NamedTuple):
    words: str
    connective: Letters
    arg1: Letters
    arg2: Letters
    senses: Sequence[str]


def _explicit(text: str, rows: Iterable[tuple[Sequence[Sequence[Sequence[int]]], Sequence[str]]]):
    """From the character spans of each relation's three parts, and its senses."""
    before = list(accumulate(map(str.isalnum, text), initial=0))
    for parts, senses in rows:
        letters = (tuple(n for a, b in own for n in range(before[a], before[b])) for own in parts)
        words = " ".join(text[begin:end] for begin, end in parts[0]).lower()
        yield Explicit(words, *letters, [level2(sense) for sense in senses])


def explicit_relations(document: Document) -> list[Explicit]:
    rows = (
        ([[document.tokens[i][:2] for i in part] for part in relation[1:4]], relation.senses)
        for relation in document.relations
        if relation.type == "Explicit"
    )
    return list(_explicit(document.text, rows))


def carelessly_typed(gold: Document, seed: int = 0) -> str:
    """The same number of letters, so that the gold relations still apply."""
    random, characters = Random(f"{seed} {gold.id}"), list(gold.text)
    starts = {sentence.start for sentence in gold.sentences}
    for index, (begin, end, form, *_) in enumerate(gold.tokens):
        if form == "." and index + 1 in starts and random.random() < LOST_STOPS:
            characters[begin] = random.choice(" ,")
            following = gold.tokens[index + 1].begin
            characters[following] = characters[following].lower()[0]
        elif form == "," and random.random() < LOST_COMMAS:
            characters[begin] = " "
        elif form.isalpha() and len(form) >= SHORTEST_MISSPELT and random.random() < MISSPELT:
            at = random.randrange(begin + 1, end)
            characters[at] = random.choice(ascii_lowercase.replace(characters[at], ""))
    return " ".join("".join(characters).split())


def careless_scores(analyse: Analyse, gold: Document) -> DocumentScores:
    wanted, found = explicit_relations(gold), explicit_relations(analyse(carelessly_typed(gold)))
    counts = {}
    for metric, stop in ("connective_sense", 2), ("explicit", 4):
        senses = {relation[1:stop]: relation.senses for relation in wanted}
        right = sum(own.senses[0] in senses.get(own[1:stop], ()) for own in found)
        counts[metric] = Counts(right, len(found), len(wanted))
    return DocumentScores(gold.id, "", counts, {})


def _biodrb_rows(pipes: Path) -> Iterator[tuple[list[list[tuple[int, int]]], list[str]]]:
    for columns in (line.split("|") for line in pipes.read_text("utf-8").splitlines()):
        if columns[0] == "Explicit":
            spans = (re.findall(r"(\d+)\.\.(\d+)", columns[at]) for at in (1, 14, 20))
            yield [[(int(begin), int(end)) for begin, end in own] for own in spans], []


def biodrb_scores(analyse: Analyse, article: Path) -> DocumentScores:
    """A connective counts by its last word, as BioDRB includes modifiers (*two days after*)."""
    text = article.read_bytes().decode("utf-8", errors="replace")
    sides = (
        _explicit(text, _biodrb_rows(article.with_suffix(".pipe"))),
        explicit_relations(analyse(text)),
    )
    wanted, found = ([r for r in side if r.words not in NOT_IN_BIODRB] for side in sides)
    counts = {}
    for metric, stop in ("connective", 2), ("connective_arguments", 4):
        ours, theirs = (
            Counter((r.connective[-1:], *r[2:stop]) for r in side) for side in (wanted, found)
        )
        counts[metric] = Counts((ours & theirs).total(), len(found), len(wanted))
    return DocumentScores(article.stem, "", counts, {})
