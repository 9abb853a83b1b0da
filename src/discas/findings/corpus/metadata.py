"""Choosing and grouping documents by their metadata: `--where` and `--by`."""

import logging
import operator
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any, Final, NamedTuple

from discas.core.errors import ConfigurationError, unknown_name
from discas.findings.corpus.outline import Outline
from discas.formats.tables.rows import Cell, cell_text
from discas.formats.tables.values import THOUSANDS_OR_DECIMALS

_NUMBER: Final = re.compile(r"[-+]?(?:\d{1,30}\.?\d*|\.\d+)")
_ISO_DATE: Final = re.compile(r"\d{4}-\d\d(?!\d)")
_CONDITION: Final = re.compile(r"(.+?)(!=|<=|>=|==?|<|>)(.*)", re.DOTALL)
_ORDERINGS: Final[dict[str, Callable[[Any, Any], bool]]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_MOST_KEYS_NAMED: Final = 50

log = logging.getLogger("discas")


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _folded(text: str) -> str:
    return _tidy(text).casefold()


def _number(value: Cell) -> float | None:
    if isinstance(value, str):
        return float(value) if _NUMBER.fullmatch(value) else None
    return None if isinstance(value, bool) else value


def _plain_number(value: Cell) -> float | None:
    """A reader left 1.200 as text, since it may be 1.2 or 1200."""
    is_doubtful = isinstance(value, str) and THOUSANDS_OR_DECIMALS.fullmatch(value)
    return None if is_doubtful else _number(value)


class Key:
    """A metadata key in any letter case, or else `id` or `language`."""

    def __init__(self, name: str) -> None:
        self.name = name.strip()
        self._folded = _folded(name)
        self._is_found = False
        self._others = {"id", "language"}

    def value(self, document: Outline) -> Cell:
        """None where it is missing or blank."""
        metadata = document.metadata
        spellings = (key for key in metadata if _folded(key) == self._folded)
        spelt = self.name if self.name in metadata else next(spellings, None)
        value: Cell
        if spelt is not None:
            value = metadata[spelt]
        elif self._folded in ("id", "language"):
            value = getattr(document, self._folded)
        else:
            if not self._is_found and len(self._others) < _MOST_KEYS_NAMED:
                self._others.update(metadata)
            return None
        self._is_found = True
        if isinstance(value, float):
            return None if value != value else int(value) if value.is_integer() else value
        return _tidy(value) or None if isinstance(value, str) else value

    def check_found(self) -> None:
        if not self._is_found:
            hint = "--metadata TABLE adds a table's columns."
            raise ConfigurationError(
                f"{unknown_name('metadata key', self.name, self._others)} {hint}"
            )


class Condition:
    """`grade=A`, `grade!=A` or `score>=70`. A document without the key meets none but `grade=`."""

    def __init__(self, text: str) -> None:
        match = _CONDITION.fullmatch(text)
        if not match:
            raise ConfigurationError(
                f"--where {text}: write KEY=VALUE, or use one of != < <= > >= in quotes."
            )
        self.key = Key(match[1])
        self.comparison = "=" if match[2] == "==" else match[2]
        self._text = _folded(match[3])
        self._number = _number(self._text)
        self._given, self._unordered, self._example = text, 0, ""

    def holds(self, document: Outline) -> bool:
        value = self.key.value(document)
        if value is None:
            return self.comparison == "=" and not self._text
        text, number = _folded(cell_text(value)), _plain_number(value)
        if self.comparison not in _ORDERINGS:
            is_equal = text == self._text or (number is not None and number == self._number)
            return is_equal == (self.comparison == "=")
        compare = _ORDERINGS[self.comparison]
        if self._number is None:
            if _ISO_DATE.match(text) or not _ISO_DATE.match(self._text):
                return compare(text, self._text)
        elif number is not None:
            return compare(number, self._number)
        self._unordered += 1
        self._example = self._example or f"'{cell_text(value)[:40]}' of {document.id}"
        return False

    def report(self) -> None:
        self.key.check_found()
        if self._unordered:
            kind = "date like 1999-12-31" if self._number is None else "number like 1234.5"
            message = "--where %s left out %d document(s) whose value is no %s, such as %s."
            log.warning(message, self._given, self._unordered, kind, self._example)


class Conditions:
    """All must hold, but several `=` on one key are alternatives."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._all = list(map(Condition, texts))
        alternatives: dict[object, list[Condition]] = {}
        for each in self._all:
            shared = _folded(each.key.name) if each.comparison == "=" else each
            alternatives.setdefault(shared, []).append(each)
        self._alternatives = list(alternatives.values())

    def hold(self, document: Outline) -> bool:
        held = {condition for condition in self._all if condition.holds(document)}
        return not any(map(held.isdisjoint, self._alternatives))

    def report(self) -> None:
        """After the documents: raise for a key that none has, and warn of values with no order."""
        for condition in self._all:
            condition.report()


class Band(NamedTuple):
    position: int
    label: str


class Grouping:
    """`grade` groups by each value, and `score:50,70` cuts numbers into bands."""

    def __init__(self, text: str) -> None:
        name, _, tail = text.rpartition(":")
        cuts = [cut.strip() for cut in tail.split(",")]
        self._cuts = sorted(set(cuts), key=float) if name and all(map(_is_number, cuts)) else []
        self._edges = list(map(float, self._cuts))
        self.key = Key(name if self._cuts else text)

    def group(self, document: Outline) -> Cell | Band:
        value = self.key.value(document)
        if not self._cuts or value is None:
            return value
        if (number := _plain_number(value)) is None:
            raise ConfigurationError(
                f"its {self.key.name} is '{cell_text(value)[:40]}', and bands need numbers "
                "like 1234.5. Correct it, or leave it out with --where.",
                document.id,
            )
        between = (f"{low} to under {high}" for low, high in pairwise(self._cuts))
        labels = [f"under {self._cuts[0]}", *between, f"{self._cuts[-1]} and over"]
        position = bisect_right(self._edges, number)
        return Band(position, labels[position])


def _is_number(text: str) -> bool:
    return _number(text) is not None


def label(group: Cell | Band) -> Cell:
    return group.label if isinstance(group, Band) else group


def order(group: Cell | Band) -> tuple[object, ...]:
    """Numbers by size, then text with `essay2` before `essay10`, and the missing value last."""
    if isinstance(group, Band):
        return 0, group.position
    if group is None:
        return (2,)
    if (number := _number(group)) is not None:
        return 0, number
    text = cell_text(group)
    return 1, re.sub(r"\d+", lambda digits: digits[0].zfill(30), text.casefold()), text
