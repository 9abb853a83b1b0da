"""`discas recipe`."""

from pathlib import Path
from typing import Annotated

import typer

from discas.cli.options import OutputFolder, Overrides
from discas.cli.terminal import tell
from discas.cli.train import training_progress


def recipe(
    name: Annotated[
        str,
        typer.Argument(
            metavar="RECIPE", help="en, fast-en, open-en, multi, fr, fast-fr, or a YAML file."
        ),
    ],
    output: OutputFolder,
    data: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", envvar="DISCAS_CORPORA", help="The folder that holds the recipe's data."
        ),
    ] = None,
    use: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=PATH",
            help="Another place for some data, or a pipeline for a model it needs. Repeatable.",
        ),
    ] = None,
    overrides: Overrides = None,
    miniature: Annotated[
        bool, typer.Option("--miniature", help="Try the recipe out on a very short schedule.")
    ] = False,
) -> None:
    """Train a neural model from nothing, score it and write its card.

    The result is DIR/model, which `run` takes as it is. The same command resumes an interrupted
    run.
    """
    from discas.recipes.run import run_recipe

    places = {key: place for key, _, place in (each.partition("=") for each in use or ())}
    if not all(places.values()):
        raise typer.BadParameter("write NAME=PATH, as in gum=corpora/gum.", param_hint="--use")
    with training_progress() as progress:
        path = run_recipe(
            name,
            output,
            data=data,
            use=places,
            overrides=overrides or (),
            miniature=miniature,
            progress=progress,
        )
    tell(f"Trained and scored: see {path / 'README.md'}. Use it with: discas run {path} INPUT")
