"""A local worker process: it takes a job and then batches on standard input, and answers each."""

import os
import pickle
import sys
import threading
import time
from contextlib import suppress
from typing import BinaryIO

from discas.core.errors import ConfigurationError, DiscasError
from discas.engine.failures import explain
from discas.engine.workers.job import Worker
from discas.system.garbage_collection import collect_rarely


def _end_with_parent(parent: int) -> None:
    """A closed pipe would be noticed only after the document in hand, which may be long."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def serve(requests: BinaryIO, answers: BinaryIO) -> None:
    def answer(value: object) -> None:
        answers.write(pickle.dumps(value))
        answers.flush()

    try:
        threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()
        worker = Worker(pickle.load(requests))
        worker.load()
        answer(None)
        while True:
            answer(worker(pickle.load(requests)))
    except (EOFError, BrokenPipeError):
        pass
    except DiscasError as error:
        answer(error)
    except Exception as error:
        answer(ConfigurationError(f"a worker cannot start: {explain(error)}"))


if __name__ == "__main__":
    collect_rarely()
    # What a stage prints must not get into the answers.
    with suppress(BrokenPipeError), os.fdopen(os.dup(1), "wb") as channel:
        os.dup2(2, 1)
        serve(sys.stdin.buffer, channel)
