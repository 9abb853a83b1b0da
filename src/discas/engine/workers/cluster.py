"""Running batches on a Dask distributed cluster."""

import asyncio
import logging
import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Final
from urllib.parse import urlsplit

from discas.core.errors import ConfigurationError, DiscasError, missing_extra
from discas.engine.failures import explain
from discas.engine.inputs.discovery import Found
from discas.engine.workers.executors import threads_each
from discas.engine.workers.job import Job, Outcome, Worker, worker_died

log = logging.getLogger("discas")
_dask_log = logging.getLogger("distributed.client")

_LOOK_SECONDS: Final = 3
_CLOSING_SECONDS: Final = 10
_MOST_STALLED_LOOKS: Final = 5
_MORE_MEMORY: Final = (
    "Start fewer workers on each machine, or give each more with `dask worker --memory-limit`. "
    "Then add --resume."
)
# In each Dask worker: the latest job's models, which one thread uses at a time.
_loaded: dict[tuple[str, frozenset[str]], Worker] = {}
_turn = threading.Lock()


def run_batch(
    job: Job, fingerprint: str, workers_by_host: Mapping[str, int], batch: Sequence[Found]
) -> list[Outcome]:
    from distributed import get_worker

    key = fingerprint, job.given
    with _turn:
        if key not in _loaded:
            if job.fingerprint() != fingerprint:
                raise ConfigurationError(
                    "a Dask worker has other code, libraries or models than this machine. If you "
                    "have edited or upgraded any since it started, restart the workers. Otherwise "
                    "install the same versions there, and keep models on shared storage."
                )
            neighbours = workers_by_host.get(_host(get_worker().address), 1)
            os.environ.setdefault("DISCAS_THREADS", threads_each(neighbours))
            _loaded.clear()
            _loaded[key] = Worker(job)
        outcomes = _loaded[key](batch)
    if not batch:
        # It is a trial of the models alone. Dask needs a moment to see that they are too large.
        time.sleep(1)
    return outcomes


def _host(address: str) -> str:
    return urlsplit(address).hostname or ""


class Cluster:
    """Dask itself gives the batches of a worker that dies to another."""

    def __init__(self, job: Job, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise missing_extra("--scheduler", "dask") from None
        try:
            self.client = Client(address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ConfigurationError(
                f"cannot reach a Dask scheduler ({error}). Start one with `dask scheduler`.",
                address,
            ) from None
        self.job, self.fingerprint, self.address = job, job.fingerprint(), address
        self._open: dict[object, tuple[Sequence[Found], Any]] = {}
        """The batches that have not been asked for yet, each with its future."""
        self._warnings: set[str] = set()
        self._stalled_looks = 0
        # The client logs a traceback for each call that a lost scheduler leaves unanswered.
        _dask_log.addFilter(_is_no_error)
        self._look()

    def _warn(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            log.warning("%s", message)

    def _look(self) -> None:
        """Count the workers, and stop if those that have work will never go on."""
        with _reaching_cluster():
            workers = self.client.sync(self.client.scheduler.identity)["workers"]
        self.workers_by_host = Counter(map(_host, workers))
        self.looked = time.monotonic()
        if not workers:
            self._warn(f"Waiting for a Dask worker. Start one with: dask worker {self.address}")
        paused = [address for address, state in workers.items() if state["status"] == "paused"]
        for address in paused:
            self._warn(f"warning: Dask has paused the worker {address}, as it is short of memory.")
        counts = (state["metrics"].get("task_counts", {}) for state in workers.values())
        is_stalled = paused and not any(count.get("executing") for count in counts)
        self._stalled_looks = self._stalled_looks + 1 if is_stalled else 0
        if self._stalled_looks > _MOST_STALLED_LOOKS:
            raise ConfigurationError(
                f"Dask's workers stay paused for lack of memory. {_MORE_MEMORY}"
            )

    def size(self) -> int:
        if time.monotonic() > self.looked + _LOOK_SECONDS:
            self._stalled_looks = 0
            self._look()
        return max(2, self.workers_by_host.total())

    def _start(self, batch: Sequence[Found]) -> Any:
        # Given as arguments, the documents would be searched for futures and taken apart.
        task = partial(run_batch, self.job, self.fingerprint, dict(self.workers_by_host), batch)
        with _reaching_cluster():
            return self.client.submit(task, key=f"discas-{os.urandom(16).hex()}", pure=False)

    def _result(self, future: Any) -> list[Outcome] | None:
        """None if the workers that had it died."""
        from distributed import KilledWorker

        self._stalled_looks = 0
        with _reaching_cluster(), suppress(KilledWorker):
            while not future.done():
                try:
                    future.exception(timeout=_LOOK_SECONDS)
                except TimeoutError:
                    self._look()
            outcomes: list[Outcome] = future.result()
            return outcomes
        return None

    def submit(self, batch: Sequence[Found]) -> Callable[[], list[Outcome]]:
        ticket = object()
        self._open[ticket] = batch, self._start(batch)
        return lambda: self._result(self._open.pop(ticket)[1]) or self._one_by_one(batch)

    def _one_by_one(self, batch: Sequence[Found]) -> list[Outcome]:
        """Dask blames all that a dead worker had waiting, so each is tried on an idle cluster."""
        held = {key: pair for key, pair in self._open.items() if pair[1].status != "finished"}
        with _reaching_cluster():
            self.client.cancel([future for _, future in held.values()])
        if self._result(self._start(())) is None:
            raise ConfigurationError(
                f"Dask's workers die while they load the models, most likely for lack of memory. "
                f"{_MORE_MEMORY}"
            )
        outcomes = [self._alone(found) for found in batch]
        self._open |= {key: (other, self._start(other)) for key, (other, _) in held.items()}
        return outcomes

    def _alone(self, found: Found) -> Outcome:
        before = self._last_memory_kill()
        if outcomes := self._result(self._start([found])):
            return outcomes[0]
        if self._last_memory_kill() == before:
            return worker_died(found)
        cause = "Dask killed each worker that had it, for going over its memory limit."
        return Outcome(found.source.id, f"{cause} {_MORE_MEMORY}")

    def _last_memory_kill(self) -> Any:
        with _reaching_cluster():
            return list(self.client.get_events("worker-restart-memory"))[-1:]

    def close(self) -> None:
        with suppress(OSError):
            self.client.close(timeout=_CLOSING_SECONDS)
            _dask_log.removeFilter(_is_no_error)


def _is_no_error(record: logging.LogRecord) -> bool:
    return record.levelno < logging.ERROR


@contextmanager
def _reaching_cluster() -> Iterator[None]:
    try:
        yield
    except DiscasError:
        raise
    except (OSError, CancelledError, asyncio.CancelledError):
        raise DiscasError(
            "the connection to the Dask scheduler was lost. What is finished is whole. Start the "
            "scheduler again, then run the same command with --resume."
        ) from None
    except Exception as error:
        raise DiscasError(
            f"the Dask cluster failed: {explain(error)}. Check that the scheduler is up and that "
            "discas and its plug-ins are installed there, then run again with --resume."
        ) from None
