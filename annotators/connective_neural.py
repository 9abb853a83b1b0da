"""Explicit and AltLex connectives from the encoder."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from difflib import get_close_matches
from itertools import pairwise
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np
from pydantic import Field

from discas.core.annotator import Calibrated, Pairs
from discas.core.values import Relation, Span
from discas.decoding.calibration import from_log_odds, log_odds
from discas.decoding.probabilities import softmax
from discas.decoding.relation_predictions import confidence, replace_connectives
from discas.formats.pdtb.inventories import UserLexicon, read_inventory, read_marked_texts
from discas.lexicons.inventory import Inventory, opens_clause
from discas.lexicons.known_connectives import mine_phrases, nearest_known
from discas.lexicons.matching import Match, Text, entry_at, longest, spelling
from discas.lexicons.paired_connectives import join_pairs, mine_pairs
from discas.lexicons.stored_inventories import (
    Inventories,
    InventoryParameters,
    files_by_language,
    find_candidates,
    with_forms,
)
from discas.neural.encoders.quantise import Floats
from discas.neural.groups import Group, GroupStage
from discas.neural.passage import Passage
from discas.neural.tasks.connective_candidates import CandidateTask, candidate_inputs
from discas.neural.tasks.connective_tags import CONNECTIVE_TAGS, ConnectiveTask
from discas.neural.tasks.head_inputs import token_inputs
from discas.neural.training.marked_texts import marked_passages

_OUTSIDE, _ALTLEX, _INSIDE = (CONNECTIVE_TAGS.index(t) for t in ("outside", "altlex", "inside"))
# A calibration is fitted on the candidates from this raw probability up.
_LEAST_CALIBRATED: Final = 0.02


class _Priors(NamedTuple):
    """What a model that records none was tuned with, by hand. A new model starts without."""

    rare_phrase_bonus: float = 2
    opening_altlex: float = 0.7
    unseen_penalty: float | None = 10


_NO_PRIORS: Final = _Priors(0, 0, None)


class ConnectiveParameters(InventoryParameters):
    threshold: float = Field(
        0.5, ge=0, le=1, description="The least probability of a connective; lower finds more."
    )
    lexicon_bonus: float = Field(
        4, description="Added to the log-odds of the phrases that `lexicon` adds."
    )
    unseen_penalty: float | None = Field(
        None,
        ge=1,
        description="The power to which the probability of an Explicit connective is raised if "
        "neither a lexicon nor the training data has it; 1 is no penalty. By default the model's "
        "own correction applies.",
    )
    caution: float = Field(
        0,
        description="Training: stored with the model, and taken off the log-odds of every "
        "connective. For a model that is too sure of itself on a dev split.",
    )
    rare_phrase_bonus: float | None = Field(
        None,
        description="Training: stored with the model, and added to the log-odds of rare phrases of "
        "several words. For a small model that is too slow to accept them.",
    )
    marked_texts: Path | None = Field(
        None,
        description="Training: sentences that show the inventory's phrases and look-alikes; or a "
        "folder with connective-uses-CODE.tsv for each of several languages.",
    )


class NeuralConnectives(GroupStage[ConnectiveParameters], Calibrated):
    """Judges the matches of an inventory, and tags token by token for the phrases beyond it."""

    Parameters = ConnectiveParameters
    requires = frozenset({"Token", "Sentence"})
    provides = frozenset({"Connective"})

    def __init__(self, parameters: ConnectiveParameters) -> None:
        super().__init__(parameters)
        self._judge = CandidateTask()
        self.tasks = (ConnectiveTask(), self._judge)
        self._users = UserLexicon([], [])
        self._phrases: set[str] = set()

    def load(self) -> None:
        super().load()
        if path := self.parameters.lexicon:
            self._users = read_inventory(path)
        self._judge.inventories = Inventories(self.learned, self._users.added)
        self._phrases = set(map(spelling, self.learned["phrases"]))

    @property
    def _priors(self) -> _Priors:
        return _Priors(*self.learned.get("priors", ()))

    def prepare(self, passages: Sequence[Passage]) -> None:
        self.learned = self.learned or {"priors": _NO_PRIORS}
        if (bonus := self.parameters.rare_phrase_bonus) is not None:
            self.learned["priors"] = self._priors._replace(rare_phrase_bonus=bonus)
        language = passages[0].language if passages else ""
        passages = list(filter(self._judge.learns_from, passages))
        corpus = [(passage.text(), passage.relations) for passage in passages]
        self.learned |= Inventories(self.learned).counted(self.parameters.inventory, passages) | {
            "pairs": sorted({*mine_pairs(corpus), *map(tuple, self.learned.get("pairs", ()))}),
            "phrases": sorted({*mine_phrases(corpus), *self.learned.get("phrases", ())}),
            "caution": self.parameters.caution,
        }
        self._phrases = set(map(spelling, self.learned["phrases"]))
        inventories, path = Inventories(self.learned), self.parameters.marked_texts
        files = [(language, path)] if path else []
        if path and path.is_dir():
            files = files_by_language(path, "connective-uses")
        marked = (
            passage
            for code, file in files
            for passage in marked_passages(read_marked_texts(file), code)
        )

        def is_declined(passage: Passage) -> bool:
            words, inventory = passage.text().words, inventories[passage.language]
            entries = (entry_at(r.connective, words) for r in passage.relations if r.senses)
            return any(map(inventory.is_declined, entries))

        self._judge.teach(inventories, [passage for passage in marked if not is_declined(passage)])

    def process_group(self, group: Group) -> None:
        language, tags = group.passage.language, self._tags(group)
        inventory = self._judge.inventories[language]
        users = [{use.entry for use in with_forms(own, language)} for own in self._users]
        for (document, (first, stop)), text, judged in zip(
            group, group.texts, self._judged(group, tags), strict=True
        ):
            found = self._found(text, tags[first:stop], judged, inventory, *users)
            if found or document.relations:
                replace_connectives(document, found)

    def _found(
        self,
        text: Text,
        tags: Floats,
        judged: Mapping[Match, float],
        inventory: Inventory,
        added: Set[str],
        forbidden: Set[str],
    ) -> list[Relation]:
        # In a language without an inventory, every connective is unseen.
        listless = self._judge.inventories.multilingual and not inventory.uses
        penalty = 1 if listless else self.parameters.unseen_penalty or self._priors.unseen_penalty
        if tagged := list(self._tagged(tags, text, penalty)):
            tagged = join_pairs(text, tagged, self.learned["pairs"])
        chances = {
            match: self._adjusted(text, match, chance, inventory, match.entry in added)
            for match, chance in judged.items()
        }
        likely = (match for match, p in chances.items() if p >= self.parameters.threshold)
        found = [
            Relation(
                "AltLex" if inventory.is_altlex(match.entry) else "Explicit",
                match.indices,
                detection_confidence=confidence(chances[match]),
            )
            for match in longest(likely)
        ]
        # What the inventory lists is the judge's to decide, and the tagger adds the rest.
        listed = {match.indices for match in chances} if "candidates" in self.sessions else set()
        taken = {index for relation in found for index in relation.connective}
        found += [
            relation
            for relation in tagged
            if taken.isdisjoint(relation.connective)
            and (relation.type != "Explicit" or relation.connective not in listed)
        ]
        return [r for r in found if entry_at(r.connective, text.words) not in forbidden]

    def _tags(self, group: Group) -> Floats:
        pieces = []
        for sheet in group.sheets():
            scores = sheet.scores(self.sessions["connective"], token_inputs(sheet.passage))
            scores[:, _OUTSIDE] += self.learned["caution"]
            pieces.append(softmax(scores)[sheet.own.start : sheet.own.stop])
        return np.vstack(pieces)

    def _adjusted(
        self, text: Text, match: Match, chance: float, inventory: Inventory, added: bool
    ) -> float:
        calibration, priors = self.calibration("listed"), self._priors
        if len(match.indices) > 1 and not inventory.is_common(match.entry):
            # A corpus passes over many rare phrases, so its bias is no guide to them.
            calibration = calibration.without_bias()
            chance = from_log_odds(log_odds(chance) + priors.rare_phrase_bonus)
        chance = calibration(chance)
        if inventory.is_altlex(match.entry) and opens_clause(text, match.indices[0]):
            chance = max(chance, priors.opening_altlex)
        bonus = self.parameters.lexicon_bonus
        return from_log_odds(log_odds(chance) + bonus) if added else chance

    def _judged(self, group: Group, tags: Floats) -> list[dict[Match, float]]:
        """Each document's matches, with the raw probability that they are connectives."""
        language, named = group.passage.language, not self._judge.inventories.multilingual
        inventory, judge = self._judge.inventories[language], self.sessions.get("candidates")
        chances: list[dict[Match, float]] = [{} for _ in group.documents]
        for sheet in group.sheets() if inventory.uses or inventory.tallies else ():
            texts = group.texts if sheet.passage is group.passage else [sheet.passage.text()]
            found = [find_candidates(inventory, text, language) for text in texts]
            matches = [(number, match) for number, own in enumerate(found) for match in own]
            odds = [0.0] * len(matches)
            if judge and matches:
                given = candidate_inputs(zip(texts, found, strict=True), inventory, named)
                scores = sheet.scores(judge, given, [group.edges[number] for number, _ in matches])
                odds = (scores[:, 1] - scores[:, 0] - self.learned["caution"]).tolist()
            for (number, (entry, local)), judged in zip(matches, odds, strict=True):
                if local[0] in sheet.own:
                    indices = tuple(index + sheet.offset for index in local)
                    chance = from_log_odds(judged)
                    if inventory.is_common(entry):
                        # The tagger knows these too, and two opinions are better than one.
                        chance = (chance + _tagged_as_one(tags[group.edges[number] :], indices)) / 2
                    chances[number][Match(entry, indices)] = chance
        return chances

    def _spans(self, tags: Floats, text: Text) -> list[Span]:
        member = 1 - tags[:, _OUTSIDE]
        spans: list[Span] = []
        for index in np.flatnonzero(member >= self.parameters.threshold).tolist():
            follows = bool(spans) and spans[-1].stop == index
            same_sentence = text.sentence_of[index - 1] == text.sentence_of[index]
            goes_on = follows and same_sentence and 2 * tags[index, _INSIDE] > member[index]
            spans.append(Span(spans.pop().start if goes_on else index, index + 1))
        return spans

    def _tagged(self, tags: Floats, text: Text, penalty: float | None) -> Iterator[Relation]:
        spans, phrases = self._spans(tags, text), self._phrases
        free = 0
        for span, following in pairwise([*spans, Span(len(tags), len(tags))]):
            kind = "AltLex" if tags[span.start, 1:].argmax() + 1 == _ALTLEX else "Explicit"
            probability = 1 - tags[span.start : span.stop, _OUTSIDE].max()
            calibration = "tagged"
            if kind == "Explicit":
                if known := nearest_known(text, span, Span(free, following.start), phrases):
                    span = known
                elif penalty:
                    probability **= penalty
                else:
                    # Edited text has too few misspellings for a calibration to speak of them.
                    calibration = "" if _is_misspelling(text.phrase(span), phrases) else "unseen"
            probability = self.calibration(calibration)(probability)
            if probability >= self.parameters.threshold:
                free = span.stop
                indices = tuple(range(*span))
                yield Relation(kind, indices, detection_confidence=confidence(probability))

    def calibrate(self, pairs: Pairs) -> None:
        cases: dict[str, list[tuple[Sequence[float], bool]]] = {"listed": [], "tagged": []}
        for gold, found in self.uncalibrated(pairs, "Connective"):
            right = {relation.connective for relation in gold.relations}
            group = self.alone(found)
            inventory = self._judge.inventories[group.passage.language]
            [judged] = self._judged(group, self._tags(group))
            # Gold is no guide to the rare phrases, which its own list may lack.
            cases["listed"] += [
                ((chance,), indices in right)
                for (entry, indices), chance in judged.items()
                if chance >= _LEAST_CALIBRATED and inventory.is_common(entry)
            ]
            places = {match.indices for match in judged}
            words, phrases = group.texts[0].words, self._phrases
            for r in found.relations:
                if r.detection_confidence and (r.type != "Explicit" or r.connective not in places):
                    is_new = r.type == "Explicit" and entry_at(r.connective, words) not in phrases
                    name = "unseen" if is_new and not self._priors.unseen_penalty else "tagged"
                    case = (r.detection_confidence,), r.connective in right
                    cases.setdefault(name, []).append(case)
        for name, own in cases.items():
            self.store_calibration(name, own)


def _is_misspelling(phrase: str, known: Iterable[str]) -> bool:
    """As *becuase* is. A shorter word is too like too many others."""
    return len(phrase) >= 5 and bool(get_close_matches(phrase, known, 1, 0.8))


def _tagged_as_one(tags: Floats, indices: Sequence[int]) -> float:
    """The tagger's probability that these tokens are in an Explicit connective."""
    first = 1 - tags[indices[0], _OUTSIDE] - tags[indices[0], _ALTLEX] - tags[indices[0], _INSIDE]
    return float(min([first, *(1 - tags[index, _OUTSIDE] for index in indices[1:])]))
