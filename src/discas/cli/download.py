"""`discas download`."""

from typing import Annotated

import typer

from discas.cli import options
from discas.cli.terminal import tell


def download(
    pipelines: Annotated[
        list[str] | None, typer.Argument(metavar="[PIPELINE]...", help="By default, all languages.")
    ] = None,
    overrides: options.Overrides = None,
) -> None:
    """Fetch what pipelines need, so that they run offline."""
    from discas.engine.config.descriptors import load_pipeline

    for spec in [load_pipeline(name, overrides or ()) for name in pipelines or ("en", "fr")]:
        for resource in spec.resources:
            resource.create().download()
        tell(f"{spec.name} is ready." if spec.resources else f"{spec.name} has nothing to fetch.")
