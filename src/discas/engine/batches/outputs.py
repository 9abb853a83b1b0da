"""Where outcomes go: into a folder or to standard output. Only the main process writes."""

import errno
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Final

from discas.core.errors import ConfigurationError, InputError
from discas.core.files import atomic_file, write_atomically
from discas.core.io import Writer
from discas.core.printable import printable
from discas.engine.batches.inputs import REPORT
from discas.engine.batches.job import Outcome
from discas.engine.batches.journal import Entry, Journal, Parts, pack
from discas.engine.batches.names import Names, file_name, safe_name
from discas.engine.batches.plan import Plan, Planned

# What is wrong with one file's name. Any other fault, such as a full disk, ends the run.
_NAME_FAULTS: Final = (errno.ENAMETOOLONG, errno.EISDIR, errno.ENOTDIR, errno.EEXIST, errno.EINVAL)


class Output(ABC):
    """Names the documents and records them. A subclass puts the bytes somewhere."""

    names_are_seen = True

    def __init__(self, plan: Plan, journal: Journal, writers: Mapping[str, Writer[Any]]) -> None:
        self.plan, self.journal, self.writers = plan, journal, writers
        self.names = Names(plan.database)
        self.collection_files = [name for w in writers.values() for name, _ in w.collect(())]
        self.names.reserve("", [REPORT, *self.collection_files])
        # A document keeps the name that an earlier run gave it.
        for entry in journal.entries():
            self.names.reserve_name(entry.key, entry.name, _own(entry.patterns))

    def up_to_date(self, key: str, fingerprint: str) -> Entry | None:
        return None

    @abstractmethod
    def write_files(self, files: Mapping[str, bytes], name: str) -> None: ...

    @abstractmethod
    def finish(self) -> None:
        """Write the files of the whole collection."""

    def withdraw(self, key: str) -> Entry | None:
        """Record that a document's earlier outputs no longer count."""
        earlier = self.journal.get(key)
        if earlier and earlier.fingerprint:
            self.journal.add(replace(earlier, fingerprint=None, losses={}, parts={}))
        return earlier

    def add(self, planned: Planned, fingerprint: str, outcome: Outcome) -> Entry:
        """Write one document, or raise InputError if that cannot be done for it alone."""
        files: dict[str, bytes] = {}
        for rendered in outcome.rendered.values():
            for pattern, content in rendered.files.items():
                if files.setdefault(pattern, content) != content:
                    raise ConfigurationError(
                        f"two of the formats both write {file_name(pattern, 'ID')}. "
                        "Write them to different folders."
                    )
        name = self._name(planned, outcome, _own(files))
        self.write_files(files, name)
        entry = Entry(
            planned.key,
            outcome.id,
            name,
            list(files),
            fingerprint,
            {w: list(r.losses) for w, r in outcome.rendered.items() if r.losses},
            {w: pack(r.part) for w, r in outcome.rendered.items() if r.part is not None},
        )
        self.journal.add(entry)
        return entry

    def _name(self, planned: Planned, outcome: Outcome, patterns: list[str]) -> str:
        key, folder = planned.key, planned.found.folder
        earlier = self.withdraw(key)
        same_id = earlier is not None and earlier.id == outcome.id
        if earlier and same_id and self.names.reserve_name(key, earlier.name, patterns):
            return earlier.name
        name = self.names.choose(key, folder, outcome.id, patterns)
        if patterns and self.names_are_seen and name != str(folder / safe_name(outcome.id)):
            outcome.notices.append(f"the name {outcome.id} is taken, so it is written as {name}.")
        return name

    def collected(self) -> Iterator[tuple[str, Iterable[bytes]]]:
        for name, writer in self.writers.items():
            yield from writer.collect(Parts(self.journal, name))


def _own(patterns: Iterable[str]) -> list[str]:
    return [pattern for pattern in patterns if "{name}" in pattern]


class FolderOutput(Output):
    def __init__(
        self, plan: Plan, journal: Journal, writers: Mapping[str, Writer[Any]], folder: Path
    ) -> None:
        super().__init__(plan, journal, writers)
        self.folder = folder
        for name in self.collection_files:
            if plan.is_input(folder / name):
                raise ConfigurationError(_over_input(folder / name))

    def up_to_date(self, key: str, fingerprint: str) -> Entry | None:
        entry = self.journal.get(key)
        if entry is None or entry.fingerprint != fingerprint:
            return None
        paths = (self.folder / file_name(pattern, entry.name) for pattern in entry.patterns)
        return entry if all(path.is_file() for path in paths) else None

    def write_files(self, files: Mapping[str, bytes], name: str) -> None:
        contents = {self.folder / file_name(p, name): content for p, content in files.items()}
        for path in filter(self.plan.is_input, contents):
            raise InputError(_over_input(path))
        for path, content in contents.items():
            try:
                write_atomically(path, content)
            except OSError as error:
                if error.errno not in _NAME_FAULTS:
                    raise
                raise InputError(f"cannot write {path}: {error.strerror}.") from None

    def finish(self) -> None:
        for name, pieces in self.collected():
            if self.plan.is_input(self.folder / name):
                raise ConfigurationError(_over_input(self.folder / name))
            with atomic_file(self.folder / name) as file:
                file.writelines(pieces)
        self.journal.compact()


def _over_input(path: Path) -> str:
    return f"the output {path} would replace an input. Choose another folder with -o."


class StreamOutput(Output):
    """One format: each document's only file as it comes, or else the collection's only file."""

    names_are_seen = False
    has_own_files = False

    def _needs_folder(self) -> ConfigurationError:
        return ConfigurationError(
            f"this is several files in {', '.join(self.writers)}. Name a folder with -o DIR."
        )

    def write_files(self, files: Mapping[str, bytes], name: str) -> None:
        patterns = _own(files)
        if len(patterns) > 1 or any("/" in pattern for pattern in patterns):
            raise self._needs_folder()
        if not patterns and len(self.collection_files) > 1:
            raise self._needs_folder()
        for pattern in patterns:
            if self.plan.total > 1 and pattern.endswith((".xmi", ".html", ".rs3", ".zip")):
                raise self._needs_folder()
            self.has_own_files = True
            _print(files[pattern])

    def finish(self) -> None:
        if not self.has_own_files and any(self.journal.entries()):
            for _, pieces in self.collected():
                for piece in pieces:
                    _print(piece)


def _print(content: bytes) -> None:
    if sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
        sys.stdout.write(printable(content.decode(errors="replace").replace("\r\n", "\n")))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(content)
    sys.stdout.flush()
