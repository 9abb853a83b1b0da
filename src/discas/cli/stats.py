"""`discas stats`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from discas.cli import findings_options as shared
from discas.cli import options
from discas.cli.findings_options import Destination, Form, Subject, json_array
from discas.cli.terminal import tell
from discas.core.errors import ConfigurationError

if TYPE_CHECKING:
    from discas.findings.counts.stats import Statistics
    from discas.formats.tables.rows import Row


def stats(
    inputs: shared.Inputs,
    of: shared.Of = Subject.connectives,
    by: shared.By = None,
    level: shared.Level = None,
    connectives: shared.Connectives = None,
    senses: shared.Senses = None,
    types: shared.Types = None,
    min_confidence: shared.MinConfidence = 0,
    where: shared.Where = None,
    without_notes: shared.WithoutNotes = False,
    metadata: options.MetadataTable = None,
    top: shared.Top = None,
    cluster: shared.Cluster = None,
    checked: shared.Checked = None,
    per_document: Annotated[
        bool,
        typer.Option("--per-document", help="Give a row for each document, for R or pandas."),
    ] = False,
    to: shared.To = None,
    output: shared.OutputFile = None,
    plot: Annotated[
        Path | None, typer.Option("--plot", metavar="FILE", help="Draw a .png, .svg or .pdf.")
    ] = None,
    overwrite: options.Overwrite = False,
    allow_mixed: shared.AllowMixed = False,
    any_language: shared.AnyLanguage = False,
    reader: options.FromFormat = None,
    overrides: shared.ReaderSettings = None,
    split: options.Split = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Count connectives, senses, types, links or EDUs in analysed documents.

    Rates have 95% intervals for the variation between documents. With --checked, they are
    corrected for the parser's errors too.
    """
    from discas.engine.output.ledger import save_picture
    from discas.evaluation.plot import check_plot
    from discas.findings.corpus.documents import Corpus
    from discas.findings.corpus.metadata import comparability_for
    from discas.findings.counts.items import Question
    from discas.findings.counts.per_document import SHAPE_LAYERS, per_document_rows
    from discas.findings.counts.plot import chart
    from discas.findings.counts.stats import Statistics
    from discas.findings.samples.checked import CheckedSample
    from discas.findings.search.selection import Selection

    selection = Selection(connectives or (), senses or (), types or (), min_confidence)
    question = Question(of, selection, level)
    if per_document and (plot or checked or cluster):
        raise ConfigurationError("--per-document takes no --plot, --checked or --cluster.")
    destination = Destination(to, output, overwrite)
    if plot:
        check_plot(plot, overwrite)
    corpus = Corpus(
        inputs,
        question.needs,
        where=where or (),
        without_notes=without_notes,
        comparability=comparability_for(by or (), allow_mixed, any_language),
        table=metadata,
        reader=reader,
        overrides=overrides or (),
        split=split,
        encoding=encoding,
        also=SHAPE_LAYERS if per_document else (),
    )
    if per_document:
        named = ((entry.name, entry.passages) for entry in corpus)
        # Some versions of R take a byte order mark for a part of the first column's name.
        _write_rows(per_document_rows(named, question, by or (), top), destination, for_excel=False)
    else:
        sample = CheckedSample.read(checked, question) if checked else None
        documents = (entry.passages for entry in corpus)
        found = Statistics(documents, question, by or (), top=top, cluster=cluster, sample=sample)
        _write(found, destination)
        if plot:
            save_picture(plot, chart(found, plot, top), overwrite)
    if corpus.failed:
        raise typer.Exit(1)


def _write(statistics: "Statistics", destination: Destination) -> None:
    from discas.findings.counts.stats_rows import stats_rows
    from discas.findings.counts.stats_text import remarks, stats_lines

    if destination.form == Form.text:
        destination.write_lines(stats_lines(statistics))
        return
    _write_rows(stats_rows(statistics), destination)
    for line in remarks(statistics):
        tell(line)


def _write_rows(rows: Iterator["Row"], destination: Destination, for_excel: bool = True) -> None:
    from discas.formats.tables.rows import csv_lines

    if destination.form == Form.json:
        header = next(rows)
        destination.write(json_array(dict(zip(header, row, strict=True)) for row in rows))
    else:
        destination.write(csv_lines(rows), for_excel)
