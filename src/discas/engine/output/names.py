"""Output names: safe on every file system, and never the same for two documents."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Final

from discas.engine.output.database import Database

_UNSAFE: Final = re.compile(r'[\x00-\x1f\x7f-\x9f/\\<>:"|?*\ud800-\udfff]|^[. ]|^~(?=\$)|[. ]$')
# X.cas.json would be taken for a CAS.
_CAS_ENDING: Final = re.compile(r"\.(?=cas$)", re.IGNORECASE)
_WINDOWS_DEVICE: Final = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_MAX_NAME_BYTES: Final = 200
_READ_WITH: Final = {".conllu": (".ptb", ".rels"), ".tok": (".rels",)}


def safe_name(document_id: str) -> str:
    """One part of a path, which leads nowhere else and is not hidden."""
    name = _UNSAFE.sub("_", document_id).encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    name = _CAS_ENDING.sub("_", name)
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name or "document"


def file_name(pattern: str, name: str) -> str:
    return pattern.replace("{name}", name)


def own_patterns(patterns: Iterable[str]) -> list[str]:
    """Those that give each document a file of its own."""
    return [pattern for pattern in patterns if "{name}" in pattern]


def companions(names: Iterable[str]) -> list[str]:
    """The other files that a reader would take to belong to these."""
    names = list(names)
    beside = (
        name.removesuffix(suffix) + other
        for name in names
        for suffix, others in _READ_WITH.items()
        if name.endswith(suffix)
        for other in others
    )
    return sorted(set(beside) - set(names))


def _folded(name: str) -> str:
    # Some file systems ignore letter case, and how an accent is written.
    return unicodedata.normalize("NFD", name).casefold()


class Names:
    """Gives out names in the order of the input, so they do not depend on the workers."""

    def __init__(self, database: Database) -> None:
        """It starts anew in `database`."""
        self.database = database
        database.executescript(
            """
            CREATE TABLE IF NOT EXISTS main.taken (file PRIMARY KEY, owner) WITHOUT ROWID;
            CREATE TABLE IF NOT EXISTS main.counts (name PRIMARY KEY, count) WITHOUT ROWID;
            DELETE FROM taken;
            DELETE FROM counts;
            """
        )

    def reserve(self, owner: str, files: Iterable[str]) -> bool:
        """Take all of the files, or none if another owner has one."""
        folded = [_folded(file) for file in files]
        others = "SELECT 1 FROM taken WHERE file = ? AND owner != ?"
        if any(self.database.value(others, file, owner) for file in folded):
            return False
        for file in folded:
            self.database.run("INSERT OR IGNORE INTO taken VALUES (?, ?)", file, owner)
        return True

    def reserve_name(self, owner: str, name: str, patterns: Iterable[str]) -> bool:
        return self.reserve(owner, [f"/{name}", *(file_name(p, name) for p in patterns)])

    def choose(
        self, owner: str, folder: PurePosixPath, document_id: str, patterns: list[str]
    ) -> str:
        """The document's id below its folder, with -2, -3 and so on if that is taken."""
        name = plain = str(folder / safe_name(document_id))
        while not self.reserve_name(owner, name, patterns):
            name = f"{plain}-{self._next_number(_folded(plain)) + 1}"
        return name

    def _next_number(self, name: str) -> int:
        self.database.run(
            "INSERT INTO counts VALUES (?, 1) ON CONFLICT (name) DO UPDATE SET count = count + 1",
            name,
        )
        return int(self.database.value("SELECT count FROM counts WHERE name = ?", name))
