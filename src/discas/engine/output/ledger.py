"""The files that a command may replace in a folder: those that its record shows to be its own."""

import os
import sqlite3
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Final

from discas.core.errors import ConfigurationError, DiscasError
from discas.engine.failures import explain
from discas.engine.output.migration import OLD_RECORDS
from discas.engine.output.record import RECORD, Content, Record, has_record
from discas.storage.files import HELD_OPEN, checksum, is_held_open

REPORTING: Final = ("findings", "plot")
"""The commands whose files say something about documents, and can be made again."""
_OF_SEVERAL_COMMANDS: Final = "TypeSystem.xml"
_MOST_NAMED: Final = 5


class Ledger:
    """One command's files in a folder. Creating it writes nothing.

    Args:
        folder: The folder.
        command: The command's name. It replaces no other command's files.
        overwrite: Whether it may replace any file.
        record: The folder's record, if the caller has it open.
    """

    def __init__(
        self, folder: Path, command: str, overwrite: bool = False, record: Record | None = None
    ) -> None:
        self.folder, self.command, self.overwrite = folder, command, overwrite
        self._record = record or Record(folder)

    def _name(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def lists(self, path: Path) -> bool:
        """Whether any command wrote a file of this name."""
        return self._record.stored_file(self._name(path)) is not None

    def files(self) -> list[Path]:
        """All that this command wrote, be they still there or not."""
        return list(map(self._record.path, self._record.files_of(self.command)))

    def objection(self, path: Path) -> str | None:
        """Why what is at `path` is not this command's to replace."""
        if not os.path.lexists(path):
            return None
        known = self._record.stored_file(self._name(path))
        if not known or path.is_symlink() or not path.is_file():
            return "discas has no record of writing it"
        if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.R_OK)):
            return "it is read-only"
        if known.sum != checksum(path):
            return "it has been edited since discas wrote it"
        if known.command != self.command and path.name != _OF_SEVERAL_COMMANDS:
            return "it holds other results of discas"
        return None

    def check(self, paths: Iterable[Path]) -> None:
        """Raise ConfigurationError unless all of them may be written."""
        refuse(self.obstacles(paths))

    def obstacles(self, paths: Iterable[Path]) -> Iterator[str]:
        for path in paths:
            if _is_held_open(path):
                raise ConfigurationError(f"it cannot be replaced. {HELD_OPEN}", path)
            if not self.overwrite and (why := self.objection(path)):
                yield f"{path} ({why})"

    def write(self, path: Path, content: Content) -> None:
        """Write a file whole, or not at all. `check` it first."""
        with self._changing():
            self._record.write({self._name(path): content}, self.command)

    def remove(self, path: Path) -> None:
        with self._changing():
            self._record.remove(self._name(path))
            self._record.database.commit()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        try:
            self._record.make_lasting()
            yield
        except PermissionError as error:
            raise DiscasError(f"cannot write {explain(error)}") from None
        except sqlite3.Error as error:
            raise DiscasError(f"cannot write the folder's record: {error}.", self.folder) from None


def _is_held_open(path: Path) -> bool:
    try:
        if path.is_file():
            path.open("r+b").close()
    except OSError as error:
        return is_held_open(error)
    return False


def refuse(obstacles: Iterator[str], error: type[DiscasError] = ConfigurationError) -> None:
    if named := listing(obstacles):
        raise error(f"this would replace {named}. Write somewhere else, or add --overwrite.")


def listing(items: Iterator[str]) -> str:
    """The first few, and the number of the rest."""
    named = ", ".join(islice(items, _MOST_NAMED))
    rest = sum(1 for _ in items)
    return f"{named} and {rest:,} more" if rest else named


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
        with suppress(OSError, ConfigurationError), reading(folder) as record:
            if record.stored_file(path.relative_to(folder).as_posix()):
                return True
    return False


def holds_results_of(folder: Path, inputs: Sequence[Path]) -> bool:
    """Whether a folder has documents that a run took from these inputs, which are resolved."""
    with suppress(OSError, ConfigurationError):
        if has_record(folder):
            with reading(folder := folder.resolve()) as record:
                for document in record.documents("origin != ''"):
                    origin = Path(os.path.normpath(folder / (document.origin or "")))
                    if not origin.is_relative_to(folder) and any(
                        map(origin.is_relative_to, inputs)
                    ):
                        return True
    return False


def holds_any_format(folder: Path, formats: Iterable[str]) -> bool:
    """Whether a run has written one of these formats to this very folder."""
    with suppress(OSError, ConfigurationError):
        if has_record(folder):
            with reading(folder) as record:
                return not record.formats().keys().isdisjoint(formats)
    return False


def reports_in(folder: Path) -> set[str]:
    """The names of the counts, concordances and charts that lie here as discas wrote them."""
    with suppress(OSError, ConfigurationError):
        if has_record(folder):
            with reading(folder := folder.resolve()) as record:
                kinds = [Ledger(folder, kind, record=record) for kind in REPORTING]
                return {p.name for kind in kinds for p in kind.files() if not kind.objection(p)}
    return set()


@contextmanager
def reading(folder: Path) -> Iterator[Record]:
    """A folder's record, for a few questions."""
    if (folder / RECORD).is_file():
        with closing(Record(folder)) as record:
            yield record
    else:
        states = (p.stat() for p in (folder, *map(folder.joinpath, OLD_RECORDS)) if p.exists())
        yield _migrated(folder.absolute(), *((s.st_mtime_ns, s.st_size) for s in states))


@lru_cache(maxsize=32)
def _migrated(folder: Path, *version: object) -> Record:
    """An earlier release's record takes long to read, and keeps no file in the folder open."""
    return Record(folder)
