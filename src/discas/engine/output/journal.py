"""The record of a folder's documents, from which a run resumes and collection files are made."""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from discas.engine.output.names import file_name
from discas.engine.output.plan import Plan
from discas.storage.files import atomic_file


@dataclass(frozen=True)
class Entry:
    """One document. The fields from `origin` on are missing in the journals of discas 0.1."""

    key: str
    id: str
    name: str
    patterns: list[str]
    """Its files of all runs, as the writers name them."""
    fingerprint: str | None = None
    """Of its input and the latest job; None if that did not finish it."""
    losses: dict[str, list[str]] = field(default_factory=dict)
    parts: dict[str, str] = field(default_factory=dict)
    origin: str | None = None
    content: str = ""
    """With `origin`, as in `Planned`."""
    written: dict[str, list[str]] = field(default_factory=dict)
    """The patterns of each writer."""
    analyses: dict[str, str] = field(default_factory=dict)
    """For each pattern, a digest of the input and the stages that its file came from."""

    def part(self, writer: str) -> bytes | None:
        return zlib.decompress(b64decode(self.parts[writer])) if writer in self.parts else None

    def files(self, *writers: str) -> list[str]:
        """The names of the files of these writers, or else of all."""
        patterns = [p for w in writers for p in self.written.get(w, ())]
        return [file_name(p, self.name) for p in (patterns if writers else self.patterns)]

    def withdrawn(self, writers: Container[str]) -> Self:
        """Unfinished, and with no share in these writers' collection files."""
        parts = {writer: part for writer, part in self.parts.items() if writer not in writers}
        return replace(self, fingerprint=None, losses={}, parts=parts)


def pack(part: bytes) -> str:
    return b64encode(zlib.compress(part, 1)).decode()


class Journal:
    """JSON Lines that are only ever added to, so a kill can damage the last line alone."""

    def __init__(self, path: Path, plan: Plan) -> None:
        self.path, self.plan, self.database = path, plan, plan.database
        self.database.execute("CREATE TABLE journal (key TEXT UNIQUE, at INT)")
        self.is_needed = path.exists()
        """Whether it stays even if empty: it vouches that no document is missing from it."""
        self.file = path.open("a+b")
        self.file.seek(0)
        self.end = 0
        while (line := self.file.readline()).endswith(b"\n"):
            with suppress(ValueError, TypeError):
                self._index(Entry(**json.loads(line)).key)
            self.end += len(line)
        self._is_torn = bool(line)

    def _index(self, key: str) -> None:
        self.database.execute(
            "INSERT INTO journal VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET at = excluded.at",
            (key, self.end),
        )

    def add(self, entry: Entry) -> None:
        if self._is_torn:
            self.file.truncate(self.end)
            self._is_torn = False
        line = json.dumps(vars(entry)).encode() + b"\n"
        self.file.seek(self.end)
        self.file.write(line)
        self.file.flush()
        self._index(entry.key)
        self.end += len(line)

    def _line(self, key: str) -> bytes:
        row = self.database.execute("SELECT at FROM journal WHERE key = ?", (key,)).fetchone()
        if row is None or row[0] is None:
            return b""
        self.file.seek(row[0])
        return self.file.readline()

    def get(self, key: str) -> Entry | None:
        line = self._line(key)
        return Entry(**json.loads(line)) if line else None

    def forget(self, key: str) -> None:
        self.database.execute("UPDATE journal SET at = NULL WHERE key = ?", (key,))

    def _keys(self) -> Iterator[str]:
        """In input order if this run has all of the documents, or else as they first came."""
        table = "journal" if any(self.entries_of_other_runs()) else "plan"
        return (key for (key,) in self.database.execute(f"SELECT key FROM {table} ORDER BY rowid"))

    def entries(self) -> Iterator[Entry]:
        return filter(None, map(self.get, self._keys()))

    def entries_of_other_runs(self) -> Iterator[Entry]:
        keys = self.database.execute(
            "SELECT key FROM journal WHERE NOT EXISTS (SELECT 1 FROM plan WHERE key = journal.key)"
        )
        return filter(None, (self.get(key) for (key,) in keys))

    def compact(self) -> None:
        """Close it with the latest entry of each key, the same however the run went."""
        with atomic_file(self.path) as compacted:
            compacted.writelines(map(self._line, self._keys()))
            self.file.close()

    def close(self) -> None:
        # On a full disk, closing tries the failed write again.
        with suppress(OSError):
            self.file.close()
            if not (self.is_needed or self.path.stat().st_size):
                self.path.unlink()


class Parts:
    """One writer's parts of the finished documents, in their order, as often as it asks."""

    def __init__(self, journal: Journal, writer: str, folder: Path | None = None) -> None:
        self.journal, self.writer, self.folder = journal, writer, folder

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        for entry in self.journal.entries():
            # An index must not point to a page that the user has deleted.
            files = entry.files(self.writer)
            if self.folder and not all((self.folder / file).exists() for file in files):
                continue
            if (part := entry.part(self.writer)) is not None:
                yield entry.name, part
