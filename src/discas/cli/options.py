"""The arguments and options that several commands share. A list option's default is None."""

import codecs
from pathlib import Path
from typing import Annotated

import typer


def _known_encoding(name: str) -> str:
    try:
        "".encode(codecs.lookup(name).name)
    except LookupError:
        raise typer.BadParameter(
            f"unknown encoding '{name}'. Try utf-8, cp1252 or utf-16."
        ) from None
    return name


PipelineName = Annotated[
    str, typer.Argument(metavar="PIPELINE", help="A bundled name (see `discas list`) or YAML file.")
]
Inputs = Annotated[
    list[Path], typer.Argument(metavar="INPUT...", help="Files, folders, or - for standard input.")
]
OutputFolder = Annotated[
    Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write to.")
]
Overrides = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="STAGE.KEY=VALUE",
        help="Change a parameter, or swap a stage with STAGE.use=NAME. Repeatable.",
    ),
]
FromFormat = Annotated[
    str | None,
    typer.Option("--from", metavar="FORMAT", help="The input's format, whatever its extension."),
]
ToFormats = Annotated[
    list[str] | None,
    typer.Option("--to", metavar="FORMAT", help="A format to write. Repeatable."),
]
Split = Annotated[
    str | None,
    typer.Option("--split", metavar="NAME", help="Read one split of a corpus, such as dev."),
]
Encoding = Annotated[
    str,
    typer.Option(
        "--encoding", metavar="NAME", help="The input's encoding.", callback=_known_encoding
    ),
]
MetadataTable = Annotated[
    Path | None,
    typer.Option(
        "--metadata",
        metavar="TABLE",
        help="A CSV, TSV or XLSX file with a row of metadata for each document's id.",
    ),
]
Keep = Annotated[
    list[str] | None,
    typer.Option(
        "--keep",
        metavar="LAYER",
        help="Build on the input's own edus, tree, links, connectives, arguments, senses or "
        "relations. Repeatable.",
    ),
]
Replace = Annotated[
    list[str] | None,
    typer.Option(
        "--replace",
        metavar="LAYER",
        help="Predict tokens or sentences even where the input has them.",
    ),
]
OptionalFolder = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="DIR", help="The folder to write to. Without it, print instead."
    ),
]
Workers = Annotated[
    int | None,
    typer.Option(
        "--workers",
        metavar="N",
        help="The number of local processes. By default 1, or one a core for a fast pipeline.",
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers."),
]
Resume = Annotated[
    bool,
    typer.Option("--resume", help="Redo only documents whose input, pipeline or model changed."),
]
Profile = Annotated[bool, typer.Option("--profile", help="Show the time that each stage took.")]
Overwrite = Annotated[
    bool,
    typer.Option("--overwrite", help="Also replace files that discas did not write."),
]
Prune = Annotated[
    bool,
    typer.Option("--prune", help="Remove from the folder the documents whose source is gone."),
]
KeepMissing = Annotated[
    bool,
    typer.Option("--keep-missing", help="Keep in the folder the documents whose source is gone."),
]
