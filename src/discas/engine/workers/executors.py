"""Where batches of documents run: in this process, or in local worker processes."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, Final, Protocol

from discas.core.errors import ConfigurationError, DiscasError
from discas.engine.config.specs import ComponentSpec
from discas.engine.inputs.discovery import Found
from discas.engine.workers.job import Job, Outcome, Worker, worker_died
from discas.system.processes import deaf_to_ctrl_c
from discas.system.threads import usable_cores

# Fewer are done before a worker has started.
_DOCUMENTS_FOR_A_WORKER: Final = 25


class Executor(Protocol):
    def size(self) -> int:
        """The number of workers."""

    def submit(self, batch: Sequence[Found]) -> Callable[[], list[Outcome]]:
        """Start on a batch. The function that is returned waits for its outcomes."""

    def close(self) -> None: ...


def threads_each(workers: int) -> str:
    """The value of DISCAS_THREADS for one of a machine's workers."""
    return str(max(1, usable_cores() // workers))


def default_workers(components: Sequence[ComponentSpec], documents: int) -> int:
    """One, unless the pipeline has an encoder so small that only processes can fill the cores."""
    small = any(getattr(each.factory, "fills_one_core", False) for each in components)
    # A plug-in may keep state between documents, and DISCAS_THREADS asks for a limit.
    bundled = all(each.factory.__module__.startswith("discas.") for each in components)
    if not small or not bundled or os.environ.get("DISCAS_THREADS"):
        return 1
    return max(1, min(usable_cores(), documents // _DOCUMENTS_FOR_A_WORKER))


class InProcess:
    def __init__(self, job: Job) -> None:
        self.worker = Worker(job)

    def size(self) -> int:
        return 1

    def submit(self, batch: Sequence[Found]) -> Callable[[], list[Outcome]]:
        return partial(self.worker, batch)

    def close(self) -> None:
        pass


class _Died(Exception):
    pass


class _Child:
    """One worker process, which ends by itself when its pipe closes.

    Unlike in a multiprocessing pool, its death leaves the others at work, it does not outlive a
    killed parent, and it does not import the user's script.
    """

    def __init__(self, environment: dict[str, str]) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "discas.engine.workers.process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            **deaf_to_ctrl_c(),
        )

    def ask(self, request: Job | Sequence[Found]) -> Any:
        assert self.process.stdin and self.process.stdout
        try:
            self.process.stdin.write(pickle.dumps(pickle.dumps(request)))
            self.process.stdin.flush()
            answer = pickle.load(self.process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.stop()
            raise _Died from None
        if isinstance(answer, DiscasError):
            raise answer
        return answer

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in (self.process.stdin, self.process.stdout):
            with suppress(OSError):
                assert pipe
                pipe.close()


class LocalProcesses:
    """Each thread drives one process, and starts it anew if it dies."""

    def __init__(self, job: Job, workers: int) -> None:
        self.job, self.workers = job, workers
        self.environment = {
            "DISCAS_THREADS": threads_each(workers),
            "OPENBLAS_NUM_THREADS": "1",
            "OMP_NUM_THREADS": threads_each(workers),
            **os.environ,
            "PYTHONPATH": os.pathsep.join(path or "." for path in sys.path),
        }
        self.threads = ThreadPoolExecutor(workers)
        self.children: dict[int, _Child] = {}
        self.lock = threading.Lock()
        self.closed = False

    def size(self) -> int:
        return self.workers

    def submit(self, batch: Sequence[Found]) -> Callable[[], list[Outcome]]:
        return self.threads.submit(self._run, batch).result

    def _child(self) -> _Child:
        known = self.children.get(threading.get_ident())
        if known and known.process.returncode is None:
            return known
        for _ in range(3):
            with self.lock:
                if self.closed:
                    break
                child = self.children[threading.get_ident()] = _Child(self.environment)
            with suppress(_Died):
                child.ask(self.job)
                return child
        raise ConfigurationError(
            "the workers die while they load the models. If memory is short, use fewer --workers."
        )

    def _run(self, batch: Sequence[Found]) -> list[Outcome]:
        try:
            outcomes: list[Outcome] = self._child().ask(batch)
        except _Died:
            return [self._alone(found) for found in batch]
        return outcomes

    def _alone(self, found: Found) -> Outcome:
        for _ in range(2):
            with suppress(_Died):
                outcome: Outcome = self._child().ask([found])[0]
                return outcome
        return worker_died(found)

    def close(self) -> None:
        with self.lock:
            self.closed = True
        for child in self.children.values():
            child.process.kill()
        self.threads.shutdown(cancel_futures=True)
        for child in self.children.values():
            child.stop()
