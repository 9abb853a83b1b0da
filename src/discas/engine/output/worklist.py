"""The documents that a run has found, kept on disk so that memory does not grow with them."""

import os
import pickle
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from discas.engine.config.specs import ComponentSpec
from discas.engine.fingerprints import source_digest
from discas.engine.inputs.discovery import Found, source_size
from discas.engine.output.database import Database
from discas.engine.output.stored import source_state


class Task(NamedTuple):
    """A document to be written. `place`, `origin` and `content` are as in `StoredDocument`."""

    number: int
    found: Found
    size: int
    place: str
    origin: str | None
    content: str
    document: str | None
    """The name under which the folder already holds it."""
    is_in_place: bool
    """Whether its input is one of the folder's own files, which stands for that document."""

    @property
    def source(self) -> str:
        return source_state(self.content, self.found.joined)


class Worklist:
    """It is whole before the first output is written, so no output is taken for an input."""

    def __init__(self, database: Database, folder: Path) -> None:
        self.database, self.folder = database, folder.resolve()
        database.executescript(
            """
            CREATE TABLE main.tasks (
                size, place, origin, content, document, is_in_place, source_id, reader, found
            );
            CREATE TABLE main.inputs (file PRIMARY KEY) WITHOUT ROWID;
            """
        )
        self.readers: dict[str, ComponentSpec] = {}
        self.total = 0
        # A table's rows all have one file.
        self._origin = lru_cache(maxsize=1)(self._way_to)
        self.add_input = lru_cache(maxsize=4)(self._add_input)

    def _way_to(self, path: Path) -> str:
        """It follows no link that it need not, since a link that is deleted is a deleted input."""
        if not path.is_absolute() or path.is_fifo():
            return ""
        if ".." in path.parts:
            after = len(path.parts) - path.parts[::-1].index("..")
            path = Path(*path.parts[:after]).resolve().joinpath(*path.parts[after:])
        try:
            return Path(os.path.relpath(path, self.folder)).as_posix()
        except ValueError:  # On another drive.
            return path.as_posix()

    def _add_input(self, path: Path) -> None:
        """Note a file or corpus folder that is read, even if it holds no document."""
        self.database.run("INSERT OR IGNORE INTO inputs VALUES (?)", _identity(path))

    def add(self, found: Found) -> None:
        source, given = found.source, found.original or found.source.path
        if found.reader:
            self.readers[found.reader.id] = found.reader
        for path in (given, source.path, *source.companions):
            self.add_input(path)
        self.database.run(
            "INSERT INTO tasks VALUES (?, ?, ?, ?, NULL, 0, ?, ?, ?)",
            source_size(source),
            str(found.folder / source.path.name),
            self._origin(given),
            source_digest(source) if found.reader else "",
            source.id,
            found.reader and found.reader.id,
            pickle.dumps(replace(found, reader=None)),
        )
        self.total += 1

    def __iter__(self) -> Iterator[Task]:
        return self.where("1")

    def where(self, condition: str) -> Iterator[Task]:
        columns = "rowid, reader, size, place, origin, content, document, is_in_place"
        for number, reader, *facts in self.database.pages(columns, "tasks", condition):
            packed = self.database.blob("SELECT found FROM tasks WHERE rowid = ?", number)
            found = replace(pickle.loads(packed or b""), reader=self.readers.get(reader))
            yield Task(number, _at(found, facts[1]), *facts)

    def is_input(self, path: Path) -> bool:
        """By any name: through a link, or in another letter case."""
        identity = _identity(path)
        return bool(
            identity and self.database.value("SELECT 1 FROM inputs WHERE file = ?", identity)
        )


def _at(found: Found, place: str) -> Found:
    """A file that is named alone keeps the sub-folder that it had when its folder was the input."""
    above = place.removesuffix(str(found.folder / found.source.path.name))
    if not above:
        return found
    path = PurePosixPath(above, str(found.place.get("path", found.source.path.name)))
    metadata = {"path": str(path), "folder": str(path.parent)}
    return replace(found, folder=above / found.folder, place={**metadata})


def _identity(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_dev}:{status.st_ino}"
