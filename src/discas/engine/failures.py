"""Saying in one line what went wrong with a document."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from discas.core.errors import DiscasError, InputError
from discas.core.secret import without_secrets
from discas.storage.files import HELD_OPEN, is_held_open


def explain(error: Exception) -> str:
    return without_secrets(_cause(error))


def _cause(error: Exception) -> str:
    if isinstance(error, DiscasError):
        return str(error)
    if isinstance(error, OSError) and is_held_open(error):
        return f"{error.filename2 or error.filename}: {HELD_OPEN}"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "there is not enough memory for it. Use fewer workers, or split the document."
    # Not foreseen, so the author of the code needs to know where.
    return f"{type(error).__name__}: {error}{_place(error)}"


def _place(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    return f" (at {Path(frames[-1].filename).name}:{frames[-1].lineno})" if frames else ""


@contextmanager
def no_exit() -> Iterator[None]:
    """Around a plug-in's code, whose `sys.exit(0)` would pass for the end of a good run."""
    try:
        yield
    except SystemExit as stop:
        raise InputError(f"the code called sys.exit({stop.code!r}){_place(stop)}.") from None
