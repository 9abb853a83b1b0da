"""`discas train`."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Final

import typer

from discas.cli.options import (
    Encoding,
    FromFormat,
    OutputFolder,
    Overrides,
    Overwrite,
    PipelineName,
)
from discas.cli.terminal import progress_bar, tell

SECONDS_BETWEEN_LINES: Final = 60

Seed = Annotated[
    int,
    typer.Option("--seed", metavar="N", min=0, max=2**32 - 1, help="Seeds every random choice."),
]


@contextmanager
def training_progress() -> Iterator[Callable[[str, int, int], None]]:
    """A bar on a terminal. Elsewhere a line now and then, since training can take hours."""
    if sys.stderr.isatty():
        with progress_bar() as report:
            yield report
        return
    last = time.monotonic()

    def write_line(task: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            tell(f"{task}: {done}/{total}" if total else task)

    yield write_line


def train(
    pipeline: PipelineName,
    corpus: Annotated[
        list[Path],
        typer.Argument(
            metavar="CORPUS...", help="Annotated files or folders, or INCEpTION exports."
        ),
    ],
    output: OutputFolder,
    split: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The split to learn from, or all. By default train, if the corpus has splits.",
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATTERN",
            help="Use only the documents with such an id, as in 'GUM_news_*'. Repeatable.",
        ),
    ] = None,
    overrides: Overrides = None,
    stages: Annotated[
        list[str] | None,
        typer.Option(
            "--stage",
            metavar="ID",
            help="Train this alone; the others keep their models. Repeatable.",
        ),
    ] = None,
    weights: Annotated[
        list[float] | None,
        typer.Option(
            "--weight",
            metavar="X",
            help="How often a neural stage reads a corpus in an epoch. Once for each corpus.",
        ),
    ] = None,
    calibrate_on: Annotated[
        str | None,
        typer.Option(
            metavar="SPLIT",
            help="Choose the best checkpoint and calibrate on this split, such as dev.",
        ),
    ] = None,
    teacher: Annotated[
        str | None,
        typer.Option(metavar="PIPELINE", help="Also learn what this finds in --unlabelled."),
    ] = None,
    unlabelled: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH", help="Files or a folder for the teacher to label. Repeatable."
        ),
    ] = None,
    seed: Seed = 0,
    reader: FromFormat = None,
    encoding: Encoding = "utf-8",
    overwrite: Overwrite = False,
) -> None:
    """Train a pipeline's stages on one corpus or several.

    Writes the models and DIR/pipeline.yaml, which `run` and `evaluate` take as it is. The same
    command resumes an interrupted run.
    """
    from discas.training import run

    with training_progress() as progress:
        path = run.train(
            pipeline,
            corpus,
            output,
            split=split,
            only=only or (),
            overrides=overrides or (),
            stages=stages or (),
            weights=weights or (),
            calibrate_on=calibrate_on,
            teacher=teacher,
            unlabelled=unlabelled or (),
            seed=seed,
            reader=reader,
            encoding=encoding,
            overwrite=overwrite,
            progress=progress,
        )
    tell(f"Trained. Use it with: discas run {path} INPUT")
