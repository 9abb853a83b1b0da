"""Output names: safe on every file system, and never the same for two documents."""

import json
import re
import sqlite3
import unicodedata
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Final

_UNSAFE: Final = re.compile(r'[\x00-\x1f\x7f-\x9f/\\<>:"|?*\ud800-\udfff]|^[. ]|[. ]$')
_WINDOWS_DEVICE: Final = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_MAX_NAME_BYTES: Final = 200


def safe_name(document_id: str) -> str:
    """One part of a path, which leads nowhere else and is not hidden."""
    name = _UNSAFE.sub("_", document_id).encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name or "document"


def file_name(pattern: str, name: str) -> str:
    return pattern.replace("{name}", name)


def own_patterns(patterns: Iterable[str]) -> list[str]:
    """Those that give each document a file of its own."""
    return [pattern for pattern in patterns if "{name}" in pattern]


def _folded(name: str) -> str:
    # Some file systems ignore letter case, and how an accent is written.
    return json.dumps(unicodedata.normalize("NFD", name).casefold())


class Names:
    """Gives out names in the order of the input, so they do not depend on the workers."""

    def __init__(self, database: sqlite3.Connection) -> None:
        """It starts anew in `database`."""
        self.database = database
        database.executescript(
            """
            DROP TABLE IF EXISTS taken;
            DROP TABLE IF EXISTS counts;
            CREATE TABLE taken (file TEXT PRIMARY KEY, owner TEXT) WITHOUT ROWID;
            CREATE TABLE counts (name TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID;
            """
        )

    def reserve(self, owner: str, files: Iterable[str]) -> bool:
        """Take all of the files, or none if another owner has one."""
        folded = [_folded(file) for file in files]
        others = "SELECT 1 FROM taken WHERE file = ? AND owner != ?"
        if any(self.database.execute(others, (file, owner)).fetchone() for file in folded):
            return False
        rows = ((file, owner) for file in folded)
        self.database.executemany("INSERT OR IGNORE INTO taken VALUES (?, ?)", rows)
        return True

    def reserve_name(self, owner: str, name: str, patterns: Iterable[str]) -> bool:
        return self.reserve(owner, [f"/{name}", *(file_name(p, name) for p in patterns)])

    def hand_over(self, owner: str, heir: str) -> None:
        self.database.execute("CREATE INDEX IF NOT EXISTS by_owner ON taken (owner)")
        self.database.execute("UPDATE taken SET owner = ? WHERE owner = ?", (heir, owner))

    def choose(
        self, owner: str, folder: PurePosixPath, document_id: str, patterns: list[str]
    ) -> str:
        """The document's id below its folder, with -2, -3 and so on if that is taken."""
        name = plain = str(folder / safe_name(document_id))
        while not self.reserve_name(owner, name, patterns):
            name = f"{plain}-{self._next_number(_folded(plain)) + 1}"
        return name

    def _next_number(self, name: str) -> int:
        self.database.execute(
            "INSERT INTO counts VALUES (?, 1) ON CONFLICT (name) DO UPDATE SET count = count + 1",
            (name,),
        )
        query = "SELECT count FROM counts WHERE name = ?"
        return int(self.database.execute(query, (name,)).fetchone()[0])
