"""The list of a run's documents, kept on disk so that memory does not grow with it."""

import json
import pickle
import sqlite3
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from discas.engine.batches.inputs import Found, source_size
from discas.engine.loading.specs import ComponentSpec


def scratch_database(path: Path) -> sqlite3.Connection:
    """A database that lives for one run, and so needs no protection from a crash."""
    database = sqlite3.connect(path)
    database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
    return database


def next_number(database: sqlite3.Connection, name: str) -> int:
    """1 the first time that a name is counted, then 2, and so on."""
    database.execute(
        "INSERT INTO counts VALUES (?, 1) ON CONFLICT (name) DO UPDATE SET count = count + 1",
        (name,),
    )
    return int(database.execute("SELECT count FROM counts WHERE name = ?", (name,)).fetchone()[0])


class Planned(NamedTuple):
    key: str
    """The same for this document in a later run, even if the corpus has moved or grown."""
    found: Found
    size: int


class Plan:
    """It is whole before the first output is written, so no output is taken for an input."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        database.executescript(
            """
            CREATE TABLE plan (key TEXT UNIQUE, size INTEGER, reader TEXT, found BLOB);
            CREATE TABLE inputs (file TEXT PRIMARY KEY) WITHOUT ROWID;
            CREATE TABLE counts (name TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID;
            """
        )
        self.readers: dict[str, ComponentSpec] = {}
        self.total = 0

    def add(self, found: Found) -> None:
        source = found.source
        place = json.dumps([str(found.folder / source.path.name), source.id])
        key = f"{place}{next_number(self.database, place)}"
        if found.reader:
            self.readers[found.reader.id] = found.reader
        for path in (source.path, *source.companions):
            self.database.execute("INSERT OR IGNORE INTO inputs VALUES (?)", (_identity(path),))
        packed = zlib.compress(pickle.dumps(replace(found, reader=None)), 1)
        row = key, source_size(source), found.reader and found.reader.id, packed
        self.database.execute("INSERT INTO plan VALUES (?, ?, ?, ?)", row)
        self.total += 1

    def __iter__(self) -> Iterator[Planned]:
        for key, size, reader, packed in self.database.execute("SELECT * FROM plan ORDER BY rowid"):
            found = pickle.loads(zlib.decompress(packed))
            yield Planned(key, replace(found, reader=self.readers.get(reader)), size)

    def keys(self) -> Iterator[str]:
        return (key for (key,) in self.database.execute("SELECT key FROM plan ORDER BY rowid"))

    def is_input(self, path: Path) -> bool:
        """By any name: through a link, or in another letter case."""
        identity = _identity(path)
        found = identity and self.database.execute(
            "SELECT 1 FROM inputs WHERE file = ?", (identity,)
        )
        return bool(found and found.fetchone())


def _identity(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_dev}:{status.st_ino}"
