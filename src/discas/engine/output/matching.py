"""Comparing a run's inputs with a folder's documents: which are the same, and which are gone."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Final

from discas.core.reader_writer import ReadOptions
from discas.engine.inputs.discovery import read_document
from discas.engine.inputs.splits import ALL
from discas.engine.output.record import Record
from discas.engine.output.stored import StoredDocument
from discas.engine.output.worklist import Worklist

# What an input has in common with a stored document besides its id, from the surest evidence down.
# ?2 is the input's file, ?3 its place and ?4 its content.
_SAME_FILE: Final = "file = ?2 AND file != ''"
_EVIDENCE: Final = (
    f"{_SAME_FILE} AND place = ?3 AND content = ?4",
    f"{_SAME_FILE} AND place = ?3",
    _SAME_FILE,
    "place = ?3 AND content = ?4",
    "place = ?3 AND origin IS NULL",
)
# Only if other documents show that the corpus has moved.
_MOVED_AND_EDITED: Final = "place = ?3 AND is_gone"


class Matching:
    """Creating one gives each task the name of its stored document. The record is not changed."""

    def __init__(
        self, record: Record, worklist: Worklist, options: ReadOptions, has_folder_input: bool
    ) -> None:
        self._record, self._worklist, self._options = record, worklist, options
        self._database = record.database
        self._real = lru_cache(maxsize=8)(self._real_path)
        self._holder = lru_cache(maxsize=8)(self._holder_of)
        self._was_read = lru_cache(maxsize=8)(self._is_among_inputs)
        self._has_moved = self._repeats_first_release = False
        self._has_folder_input = has_folder_input
        self._database.executescript(
            """
            CREATE TABLE main.unmatched (
                name UNIQUE, id, place, source_id, origin, content, file, is_gone
            );
            CREATE INDEX main.by_file ON unmatched (source_id, file, place, content);
            CREATE INDEX main.by_place ON unmatched (source_id, place, content);
            CREATE INDEX main.by_id ON unmatched (id);
            """
        )
        for document in record.documents():
            origin = document.origin
            facts = self._real(origin or ""), bool(origin and not self._holder(origin))
            self._database.run(
                "INSERT INTO unmatched VALUES (?,?,?,?,?,?,?,?)", *document[:6], *facts
            )
        if self._any_unmatched():
            self._match_all()

    def _any_unmatched(self) -> bool:
        return bool(self._database.value("SELECT 1 FROM unmatched"))

    def _real_path(self, origin: str) -> str:
        return origin and os.path.realpath(self._worklist.folder / origin)

    def _holder_of(self, origin: str) -> Path | None:
        """The file that an origin names or, as with a ZIP, lies in. None if it is gone."""
        path = Path(os.path.normpath(self._worklist.folder / origin))
        if os.path.exists(path):  # noqa: PTH110
            return path
        return next(filter(os.path.isfile, path.parents), None)

    def _match_all(self) -> None:
        for evidence in _EVIDENCE:
            self._match(evidence)
        if self._has_moved:
            self._match(_MOVED_AND_EDITED)
        self._match_in_place()

    def _any_task(self, column: str, value: str) -> bool:
        self._database.run(f"CREATE INDEX IF NOT EXISTS main.task_{column} ON tasks ({column})")
        return bool(self._database.value(f"SELECT 1 FROM tasks WHERE {column} = ?", value))

    def _open_tasks(self) -> Iterator[tuple[int, str, str, str, str]]:
        if self._any_unmatched():
            columns = "rowid, source_id, place, origin, content"
            yield from self._database.pages(columns, "tasks", "document IS NULL")

    def _match(self, evidence: str) -> None:
        query = (
            "SELECT name, id, place, origin, content, is_gone, ?4 FROM unmatched "
            f"WHERE source_id = ?1 AND {evidence} ORDER BY rowid LIMIT 1"
        )
        for task, source_id, place, origin, content in self._open_tasks():
            rows = self._database.rows(query, source_id, self._real(origin), place, content)
            for name, id, old_place, old_origin, old_content, is_gone, _ in rows:
                if content != old_content and id != source_id and self._has_other_id(task, id):
                    continue
                self._has_moved |= bool(is_gone)
                self._repeats_first_release |= old_origin is None
                # A copy of an input does not take its place for as long as the input is there.
                is_copy = old_origin and not is_gone and not self._was_read(old_origin)
                kept_place = old_place if old_place.endswith(f"/{place}") else place
                self._assign(task, name, kept_place, old_origin if is_copy else origin)

    def _has_other_id(self, number: int, id: str) -> bool:
        """The id inside a file may have changed, and it then holds another document."""
        (task,) = self._worklist.where(f"rowid = {number}")
        with suppress(Exception):  # It will fail in its turn.
            return read_document(task.found, self._options).id != id
        return False

    def _assign(self, task: int, name: str, place: str, origin: str) -> None:
        statement = "UPDATE tasks SET document = ?, place = ?, origin = ? WHERE rowid = ?"
        self._database.run(statement, name, place, origin, task)
        self._database.run("DELETE FROM unmatched WHERE name = ?", name)

    def _match_in_place(self) -> None:
        """An output that is converted in its own folder stands for the document that it holds."""
        for task, source_id, place, origin, _ in self._open_tasks():
            path = Path(self._real(origin))
            if not path.is_relative_to(self._worklist.folder):
                continue
            file = path.relative_to(self._worklist.folder).as_posix()
            if self._record.stored_file(file) and (name := self._owner(file, source_id)):
                self._assign(task, name, place, origin)
                self._database.run("UPDATE tasks SET is_in_place = 1 WHERE rowid = ?", task)

    def _owner(self, file: str, id: str) -> str | None:
        name = file
        while name := name.rpartition(".")[0]:
            is_free = self._database.value("SELECT 1 FROM unmatched WHERE name = ?", name)
            if is_free and any(file in each.files for each in self._record.outputs(name).values()):
                return name
        owner: str | None = self._database.value("SELECT name FROM unmatched WHERE id = ?", id)
        return owner

    def others(self) -> Iterator[StoredDocument]:
        """The folder's documents that are not among the run's."""
        for (name,) in self._database.pages("name", "unmatched"):
            yield from filter(None, [self._record.document(name)])

    def is_missing(self, document: StoredDocument) -> bool:
        """Whether one of `others` has lost its source, and is not merely of other inputs."""
        if document.origin is None:
            # The journal of discas 0.1 is of one run, and does not say where its inputs lay.
            return (
                (self._repeats_first_release and self._has_folder_input)
                or self._any_task("place", document.place)
                or self._any_task("source_id", document.source_id)
            )
        return self.is_accounted_for(document.origin) if document.origin else False

    def is_accounted_for(self, origin: str) -> bool:
        """Whether an input is gone, or else this run has all that it now holds."""
        if not (holder := self._holder(origin)):
            return True
        if self._options.split not in (None, ALL):
            # The other splits of a corpus folder or ZIP are still there.
            is_whole = holder.suffix.lower() != ".zip" and self._worklist.is_input(holder)
            return is_whole or self._any_task("origin", origin)
        return self._was_read(origin)

    def _is_among_inputs(self, origin: str) -> bool:
        holder = self._holder(origin)
        return bool(holder and any(map(self._worklist.is_input, (holder, *holder.parents))))
