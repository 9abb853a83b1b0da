"""Writing into a folder, beside what earlier runs and the user have put there.

A folder holds each document once. When a document changes, so do all of its formats.
"""

import errno
import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from pathlib import Path, PurePosixPath
from typing import Final

from discas.core.errors import ConfigurationError, InputError
from discas.core.reader_writer import Rendered
from discas.engine.config.specs import ComponentSpec
from discas.engine.fingerprints import components_digest, digest
from discas.engine.inputs.discovery import REPORT
from discas.engine.output.formats import HeldFormats, collection_files, stored_format, writer_of
from discas.engine.output.ledger import Ledger, refuse
from discas.engine.output.matching import Matching
from discas.engine.output.names import companions, file_name, own_patterns, safe_name
from discas.engine.output.outputs import Losses, Output, Parts, files_by_pattern, written_twice
from discas.engine.output.pruning import Pruning
from discas.engine.output.record import Record
from discas.engine.output.stored import StoredDocument, StoredOutput
from discas.engine.output.worklist import Task, Worklist
from discas.engine.workers.job import Job, Outcome

# What is wrong with one file's name. Any other fault, such as a full disk, ends the run.
_NAME_FAULTS: Final = (errno.ENAMETOOLONG, errno.EISDIR, errno.ENOTDIR, errno.EEXIST, errno.EINVAL)

log = logging.getLogger("discas")


class FolderOutput(Output):
    """Creating one compares the run with the folder. Nothing changes until the first outcome.

    Raises:
        ConfigurationError: If documents have lost their source, and neither `prune` nor
            `keep_missing` says what to do.
    """

    def __init__(
        self,
        worklist: Worklist,
        record: Record,
        job: Job,
        *,
        has_folder_input: bool,
        overwrite: bool,
        prune: bool,
        keep_missing: bool,
    ) -> None:
        self.folder, self.job, self._keeps_missing = record.folder, job, keep_missing
        self.ledger = Ledger(self.folder, "run", overwrite, record)
        self.shared_ledger = Ledger(self.folder, "collection", overwrite, record)
        self._held = HeldFormats(record)
        self._matching = Matching(record, worklist, job.options, has_folder_input)
        self.pruning = Pruning(record, worklist, self._matching, self._held)
        self.requested = [writer.id for writer in job.spec.writers]
        earlier = self._earlier_formats(record)
        if self.pruning.missing and not (prune or keep_missing):
            raise self.pruning.refusal()
        if keep_missing:
            self.pruning.keep_missing()
        self.pruning.adopt_corrected(job.options)
        super().__init__(worklist, record, [*job.spec.writers, *earlier])
        self._spare_inputs(n for n, id in self.collection_files.items() if id in self.requested)
        # These read every model and source file.
        self._stages = replace(job, spec=replace(job.spec, writers=())).fingerprint()
        self._readers = {id: components_digest([each]) for id, each in worklist.readers.items()}
        self._writer_digests = {id: components_digest([f]) for id, f in self.formats.items()}
        self._first_position = 0
        self._changed_formats: set[str] = set()
        self._has_begun = False

    def _earlier_formats(self, record: Record) -> list[ComponentSpec]:
        """The formats that the run does not name, but in which the folder has its documents."""
        others = {id: f for id, f in record.formats().items() if id not in self.requested}
        matched = record.database.pages(
            "document", "tasks", "document NOT NULL AND NOT is_in_place"
        )
        missing = (document.name for document in self.pruning.documents("is_missing"))
        held: set[str] = set()
        for name in chain((name for (name,) in matched), missing):
            if held == others.keys():
                break
            outputs = record.outputs(name)
            held.update(id for id in others.keys() & outputs if self._held.holds(outputs[id]))
        return list(filter(None, (writer_of(others[id]) for id in sorted(held))))

    def _spare_inputs(self, names: Iterable[str]) -> None:
        for path in filter(self.worklist.is_input, map(self.record.path, names)):
            raise ConfigurationError(_over_input(path))

    # Names.

    def start_naming(self) -> None:
        super().start_naming()
        for document in self.record.documents():
            if not self.pruning.is_leaving(document.name):
                files = (f for o in self.record.outputs(document.name).values() for f in o.files)
                for file in (f"/{document.name}", *files):
                    self.names.reserve(document.name, [file])

    def name(self, task: Task, document_id: str, patterns: list[str]) -> str:
        """A document keeps the name that an earlier run gave it."""
        earlier = self.record.document(task.document) if task.document else None
        if earlier and earlier.id == document_id:
            stays = task.is_in_place or PurePosixPath(earlier.name).parent == task.found.folder
            if stays and self.names.reserve_name(earlier.name, earlier.name, patterns):
                return earlier.name
        return super().name(task, document_id, patterns)

    # What is up to date.

    def _analysis(self, task: Task) -> str:
        reader = task.found.reader and self._readers[task.found.reader.id]
        return digest([self._stages, reader, task.source, task.found.place])

    def stored_outputs(self, task: Task) -> dict[str, StoredOutput]:
        return self.record.outputs(task.document) if task.document else {}

    def _is_current(self, task: Task, output: StoredOutput) -> bool:
        made_by = self._analysis(task), self._writer_digests[output.format]
        is_whole = all(self.record.path(file).is_file() for file in output.files)
        return is_whole and (output.analysis, output.writer) == made_by

    def leaves_alone(self, task: Task, format: str, output: StoredOutput | None) -> bool:
        """Whether a document's output in some format stays as it is."""
        if format in self.requested:
            return False
        if task.is_in_place or output is None or output.source != task.source:
            return task.is_in_place
        # It is true to the input. `convert` does not undo an analysis, nor any run an edit.
        return (
            format not in self.writers
            or (output.is_analysed and not self.job.spec.stages)
            or self._is_current(task, output)
            or any(self.ledger.objection(self.record.path(file)) for file in output.files)
        )

    def up_to_date(self, task: Task) -> Losses | None:
        stored = self.stored_outputs(task)
        is_done = all(id in stored and self._is_current(task, stored[id]) for id in self.requested)
        others = (self.writers.keys() | stored) - set(self.requested)
        if is_done and all(self.leaves_alone(task, id, stored.get(id)) for id in others):
            return {id: stored[id].losses for id in self.requested}
        return None

    # Changes.

    def _begin(self) -> None:
        """From here until `finish`, the record says that the folder's run is unfinished."""
        if self._has_begun:
            return
        self.record.make_lasting()
        self._has_begun, database = True, self.record.database
        database.executescript(
            """
            PRAGMA record.journal_mode = TRUNCATE;
            CREATE INDEX main.task_document ON tasks (document);
            INSERT OR IGNORE INTO unfinished SELECT '' UNION SELECT origin FROM tasks;
            """
        )
        for format in self.requested:
            self._note_change(format)
        self.pruning.prune(self._remove_own)
        database.run(
            "UPDATE documents SET (origin, place, source_id) = "
            "(SELECT origin, place, source_id FROM tasks WHERE document = name) "
            "WHERE name IN (SELECT document FROM tasks WHERE NOT is_in_place)"
        )
        # The documents are in input order if this run has them all, and else as they first came.
        if self.pruning.staying:
            self._first_position = database.value("SELECT max(position) FROM documents")
        else:
            task = "SELECT rowid FROM tasks WHERE document = name"
            database.run(f"UPDATE documents SET position = ({task})")
        database.commit()

    def _note_change(self, format: str) -> None:
        if format not in self._changed_formats:
            self._changed_formats.add(format)
            self.record.put_format(stored_format(self.formats[format]))
            if format not in self.requested:
                log.info("Writing %s too, since the folder holds these documents so.", format)

    def add(self, task: Task, outcome: Outcome) -> Losses:
        self._begin()
        stored = self.stored_outputs(task)
        left = {
            id for id in {*stored, *self.writers} if self.leaves_alone(task, id, stored.get(id))
        }
        rendered = {id: each for id, each in outcome.rendered.items() if id not in left}
        patterns = own_patterns(files_by_pattern(rendered.values()))
        name = self.name(task, outcome.id, patterns)
        files = self._placed(task, name, rendered)
        plain = str(task.found.folder / safe_name(outcome.id))
        if patterns and name not in (plain, task.document):
            outcome.notices.append(f"the name {outcome.id} is taken, so it is written as {name}.")
        analysis, beside = self._analysis(task), companions(files)
        kept = {
            id: output
            for id, output in stored.items()
            if id in left
            and self._held.holds(output)
            and (output.analysis == analysis or not set(beside) & set(output.files))
        }
        kept_files = {file for output in kept.values() for file in output.files}
        earlier_files = (file for id in stored if id not in kept for file in stored[id].files)
        stale = [
            f for f in dict.fromkeys([*earlier_files, *beside]) if f not in {*files, *kept_files}
        ]
        try:
            refuse(self.ledger.obstacles(self.own_paths([*files, *stale], files)), InputError)
            outcome.notices += self._clear_away(self.own_paths(stale), self.ledger)
            self._forget_absent(stale)
            with self.record.writing(files, "run"):
                gone = stored.keys() - kept.keys() - rendered.keys()
                self._enter(task, outcome.id, name, rendered, gone, analysis)
        except OSError as error:
            if error.errno not in _NAME_FAULTS:
                raise
            # It fails as a whole, even if some of its files have appeared.
            for output in (o for o in self.record.outputs(name).values() if o.format in rendered):
                with suppress(OSError):
                    self._remove_output(name, output)
                self.record.forget_output(name, output.format)
            path = error.filename2 or error.filename
            raise InputError(f"cannot write {path}: {error.strerror}.") from None
        for output in (output for output in kept.values() if output.analysis != analysis):
            for path in self.own_paths(f for f in output.files if files.keys() & companions([f])):
                outcome.notices.append(f"{path} is of another analysis. Write it again too.")
        return {id: each.losses for id, each in rendered.items()}

    def _placed(self, task: Task, name: str, rendered: Mapping[str, Rendered]) -> dict[str, bytes]:
        files = {
            file_name(pattern, name): (
                self.writers[id].placed(content, name) if own_patterns([pattern]) else content
            )
            for id, each in rendered.items()
            for pattern, content in each.files.items()
        }
        for file, _ in self.announced(task):
            if file in files:
                raise written_twice(file)
        for path in filter(self.worklist.is_input, map(self.record.path, files)):
            raise InputError(_over_input(path))
        return files

    def _enter(
        self,
        task: Task,
        id: str,
        name: str,
        rendered: Mapping[str, Rendered],
        gone: set[str],
        analysis: str,
    ) -> None:
        earlier = self.record.document(task.document) if task.document else None
        position = earlier.position if earlier else self._first_position + task.number
        facts = task.place, task.found.source.id, task.origin, task.content
        document, source = StoredDocument(name, id, *facts, position), task.source
        if earlier and task.is_in_place:
            document = earlier._replace(name=name, id=id)
            source = next((each.source for each in self.stored_outputs(task).values()), "")
        if earlier and (earlier.name, earlier.id) != (name, id):
            self.pruning.move_corrections(earlier.name, name, task, id)
            self.record.rename_document(earlier.name, name)
        self.record.put_document(document)
        for format in gone:
            self.record.forget_output(name, format)
        for format, each in rendered.items():
            self._note_change(format)
            files = [file_name(pattern, name) for pattern in own_patterns(each.files)]
            made_by = analysis, self._writer_digests[format], bool(self.job.spec.stages)
            output = StoredOutput(format, name, files, source, *made_by, each.losses)
            self.record.put_output(name, output, each.part)

    def withdraw(self, task: Task) -> None:
        """What earlier runs wrote for it stays only if its input is still the same."""
        self._begin()
        for output in () if task.is_in_place else self.stored_outputs(task).values():
            if task.document and output.source != task.source:
                self._remove_output(task.document, output)
        self.record.database.commit()

    def _remove_output(self, document: str, output: StoredOutput) -> None:
        for file in output.files:
            self._remove_own(file)
        self.record.forget_output(document, output.format)

    def own_paths(self, names: Iterable[str], wanted: Iterable[str] = ()) -> Iterator[Path]:
        """Those that exist, but no input, nor a file that a collection took over unless wanted."""
        for name in names:
            path = self.record.path(name)
            if os.path.lexists(path) and not self.worklist.is_input(path):
                known = self.record.stored_file(name)
                if name in wanted or not known or known.command == "run":
                    yield path

    def _remove_own(self, name: str) -> None:
        for own in self.own_paths([name]):
            self.ledger.check([own])
            self.record.remove(name)
        self._forget_absent([name])

    def _forget_absent(self, names: Iterable[str]) -> None:
        for name in names:
            if not os.path.lexists(self.record.path(name)):
                self.record.remove(name)

    def _clear_away(self, stale: Iterable[Path], ledger: Ledger) -> Iterator[str]:
        """Remove files that would be read with a new one. The user's only get another name."""
        for path in filter(Path.is_file, stale):
            if ledger.objection(path):
                names = (path.with_name(f"{path.name}.old{n or ''}") for n in count())
                aside = path.rename(next(name for name in names if not os.path.lexists(name)))
                yield f"{path} does not belong to the new output, so it is now {aside.name}."
            else:
                self.record.remove(path.relative_to(self.folder).as_posix())
                yield f"{path} was of an earlier analysis, so it is removed."

    def finish(self) -> None:
        self._begin()
        for id, format in self.record.formats().items():
            if format.is_outdated:
                writer = self.formats.get(id) or writer_of(format)
                self._collect(id, writer if self._is_wanted(id) else None)
                self.record.put_format(format._replace(is_outdated=False))
        database = self.record.database
        database.run(
            "DELETE FROM unfinished WHERE origin = '' OR origin IN (SELECT origin FROM tasks)"
        )
        for (origin,) in database.pages("origin", "unfinished"):
            if self._matching.is_accounted_for(origin):
                database.run("DELETE FROM unfinished WHERE origin = ?", origin)
        if origin := database.value("SELECT origin FROM unfinished"):
            fate = "Finish it with --resume, or accept it as it is with --keep-missing."
            if self._keeps_missing:
                fate = "What it wrote is kept as it is."
                database.run("DELETE FROM unfinished")
            file = os.path.normpath(self.worklist.folder / origin)
            log.warning("warning: an earlier run, on %s among others, did not end. %s", file, fate)
        database.commit()

    def _is_wanted(self, format: str) -> bool:
        return format in self.writers or self._held.has_collection(format)

    def _collect(self, format: str, spec: ComponentSpec | None) -> None:
        """Write a format's collection files anew. Without its writer, they can only be removed."""
        earlier, written = collection_files(self.record, format), []
        writer = self.writers.get(format) or (spec and spec.create())
        for name, pieces in writer.collect(Parts(self.record, format)) if writer else ():
            self._spare_inputs([name])
            self._check_collection(self.record.path(name))
            self.record.write({name: pieces}, "collection", format)
            written.append(name)
        if writer:
            earlier = self.record.files_of("collection", format)
        names = [
            name for name in dict.fromkeys([*earlier, *companions(written)]) if name not in written
        ]
        stale = [path for path in map(self.record.path, names) if not self.worklist.is_input(path)]
        self.shared_ledger.check(stale)
        for notice in self._clear_away(stale, self.shared_ledger):
            log.warning("warning: %s", notice)
        self._forget_absent(names)

    def _check_collection(self, path: Path) -> None:
        """It was free when the run began, but may have been opened or edited since."""
        try:
            self.shared_ledger.check([path])
        except ConfigurationError as error:
            raise ConfigurationError(f"{error} With --resume, no document is redone.") from None

    def conclude(self, failures: Iterator[str]) -> Path | None:
        if not self._has_begun:
            return None
        self.record.database.rollback()
        path, first = self.folder / REPORT, next(failures, None)
        # The failures are on standard error too, so the user's notes in this file stop no run.
        is_free = not (self.worklist.is_input(path) or any(self.ledger.obstacles([path])))
        if is_free and first is not None:
            lines = (f"{line}\n".encode() for line in chain([first], failures))
            self.record.write({REPORT: lines}, "run")
        elif is_free:
            self.record.remove(REPORT)
        self.record.rewrite()
        return path if is_free and first is not None else None


def _over_input(path: Path) -> str:
    return f"the output {path} would replace an input. Choose another folder with -o."
