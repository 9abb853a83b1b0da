"""What every command prints on standard error: notices, errors and progress."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from discas.system.terminal_text import printable

if TYPE_CHECKING:
    from rich.progress import Progress, ProgressColumn

__all__ = ["new_progress", "printable", "progress_bar", "show_notices", "tell"]


def tell(message: str) -> None:
    """One line of plain text on standard error. It stays above a progress bar."""
    print(printable(message), file=sys.stderr)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


def show_notices() -> None:
    """Send what the `discas` logger gets, from INFO up, to standard error."""
    logger = logging.getLogger("discas")
    if not any(isinstance(handler, _Notices) for handler in logger.handlers):
        logger.addHandler(_Notices())
        logger.setLevel(logging.INFO)


def new_progress(*counts: "ProgressColumn", enabled: bool = True) -> "Progress":
    """A bar on standard error with the time left. It keeps quiet in a pipe."""
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        *counts,
        progress.TimeRemainingColumn(),
        console=Console(stderr=True, markup=False, highlight=False, emoji=False),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
        disable=not (enabled and sys.stderr.isatty()),
    )


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Gives a function of a task's name, its steps done and its steps in all (0 if not known)."""
    with new_progress() as progress:
        bar = progress.add_task("", total=None, visible=False)
        current = None

        def report(task: str, done: int, total: int) -> None:
            nonlocal current
            if task != current:
                current = task
                progress.reset(bar, description=printable(task), visible=True)
            progress.update(bar, completed=done, total=total or None)

        yield report
