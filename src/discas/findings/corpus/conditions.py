"""Choosing documents and passages by their metadata: `--where`."""

import logging
import operator
import re
from collections.abc import Callable, Iterable
from typing import Any, Final

from discas.core.errors import ConfigurationError
from discas.findings.corpus import dates
from discas.findings.corpus.metadata import Key, folded, number_in, order, tidy
from discas.findings.corpus.outline import Outline
from discas.formats.tables.rows import Cell, cell_text

_CONDITION: Final = re.compile(r"(.+?)(!=|<=|>=|==?|<|>)(.*)", re.DOTALL)
_PLAIN_NUMBER: Final = re.compile(r"-?(?:0|[1-9]\d{0,30})(?:\.\d+)?")
_ORDERINGS: Final[dict[str, Callable[[Any, Any], bool]]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_MOST_VALUES_NAMED: Final = 12

log = logging.getLogger("discas")


class Condition:
    """`grade=A`, `grade!=A` or `score>=70`. A document without the key meets none but `grade=`.

    Two values are equal if `--by` would put them in one group.
    """

    def __init__(self, text: str) -> None:
        match = _CONDITION.fullmatch(text)
        if not match:
            raise ConfigurationError(
                f"--where {text}: write KEY=VALUE, or use one of != < <= > >= in quotes."
            )
        self.key = Key(match[1])
        self.comparison = "=" if match[2] == "==" else match[2]
        self._given, self._text = text, tidy(match[3])
        self._number = number_in(self._text, doubtful_too=True)
        self._dates = dates.readings(self._text)
        self._unordered: dict[str, str] = {}
        self._values: dict[str, None] = {}
        self._was_equal = not self._text
        if self.comparison in _ORDERINGS and self._number is None:
            is_date = self._dates or dates.looks_like_date(self._text)
            if is_date and len(set(self._dates.values())) != 1:
                raise self._unclear_date(f"'{self._text}'")

    def holds(self, document: Outline) -> bool:
        value = self.key.value(document)
        if value is None:
            return self.comparison == "=" and not self._text
        if self.comparison not in _ORDERINGS:
            return self._equals(value) == (self.comparison == "=")
        if pair := self._comparable(value, document.id):
            return _ORDERINGS[self.comparison](*pair)
        self._unordered.setdefault(document.id, cell_text(value)[:40])
        return False

    def _equals(self, value: Cell) -> bool:
        if isinstance(value, bool):
            is_equal = cell_text(value) == self._text.lower()
        elif isinstance(value, int | float) and _PLAIN_NUMBER.fullmatch(self._text):
            is_equal = value == (float(self._text) if "." in self._text else int(self._text))
        else:
            is_equal = cell_text(value) == self._text
        self._was_equal |= is_equal
        if len(self._values) < _MOST_VALUES_NAMED:
            self._values[cell_text(value)[:40]] = None
        return is_equal

    def _comparable(self, value: Cell, name: str) -> tuple[Any, Any] | None:
        """The value and the bound as two numbers, dates or texts; None if they are not alike."""
        text, number = cell_text(value), number_in(value)
        if number is not None and self._number is not None:
            return number, self._number
        readings = dates.readings(text)
        if number is None and (readings or dates.looks_like_date(text)) and not self._dates:
            raise self._unclear_date(f"'{self._text}'")
        if readings and self._dates:
            return self._as_dates(readings, f"'{text}' of {name}")
        if self._dates and dates.looks_like_date(text):
            raise self._unclear_date(f"'{text[:40]}' of {name}")
        if self._dates or self._number is not None:
            return None
        return order(value), order(self._text)

    def _as_dates(
        self, readings: dict[dates.Order | None, dates.Date], shown: str
    ) -> tuple[dates.Date, dates.Date] | None:
        # A bound such as 13/06/2024 says how the table's other dates are written.
        if None not in readings and None not in self._dates:
            readings = {way: date for way, date in readings.items() if way in self._dates}
        if len(set(readings.values())) != 1:
            raise self._unclear_date(shown)
        date, bound = (next(iter(each.values())) for each in (readings, self._dates))
        # All of June is <= 2024-06, but June as a whole is neither before nor after the 13th.
        is_too_coarse = len(date) < min(len(bound), 3) and date == bound[: len(date)]
        return None if is_too_coarse else ((*date, 0, 0, 0)[: len(bound)], bound)

    def _unclear_date(self, shown: str) -> ConfigurationError:
        return ConfigurationError(
            f"--where {self._given}: it is not certain which date {shown} is. Write dates with "
            "the year first, as in 2024-06-13, both here and in the metadata."
        )

    def report(self) -> None:
        self.key.check_found()
        if self._unordered:
            kind = "date like 1999-12-31" if self._number is None else "number like 1234.5"
            name, value = next(iter(self._unordered.items()))
            message = "--where %s left out %d document(s) whose value is no %s, such as '%s' of %s."
            log.warning(message, self._given, len(self._unordered), kind, value, name)
        if self._values and not self._was_equal:
            message = "--where %s: no document has exactly this value. Among the values are: %s."
            log.warning(message, self._given, ", ".join(sorted(self._values, key=order)))


class Conditions:
    """All must hold, but several `=` on one key are alternatives."""

    def __init__(self, texts: Iterable[str] = (), without_notes: bool = False) -> None:
        self._all = list(map(Condition, texts))
        self._without_notes = without_notes
        alternatives: dict[object, list[Condition]] = {}
        for each in self._all:
            shared = folded(each.key.name) if each.comparison == "=" else each
            alternatives.setdefault(shared, []).append(each)
        self._alternatives = list(alternatives.values())

    def hold(self, document: Outline) -> bool:
        held = {condition for condition in self._all if condition.holds(document)}
        is_unwanted = self._without_notes and document.setting.get("block") == "note"
        return not is_unwanted and not any(map(held.isdisjoint, self._alternatives))

    def report(self) -> None:
        """After the documents: raise for a key that none has, and warn of values with no order."""
        for condition in self._all:
            condition.report()
