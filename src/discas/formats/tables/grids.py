"""The rows of a table as text, before any header is known."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Final, NamedTuple

_QUIET_SECONDS: Final = 5

log = logging.getLogger("discas")


class Row(NamedTuple):
    line: int
    cells: list[str]
    fault: str = ""

    @property
    def width(self) -> int:
        """How many of its cells are filled."""
        return sum(bool(cell.strip()) for cell in self.cells)


@dataclass(frozen=True)
class Grid:
    rows: Callable[[], Iterator[Row]]
    """Those that are not empty, from the first each time."""
    sheet: str = ""
    delimiter: str = ""
    is_hidden: bool = False


class Progress:
    """A table is read to its end before its first document, so a large one says how far it is."""

    def __init__(self, path: Path) -> None:
        self._path, self._last = path, monotonic()

    def report(self, state: str, *numbers: float) -> None:
        if monotonic() - self._last >= _QUIET_SECONDS:
            self._last = monotonic()
            log.info("Reading %s: %s.", self._path.name, state.format(*numbers))
