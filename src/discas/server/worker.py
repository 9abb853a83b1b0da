"""A worker process of the server. It takes tasks on standard input, and answers each in turn."""

import logging
import os
import pickle
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import Any, BinaryIO

from discas.core.errors import ConfigurationError
from discas.engine.failures import explain
from discas.server.analyst import Analyst
from discas.server.messages import DROP, LENGTH, framed
from discas.system.garbage_collection import collect_rarely
from discas.system.processes import private_pipes


def _listen(
    channel: BinaryIO, inbox: SimpleQueue[bytes], dropped: Event, scratch: TemporaryDirectory[str]
) -> None:
    """It has a thread of its own, to hear in the middle of a book that the server has gone."""
    drop = pickle.dumps(DROP)
    while len(head := channel.read(LENGTH.size)) == LENGTH.size:
        if (message := channel.read(*LENGTH.unpack(head))) == drop:
            dropped.set()
        else:
            dropped.clear()
            inbox.put(message)
    scratch.cleanup()
    os._exit(0)


def main() -> None:
    collect_rarely()
    requests, answers = private_pipes()
    log, to_terminal = logging.getLogger("discas"), logging.StreamHandler()
    log.setLevel(logging.INFO)
    log.addHandler(to_terminal)
    inbox, dropped = SimpleQueue[bytes](), Event()
    scratch = TemporaryDirectory(prefix="discas-", ignore_cleanup_errors=True)
    listener = Thread(target=_listen, args=(requests, inbox, dropped, scratch))
    listener.start()

    def answer(value: Any) -> None:
        answers.write(framed(value))
        answers.flush()

    try:
        try:
            analyst = Analyst(pickle.loads(inbox.get()), Path(scratch.name), dropped.is_set)
        except Exception as error:
            answer(ConfigurationError(explain(error)))
            return
        # From here on, what is logged is about a client's texts, and goes to that client.
        log.removeHandler(to_terminal)
        log.addHandler(analyst.logged)
        answer(analyst.pipeline.analysis)
        while True:
            answer(analyst(*pickle.loads(inbox.get())))
    finally:
        scratch.cleanup()
        os._exit(1)


if __name__ == "__main__":
    main()
