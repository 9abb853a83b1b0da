"""Where outcomes go: the part common to all, and standard output. Only the main process writes."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Final

from discas.core.errors import ConfigurationError
from discas.core.reader_writer import Rendered, Writer
from discas.engine.config.specs import ComponentSpec
from discas.engine.inputs.discovery import REPORT
from discas.engine.output.names import Names, file_name, own_patterns
from discas.engine.output.record import Record
from discas.engine.output.stored import StoredDocument, StoredOutput
from discas.engine.output.worklist import Task, Worklist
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


Losses = Mapping[str, Iterable[str]]


class Output(ABC):
    """Names the documents and collects their parts. A subclass puts the bytes somewhere."""

    def __init__(
        self, worklist: Worklist, record: Record, formats: Iterable[ComponentSpec]
    ) -> None:
        self.worklist, self.record = worklist, record
        self.formats = {format.id: format for format in formats}
        self.writers: dict[str, Writer[Any]] = {id: f.create() for id, f in self.formats.items()}
        self.collection_files = {
            name: id for id, writer in self.writers.items() for name, _ in writer.collect(())
        }
        """Those that are known beforehand, each with its format."""
        for writer in self.writers.values():
            writer.batch_size = worklist.total
        self.start_naming()

    def start_naming(self) -> None:
        self.names = Names(self.record.database)
        self.names.reserve("", [REPORT, *self.collection_files])

    def name(self, task: Task, document_id: str, patterns: list[str]) -> str:
        owner = task.document or f"/{task.number}"
        return self.names.choose(owner, task.found.folder, document_id, patterns)

    def announced(self, task: Task) -> Iterator[tuple[str, str]]:
        """The collection files that are named after this document's input, with their formats."""
        for id, writer in self.writers.items() if task.found.reader else ():
            for name in writer.announce(task.found.source):
                yield str(task.found.folder / name), id

    def up_to_date(self, task: Task) -> Losses | None:
        """What its formats could not hold, if the document need not be written again."""
        return None

    @abstractmethod
    def add(self, task: Task, outcome: Outcome) -> Losses:
        """Write one document, or raise InputError if that cannot be done for it alone."""

    def withdraw(self, task: Task) -> None:  # noqa: B027
        """Take note that a document has failed."""

    @abstractmethod
    def finish(self) -> None:
        """Write the files of the whole collection."""

    def conclude(self, failures: Iterator[str]) -> Path | None:
        """Called last, however the run ends. It returns the file that holds these lines."""
        return None


def files_by_pattern(rendered: Iterable[Rendered]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for each in rendered:
        for pattern, content in each.files.items():
            if files.setdefault(pattern, content) != content:
                raise written_twice(file_name(pattern, "ID"))
    return files


def written_twice(name: str) -> ConfigurationError:
    return ConfigurationError(
        f"two of the formats both write {name}. Write them to different folders."
    )


class Parts:
    """One format's parts of the documents, in their order, as often as its writer asks."""

    def __init__(self, record: Record, format: str) -> None:
        self.record, self.format = record, format

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        for name, files, part in self.record.parts(self.format):
            # An index must not point to a page that the user has deleted.
            if all(self.record.path(file).exists() for file in files):
                yield name, part


class StreamOutput(Output):
    """One format: each document's only file as it comes, or else the collection's only file."""

    _last: bytes | None = None
    _has_any = False

    def _needs_folder(self) -> ConfigurationError:
        return ConfigurationError(
            f"this is several files in {', '.join(self.writers)}. Name a folder with -o DIR."
        )

    def add(self, task: Task, outcome: Outcome) -> Losses:
        ((format, rendered),) = outcome.rendered.items()
        patterns = own_patterns(rendered.files)
        if len(patterns) > 1 or any("/" in pattern for pattern in patterns):
            raise self._needs_folder()
        if not patterns and len(self.collection_files) > 1:
            raise self._needs_folder()
        for pattern in patterns:
            if self.worklist.total > 1 and pattern.endswith(_ONE_DOCUMENT_ONLY):
                raise self._needs_folder()
            print_bytes(_following(self._last, rendered.files[pattern], pattern))
            self._last = rendered.files[pattern] or self._last or b""
        if not patterns:
            name = self.name(task, outcome.id, patterns)
            self.record.put_document(StoredDocument(name, outcome.id, "", "", "", "", task.number))
            self.record.put_output(name, StoredOutput(format, name, (), ""), rendered.part)
            self._has_any = True
        return {format: rendered.losses}

    def finish(self) -> None:
        if self._last is None and self._has_any:
            ((format, writer),) = self.writers.items()
            collected = list(writer.collect(Parts(self.record, format)))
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
