"""`discas inception-project`: one archive for INCEpTION to import."""

from collections.abc import Iterator
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final
from urllib.parse import urlsplit

import typer

from discas.cli import options
from discas.cli.findings_options import ReaderSettings
from discas.cli.terminal import tell
from discas.core.errors import ConfigurationError, InputError

if TYPE_CHECKING:
    from discas.engine.inputs.discovery import Found

_FULLEST_FORMATS: Final = ("json", "jsonl", "xmi", "cas-json", "inception")


class Task(StrEnum):
    relations = "relations"
    edus = "edus"
    tree = "tree"


def _web_address(url: str | None) -> str | None:
    try:
        parts = urlsplit(url or "")
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if url is not None and not is_valid:
        raise typer.BadParameter("give the address that `discas serve` prints, with http://.")
    return url


def inception_project(
    inputs: options.Inputs,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The .zip file to write.")
    ],
    task: Annotated[
        Task, typer.Option("--task", case_sensitive=False, help="Whose layers are shown.")
    ] = Task.relations,
    recommender: Annotated[
        str | None,
        typer.Option(
            "--recommender",
            metavar="URL",
            callback=_web_address,
            help="Have `discas serve` at this address suggest annotations.",
        ),
    ] = None,
    reader: options.FromFormat = None,
    overrides: ReaderSettings = None,
    split: options.Split = None,
    encoding: options.Encoding = "utf-8",
    metadata: options.MetadataTable = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Write an INCEpTION project with the documents, layers and guidelines for one task."""
    from tempfile import TemporaryDirectory, TemporaryFile

    from discas.core.reader_writer import ReadOptions
    from discas.engine.config.descriptors import load_pipeline
    from discas.engine.failures import explain
    from discas.engine.inputs.discovery import Finder, read_document
    from discas.engine.output.ledger import Ledger
    from discas.formats.inception.project import Project
    from discas.formats.tables.metadata import MetadataTable

    if output.suffix.lower() != ".zip" or output.is_dir():
        raise ConfigurationError("-o needs the name of a .zip file.", output)
    if any(path.resolve() == output.resolve() for path in inputs):
        raise ConfigurationError("this is an input. Give -o another name.", output)
    ledger = Ledger(output.parent, "findings", overwrite)
    ledger.check([output])
    spec = load_pipeline(None, overrides or (), reader=reader)
    reading, failed = ReadOptions(True, split, encoding, spec.language), 0
    table = MetadataTable(metadata, encoding) if metadata else None
    formats: dict[object, str] = {}
    with (
        TemporaryDirectory(prefix="discas-") as spool,
        TemporaryFile(dir=spool) as file,
        closing(Project(file, output.stem, task.value, recommender)) as project,
    ):
        finder = Finder(spec, reading, Path(spool), table=table)
        for found in _fullest_first(finder.find(inputs)):
            try:
                document, own = read_document(found, reading), _format(found)
                # A folder may have each document in several formats, of which some respace it.
                content = found.folder, document.id, hash("".join(document.text.split()))
                if formats.setdefault(content, own) == own:
                    for notice in (*document.notices, *project.add(document)):
                        tell(f"warning: {found.locate(notice)}")
            except (InputError, OSError) as error:
                tell(f"failed: {found.locate(explain(error))}")
                failed += 1
        project.finish()
        if not project.documents:
            raise InputError("found no document to put in the project, so nothing is written.")
        file.seek(0)
        ledger.write(output, iter(lambda: file.read(1 << 20), b""))
    tell(
        f"Wrote {len(project.documents):,} document(s) to {output}. In INCEpTION, choose "
        "Import project, and then add your annotators under Settings > Users."
    )
    if failed:
        raise typer.Exit(1)


def _format(found: "Found") -> str:
    return found.reader.use if found.reader else ""


def _fullest_first(candidates: Iterator["Found"]) -> Iterator["Found"]:
    later = []
    for found in candidates:
        if _format(found) in _FULLEST_FORMATS:
            yield found
        else:
            later.append(found)
    yield from later
