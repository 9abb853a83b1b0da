"""The record of the files that discas wrote into a folder, which are all that it may replace."""

import copy
import hashlib
import json
import os
import sqlite3
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Final

from discas.core.errors import ConfigurationError, DiscasError
from discas.engine.output.released import Command, checksum, released_files
from discas.storage.files import atomic_file

LEDGER: Final = ".discas-files"

_OF_SEVERAL_COMMANDS: Final = "TypeSystem.xml"
_MOST_NAMED: Final = 5


class _ClosedWhenUnused(sqlite3.Connection):
    def __del__(self) -> None:
        self.close()


class Ledger:
    """JSON Lines of a file's name, its SHA-256 and the command that wrote it.

    A line is added before its file appears, so that a kill leaves no file unaccounted for.
    Creating a ledger writes nothing.
    """

    def __init__(self, folder: Path, command: Command, overwrite: bool = False) -> None:
        self.folder, self.command, self.overwrite = folder, command, overwrite
        self._path = folder / LEDGER
        # Without a name, SQLite keeps on disk what outgrows its cache.
        self._rows = sqlite3.connect("", check_same_thread=False, factory=_ClosedWhenUnused)
        self._rows.execute(
            "CREATE TABLE files (name, sum, command, PRIMARY KEY (name, sum)) WITHOUT ROWID"
        )
        self._can_append = False
        self._rows.executemany("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", self._stored())

    def _stored(self) -> Iterator[tuple[bytes, str, str]]:
        if not self._path.is_file():
            for path, command, is_intact in released_files(self.folder):
                yield self._name(path), checksum(path) if is_intact else "", command
            return
        with self._path.open("rb") as lines:
            for line in lines:
                self._can_append = line.endswith(b"\n")
                with suppress(ValueError, TypeError):
                    name, sum, command = json.loads(line)
                    yield os.fsencode(name), str(sum), str(command)

    def _name(self, path: Path) -> bytes:
        return os.fsencode(path.relative_to(self.folder).as_posix())

    def _known(self, path: Path) -> dict[str, str]:
        query = "SELECT sum, command FROM files WHERE name = ?"
        return dict(self._rows.execute(query, (self._name(path),)))

    def lists(self, path: Path) -> bool:
        return bool(self._known(path))

    def acting_as(self, command: Command) -> "Ledger":
        """The same record, for files of another kind."""
        other = copy.copy(self)
        other.command = command
        return other

    def files(self) -> Iterator[Path]:
        """All that this command wrote, be they still there or not."""
        names = self._rows.execute("SELECT name FROM files WHERE command = ?", (self.command,))
        return (self.folder / os.fsdecode(name) for (name,) in names)

    def disown(self) -> None:
        self._rows.execute("DELETE FROM files WHERE command = ?", (self.command,))

    def objection(self, path: Path) -> str | None:
        """Why what is at `path` is not this command's to replace."""
        if not os.path.lexists(path):
            return None
        known = self._known(path)
        if not known or path.is_symlink() or not path.is_file():
            return "discas has no record of writing it"
        if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.R_OK)):
            return "it is read-only"
        command = known.get(checksum(path))
        if command is None:
            return "it has been edited since discas wrote it"
        if command != self.command and path.name != _OF_SEVERAL_COMMANDS:
            return "it holds other results of discas"
        return None

    def check(self, paths: Iterable[Path]) -> None:
        """Raise ConfigurationError unless all of them may be written."""
        refuse(self.obstacles(paths))

    def obstacles(self, paths: Iterable[Path]) -> Iterator[str]:
        for path in () if self.overwrite else paths:
            if why := self.objection(path):
                yield f"{path} ({why})"

    def write(self, path: Path, content: bytes | Iterable[bytes]) -> None:
        """Write a file whole, or not at all. `check` it first."""
        digest = hashlib.sha256()
        with atomic_file(path) as file:
            for piece in [content] if isinstance(content, bytes) else content:
                digest.update(piece)
                file.write(piece)
            file.flush()
            row = self._name(path), digest.hexdigest(), self.command
            if self._known(path).get(row[1]) != self.command:
                self._add(row)
        self._rows.execute("DELETE FROM files WHERE name = ? AND sum != ?", row[:2])

    def _add(self, row: tuple[bytes, str, str]) -> None:
        self._rows.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", row)
        if not self._can_append:
            self.save()
            return
        with self._path.open("ab") as file:
            file.write(_line(row))

    def remove(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        self._rows.execute("DELETE FROM files WHERE name = ?", (self._name(path),))

    def save(self) -> None:
        """Write it anew, without the lines of replaced files."""
        if self._path.exists() or self._rows.execute("SELECT 1 FROM files").fetchone():
            with atomic_file(self._path) as file:
                file.writelines(map(_line, self._rows.execute("SELECT * FROM files ORDER BY 1, 2")))
            self._can_append = True


def refuse(obstacles: Iterator[str], error: type[DiscasError] = ConfigurationError) -> None:
    if named := list(islice(obstacles, _MOST_NAMED)):
        rest = sum(1 for _ in obstacles)
        raise error(
            f"this would replace {', '.join(named)}{f' and {rest:,} more' if rest else ''}. "
            "Write somewhere else, or add --overwrite."
        )


def _line(row: tuple[bytes, str, str]) -> bytes:
    return json.dumps([os.fsdecode(row[0]), *row[1:]]).encode() + b"\n"


def check_picture(path: Path, overwrite: bool) -> None:
    """Before any work: raise ConfigurationError if `save_picture` would."""
    if path.is_dir():
        raise ConfigurationError("this is a folder, but --plot needs a file's name.", path)
    Ledger(path.parent, "plot", overwrite).check([path])


def save_picture(path: Path, content: bytes, overwrite: bool) -> None:
    check_picture(path, overwrite)
    Ledger(path.parent, "plot").write(path, content)


def is_output(path: Path) -> bool:
    """Whether discas wrote a file of this name here, be it edited since or not."""
    path = path.parent.resolve() / path.name
    for folder in path.parents:
        with suppress(OSError):
            own = folder / LEDGER
            state = (own if own.exists() else folder).stat()
            if _ledger(folder, state.st_mtime_ns, state.st_size).lists(path):
                return True
    return False


def reports_in(folder: Path) -> set[str]:
    """The names of the counts, concordances and charts that lie here as discas wrote them."""
    folder = folder.resolve()
    try:
        state = (folder / LEDGER).stat()
        ledger = _ledger(folder, state.st_mtime_ns, state.st_size)
        kinds = ledger.acting_as("findings"), ledger.acting_as("plot")
        return {path.name for kind in kinds for path in kind.files() if not kind.objection(path)}
    except OSError:
        return set()


@lru_cache(maxsize=32)
def _ledger(folder: Path, *version: int) -> Ledger:
    return Ledger(folder, "run")
