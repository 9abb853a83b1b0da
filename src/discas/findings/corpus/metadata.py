"""The values by which documents are chosen and grouped, and the groups of `--by`."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Final, NamedTuple, TypeAlias

from discas.core.errors import ConfigurationError, unknown_name
from discas.findings.corpus.comparability import Comparability, short_fingerprint
from discas.findings.corpus.outline import Outline
from discas.findings.corpus.passages import PLAIN_BLOCK
from discas.formats.tables.rows import Cell, cell_text
from discas.formats.tables.values import THOUSANDS_OR_DECIMALS

_NUMBER: Final = re.compile(r"[-+]?(?:\d{1,30}\.?\d*|\.\d+)")
_MOST_KEYS_NAMED: Final = 50
_OWN_KEYS: Final = ("id", "language", "pipeline", "fingerprint", "block")


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def folded(text: str) -> str:
    return tidy(text).casefold()


def number_in(value: Cell, doubtful_too: bool = False) -> float | None:
    """The text 1.200 is doubtful, since it may be 1.2 or 1200."""
    if not isinstance(value, str):
        return None if isinstance(value, bool) else value
    is_clear = doubtful_too or not THOUSANDS_OR_DECIMALS.fullmatch(value)
    return float(value) if is_clear and _NUMBER.fullmatch(value) else None


class Key:
    """A metadata key in any letter case, or else a fact that the document itself holds."""

    def __init__(self, name: str) -> None:
        self.name = name.strip()
        self._folded = folded(name)
        self._is_found = self._was_missed = False
        self._others = set(_OWN_KEYS)

    def is_pipeline_of(self, document: Outline) -> bool:
        return self._folded == "pipeline" and document.analysis is not None

    def value(self, document: Outline) -> Cell:
        """None where it is missing or blank."""
        metadata, own = document.metadata, self._folded.removeprefix("structure.")
        spellings = (key for key in metadata if folded(key) == self._folded)
        spelt = self.name if self.name in metadata else next(spellings, None)
        value: Cell
        if spelt is not None and not self.is_pipeline_of(document):
            value = metadata[spelt]
        elif own in document.setting:
            value = document.setting[own]
        elif own in _OWN_KEYS:
            pipeline = document.analysis.pipeline if document.analysis else ""
            facts = document.id, document.language, pipeline, short_fingerprint(document)
            value = (*facts, PLAIN_BLOCK)[_OWN_KEYS.index(own)]
        else:
            self._was_missed = True
            if not self._is_found and len(self._others) < _MOST_KEYS_NAMED:
                self._others.update(metadata, document.setting)
            return None
        self._is_found = True
        if isinstance(value, float):
            return None if value != value else int(value) if value.is_integer() else value
        return tidy(value) or None if isinstance(value, str) else value

    def check_found(self) -> None:
        if self._was_missed and not self._is_found:
            hint = "--metadata TABLE adds a table's columns."
            if self._folded.rstrip("123456") in ("speaker", "section"):
                hint += " Speakers and sections come only from files that mark them."
            raise ConfigurationError(
                f"{unknown_name('metadata key', self.name, self._others)} {hint}"
            )


class Band(NamedTuple):
    position: int
    label: str


class Pipeline(NamedTuple):
    """Two analyses are two groups, even if their pipelines have one name."""

    label: str
    fingerprint: str


Category: TypeAlias = Cell | Band | Pipeline


class Grouping:
    """`grade` groups by each value, and `score:50,70` cuts numbers into bands."""

    def __init__(self, text: str) -> None:
        name, _, tail = text.rpartition(":")
        cuts = [cut.strip() for cut in tail.split(",")]
        are_cuts = name and all(_NUMBER.fullmatch(cut) for cut in cuts)
        self._cuts = sorted(set(cuts), key=float) if are_cuts else []
        self._edges = list(map(float, self._cuts))
        self.has_bands = bool(self._cuts)
        self.key = Key(name if self._cuts else text)

    def group(self, document: Outline) -> Category:
        value = self.key.value(document)
        if self.key.is_pipeline_of(document):
            return Pipeline(cell_text(value), short_fingerprint(document))
        if not self._cuts or value is None:
            return value
        if (number := number_in(value)) is None:
            raise ConfigurationError(
                f"its {self.key.name} is '{cell_text(value)[:40]}', and bands need numbers "
                "like 1234.5. Correct it, or leave it out with --where.",
                document.id,
            )
        between = (f"{low} to under {high}" for low, high in pairwise(self._cuts))
        labels = [f"under {self._cuts[0]}", *between, f"{self._cuts[-1]} and over"]
        position = bisect_right(self._edges, number)
        return Band(position, labels[position])


def comparability_for(by: Sequence[str], allow_mixed: bool, any_language: bool) -> Comparability:
    """Unlike analyses are let in if the groups keep them apart."""
    separates = any(folded(key) in ("pipeline", "fingerprint") for key in by)
    return Comparability(allow_mixed or separates, any_language)


def label(group: Category) -> Cell:
    return group.label if isinstance(group, Band | Pipeline) else group


def spelling(values: Sequence[Category]) -> tuple[str, ...]:
    """What a group is known by. One format has the year 1999 as a number, and another as text."""
    return tuple(" ".join(v) if isinstance(v, Pipeline) else cell_text(label(v)) for v in values)


def distinct_labels(groups: Sequence[Sequence[Category]]) -> list[tuple[Cell, ...]]:
    """The labels of groups, with the fingerprint after a pipeline's name that is not unique."""
    pipelines = {value for values in groups for value in values if isinstance(value, Pipeline)}
    names = Counter(pipeline.label for pipeline in pipelines)

    def distinct(value: Category) -> Cell:
        if isinstance(value, Pipeline) and names[value.label] > 1:
            return f"{value.label} ({value.fingerprint})"
        return label(value)

    return [tuple(map(distinct, values)) for values in groups]


def order(group: Category) -> tuple[object, ...]:
    """Numbers by size, then text with `essay2` before `essay10`, and the missing value last."""
    if isinstance(group, Band):
        return 0, group.position, ""
    if isinstance(group, Pipeline):
        return 1, *group
    if group is None:
        return (2,)
    text = cell_text(group)
    if (number := number_in(group, doubtful_too=True)) is not None:
        return 0, number, text
    return 1, re.sub(r"\d+", lambda digits: digits[0].zfill(30), text.casefold()), text
