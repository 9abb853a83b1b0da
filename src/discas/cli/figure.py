"""`discas figure`: a tree or a passage as a picture for a paper."""

import re
from difflib import get_close_matches
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from discas.cli import options
from discas.core.errors import ConfigurationError, InputError

if TYPE_CHECKING:
    from discas.core.document import Document


class Kind(StrEnum):
    tree = "tree"
    rows = "rows"
    passage = "passage"


def figure(
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", help="An analysed file, or a folder of them.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .svg, .pdf or .png file.")
    ],
    of: Annotated[
        Kind | None, typer.Option("--of", help="By default the tree, if there is one.")
    ] = None,
    sentences: Annotated[
        str | None,
        typer.Option("--sentences", metavar="N[-M]", help="Only these, counted from 1."),
    ] = None,
    relation: Annotated[
        int | None,
        typer.Option("--relation", metavar="N", min=1, help="Mark this one's arguments."),
    ] = None,
    document: Annotated[
        str | None,
        typer.Option("--document", metavar="ID", help="Which one, if INPUT has several."),
    ] = None,
    width: Annotated[float, typer.Option("--width", metavar="CM", help="From 5 to 50.")] = 16,
    overwrite: options.Overwrite = False,
    reader: options.FromFormat = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Draw a document's tree, or a passage with its EDUs and relations, for a paper."""
    from discas.figures import saving

    chosen = None
    if sentences is not None:
        if not (match := re.fullmatch(r"\s*(\d{1,9})\s*(?:[-–]\s*(\d{1,9})\s*)?", sentences)):
            raise ConfigurationError("--sentences takes a number or a range, such as 3 or 3-5.")
        chosen = int(match[1]), int(match[2] or match[1])
    saving.figure(
        _document(source, document, reader, encoding),
        output,
        of=of,
        sentences=chosen,
        relation=relation,
        width=width,
        overwrite=overwrite,
    )


def _document(path: Path, id: str | None, reader: str | None, encoding: str) -> "Document":
    from discas.core.reader_writer import ReadOptions
    from discas.engine.config.descriptors import load_pipeline
    from discas.engine.inputs.discovery import Finder, check_exist, read_document

    check_exist([path])
    asked = ReadOptions(gold=True, encoding=encoding)
    with TemporaryDirectory(prefix="discas-") as spool:
        found = list(Finder(load_pipeline(None, reader=reader), asked, Path(spool)).find([path]))
        if not found:
            raise InputError("there are no documents here in a format that discas reads.", path)
        ids = list(dict.fromkeys(own.source.id for own in found))
        if id not in ids and (id is not None or len(ids) > 1):
            fault = f"there are {len(ids):,} documents" if id is None else f"there is no {id}"
            example = (get_close_matches(id or "", ids, 1) or ids)[0]
            raise ConfigurationError(f"{fault} here. Choose one, as in --document {example}", path)
        # A folder may hold one document in several formats.
        versions = [read_document(own, asked) for own in found if own.source.id == (id or ids[0])]
    analysed = [own for own in versions if own.edus or own.relations] or versions
    if len({"".join(own.text.split()) for own in analysed}) > 1:
        raise ConfigurationError(f"several texts are named {id or ids[0]}. Give one's file.", path)
    return max(analysed, key=lambda own: (len(own.tree), len(own.relations), len(own.edus)))
