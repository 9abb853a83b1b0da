"""The scratch folder of a run, which also keeps two runs out of one output folder."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from discas.core.errors import ConfigurationError
from discas.storage.files import PARTIAL_SUFFIX

WORKSPACE: Final = ".discas-work"


def _lock(path: Path) -> Callable[[], None]:
    """Returns what releases it. Raises BlockingIOError if another process holds it."""
    # filelock does the same on Unix, but imports asyncio, which every small run would wait for.
    if sys.platform != "win32":
        import fcntl

        file = path.open("ab")
        with suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # A run that has just ended may have removed the file.
            if os.path.samestat(os.fstat(file.fileno()), path.stat()):
                return file.close
        file.close()
    from filelock import FileLock, Timeout

    lock = FileLock(path, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise BlockingIOError from None
    return lock.release


@contextmanager
def workspace(output: Path | None) -> Iterator[Path]:
    """An empty folder. It is inside the output, whose disk has the room and may be shared."""
    if output is None:
        with TemporaryDirectory(prefix="discas-") as folder:
            yield Path(folder)
        return
    is_new = not output.exists()
    work = output / WORKSPACE
    try:
        work.mkdir(parents=True, exist_ok=True)
        release = _lock(work / "lock")
    except BlockingIOError:
        raise ConfigurationError(
            "another discas is writing to this folder. Wait for it, or choose another.", output
        ) from None
    except OSError as error:
        raise ConfigurationError(f"cannot write to it: {error.strerror}.", output) from None
    scratch = work / "scratch"
    try:
        if scratch.exists():
            # An earlier run was killed.
            for partial in output.rglob(f".*{PARTIAL_SUFFIX}"):
                partial.unlink()
            shutil.rmtree(scratch)
        scratch.mkdir()
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        release()
        shutil.rmtree(work, ignore_errors=True)
        if is_new:
            with suppress(OSError):
                output.rmdir()
