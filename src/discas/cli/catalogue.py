"""`discas list` and `discas describe`."""

from typing import Annotated

import typer

from discas.cli import options
from discas.system.terminal_text import printable


def list_all() -> None:
    """Show the pipelines, annotators and formats."""
    from discas.engine.config.catalogue import listing

    print(printable("\n".join(listing())))


def describe(
    name: Annotated[
        str,
        typer.Argument(
            metavar="PIPELINE", help="A bundled name or YAML file; or an annotator or format."
        ),
    ],
    overrides: options.Overrides = None,
    as_yaml: Annotated[
        bool, typer.Option("--yaml", help="Print the whole pipeline as a file, ready to edit.")
    ] = False,
) -> None:
    """Show a pipeline's stages, what each needs and gives, and their parameters."""
    from discas.engine.config.catalogue import description, pipeline_file

    lines = (pipeline_file if as_yaml else description)(name, overrides or ())
    print(printable("\n".join(lines)))
