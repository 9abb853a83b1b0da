"""The documents that leave a folder: those whose source is gone, and those deleted by hand."""

import json
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Final

from discas.core.errors import ConfigurationError
from discas.core.reader_writer import ReadOptions
from discas.engine.inputs.discovery import read_document
from discas.engine.output.formats import HeldFormats
from discas.engine.output.ledger import REPORTING, Ledger, listing, reading
from discas.engine.output.matching import Matching
from discas.engine.output.record import Record, has_record
from discas.engine.output.stored import StoredDocument
from discas.engine.output.worklist import Task, Worklist
from discas.formats.native.json_output import json_line
from discas.storage.corrections import checkers, correction_path, remove_corrections
from discas.storage.files import write_atomically
from discas.system.terminal_text import printable

_PLACE: Final = ("path", "folder")

log = logging.getLogger("discas")


class Pruning:
    """Creating one finds them, and changes nothing."""

    def __init__(
        self, record: Record, worklist: Worklist, matching: Matching, held: HeldFormats
    ) -> None:
        self._record, self._worklist, self._database = record, worklist, record.database
        self._checkers = list(checkers(record.folder))
        self.missing = 0
        """The number of documents that have lost their source."""
        self.staying = 0
        """The number of those that are of other inputs, or are kept."""
        self._database.run("CREATE TABLE main.leaving (name UNIQUE, is_missing)")
        for document in matching.others():
            is_shown = held.shows(document) or bool(self._corrections(document.name))
            if is_shown and not matching.is_missing(document):
                self.staying += 1
            else:
                self._database.run("INSERT INTO leaving VALUES (?, ?)", document.name, is_shown)
                self.missing += is_shown

    def documents(self, where: str = "1") -> Iterator[StoredDocument]:
        for (name,) in self._database.pages("name", "leaving", where):
            yield from filter(None, [self._record.document(name)])

    def is_leaving(self, name: str) -> bool:
        return bool(self._database.value("SELECT 1 FROM leaving WHERE name = ?", name))

    def keep_missing(self) -> None:
        self._database.run("DELETE FROM leaving WHERE is_missing")
        self.staying, self.missing = self.staying + self.missing, 0

    def refusal(self) -> ConfigurationError:
        named = listing(map(self._described, self.documents("is_missing")))
        message = f"it holds {self.missing:,} document(s) that the inputs no longer have: {named}. "
        for task in islice(self._worklist.where("reader IS NULL"), 1):
            cause = task.found.locate(task.found.error or "")
            message += f"Some may be in a file that cannot be read ({cause}) "
        if corrected := sum(bool(self._corrections(d.name)) for d in self.documents("is_missing")):
            message += f"People have corrected {corrected:,} of them. "
        return ConfigurationError(
            f"{printable(message)}Add --prune to remove them from every file in the folder, or "
            "--keep-missing to keep them.",
            self._record.folder,
        )

    def _described(self, document: StoredDocument) -> str:
        if not document.origin:
            return f"{document.id} (from {document.place})"
        file = os.path.normpath(self._worklist.folder / document.origin)
        return f"{document.id} (from {file.removeprefix(f'{Path.cwd()}{os.sep}')})"

    def _folders(self) -> list[Path]:
        """This one and those inside it that have a record, if any document is missing."""
        below = os.walk(self._record.folder) if self.missing else ()
        return list(filter(has_record, (Path(each) for each, _, _ in below)))

    def reports(self) -> Iterator[tuple[Ledger, Path]]:
        """The counts, concordances and charts in the folder, which may show a missing document.

        One that the user has edited is theirs, unless it plainly names such a document.
        """
        for folder in self._folders():
            own = self._record if folder == self._record.folder else None
            for ledger in (Ledger(folder, command, record=own) for command in REPORTING):
                for path in filter(Path.is_file, ledger.files()):
                    if not ledger.objection(path) or self._names_missing(path):
                        yield ledger, path

    def _names_missing(self, path: Path) -> bool:
        text = path.read_text(encoding="utf-8", errors="replace")
        return any(document.id in text for document in self.documents("is_missing"))

    def refuse_copies(self) -> None:
        """Another run's folder inside this one is not ours to change, but would keep the text."""
        for folder in (each for each in self._folders() if each != self._record.folder):
            with reading(folder := folder.resolve()) as inner:
                copies = filter(partial(self._is_copy, folder), inner.documents("origin != ''"))
                if copy := next(filter(HeldFormats(inner).shows, copies), None):
                    raise ConfigurationError(
                        f"this folder also holds {printable(copy.id)}, which is to be pruned. "
                        "Delete it or move it elsewhere first.",
                        folder,
                    )

    def _is_copy(self, folder: Path, document: StoredDocument) -> bool:
        origin, ours = (
            Path(os.path.normpath(folder / (document.origin or ""))),
            self._worklist.folder,
        )
        query = "SELECT origin FROM unmatched JOIN leaving USING (name) WHERE id = ? AND is_missing"
        return any(
            origin.is_relative_to(ours) or os.path.normpath(ours / (own or "")) == str(origin)
            for (own,) in self._database.rows(query, document.id)
        )

    def prune(self, remove_file: Callable[[str], object]) -> None:
        """Each step can be taken again after a kill, since the record's own comes last."""
        for ledger, path in self.reports():
            ledger.remove(path)
            log.warning("Removed %s, which may show a pruned document. Make it again.", path)
        corrections = 0
        for document in self.documents():
            for output in self._record.outputs(document.name).values():
                for file in output.files:
                    remove_file(file)
            if self._checkers:
                corrections += remove_corrections(self._record.folder, document.name)
            self._record.forget_document(document.name)
        if self.missing:
            also = f", with {corrections:,} correction(s) of them" if corrections else ""
            log.info(
                "Removed %s document(s) that the inputs no longer have%s.",
                f"{self.missing:,}",
                also,
            )

    # A renamed file is a missing document and a new one, but a person's work on it is not lost.

    def _corrections(self, name: str) -> list[Path]:
        paths = (correction_path(self._record.folder, each, name) for each in self._checkers)
        return list(filter(Path.is_file, paths))

    def adopt_corrected(self, options: ReadOptions) -> None:
        """Take a new input for a missing document that was corrected, if their texts are equal."""
        corrected: dict[int, str] = {}
        for document in self.documents("is_missing") if self._checkers else ():
            for path in self._corrections(document.name):
                with suppress(ValueError, LookupError, TypeError):
                    corrected[hash(json.loads(path.read_bytes())["text"])] = document.name
        for task in self._worklist.where("document IS NULL") if corrected else ():
            if name := corrected.pop(_text_hash(task, options), None):
                statement = "UPDATE tasks SET document = ? WHERE rowid = ?"
                self._database.run(statement, name, task.number)
                self.missing -= self._database.run("DELETE FROM leaving WHERE name = ?", name)

    def move_corrections(self, name: str, new_name: str, task: Task, id: str) -> None:
        for checker in self._checkers:
            old, new = (correction_path(self._record.folder, checker, n) for n in (name, new_name))
            with suppress(FileNotFoundError, ValueError):
                fields = json.loads(old.read_bytes())
                # A correction holds a copy of the analysis that it started from.
                for version in filter(None, [fields, fields.get("review", {}).get("model")]):
                    metadata = version.get("metadata", {}).items()
                    others = {key: value for key, value in metadata if key not in _PLACE}
                    version |= {"id": id, "metadata": others | task.found.place}
                write_atomically(new, json_line(fields))
                if not old.samefile(new):
                    old.unlink()
                    with suppress(OSError):
                        for parent in old.relative_to(self._record.folder).parents[:-1]:
                            (self._record.folder / parent).rmdir()


def _text_hash(task: Task, options: ReadOptions) -> int:
    with suppress(Exception):  # It will fail in its turn.
        return hash(read_document(task.found, options).text)
    return 0
