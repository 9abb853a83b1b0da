"""The scratch folder of a run, which also keeps two runs out of one output folder."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from discas.core.errors import ConfigurationError
from discas.core.files import PARTIAL_SUFFIX

WORKSPACE: Final = ".discas-work"


@contextmanager
def workspace(output: Path | None) -> Iterator[Path]:
    """An empty folder. It is inside the output, whose disk has the room and may be shared."""
    if output is None:
        with TemporaryDirectory(prefix="discas-") as folder:
            yield Path(folder)
        return
    from filelock import FileLock, Timeout

    is_new = not output.exists()
    work = output / WORKSPACE
    lock = FileLock(work / "lock", timeout=0)
    try:
        work.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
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
        lock.release()
        shutil.rmtree(work, ignore_errors=True)
        if is_new:
            with suppress(OSError):
                output.rmdir()
