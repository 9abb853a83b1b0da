"""Writing into a folder, beside what earlier runs and the user have put there."""

import errno
import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count
from pathlib import Path
from typing import Any, Final

from discas.core.errors import ConfigurationError, InputError
from discas.core.reader_writer import Writer
from discas.engine.inputs.discovery import REPORT
from discas.engine.output.identity import assign_keys
from discas.engine.output.journal import Entry, Journal
from discas.engine.output.ledger import Ledger, refuse
from discas.engine.output.names import file_name
from discas.engine.output.outputs import Output, Stamp
from discas.engine.output.plan import Plan, Planned

# What is wrong with one file's name. Any other fault, such as a full disk, ends the run.
_NAME_FAULTS: Final = (errno.ENAMETOOLONG, errno.EISDIR, errno.ENOTDIR, errno.EEXIST, errno.EINVAL)
_READ_WITH: Final = {".conllu": (".ptb", ".rels"), ".tok": (".rels",)}

log = logging.getLogger("discas")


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


class FolderOutput(Output):
    folder: Path

    def __init__(
        self, plan: Plan, journal: Journal, writers: Mapping[str, Writer[Any]], ledger: Ledger
    ) -> None:
        self.folder, self.ledger = ledger.folder, ledger
        self.shared_ledger = ledger.acting_as("collection")
        if not journal.is_needed:
            # Without the journal, there is no telling which documents these files hold.
            ledger.disown()
            self.shared_ledger.disown()
        assign_keys(plan, journal, ledger)
        self._forget_deleted(journal)
        super().__init__(plan, journal, writers)
        self._spare_inputs(self.collection_files)

    def _forget_deleted(self, journal: Journal) -> None:
        """Documents of which the user has left nothing give up their names."""
        has_collection = any(map(Path.exists, self.shared_ledger.files()))
        for entry in journal.entries_of_other_runs():
            in_collection = has_collection and not all(map(entry.files, entry.parts))
            if not (in_collection or any((self.folder / f).exists() for f in entry.files())):
                journal.forget(entry.key)

    def _spare_inputs(self, names: Iterable[str]) -> None:
        for path in filter(self.plan.is_input, (self.folder / name for name in names)):
            raise ConfigurationError(_over_input(path))

    def begin(self) -> None:
        """The run has been let in. What the ledger made of an older folder must now last."""
        self.ledger.save()
        self.start_naming()

    def up_to_date(self, planned: Planned, stamp: Stamp) -> Entry | None:
        entry = self.journal.get(planned.key)
        if entry is None or entry.fingerprint != stamp.fingerprint:
            return None
        paths = (self.folder / file for file in entry.files(*self.writers))
        return entry if all(path.is_file() for path in paths) else None

    def put(
        self, entry: Entry, files: Mapping[str, bytes], stamp: Stamp, notices: list[str]
    ) -> list[str]:
        def path_of(pattern: str) -> Path:
            return self.folder / file_name(pattern, entry.name)

        for path in filter(self.plan.is_input, map(path_of, files)):
            raise InputError(_over_input(path))
        earlier = (pattern for writer in self.writers for pattern in entry.written.get(writer, ()))
        stale = [
            pattern
            for pattern in dict.fromkeys(chain(earlier, companions(files)))
            if pattern not in files
            and entry.analyses.get(pattern) != stamp.analysis
            and not self.plan.is_input(path_of(pattern))
        ]
        self.journal.is_needed = True
        try:
            refuse(self.ledger.obstacles(map(path_of, [*files, *stale])), InputError)
            notices += self._clear_away(map(path_of, stale), self.ledger)
            for pattern, content in files.items():
                self.ledger.write(path_of(pattern), content)
        except OSError as error:
            if error.errno not in _NAME_FAULTS:
                raise
            path = error.filename2 or error.filename
            raise InputError(f"cannot write {path}: {error.strerror}.") from None
        for pattern in entry.patterns:
            differs = pattern not in files and entry.analyses.get(pattern) != stamp.analysis
            if differs and files.keys() & companions([pattern]) and path_of(pattern).exists():
                notices.append(f"{path_of(pattern)} is of another analysis. Write it again too.")
        return stale

    def _clear_away(self, stale: Iterable[Path], ledger: Ledger) -> Iterator[str]:
        """Remove files that would be read with a new one. The user's only get another name."""
        for path in filter(Path.is_file, stale):
            if ledger.objection(path):
                names = (path.with_name(f"{path.name}.old{n or ''}") for n in count())
                aside = path.rename(next(name for name in names if not os.path.lexists(name)))
                yield f"{path} does not belong to the new output, so it is now {aside.name}."
            else:
                ledger.remove(path)
                yield f"{path} was of an earlier analysis, so it is removed."

    def finish(self) -> None:
        self.journal.is_needed = True
        written = []
        for name, pieces in self.collected():
            self._spare_inputs([name])
            self.shared_ledger.check([self.folder / name])
            self.shared_ledger.write(self.folder / name, pieces)
            written.append(name)
        beside = (self.folder / name for name in companions(written))
        stale = [path for path in beside if not self.plan.is_input(path)]
        self.shared_ledger.check(stale)
        for notice in self._clear_away(stale, self.shared_ledger):
            log.warning("warning: %s", notice)
        self.journal.compact()

    def report(self, failures: Iterator[str]) -> Path | None:
        path, first = self.folder / REPORT, next(failures, None)
        # The failures are on standard error too, so the user's notes in this file stop no run.
        is_free = not (self.plan.is_input(path) or any(self.ledger.obstacles([path])))
        if is_free and first is not None:
            self.journal.is_needed = True
            self.ledger.write(path, (f"{line}\n".encode() for line in chain([first], failures)))
        elif is_free:
            self.ledger.remove(path)
        self.ledger.save()
        return path if is_free and first is not None else None


def _over_input(path: Path) -> str:
    return f"the output {path} would replace an input. Choose another folder with -o."
