"""An SQLite connection that takes any Python string, and reads large tables a page at a time."""

import sqlite3
from collections.abc import Iterator
from typing import Any, Final

_PAGE_ROWS: Final = 256


def _bound(value: object) -> object:
    # File names and ids may hold lone surrogates, which SQLite's text cannot.
    if isinstance(value, str) and not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            return value.encode(errors="surrogatepass")
    return value


def _restored(row: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(v.decode(errors="surrogatepass") if isinstance(v, bytes) else v for v in row)


class Database(sqlite3.Connection):
    """No method leaves a statement open, which would keep other processes from writing."""

    def __del__(self) -> None:
        self.close()

    def run(self, statement: str, *values: object) -> int:
        """Execute a statement, and return the number of rows that it changed."""
        return self.execute(statement, [*map(_bound, values)]).rowcount

    def rows(self, query: str, *values: object) -> list[tuple[Any, ...]]:
        return list(map(_restored, self.execute(query, [*map(_bound, values)])))

    def value(self, query: str, *values: object) -> Any:
        """The first value of the first row, or None."""
        row = self.execute(query, [*map(_bound, values)]).fetchone()
        return row and _restored(row)[0]

    def blob(self, query: str, *values: object) -> bytes | None:
        row = self.execute(query, [*map(_bound, values)]).fetchone()
        return None if row is None else row[0]

    def pages(
        self, columns: str, table: str, where: str = "1", *values: object, key: str = "rowid"
    ) -> Iterator[tuple[Any, ...]]:
        """Rows in the order of a unique, positive number. The table may change meanwhile."""
        query = (
            f"SELECT {key}, {columns} FROM {table} WHERE ({where}) AND {key} > ? "
            f"ORDER BY {key} LIMIT {_PAGE_ROWS}"
        )
        last = 0
        while page := self.rows(query, *values, last):
            last = page[-1][0]
            yield from (row[1:] for row in page)
