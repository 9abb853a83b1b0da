"""The list of a run's documents, kept on disk so that memory does not grow with it."""

import json
import os
import pickle
import sqlite3
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from discas.engine.config.specs import ComponentSpec
from discas.engine.fingerprints import source_digest
from discas.engine.inputs.discovery import Found, source_size


def scratch_database(path: Path) -> sqlite3.Connection:
    """A database that lives for one run, and so needs no protection from a crash."""
    database = sqlite3.connect(path)
    database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
    return database


class Planned(NamedTuple):
    key: str
    """The same for this document in a later run, even if the corpus has moved or grown."""
    found: Found
    size: int
    origin: str
    """The way from the output folder to its input file; empty for a pipe."""
    content: str
    """A digest of its input."""


class Plan:
    """It is whole before the first output is written, so no output is taken for an input.

    Its documents have no keys until `assign_keys` has compared them with the folder's.
    """

    def __init__(self, database: sqlite3.Connection, folder: Path) -> None:
        self.database, self._folder = database, folder.resolve()
        database.executescript(
            """
            CREATE TABLE plan (key TEXT UNIQUE, place, id, origin, content, size, reader, found);
            CREATE TABLE inputs (file TEXT PRIMARY KEY) WITHOUT ROWID;
            """
        )
        self.readers: dict[str, ComponentSpec] = {}
        self.total = 0
        self._origin = lru_cache(maxsize=1)(self._way_to)

    def _way_to(self, path: Path) -> str:
        if not path.is_absolute() or path.is_fifo():
            return ""
        try:
            return Path(os.path.relpath(path.resolve(), self._folder)).as_posix()
        except ValueError:  # On another drive.
            return path.resolve().as_posix()

    def add(self, found: Found) -> None:
        source, given = found.source, found.original or found.source.path
        if found.reader:
            self.readers[found.reader.id] = found.reader
        for path in {given, source.path, *source.companions}:
            self.database.execute("INSERT OR IGNORE INTO inputs VALUES (?)", (_identity(path),))
        row = (
            json.dumps([str(found.folder / source.path.name), source.id]),
            json.dumps(source.id),
            json.dumps(self._origin(given)),
            source_digest(source) if found.reader else "",
            source_size(source),
            found.reader and found.reader.id,
            zlib.compress(pickle.dumps(replace(found, reader=None)), 1),
        )
        self.database.execute("INSERT INTO plan VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row)
        self.total += 1

    def __iter__(self) -> Iterator[Planned]:
        rows = self.database.execute("SELECT * FROM plan ORDER BY rowid")
        for key, _, _, origin, content, size, reader, packed in rows:
            found = replace(pickle.loads(zlib.decompress(packed)), reader=self.readers.get(reader))
            yield Planned(key, found, size, json.loads(origin), content)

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
