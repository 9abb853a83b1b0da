"""Dates as people write them in tables, for `--where`."""

import re
from datetime import UTC, datetime
from typing import Final, Literal, TypeAlias

Date: TypeAlias = tuple[int, ...]
"""The year, month, day, hour, minute and second, as far as they are given."""
Order: TypeAlias = Literal["day first", "month first"]

_TIME: Final = r"(?:[T ](\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?)?"
_YEAR_FIRST: Final = re.compile(rf"(\d{{4}})(?:[-/](\d\d?)(?:[-/](\d\d?){_TIME})?)?")
_YEAR_LAST: Final = re.compile(rf"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{{4}}){_TIME}")
_WITH_ZONE: Final = re.compile(r"\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[-+]\d\d(?::?\d\d)?)")
_LIKE_A_DATE: Final = re.compile(
    r"\d{1,4}([-/.]) ?\d\d?\1 ?\d{2,4}(?!\d).*|\d\d?/\d{2,4}|"
    r"(?:\w+,? )?(?:\d\d?\w{0,2}\.?[ -])?[^\W\d]{3,10}\.?[ -]"
    r"(?:\d\d?\w{0,2},? )?(?:1\d|20)\d\d\b.*|"
    r"\d\d?[ -][^\W\d]{3,10}[ -]\d\d"
)


def looks_like_date(text: str) -> bool:
    """Also where `readings` finds none, as in 13/06/24 and 13 June 2024."""
    return bool(_LIKE_A_DATE.fullmatch(text))


def readings(text: str) -> dict[Order | None, Date]:
    """Each date that a text can mean, by the order of day and month that it then has."""
    if _WITH_ZONE.fullmatch(text):
        try:
            return {None: datetime.fromisoformat(text).astimezone(UTC).timetuple()[:6]}
        except (ValueError, OverflowError):
            return {}
    found: dict[Order | None, tuple[str | None, ...]] = {}
    if match := _YEAR_FIRST.fullmatch(text):
        found[None] = match.groups()
    elif match := _YEAR_LAST.fullmatch(text):
        first, mark, second, year, *time = match.groups()
        found["day first"] = year, second, first, *time
        if mark != ".":
            found["month first"] = year, first, second, *time
    dates = {order: tuple(int(part) for part in parts if part) for order, parts in found.items()}
    return {order: date for order, date in dates.items() if _exists(date)}


def _exists(date: Date) -> bool:
    year, month, day = (*date, 1, 1)[:3]
    try:
        datetime(year, month, day)
    except ValueError:
        return False
    return True
