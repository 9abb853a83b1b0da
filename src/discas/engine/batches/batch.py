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
from discas.core.files import atomic_file
from discas.core.printable import printable
from discas.engine.batches.executors import Executor, InProcess, LocalProcesses
from discas.engine.batches.fingerprints import components_digest, digest, source_digest
from discas.engine.batches.inputs import REPORT, Finder, check_exist
from discas.engine.batches.job import Job, Outcome
from discas.engine.batches.journal import JOURNAL, Entry, Journal
from discas.engine.batches.outputs import FolderOutput, Output, StreamOutput
from discas.engine.batches.plan import Plan, Planned, scratch_database
from discas.engine.batches.summary import Summary
from discas.engine.batches.workspace import workspace

log = logging.getLogger("discas")

# Short documents travel together, since a trip to a worker takes longer than they do.
_BATCH_DOCUMENTS: Final = 32
_BATCH_BYTES: Final = 16_000
# Outcomes are taken in input order; this many keep a worker busy behind a long document.
_BATCHES_AHEAD: Final = 12

_Batch = list[tuple[Planned, str]]


@dataclass(frozen=True)
class Execution:
    """How a job runs. None of it changes the outputs."""

    workers: int = 1
    scheduler: str | None = None
    resume: bool = False
    progress: Callable[[Summary], object] | None = None


def run_job(job: Job, inputs: Sequence[Path], folder: Path | None, how: Execution) -> Summary:
    """A bad document is logged and counted. Only a fault of the whole run is raised."""
    _check_call(job, inputs, folder, how)
    summary, progress = Summary(), how.progress or (lambda summary: None)
    try:
        with ExitStack() as stack:
            scratch = stack.enter_context(workspace(folder))
            plan = Plan(stack.enter_context(closing(scratch_database(scratch / "plan"))))
            for found in Finder(job.spec, job.options, scratch, folder).find(inputs):
                plan.add(found)
                summary.total = plan.total
                progress(summary)
            if not plan.total:
                raise InputError("no documents were found. Check the input, --split and --from.")
            given = (reader.create().provides for reader in plan.readers.values())
            job = replace(job, given=frozenset().union(*given))
            job.pipeline()
            executor = stack.enter_context(closing(_executor(job, how, plan.total)))
            journal = Journal((folder or scratch) / JOURNAL, plan)
            stack.callback(journal.close)
            writers = {writer.id: writer.create() for writer in job.spec.writers}
            output = (
                FolderOutput(plan, journal, writers, folder)
                if folder
                else StreamOutput(plan, journal, writers)
            )
            run = _Run(job, plan, output, summary, progress)
            try:
                run.drive(executor, how.resume)
                output.finish()
            except BaseException:
                with suppress(OSError, sqlite3.Error):
                    run.write_report(folder)
                raise
            run.write_report(folder)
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
    if how.workers < 1:
        raise ConfigurationError("--workers must be 1 or more.")
    if how.scheduler and how.workers > 1:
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


def _executor(job: Job, how: Execution, documents: int) -> Executor:
    if how.scheduler:
        from discas.engine.batches.cluster import Cluster

        return Cluster(job, how.scheduler)
    if how.workers > 1:
        return LocalProcesses(job, min(how.workers, documents))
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
        self.job_digest = job.fingerprint()
        self.reader_digests = {name: components_digest([r]) for name, r in plan.readers.items()}
        plan.database.execute("CREATE TABLE failures (line TEXT)")

    def drive(self, executor: Executor, resume: bool) -> None:
        waiting: deque[tuple[_Batch, Callable[[], list[Outcome]]]] = deque()

        def take_oldest() -> None:
            batch, outcomes = waiting.popleft()
            for (planned, fingerprint), outcome in zip(batch, outcomes(), strict=True):
                self._take(planned, fingerprint, outcome)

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
            found = planned.found
            reader = found.reader and self.reader_digests[found.reader.id]
            fingerprint = digest([self.job_digest, reader, reader and source_digest(found.source)])
            if resume and (entry := self.output.up_to_date(planned.key, fingerprint)):
                self.summary.up_to_date += 1
                self._note_losses(entry)
                self.progress(self.summary)
                continue
            batch.append((planned, fingerprint))
            if len(batch) >= most or sum(each.size for each, _ in batch) >= _BATCH_BYTES:
                yield batch
                batch = []
        if batch:
            yield batch

    def _note_losses(self, entry: Entry) -> None:
        for writer, losses in entry.losses.items():
            self.summary.losses[writer].update(losses)

    def _take(self, planned: Planned, fingerprint: str, outcome: Outcome) -> None:
        if outcome.error is None:
            try:
                with outcome.timing("write"):
                    self._note_losses(self.output.add(planned, fingerprint, outcome))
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

    def write_report(self, folder: Path | None) -> None:
        if folder is None or self.plan.is_input(folder / REPORT):
            return
        if self.summary.failed:
            lines = self.plan.database.execute("SELECT line FROM failures ORDER BY rowid")
            with atomic_file(folder / REPORT) as report:
                report.writelines(f"{line}\n".encode() for (line,) in lines)
            self.summary.report = folder / REPORT
        elif self.summary.done == self.summary.total:
            (folder / REPORT).unlink(missing_ok=True)
