"""Running batches on a Dask distributed cluster."""

import logging
import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Final
from urllib.parse import urlsplit

from discas.core.errors import ConfigurationError, DiscasError, missing_extra
from discas.engine.batches.executors import threads_each
from discas.engine.batches.inputs import Found
from discas.engine.batches.job import Job, Outcome, Worker, worker_died
from discas.engine.failures import explain

log = logging.getLogger("discas")

_RECOUNT_SECONDS: Final = 10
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
                    "a Dask worker has another discas, or cannot see the same models. Install "
                    "the same version at the same path there, and keep models on shared storage."
                )
            neighbours = workers_by_host.get(_host(get_worker().address), 1)
            os.environ.setdefault("DISCAS_THREADS", threads_each(neighbours))
            _loaded.clear()
            _loaded[key] = Worker(job)
        return _loaded[key](batch)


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
        self.job, self.fingerprint = job, job.fingerprint()
        self._count_workers()
        if not self.workers_by_host:
            log.warning("Waiting for a Dask worker. Start one with: dask worker %s", address)

    def _count_workers(self) -> None:
        self.workers_by_host = Counter(map(_host, self.client.nthreads()))
        self.counted = time.monotonic()

    def size(self) -> int:
        if time.monotonic() > self.counted + _RECOUNT_SECONDS:
            self._count_workers()
        return max(2, self.workers_by_host.total())

    def submit(self, batch: Sequence[Found]) -> Callable[[], list[Outcome]]:
        from distributed import KilledWorker

        # Given as arguments, the documents would be searched for futures and taken apart.
        task = partial(run_batch, self.job, self.fingerprint, dict(self.workers_by_host), batch)
        try:
            future = self.client.submit(task, key=f"discas-{os.urandom(16).hex()}", pure=False)
        except Exception as error:
            raise _lost(error) from None

        def outcomes() -> list[Outcome]:
            try:
                result: list[Outcome] = future.result()
            except KilledWorker:
                if len(batch) == 1:
                    return [worker_died(batch[0])]
                return [self.submit([found])()[0] for found in batch]
            except DiscasError:
                raise
            except Exception as error:
                raise _lost(error) from None
            return result

        return outcomes

    def close(self) -> None:
        self.client.close()


def _lost(error: Exception) -> DiscasError:
    return DiscasError(
        f"the Dask cluster failed: {explain(error)}. Check that the scheduler is up and that "
        "discas and its plug-ins are installed there, then run again with --resume."
    )
