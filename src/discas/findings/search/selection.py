"""Which relations a question is about."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Final, NamedTuple

from discas.core.errors import ConfigurationError, unknown_name
from discas.core.pdtb_senses import CONLL_SENSES, PDTB3_SENSES, SENSELESS_TYPES, at_level
from discas.core.values import RELATION_TYPES
from discas.findings.corpus.outline import Outline
from discas.formats.gold import TYPES_BY_LOWER_CASE
from discas.formats.tables.relations import PlacedRelation

_BROKEN_WORD: Final = re.compile(r"(?<=[^\W\d])-[^\S\n]*\n\s*(?=[^\W\d])|\xad\s*")
_FRENCH_ELISION: Final = re.compile(r"(qu|\bd|\bs) ?'(?!\w)")


def connective_of(document: Outline, relation: PlacedRelation) -> str:
    """In lower case, with its parts joined by a space."""
    return _plain(" ".join([document.text[begin:end] for begin, end in relation.connective]))


@lru_cache(maxsize=1 << 12)
def _plain(text: str) -> str:
    text = unicodedata.normalize("NFC", _BROKEN_WORD.sub("", text).lower())
    return " ".join(text.replace("’", "'").split())


@lru_cache(maxsize=1 << 12)
def _letters(connective: str) -> str:
    """What `if … then` shares with `if then`, and `parce qu'` with `parce que`."""
    whole = _FRENCH_ELISION.sub(lambda m: "si" if m[1] == "s" else f"{m[1]}e", connective)
    return "".join(filter(str.isalnum, whole)) or whole


@lru_cache(maxsize=1 << 12)
def _names(sense: str) -> frozenset[str]:
    """Every run of a sense's levels: Comparison, Comparison.Concession, Concession and so on."""
    levels = sense.split(".")[:3]
    ends = range(len(levels) + 1)
    return frozenset({sense, *(".".join(levels[a:b]) for b in ends for a in range(b))})


def _relation_type(name: str) -> str:
    if name.lower() not in TYPES_BY_LOWER_CASE:
        raise ConfigurationError(unknown_name("relation type", name, RELATION_TYPES))
    return TYPES_BY_LOWER_CASE[name.lower()]


def is_checked(document: Outline) -> bool:
    return "checker" in document.metadata or document.metadata.get("checked") is True


class Match(NamedTuple):
    number: int
    """Its index in the document."""
    relation: PlacedRelation
    confidence: float | None
    """That of what is asked about: its being there, and its sense too if senses are."""


class Selection:
    """A relation must meet each kind of demand that is made, by one of its values."""

    def __init__(
        self,
        connectives: Iterable[str] = (),
        senses: Iterable[str] = (),
        types: Iterable[str] = (),
        min_confidence: float = 0,
    ) -> None:
        self.connectives = list(connectives)
        self.senses = [sense.strip() for sense in senses]
        self.types = set(map(_relation_type, types))
        self.min_confidence = min_confidence
        self._letters = {_letters(_plain(text)) for text in self.connectives}
        self._senses = {sense.lower() for sense in self.senses}
        self._senses_met: dict[str, bool] = {}
        self._scored: dict[str, bool] = {}

    @property
    def is_narrowed(self) -> bool:
        return bool(self.connectives or self.senses or self.types or self.min_confidence)

    def is_sure_enough(self, confidence: float | None) -> bool:
        """What a person annotated has no confidence, and always is."""
        return confidence is None or confidence >= self.min_confidence

    def takes_sense(self, sense: str) -> bool:
        if sense not in self._senses_met:
            names = map(str.lower, _names(sense))
            self._senses_met[sense] = not self._senses or not self._senses.isdisjoint(names)
        return self._senses_met[sense]

    def lacking_connectives(self, found: Iterable[str]) -> list[str]:
        """Those that were asked for, and are not among the found ones."""
        known = set(map(_letters, found))
        return [own for own in map(_plain, self.connectives) if _letters(own) not in known]

    def named_senses(self, level: int) -> list[str]:
        """The PDTB-3 senses at a level for which one of the asked names stands alone."""
        meanings = (
            {
                at_level(sense, level)
                for sense in PDTB3_SENSES
                if name in map(str.lower, _names(sense))
            }
            for name in sorted(self._senses)
        )
        return [senses.pop() for senses in meanings if len(senses) == 1]

    def candidates(self, document: Outline, counts_senses: bool = False) -> Iterator[Match]:
        """The relations that are asked for, however sure they are."""
        with_sense = counts_senses or bool(self.senses)
        watches = self.min_confidence and document.analysis and not is_checked(document)
        pairs = zip(document.relations, document.confidences, strict=True)
        for number, (relation, sure) in enumerate(pairs, document.stretch.first_relation):
            if (
                (not self.senses or any([*map(self.takes_sense, relation.senses)]))
                and (not self.types or relation.type in self.types)
                and (
                    not self._letters
                    or _letters(connective_of(document, relation)) in self._letters
                )
            ):
                if watches and relation.type not in SENSELESS_TYPES:
                    is_scored = sure.sense_is_scored if with_sense else sure.detected is not None
                    part = "senses" if with_sense else "relations"
                    self._scored[part] = is_scored or self._scored.get(part, False)
                yield Match(number, relation, sure.with_sense if with_sense else sure.detected)

    def check(self) -> None:
        """After the documents: refuse a filter that could not work, or an unknown sense."""
        for part in (part for part, is_scored in self._scored.items() if not is_scored):
            raise ConfigurationError(
                f"none of these {part} has a confidence: they were given, or a stage that gives "
                "none found them. Leave out --min-confidence."
            )
        # A corpus may have senses of its own.
        known = {*PDTB3_SENSES, *CONLL_SENSES, *SENSELESS_TYPES, *self._senses_met}
        valid = {name.lower() for sense in known for name in _names(sense)}
        for sense in self.senses:
            if sense.lower() not in valid:
                short = {level for each in known for level in each.split(".")[:2]}
                raise ConfigurationError(unknown_name("sense", sense, short))
