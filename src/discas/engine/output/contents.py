"""What the output folders of `run` and `convert` hold."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from discas.engine.inputs.discovery import REPORT
from discas.engine.output.formats import collection_files
from discas.engine.output.ledger import reading
from discas.engine.output.record import has_record
from discas.engine.output.workspace import WORKSPACE


class HeldDocument(NamedTuple):
    name: str
    """Its path below the folder, without an extension."""
    id: str
    files: tuple[Path, ...]
    """Its own files, and the collection files of the formats that hold it."""


@dataclass(frozen=True)
class OutputFolder:
    folder: Path
    finished: bool
    """False during a run, and after one that stopped early until its inputs have been done."""
    failures: Path | None
    """The log of the documents that failed in the latest run."""

    def documents(self) -> Iterator[HeldDocument]:
        """In the order of the collection files. Files that were deleted are left out."""
        with reading(self.folder) as record:
            shared = {format: collection_files(record, format) for format in record.formats()}
            for document in record.documents():
                names: list[str] = []
                for format, output in record.outputs(document.name).items():
                    is_part = record.has_part(document.name, format)
                    names += [*output.files, *(shared.get(format, ()) if is_part else ())]
                paths = (self.folder / name for name in names if record.path(name).exists())
                if files := tuple(paths):
                    yield HeldDocument(document.name, document.id, files)


def output_folders(path: Path) -> list[OutputFolder]:
    """The output folders that a file or folder is, lies in, or has below it.

    Args:
        path: An input of a command. A folder above it counts only if discas wrote the input there.

    Returns:
        The folders, each with the state of its runs.
    """
    found = [_output_folder(folder) for folder in _holders(path.resolve())]
    for folder, below, _ in os.walk(path):
        below[:] = sorted(name for name in below if not name.startswith("."))
        found.append(_output_folder(Path(folder)))
    return list(filter(None, found))


def _holders(path: Path) -> Iterator[Path]:
    for folder in filter(has_record, path.parents):
        with reading(folder) as record:
            if record.has_files_at(path.relative_to(folder).as_posix()):
                yield folder


def _output_folder(folder: Path) -> OutputFolder | None:
    is_in_use = os.path.exists(folder / WORKSPACE)  # noqa: PTH110
    if not has_record(folder):
        return OutputFolder(folder, False, None) if is_in_use else None
    with reading(folder) as record:
        if not (is_in_use or record.formats()):
            return None  # Only other commands have written here.
        has_failures = record.stored_file(REPORT) and (folder / REPORT).is_file()
        finished = record.is_finished() and not is_in_use
    return OutputFolder(folder, finished, folder / REPORT if has_failures else None)
