"""`discas find`."""

from itertools import islice
from typing import Annotated

import typer

from discas.cli import findings_options as shared
from discas.cli import options
from discas.cli.findings_options import Destination, Form, json_array


def find(
    inputs: shared.Inputs,
    connectives: shared.Connectives = None,
    senses: shared.Senses = None,
    types: shared.Types = None,
    min_confidence: shared.MinConfidence = 0,
    where: shared.Where = None,
    metadata: options.MetadataTable = None,
    limit: Annotated[
        int | None, typer.Option("--limit", metavar="N", min=1, help="Stop after so many.")
    ] = None,
    to: shared.To = None,
    output: shared.OutputFile = None,
    overwrite: options.Overwrite = False,
    reader: options.FromFormat = None,
    overrides: shared.ReaderSettings = None,
    split: options.Split = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """List the relations of analysed documents, each with its context and arguments."""
    from discas.findings.corpus.documents import Corpus
    from discas.findings.corpus.required_layers import RELATIONS
    from discas.findings.search import concordance
    from discas.findings.search.selection import Selection
    from discas.formats.tables.rows import csv_lines

    destination = Destination(to, output, overwrite)
    selection = Selection(connectives or (), senses or (), types or (), min_confidence)
    corpus = Corpus(
        inputs,
        RELATIONS,
        where=where or (),
        table=metadata,
        reader=reader,
        overrides=overrides or (),
        split=split,
        encoding=encoding,
    )
    hits = islice(concordance.hits(corpus, selection), limit)
    if destination.form == Form.text:
        destination.write_lines(concordance.concordance_lines(hits))
    elif destination.form == Form.csv:
        destination.write(csv_lines(concordance.hit_rows(hits)))
    else:
        destination.write(json_array(map(concordance.hit_json, hits)))
    if corpus.failed:
        raise typer.Exit(1)
