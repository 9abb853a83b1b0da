"""Running a job over any number of documents."""

import logging
import sqlite3
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic
from typing import Final

from discas.core.errors import ConfigurationError, DiscasError, InputError
from discas.engine.failures import explain, no_exit
from discas.engine.inputs.discovery import Finder, Found, check_exist
from discas.engine.output.folder import FolderOutput
from discas.engine.output.obstacles import refuse_obstacles
from discas.engine.output.outputs import Losses, Output, StreamOutput
from discas.engine.output.record import Record, unreadable
from discas.engine.output.terminal import fitted_to_terminal
from discas.engine.output.worklist import Task, Worklist
from discas.engine.output.workspace import workspace
from discas.engine.summary import Summary
from discas.engine.workers.executors import Executor, InProcess, LocalProcesses, default_workers
from discas.engine.workers.job import Job, Outcome
from discas.formats.tables.metadata import MetadataTable
from discas.storage.files import is_held_open
from discas.system.terminal_text import printable

log = logging.getLogger("discas")

# Short documents travel together, since a trip to a worker takes longer than they do.
_BATCH_DOCUMENTS: Final = 64
_BATCH_BYTES: Final = 16_000
# Outcomes are taken in input order; this many keep a worker busy behind a long document.
_BATCHES_AHEAD: Final = 12
_QUIET_SECONDS: Final = 5


@dataclass(frozen=True)
class Execution:
    """How a job runs, and how it treats its folder. None of it changes a document's outputs."""

    workers: int | None = None
    """None leaves it to `default_workers`."""
    scheduler: str | None = None
    resume: bool = False
    progress: Callable[[Summary], object] | None = None
    overwrite: bool = False
    prune: bool = False
    keep_missing: bool = False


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
            record = stack.enter_context(closing(Record(folder or scratch, scratch / "tables")))
            worklist = Worklist(record.database, folder or scratch)
            finder = Finder(job.spec, job.options, scratch, folder, table)
            finder.on_open = worklist.add_input
            finder.skips_results = True
            progress(summary)
            _list(finder.find(inputs), worklist, summary, progress)
            given = (reader.create().provides for reader in worklist.readers.values())
            job = replace(job, given=frozenset().union(*given))
            if worklist.total:
                job.pipeline()
            output: Output
            if folder:
                output = _folder_output(job, inputs, worklist, record, how)
                summary.pruned = output.pruning.missing
            else:
                output = StreamOutput(worklist, record, job.spec.writers)
            if not (worklist.total or summary.pruned):
                raise InputError("no documents were found. Check the input, --split and --from.")
            summary.is_listed = True
            progress(summary)
            job = replace(job, spec=replace(job.spec, writers=tuple(output.formats.values())))
            _Run(output, summary, progress).complete(job, how)
    except (OSError, sqlite3.DatabaseError) as error:
        if folder is None and isinstance(error, OSError):
            raise
        raise _cannot_write(error, folder) from None
    for name, losses in summary.losses.items():
        log.warning("%s cannot hold: %s.", name, "; ".join(losses))
    return summary


def _list(
    documents: Iterator[Found],
    worklist: Worklist,
    summary: Summary,
    progress: Callable[[Summary], object],
) -> None:
    last_report = monotonic()
    for found in documents:
        worklist.add(found)
        summary.total = worklist.total
        progress(summary)
        if monotonic() - last_report >= _QUIET_SECONDS:
            last_report = monotonic()
            if worklist.total > _BATCH_DOCUMENTS:
                log.info("Found %s documents so far.", f"{worklist.total:,}")


def _folder_output(
    job: Job, inputs: Sequence[Path], worklist: Worklist, record: Record, how: Execution
) -> FolderOutput:
    output = FolderOutput(
        worklist,
        record,
        job,
        has_folder_input=any(path.is_dir() for path in inputs),
        overwrite=how.overwrite,
        prune=how.prune,
        keep_missing=how.keep_missing,
    )
    refuse_obstacles(output, how.resume)
    return output


def _cannot_write(error: OSError | sqlite3.DatabaseError, folder: Path | None) -> DiscasError:
    cause = f"{getattr(error, 'strerror', None) or error}."
    if isinstance(error, OSError) and is_held_open(error):
        cause = explain(error)
    elif folder and not isinstance(error, OSError | sqlite3.OperationalError):
        return unreadable(folder, error)
    return DiscasError(
        f"cannot write: {cause} What is finished is whole. When that is mended, run the same "
        "command with --resume.",
        folder,
    )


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
    if how.prune and how.keep_missing:
        raise ConfigurationError("give --prune or --keep-missing, not both.")
    if folder is None and (how.prune or how.keep_missing):
        raise ConfigurationError("--prune and --keep-missing are about a folder: add -o DIR.")
    if folder is None and len(job.spec.writers) > 1:
        raise ConfigurationError("several formats need a folder: add -o DIR.")
    if folder and folder.is_dir() and any(p.is_dir() and p.samefile(folder) for p in inputs):
        raise ConfigurationError(
            "this is both input and output, so a later run would read what this one writes. "
            "Choose another folder with -o; one inside it will do.",
            folder,
        )


def _executor(job: Job, how: Execution, worklist: Worklist) -> Executor:
    if how.scheduler:
        from discas.engine.workers.cluster import Cluster

        return Cluster(job, how.scheduler)
    used = [*worklist.readers.values(), *job.spec.components, *job.spec.writers]
    workers = how.workers or default_workers(used, worklist.total)
    if workers > 1:
        return LocalProcesses(job, min(workers, worklist.total))
    return InProcess(job)


class _Run:
    def __init__(
        self, output: Output, summary: Summary, progress: Callable[[Summary], object]
    ) -> None:
        self.output, self.summary, self.progress = output, summary, progress
        self.worklist, self.database = output.worklist, output.worklist.database
        self.database.executescript("CREATE TABLE main.failures (line)")

    def complete(self, job: Job, how: Execution) -> None:
        try:
            if self.worklist.total:
                with closing(_executor(job, how, self.worklist)) as executor:
                    self._drive(executor, how.resume)
            self.output.finish()
        except BaseException:
            with suppress(OSError, sqlite3.Error, DiscasError):
                self._conclude()
            raise
        self._conclude()

    def _drive(self, executor: Executor, resume: bool) -> None:
        waiting: deque[tuple[list[Task], Callable[[], list[Outcome]]]] = deque()

        def take_oldest() -> None:
            batch, outcomes = waiting.popleft()
            for task, outcome in zip(batch, outcomes(), strict=True):
                self._take(task, outcome)

        alone = isinstance(executor, InProcess)
        share = self.worklist.total // (executor.size() * _BATCHES_AHEAD)
        most = max(1, min(share, _BATCH_DOCUMENTS))
        if isinstance(executor, InProcess):
            most = _BATCH_DOCUMENTS if executor.worker.pipeline.is_bundled else 1
        for batch in self._batches(most, resume):
            waiting.append((batch, executor.submit([task.found for task in batch])))
            while len(waiting) > (0 if alone else executor.size() * _BATCHES_AHEAD):
                take_oldest()
        while waiting:
            take_oldest()

    def _batches(self, most: int, resume: bool) -> Iterator[list[Task]]:
        batch: list[Task] = []
        for task in self.worklist:
            if resume and (losses := self.output.up_to_date(task)) is not None:
                self.summary.up_to_date += 1
                self._note(losses)
                self.progress(self.summary)
                continue
            batch.append(task)
            if len(batch) >= most or sum(each.size for each in batch) >= _BATCH_BYTES:
                yield batch
                batch = []
        if batch:
            yield batch

    def _note(self, losses: Losses) -> None:
        for format, lost in losses.items():
            if lost:
                self.summary.losses[format].update(lost)

    def _take(self, task: Task, outcome: Outcome) -> None:
        if outcome.error is None:
            try:
                with outcome.timing("write"):
                    self._note(self.output.add(task, outcome))
            except InputError as error:
                outcome.error = str(error)
        for notice in outcome.notices:
            log.warning("warning: %s", task.found.locate(notice))
        if outcome.error is None:
            self.summary.written += 1
        else:
            message = printable(" ".join(task.found.locate(outcome.error).splitlines()))
            log.error("error: %s", message)
            self.database.run("INSERT INTO failures VALUES (?)", message)
            self.output.withdraw(task)
            self.summary.failed += 1
        self.summary.words += outcome.words
        for step, seconds in outcome.seconds.items():
            self.summary.seconds[step] += seconds
        self.progress(self.summary)

    def _conclude(self) -> None:
        lines = (line for (line,) in self.database.pages("line", "failures"))
        self.summary.report = self.output.conclude(lines)
