"""Saying in one line what went wrong with a document."""

import traceback
from pathlib import Path

from discas.core.errors import DiscasError


def explain(error: Exception) -> str:
    if isinstance(error, DiscasError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "there is not enough memory for it. Use fewer workers, or split the document."
    # Not foreseen, so the author of the code needs to know where.
    frames = traceback.extract_tb(error.__traceback__)
    place = f" (at {Path(frames[-1].filename).name}:{frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"
