"""A local worker process: it takes a job and then batches on standard input, and answers each."""

import os
import pickle
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO

from discas.core.errors import ConfigurationError, DiscasError
from discas.engine.failures import explain
from discas.engine.workers.job import Worker
from discas.system.garbage_collection import collect_rarely
from discas.system.processes import private_pipes


def _listen(pipe: BinaryIO, requests: SimpleQueue[bytes]) -> None:
    """The pipe closes when the parent ends, and so does this process, even within a document."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(pipe))
    os._exit(1)


def serve(pipe: BinaryIO, answers: BinaryIO) -> None:
    """Each request is pickled twice, so that plug-ins are imported in the main thread."""

    def answer(value: object) -> None:
        answers.write(pickle.dumps(value))
        answers.flush()

    requests = SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=(pipe, requests), daemon=True).start()
    try:
        worker = Worker(pickle.loads(requests.get()))
        worker.load()
        answer(None)
        while True:
            answer(worker(pickle.loads(requests.get())))
    except DiscasError as error:
        answer(error)
    except Exception as error:
        answer(ConfigurationError(f"a worker cannot start: {explain(error)}"))


if __name__ == "__main__":
    collect_rarely()
    with suppress(OSError):  # The parent is gone.
        serve(*private_pipes())
    os._exit(1)
