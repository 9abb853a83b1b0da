"""The progress, summary and exit status of `run` and `convert`."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from discas.cli.terminal import new_progress, tell

if TYPE_CHECKING:
    from discas.engine.summary import Summary

Watcher = Callable[["Summary"], None]


def watch(start: Callable[[Watcher | None], "Summary"], output: Path | None, profile: bool) -> None:
    """Run a job, which `start` does given a function to report to, and say how it went."""
    started = time.perf_counter()
    # A bar would get mixed with an analysis that goes to the same terminal.
    shown = sys.stderr.isatty() and (output is not None or not sys.stdout.isatty())
    try:
        summary = _with_bar(start) if shown else start(None)
    except KeyboardInterrupt:
        tell("Interrupted." + (" Add --resume to finish the job." if output else ""))
        raise typer.Exit(130) from None
    seconds = time.perf_counter() - started
    if output and (shown or summary.up_to_date):
        unchanged = f", and {summary.up_to_date:,} were up to date" if summary.up_to_date else ""
        tell(f"Wrote {summary.written:,} document(s) to {output}{unchanged}.")
    if profile:
        _show_profile(summary, seconds)
    if summary.failed:
        if summary.report or summary.total > 1:
            report = f" See {summary.report}." if summary.report else ""
            tell(f"{summary.failed:,} of {summary.total:,} document(s) failed.{report}")
        raise typer.Exit(1)


def _with_bar(start: Callable[[Watcher], "Summary"]) -> "Summary":
    from rich.progress import TextColumn

    bar = new_progress(TextColumn("documents {task.fields[speed]}"))
    task = bar.add_task("", total=None, speed="")
    first_started = time.perf_counter()

    def update(summary: "Summary") -> None:
        nonlocal first_started
        if not summary.done:
            first_started = time.perf_counter()
            bar.update(task, total=summary.total)
            return
        # Not before now, so that a model's download has the terminal to itself.
        bar.start()
        speed = summary.words / (time.perf_counter() - first_started)
        bar.update(task, completed=summary.done, speed=f"{speed:,.0f} words/s")

    try:
        return start(update)
    finally:
        bar.stop()


def _show_profile(summary: "Summary", wall_seconds: float) -> None:
    steps = {step: seconds for step, seconds in summary.seconds.items() if seconds}
    width = max(map(len, [*steps, "step"]))
    tell(f"{'step':<{width}}  {'seconds':>9}  {'share':>6}")
    for step, seconds in steps.items():
        tell(f"{step:<{width}}  {seconds:9.2f}  {seconds / sum(steps.values()):6.1%}")
    tell(
        f"{summary.words:,} words in {wall_seconds:.2f} seconds: "
        f"{summary.words / wall_seconds:,.0f} words/s"
    )
