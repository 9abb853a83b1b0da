"""The `discas` command. Each command is a function in a module of its own, light to import."""

import errno
import gc
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from discas.cli import (
    agree,
    catalogue,
    convert,
    download,
    evaluate,
    extracts,
    figure,
    find,
    inception_layers,
    inception_project,
    methods,
    recipe,
    review,
    run,
    sample,
    serve,
    stats,
    train,
)
from discas.cli.terminal import show_notices, tell
from discas.core.errors import ConfigurationError, DiscasError
from discas.core.version import __version__
from discas.system.garbage_collection import collect_late
from discas.system.terminal_text import write_any_character

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"discas {__version__}")
        raise typer.Exit


@app.callback()
def _discas(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Discourse parsing: nested EDUs, connectives, arguments and senses.

    Try: discas run en article.txt
    """


# Commands, in the order of --help.
app.command("run")(run.run)
app.command("convert")(convert.convert)
app.command("stats")(stats.stats)
app.command("find")(find.find)
app.command("sample")(sample.sample)
app.command("review")(review.review)
app.command("methods")(methods.methods)
app.command("agree")(agree.agree)
app.command("figure")(figure.figure)
app.command("summary")(extracts.summary)
app.command("chunks")(extracts.chunks)
app.command("pairs")(extracts.pairs)
app.command("list")(catalogue.list_all)
app.command("describe")(catalogue.describe)
app.command("download")(download.download)
app.command("train")(train.train)
app.command("recipe")(recipe.recipe)
app.command("evaluate")(evaluate.evaluate)
app.command("serve")(serve.serve)
app.command("inception-project")(inception_project.inception_project)
app.command("inception-layers")(inception_layers.inception_layers)


def _report(error: Exception) -> None:
    from discas.engine.failures import explain

    tell(f"error: {explain(error)}")


def execute(arguments: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0 if done, 1 if documents failed, and 2 for a wrong call."""
    show_notices()
    try:
        app(arguments, prog_name="discas")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except DiscasError as error:
        _report(error)
        return 2 if isinstance(error, ConfigurationError) else 1
    except OSError as error:
        if error.errno != errno.EPIPE:
            _report(error)
        return 1
    return 0


def main() -> None:
    write_any_character()
    # Stages work on small arrays, where a pool of BLAS threads costs more than it gains.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # pydantic would read the metadata of every installed package, in search of its own plug-ins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    collect_late()
    status = execute()
    # On its way out, Python would search all modules and models for garbage.
    gc.freeze()
    sys.exit(status)
