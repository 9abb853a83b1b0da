"""The record of finished documents, from which a run resumes and collection files are made."""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from discas.core.files import atomic_file
from discas.engine.batches.plan import Plan

JOURNAL: Final = ".discas-journal"


@dataclass(frozen=True)
class Entry:
    key: str
    id: str
    name: str
    patterns: list[str]
    """Its files, as the writers name them."""
    fingerprint: str | None = None
    """Of its input and the job; None if the document has its name but is not finished."""
    losses: dict[str, list[str]] = field(default_factory=dict)
    parts: dict[str, str] = field(default_factory=dict)

    def part(self, writer: str) -> bytes | None:
        return zlib.decompress(b64decode(self.parts[writer])) if writer in self.parts else None


def pack(part: bytes) -> str:
    return b64encode(zlib.compress(part, 1)).decode()


class Journal:
    """JSON Lines that are only ever added to, so a kill can damage the last line alone."""

    def __init__(self, path: Path, plan: Plan) -> None:
        self.path, self.plan, self.database = path, plan, plan.database
        self.database.execute("CREATE TABLE journal (key TEXT PRIMARY KEY, at INT) WITHOUT ROWID")
        self._open()
        strangers = "SELECT 1 FROM journal WHERE key NOT IN (SELECT key FROM plan)"
        if self.database.execute(strangers).fetchone():
            # This run may overwrite the files of documents that are not its own.
            self.compact()
            self._open()

    def _open(self) -> None:
        self.database.execute("DELETE FROM journal")
        self.file = self.path.open("a+b")
        self.file.seek(0)
        self.end = 0
        with suppress(ValueError, TypeError):
            while (line := self.file.readline()).endswith(b"\n"):
                self._index(Entry(**json.loads(line)).key, len(line))
        self.file.truncate(self.end)

    def _index(self, key: str, length: int) -> None:
        self.database.execute("INSERT OR REPLACE INTO journal VALUES (?, ?)", (key, self.end))
        self.end += length

    def add(self, entry: Entry) -> None:
        line = json.dumps(vars(entry)).encode() + b"\n"
        self.file.seek(self.end)
        self.file.write(line)
        self.file.flush()
        self._index(entry.key, len(line))

    def _line(self, key: str) -> bytes:
        row = self.database.execute("SELECT at FROM journal WHERE key = ?", (key,)).fetchone()
        if row is None:
            return b""
        self.file.seek(row[0])
        return self.file.readline()

    def get(self, key: str) -> Entry | None:
        line = self._line(key)
        return Entry(**json.loads(line)) if line else None

    def entries(self) -> Iterator[Entry]:
        return filter(None, map(self.get, self.plan.keys()))

    def compact(self) -> None:
        """Close it with the latest entry of each key, the same however the run went."""
        with atomic_file(self.path) as compacted:
            compacted.writelines(map(self._line, self.plan.keys()))
            self.file.close()

    def close(self) -> None:
        # On a full disk, closing tries the failed write again.
        with suppress(OSError):
            self.file.close()
            if not self.path.stat().st_size:
                self.path.unlink()


class Parts:
    """One writer's parts of the finished documents, in input order, as often as it asks."""

    def __init__(self, journal: Journal, writer: str) -> None:
        self.journal, self.writer = journal, writer

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        for entry in self.journal.entries():
            if (part := entry.part(self.writer)) is not None:
                yield entry.name, part
