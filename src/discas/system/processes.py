"""Starting worker processes in the same way on every system."""

import os
import subprocess
import sys
from typing import Any, BinaryIO


def deaf_to_ctrl_c() -> dict[str, Any]:
    """Popen's options for a child that is stopped by its parent, and not by the terminal."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """A child's standard input and output, moved to where no stage can read or print.

    On Windows, a thread that waited on standard input itself would also hold up the loading of
    libraries.
    """
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return requests, answers
