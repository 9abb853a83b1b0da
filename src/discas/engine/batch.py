"""Running a job over any number of documents."""

import logging
import sqlite3
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final

from discas.core.errors import ConfigurationError, DiscasError, InputError
from discas.engine.failures import no_exit
from discas.engine.fingerprints import components_digest, digest
from discas.engine.inputs.discovery import Finder, check_exist
from discas.engine.output.folder import FolderOutput
from discas.engine.output.foresight import refuse_obstacles
from discas.engine.output.journal import Entry, Journal
from discas.engine.output.ledger import Ledger
from discas.engine.output.outputs import Output, Stamp, StreamOutput
from discas.engine.output.plan import Plan, Planned, scratch_database
from discas.engine.output.released import JOURNAL
from discas.engine.output.terminal import fitted_to_terminal
from discas.engine.output.workspace import workspace
from discas.engine.summary import Summary
from discas.engine.workers.executors import Executor, InProcess, LocalProcesses, default_workers
from discas.engine.workers.job import Job, Outcome
from discas.formats.tables.metadata import MetadataTable
from discas.system.terminal_text import printable

log = logging.getLogger("discas")

# Short documents travel together, since a trip to a worker takes longer than they do.
_BATCH_DOCUMENTS: Final = 32
_BATCH_BYTES: Final = 16_000
# Outcomes are taken in input order; this many keep a worker busy behind a long document.
_BATCHES_AHEAD: Final = 12

_Batch = list[tuple[Planned, Stamp]]


@dataclass(frozen=True)
class Execution:
    """How a job runs. None of it changes the outputs."""

    workers: int | None = None
    """None leaves it to `default_workers`."""
    scheduler: str | None = None
    resume: bool = False
    progress: Callable[[Summary], object] | None = None
    overwrite: bool = False


def run_job(
    job: Job,
    inputs: Sequence[Path],
    folder: Path | None,
    how: Execution,
    metadata: Path | None = None,
) -> Summary:
    """A bad document is logged and counted. Only a fault of the whole run is raised."""
    _check_call(job, inputs, folder, how)
    if folder is None:
        job = replace(job, spec=fitted_to_terminal(job.spec))
    table = MetadataTable(metadata, job.options.encoding) if metadata else None
    summary, progress = Summary(), how.progress or (lambda summary: None)
    try:
        with no_exit(), ExitStack() as stack:
            scratch = stack.enter_context(workspace(folder))
            database = stack.enter_context(closing(scratch_database(scratch / "plan")))
            plan = Plan(database, folder or scratch)
            for found in Finder(job.spec, job.options, scratch, folder, table).find(inputs):
                plan.add(found)
                summary.total = plan.total
                progress(summary)
            if not plan.total:
                raise InputError("no documents were found. Check the input, --split and --from.")
            given = (reader.create().provides for reader in plan.readers.values())
            job = replace(job, given=frozenset().union(*given))
            job.pipeline()
            ledger = folder and Ledger(folder, "run", how.overwrite)
            journal = Journal((folder or scratch) / JOURNAL, plan)
            stack.callback(journal.close)
            writers = {writer.id: writer.create() for writer in job.spec.writers}
            output = (
                FolderOutput(plan, journal, writers, ledger)
                if ledger
                else StreamOutput(plan, journal, writers)
            )
            run = _Run(job, plan, output, summary, progress)
            if isinstance(output, FolderOutput):
                refuse_obstacles(output, job.options, lambda p: how.resume and run.is_done(p))
                output.begin()
            executor = stack.enter_context(closing(_executor(job, how, plan)))
            try:
                run.drive(executor, how.resume)
                output.finish()
            except BaseException:
                with suppress(OSError, sqlite3.Error):
                    run.write_report()
                raise
            run.write_report()
    except (OSError, sqlite3.OperationalError) as error:
        if folder is None and isinstance(error, OSError):
            raise
        cause = getattr(error, "strerror", None) or error
        raise DiscasError(
            f"cannot write: {cause}. What is finished is whole. When that is mended, run the same "
            "command with --resume.",
            folder,
        ) from None
    for name, losses in summary.losses.items():
        log.warning("%s cannot hold: %s.", name, "; ".join(losses))
    return summary


def _check_call(job: Job, inputs: Sequence[Path], folder: Path | None, how: Execution) -> None:
    check_exist(inputs)
    if not job.spec.writers:
        raise ConfigurationError("name a format to write with --to.")
    if how.workers is not None and how.workers < 1:
        raise ConfigurationError("--workers must be 1 or more.")
    if how.scheduler and (how.workers or 1) > 1:
        raise ConfigurationError("give --workers or --scheduler, not both.")
    if folder is None and how.resume:
        raise ConfigurationError("--resume needs the folder of the earlier run: add -o DIR.")
    if folder is None and len(job.spec.writers) > 1:
        raise ConfigurationError("several formats need a folder: add -o DIR.")
    if folder and folder.is_dir() and any(p.is_dir() and p.samefile(folder) for p in inputs):
        raise ConfigurationError(
            "this is both input and output, so a later run would read what this one writes. "
            "Choose another folder with -o; one inside it will do.",
            folder,
        )


def _executor(job: Job, how: Execution, plan: Plan) -> Executor:
    if how.scheduler:
        from discas.engine.workers.cluster import Cluster

        return Cluster(job, how.scheduler)
    used = [*plan.readers.values(), *job.spec.components, *job.spec.writers]
    workers = how.workers or default_workers(used, plan.total)
    if workers > 1:
        return LocalProcesses(job, min(workers, plan.total))
    return InProcess(job)


class _Run:
    def __init__(
        self,
        job: Job,
        plan: Plan,
        output: Output,
        summary: Summary,
        progress: Callable[[Summary], object],
    ) -> None:
        self.plan, self.output, self.summary, self.progress = plan, output, summary, progress
        self.stages_digest = self.writers_digest = ""
        self.reader_digests = dict.fromkeys(plan.readers, "")
        # These read every model and source file, and only a folder's results are ever resumed.
        if isinstance(output, FolderOutput):
            self.stages_digest = replace(job, spec=replace(job.spec, writers=())).fingerprint()
            self.writers_digest = components_digest(job.spec.writers)
            self.reader_digests = {name: components_digest([r]) for name, r in plan.readers.items()}
        plan.database.execute("CREATE TABLE failures (line TEXT)")

    def _stamp(self, planned: Planned) -> Stamp:
        reader = planned.found.reader and self.reader_digests[planned.found.reader.id]
        metadata = planned.found.place, planned.found.joined
        analysis = digest([self.stages_digest, reader, planned.content, metadata])
        return Stamp(analysis, digest([analysis, self.writers_digest]))

    def is_done(self, planned: Planned) -> bool:
        return self.output.up_to_date(planned, self._stamp(planned)) is not None

    def drive(self, executor: Executor, resume: bool) -> None:
        waiting: deque[tuple[_Batch, Callable[[], list[Outcome]]]] = deque()

        def take_oldest() -> None:
            batch, outcomes = waiting.popleft()
            for (planned, stamp), outcome in zip(batch, outcomes(), strict=True):
                self._take(planned, stamp, outcome)

        alone = isinstance(executor, InProcess)
        share = self.plan.total // (executor.size() * _BATCHES_AHEAD)
        most = 1 if alone else max(1, min(share, _BATCH_DOCUMENTS))
        for batch in self._batches(most, resume):
            waiting.append((batch, executor.submit([planned.found for planned, _ in batch])))
            while len(waiting) > (0 if alone else executor.size() * _BATCHES_AHEAD):
                take_oldest()
        while waiting:
            take_oldest()

    def _batches(self, most: int, resume: bool) -> Iterator[_Batch]:
        batch: _Batch = []
        for planned in self.plan:
            stamp = self._stamp(planned)
            if resume and (entry := self.output.up_to_date(planned, stamp)):
                if entry.origin != planned.origin:
                    self.output.journal.add(replace(entry, origin=planned.origin))
                self.summary.up_to_date += 1
                self._note_losses(entry)
                self.progress(self.summary)
                continue
            batch.append((planned, stamp))
            if len(batch) >= most or sum(each.size for each, _ in batch) >= _BATCH_BYTES:
                yield batch
                batch = []
        if batch:
            yield batch

    def _note_losses(self, entry: Entry) -> None:
        for writer, losses in entry.losses.items():
            self.summary.losses[writer].update(losses)

    def _take(self, planned: Planned, stamp: Stamp, outcome: Outcome) -> None:
        if outcome.error is None:
            try:
                with outcome.timing("write"):
                    self._note_losses(self.output.add(planned, stamp, outcome))
            except InputError as error:
                outcome.error = str(error)
        for notice in outcome.notices:
            log.warning("warning: %s", planned.found.locate(notice))
        if outcome.error is None:
            self.summary.written += 1
        else:
            message = printable(" ".join(planned.found.locate(outcome.error).splitlines()))
            log.error("error: %s", message)
            self.output.withdraw(planned.key)
            self.plan.database.execute("INSERT INTO failures VALUES (?)", (message,))
            self.summary.failed += 1
        self.summary.words += outcome.words
        for step, seconds in outcome.seconds.items():
            self.summary.seconds[step] += seconds
        self.progress(self.summary)

    def write_report(self) -> None:
        if self.summary.failed or self.summary.done == self.summary.total:
            lines = self.plan.database.execute("SELECT line FROM failures ORDER BY rowid")
            self.summary.report = self.output.report(line for (line,) in lines)
