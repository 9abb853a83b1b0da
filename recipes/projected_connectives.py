"""Mark French connectives and look-alikes by what `en` finds in the English of a parallel text."""

import gzip
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from discas.core.document import Document
from discas.core.pdtb_senses import level2
from discas.engine.config.descriptors import load_pipeline
from discas.engine.pipeline import Pipeline
from discas.formats.pdtb.inventories import NO_CONNECTIVE, read_inventory
from discas.lexicons.inventory import ADVERBIAL, Inventory, opens_clause
from discas.lexicons.matching import Match, Text, longest
from discas.lexicons.stored_inventories import find_candidates, with_forms
from discas.neural.passage import Passage
from discas.text.sentences import punctuated_starts, spans_from_starts
from discas.text.tokenizer.rules import tokenize

WORDLISTS = Path(str(files("discas.descriptors"))) / "wordlists"
MOST_WORDS = 38
MOST_TEXTS_FOR_A_PHRASE = 7
"""Without it, "et" and "mais" would fill the file."""
LEAST_CONFIDENCE = 0.7
NEAR = 0.12
"""How far apart two counterparts may stand, as a share of their texts."""
# Other phrases are nearly always connectives, whatever the translator did with them.
AMBIGUOUS = re.compile(
    "et|en|pour|ou|comme|sans|seulement|après|avant|depuis|ni|encore|toujours|par|à|de"
)
# English has a bare "to" or "-ing" for these, which is no connective there.
VERB_AHEAD = re.compile(r"(\S+ (' )?){0,3}\w+(er|ir|re|ant)\b")


class Counterpart(NamedTuple):
    place: float
    sense: str
    sure: bool


def pairs(path: Path) -> Iterator[tuple[str, str]]:
    """Short passages, each with the one before it if that leaves room: Arg1 may be there."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        lines = (line.rstrip("\n").split("\t") for line in file)
        for before, own in zip(lines, lines, strict=False):
            if len(before) == len(own) == 2:
                both = f"{before[0]} {own[0]}", f"{before[1]} {own[1]}"
                fitting = (p for p in (both, (own[0], own[1])) if len(p[1].split()) <= MOST_WORDS)
                if (pair := next(fitting, None)) and not re.search("[{}]", pair[1]):
                    yield pair


def counterparts(english: Document) -> list[Counterpart]:
    return [
        Counterpart(
            relation.anchor / len(english.tokens),
            level2(relation.senses[0]),
            relation.type == "Explicit"
            and (relation.detection_confidence or 0) >= LEAST_CONFIDENCE,
        )
        for relation in english.relations
        if relation.connective and relation.senses
    ]


def labels(
    matches: list[Match], text: Text, inventory: Inventory, english: list[Counterpart]
) -> dict[Match, str]:
    """A sense or NO_CONNECTIVE for each match that the translation is evidence for."""

    def apart(match: Match, other: Counterpart) -> float:
        return abs(other.place - match.indices[0] / len(text.words))

    found = {
        match: NO_CONNECTIVE
        for match in matches
        if AMBIGUOUS.fullmatch(match.entry)
        and all(apart(match, other) > 2 * NEAR for other in english)
        and not may_be_unmarked_in_english(match, text, inventory)
    }
    for other in english:
        fitting = {
            match: sense
            for match in matches
            for use in inventory.uses_of(match.entry)
            for sense in reversed(use.senses)
            if other.sure and level2(sense) == other.sense and apart(match, other) <= NEAR
        }
        if len(fitting) == 1:
            [(match, sense)] = fitting.items()
            # An adverbial at the very start has its Arg1 outside the text.
            kind = inventory.uses_of(match.entry)[0].kind
            if match.indices[0] or kind not in (ADVERBIAL, "coordinator"):
                found[match] = sense
    return found


def may_be_unmarked_in_english(match: Match, text: Text, inventory: Inventory) -> bool:
    kinds, after = {use.kind for use in inventory.uses_of(match.entry)}, match.indices[-1] + 1
    verbal = kinds & {"infinitive", "preposition"} or match.entry == "en"
    return bool(
        len(match.indices) > 1
        or (opens_clause(text, match.indices[0]) and not verbal)
        or (verbal and VERB_AHEAD.match(" ".join(text.words[after : after + 4])))
        # Translators often add an adverbial for what English leaves implicit.
        or (kinds == {ADVERBIAL} and match.entry not in ("encore", "toujours", "seulement"))
    )


def braced(french: Document, match: Match) -> str:
    text = french.text
    for index in reversed(match.indices):
        begin, end = french.tokens[index][:2]
        opens, closes = index - 1 not in match.indices, index + 1 not in match.indices
        text = text[:begin] + "{" * opens + text[begin:end] + "}" * closes + text[end:]
    return text


def projected(path: Path, pipeline: str, most_analysed: int) -> Iterator[str]:
    parser = Pipeline(load_pipeline(pipeline, ["tree.use=none", "nonexplicit.use=none"]))
    parser.load()
    inventory = Inventory(with_forms(read_inventory(WORDLISTS / "connectives-fr.tsv").added, "fr"))
    tried: Counter[str] = Counter()
    kept: Counter[tuple[str, str]] = Counter()
    for english, source in pairs(path):
        french = Document(source, language="fr")
        tokens = french.tokens = tuple(tokenize(source, "fr"))
        french.sentences = spans_from_starts(punctuated_starts(tokens), len(tokens))
        text = Passage.of(french).text()
        matches = longest(find_candidates(inventory, text, "fr"))
        rarest = min((match.entry for match in matches), key=tried.__getitem__, default=None)
        if rarest is None or tried[rarest] >= 3 * MOST_TEXTS_FOR_A_PHRASE:
            continue
        tried.update({match.entry for match in matches})
        parser.process(analysed := Document(english))
        found = counterparts(analysed)
        labelled = labels(matches, text, inventory, found).items()
        if any(kept[match.entry, own] < MOST_TEXTS_FOR_A_PHRASE for match, own in labelled):
            kept.update((match.entry, own) for match, own in labelled)
            yield from (f"{own}\t{braced(french, match)}\n" for match, own in labelled)
        if not (most_analysed := most_analysed - 1):
            return


def write_projected_connectives(
    folder: Path, *, europarl: str, english: str, passages: int
) -> None:
    """discas's word lists, and what the pipeline `english` makes of at most so many `passages`."""
    for path in WORDLISTS.glob("connective-uses-*.tsv"):
        shutil.copyfile(path, folder / path.name)
    lines = projected(Path(europarl), english, passages)
    (folder / "connective-uses-fr.projected.tsv").write_text("".join(lines), "utf-8")
