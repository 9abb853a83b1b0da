"""Saying in one line what went wrong with a document."""

import os
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from discas.core.errors import DiscasError, InputError
from discas.core.secret import without_secrets

HELD_OPEN: Final = "Another program, such as Excel, has it open. Close it there and try again."


def is_held_open(error: BaseException) -> bool:
    """Windows denies access to a file that is open elsewhere, whatever its permissions are."""
    if not (isinstance(error, PermissionError) and (file := error.filename2 or error.filename)):
        return False
    is_file = os.path.isfile(file) and os.access(Path(file).parent, os.W_OK)  # noqa: PTH113
    return is_file and os.access(file, os.R_OK | os.W_OK)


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
