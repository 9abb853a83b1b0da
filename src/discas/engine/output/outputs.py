"""Where outcomes go: the part common to all, and standard output. Only the main process writes."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Final, NamedTuple

from discas.core.errors import ConfigurationError
from discas.core.reader_writer import Writer
from discas.engine.inputs.discovery import REPORT
from discas.engine.output.identity import assign_keys, new_key
from discas.engine.output.journal import Entry, Journal, Parts, pack
from discas.engine.output.names import Names, file_name, own_patterns, safe_name
from discas.engine.output.plan import Plan, Planned
from discas.engine.workers.job import Outcome
from discas.system.terminal_text import printable

_ONE_DOCUMENT_ONLY: Final = (
    ".xmi",
    ".xml",
    ".html",
    ".svg",
    ".rs3",
    ".rs4",
    ".rsd",
    ".dis",
    ".zip",
)
_LINE_FORMATS: Final = (".json", ".jsonl", ".rels")


class Stamp(NamedTuple):
    analysis: str
    """A digest of a document's input and of the stages."""
    fingerprint: str
    """Of those and the writers."""


class Output(ABC):
    """Names the documents and records them. A subclass puts the bytes somewhere."""

    folder: Path | None = None

    def __init__(self, plan: Plan, journal: Journal, writers: Mapping[str, Writer[Any]]) -> None:
        self.plan, self.journal, self.writers = plan, journal, writers
        self.collection_files = [name for w in writers.values() for name, _ in w.collect(())]
        self.start_naming()

    def start_naming(self) -> None:
        self.names = Names(self.plan.database)
        self.names.reserve("", [REPORT, *self.collection_files])
        # A document keeps the name that an earlier run gave it.
        for entry in self.journal.entries():
            self.names.reserve_name(entry.key, entry.name, own_patterns(entry.patterns))

    def name(self, planned: Planned, document_id: str, patterns: list[str]) -> str:
        key, earlier = planned.key, self.journal.get(planned.key)
        same_id = earlier is not None and earlier.id == document_id
        if earlier and same_id and self.names.reserve_name(key, earlier.name, patterns):
            return earlier.name
        return self.names.choose(key, planned.found.folder, document_id, patterns)

    def announced(self, planned: Planned) -> Iterator[str]:
        """The files of the collection that are named after this document's input."""
        for writer in self.writers.values() if planned.found.reader else ():
            for name in writer.announce(planned.found.source):
                yield str(planned.found.folder / name)

    def up_to_date(self, planned: Planned, stamp: Stamp) -> Entry | None:
        return None

    @abstractmethod
    def put(
        self, entry: Entry, files: Mapping[str, bytes], stamp: Stamp, notices: list[str]
    ) -> list[str]:
        """Write a document's files by pattern. Return the patterns that are no longer there."""

    @abstractmethod
    def finish(self) -> None:
        """Write the files of the whole collection."""

    def report(self, failures: Iterator[str]) -> Path | None:
        """The file that holds these lines."""
        return None

    def withdraw(self, key: str) -> None:
        """Record that a document's earlier outputs in this run's formats no longer count."""
        earlier = self.journal.get(key)
        if earlier and earlier != (withdrawn := earlier.withdrawn(self.writers)):
            self.journal.add(withdrawn)

    def add(self, planned: Planned, stamp: Stamp, outcome: Outcome) -> Entry:
        """Write one document, or raise InputError if that cannot be done for it alone."""
        files: dict[str, bytes] = {}
        for rendered in outcome.rendered.values():
            for pattern, content in rendered.files.items():
                if files.setdefault(pattern, content) != content:
                    raise _written_twice(file_name(pattern, "ID"))
        entry = self._entry_so_far(planned, outcome, own_patterns(files))
        own = {file_name(pattern, entry.name) for pattern in own_patterns(files)}
        if both := sorted(own.intersection(self.announced(planned))):
            raise _written_twice(both[0])
        for writer, rendered in outcome.rendered.items() if self.folder else ():
            for pattern in own_patterns(rendered.files):
                files[pattern] = self.writers[writer].placed(files[pattern], entry.name)
        gone = self.put(entry, files, stamp, outcome.notices)
        entry = _finished(entry, planned, stamp, outcome, gone)
        self.journal.add(entry)
        return entry

    def _entry_so_far(self, planned: Planned, outcome: Outcome, patterns: list[str]) -> Entry:
        """With its name, and what earlier runs wrote under that name."""
        earlier = self.journal.get(planned.key)
        if earlier and earlier.id != outcome.id:
            # The input file now holds another document. The earlier one stays in the folder.
            key = new_key(self.journal, earlier.key.rstrip("0123456789"))
            self.names.hand_over(earlier.key, key)
            self.journal.add(replace(earlier, key=key, origin=""))
        name = self.name(planned, outcome.id, patterns)
        if earlier and (earlier.id, earlier.name) == (outcome.id, name):
            if earlier.fingerprint:
                self.journal.add(replace(earlier, fingerprint=None))
            return earlier
        plain = str(planned.found.folder / safe_name(outcome.id))
        if patterns and self.folder and name != plain:
            outcome.notices.append(f"the name {outcome.id} is taken, so it is written as {name}.")
        parts = earlier.parts if earlier and earlier.id == outcome.id else {}
        return Entry(planned.key, outcome.id, name, [], parts=parts)

    def collected(self) -> Iterator[tuple[str, Iterable[bytes]]]:
        for name, writer in self.writers.items():
            yield from writer.collect(Parts(self.journal, name, self.folder))


def _written_twice(name: str) -> ConfigurationError:
    return ConfigurationError(
        f"two of the formats both write {name}. Write them to different folders."
    )


def _finished(
    entry: Entry, planned: Planned, stamp: Stamp, outcome: Outcome, gone: list[str]
) -> Entry:
    rendered = outcome.rendered
    new = {pattern: stamp.analysis for each in rendered.values() for pattern in each.files}
    written = entry.written | {writer: list(each.files) for writer, each in rendered.items()}
    parts = {w: pack(each.part) for w, each in rendered.items() if each.part is not None}
    return replace(
        entry,
        patterns=[p for p in dict.fromkeys([*entry.patterns, *new]) if p not in gone],
        fingerprint=stamp.fingerprint,
        losses={writer: list(each.losses) for writer, each in rendered.items() if each.losses},
        parts=entry.withdrawn(rendered).parts | parts,
        origin=planned.origin,
        content=planned.content,
        written=written,
        analyses={p: of for p, of in (entry.analyses | new).items() if p not in gone},
    )


class StreamOutput(Output):
    """One format: each document's only file as it comes, or else the collection's only file."""

    def __init__(self, plan: Plan, journal: Journal, writers: Mapping[str, Writer[Any]]) -> None:
        assign_keys(plan, journal, None)
        super().__init__(plan, journal, writers)
        self._last: bytes | None = None

    def _needs_folder(self) -> ConfigurationError:
        return ConfigurationError(
            f"this is several files in {', '.join(self.writers)}. Name a folder with -o DIR."
        )

    def put(
        self, entry: Entry, files: Mapping[str, bytes], stamp: Stamp, notices: list[str]
    ) -> list[str]:
        patterns = own_patterns(files)
        if len(patterns) > 1 or any("/" in pattern for pattern in patterns):
            raise self._needs_folder()
        if not patterns and len(self.collection_files) > 1:
            raise self._needs_folder()
        for pattern in patterns:
            if self.plan.total > 1 and pattern.endswith(_ONE_DOCUMENT_ONLY):
                raise self._needs_folder()
            print_bytes(_following(self._last, files[pattern], pattern))
            self._last = files[pattern] or self._last or b""
        return []

    def finish(self) -> None:
        if self._last is None and any(self.journal.entries()):
            collected = list(self.collected())
            if len(collected) > 1:
                raise self._needs_folder()
            for _, pieces in collected:
                for piece in pieces:
                    print_bytes(piece)


def _following(last: bytes | None, content: bytes, pattern: str) -> bytes:
    """A document after another: on a new line, and after a blank one where the format allows."""
    if not last:
        return content
    if pattern.endswith(".rels"):
        content = content.partition(b"\n")[2]  # One table has one header.
    wanted = 1 if pattern.endswith(_LINE_FORMATS) else 2
    there = len(last[-2:]) - len(last[-2:].rstrip(b"\n"))
    return b"\n" * (wanted - there) + content


def print_bytes(content: bytes) -> None:
    if sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
        sys.stdout.write(printable(content.decode(errors="replace").replace("\r\n", "\n")))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(content)
    sys.stdout.flush()
