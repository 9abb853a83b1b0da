"""`discas find`."""

from typing import Annotated

import typer

from discas.cli import findings_options as shared
from discas.cli import options
from discas.cli.findings_options import Destination, Form, held_back, json_array
from discas.cli.terminal import tell


def find(
    inputs: shared.Inputs,
    connectives: shared.Connectives = None,
    senses: shared.Senses = None,
    types: shared.Types = None,
    min_confidence: shared.MinConfidence = 0,
    where: shared.Where = None,
    by: shared.By = None,
    without_notes: shared.WithoutNotes = False,
    metadata: options.MetadataTable = None,
    limit: Annotated[
        int | None, typer.Option("--limit", metavar="N", min=1, help="List only the first so many.")
    ] = None,
    to: shared.To = None,
    output: shared.OutputFile = None,
    overwrite: options.Overwrite = False,
    allow_mixed: shared.AllowMixed = False,
    any_language: shared.AnyLanguage = False,
    reader: options.FromFormat = None,
    overrides: shared.ReaderSettings = None,
    split: options.Split = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """List the relations of analysed documents, each with its context and arguments."""
    from discas.findings.corpus.documents import Corpus
    from discas.findings.corpus.metadata import comparability_for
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
        without_notes=without_notes,
        comparability=comparability_for(by or (), allow_mixed, any_language),
        table=metadata,
        reader=reader,
        overrides=overrides or (),
        split=split,
        encoding=encoding,
    )
    search = concordance.Search(selection, by or ())
    hits = search.first(corpus, limit)
    if destination.form == Form.text:
        lines = concordance.concordance_lines(hits)
        destination.write(held_back(f"{line}\n".encode(errors="replace") for line in lines))
    elif destination.form == Form.csv:
        destination.write(csv_lines(concordance.hit_rows(hits)))
    else:
        destination.write(held_back(json_array(map(concordance.hit_json, hits))))
    for line in search.kept_lines():
        tell(line)
    if corpus.failed:
        raise typer.Exit(1)
