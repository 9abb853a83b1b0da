"""`discas run`."""

from pathlib import Path
from typing import Annotated

import typer

from discas.cli import options
from discas.cli.batch_display import watch


def run(
    pipeline: options.PipelineName,
    inputs: options.Inputs,
    output: options.OptionalFolder = None,
    to: options.ToFormats = None,
    reader: options.FromFormat = None,
    overrides: options.Overrides = None,
    keep: options.Keep = None,
    replace: options.Replace = None,
    sentence_per_line: Annotated[
        bool, typer.Option("--sentence-per-line", help="Take each line as one sentence.")
    ] = False,
    threshold: Annotated[
        float | None,
        typer.Option(
            "--threshold",
            metavar="X",
            help="From 0 to 1. Higher gives fewer and surer predictions, and lower gives more.",
        ),
    ] = None,
    trim_punctuation: Annotated[
        bool,
        typer.Option("--trim-punctuation", help="Leave edge punctuation out of arguments."),
    ] = False,
    lexicon: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Connectives of your own to add or forbid, one a line."),
    ] = None,
    split: options.Split = None,
    encoding: options.Encoding = "utf-8",
    metadata: options.MetadataTable = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    resume: options.Resume = False,
    overwrite: options.Overwrite = False,
    prune: options.Prune = False,
    keep_missing: options.KeepMissing = False,
    profile: options.Profile = False,
) -> None:
    """Analyse documents with a pipeline."""
    from discas import api

    watch(
        lambda progress: api.run(
            pipeline,
            inputs,
            output,
            to=to or (),
            overrides=overrides or (),
            reader=reader,
            keep=keep or (),
            replace=replace or (),
            sentence_per_line=sentence_per_line,
            threshold=threshold,
            trim_punctuation=trim_punctuation,
            lexicon=lexicon,
            split=split,
            encoding=encoding,
            metadata=metadata,
            workers=workers,
            scheduler=scheduler,
            resume=resume,
            overwrite=overwrite,
            prune=prune,
            keep_missing=keep_missing,
            progress=progress,
        ),
        output,
        profile,
    )
