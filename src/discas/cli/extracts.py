"""`discas summary`, `discas chunks` and `discas pairs`."""

from pathlib import Path
from typing import Annotated

import typer

from discas.cli import findings_options as shared
from discas.cli import options
from discas.cli.findings_options import Destination

Inputs = Annotated[
    list[Path],
    typer.Argument(metavar="INPUT...", help="Analysed files or folders, or any with --pipeline."),
]
Pipeline = Annotated[
    str | None,
    typer.Option("--pipeline", "-p", metavar="NAME", help="Analyse the inputs with this first."),
]
Words = Annotated[int, typer.Option("--words", metavar="N", min=1, help="The most words in each.")]


def summary(
    inputs: Inputs,
    words: Words = 100,
    pipeline: Pipeline = None,
    to: shared.To = None,
    output: shared.OutputFile = None,
    overwrite: options.Overwrite = False,
    reader: options.FromFormat = None,
    overrides: options.Overrides = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Give each document's most central sentences, without changing what it claims."""
    from discas.cli.extract_listings import Documents, summary_listing

    documents = Documents(inputs, pipeline, reader, overrides or (), encoding)
    documents.write(summary_listing(words), Destination(to, output, overwrite))


def chunks(
    inputs: Inputs,
    words: Words = 200,
    pipeline: Pipeline = None,
    to: shared.To = None,
    output: shared.OutputFile = None,
    overwrite: options.Overwrite = False,
    reader: options.FromFormat = None,
    overrides: options.Overrides = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Cut documents into chunks for retrieval, where they hold together least."""
    from discas.cli.extract_listings import Documents, chunk_listing

    documents = Documents(inputs, pipeline, reader, overrides or (), encoding)
    documents.write(chunk_listing(words), Destination(to, output, overwrite))


def pairs(
    inputs: Inputs,
    kind: Annotated[
        str | None,
        typer.Option(
            "--kind",
            metavar="ROLE",
            help="cause, condition, unless, goal, earlier, example or concession. By default all.",
        ),
    ] = None,
    min_confidence: Annotated[
        float,
        typer.Option(
            "--min-confidence", metavar="X", min=0, max=1, help="Leave out what is less sure."
        ),
    ] = 0,
    pipeline: Pipeline = None,
    to: shared.To = None,
    output: shared.OutputFile = None,
    overwrite: options.Overwrite = False,
    reader: options.FromFormat = None,
    overrides: options.Overrides = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """List causes with their effects, conditions with their consequences, and other pairs."""
    from discas.cli.extract_listings import Documents, pair_listing

    documents = Documents(inputs, pipeline, reader, overrides or (), encoding)
    documents.write(pair_listing(kind, min_confidence), Destination(to, output, overwrite))
