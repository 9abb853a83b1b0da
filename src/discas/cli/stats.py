"""`discas stats`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from discas.cli import findings_options as shared
from discas.cli import options
from discas.cli.findings_options import Destination, Form, json_array
from discas.cli.terminal import tell
from discas.core.errors import ConfigurationError


class Subject(StrEnum):
    connectives = "connectives"
    senses = "senses"
    types = "types"
    links = "links"
    edus = "edus"


def stats(
    inputs: shared.Inputs,
    of: Annotated[
        Subject, typer.Option("--of", case_sensitive=False, help="What to count.")
    ] = Subject.connectives,
    by: Annotated[
        list[str] | None,
        typer.Option(
            "--by",
            metavar="KEY",
            help="Compare by a metadata key, language or id; score:50,70 makes bands. Repeatable.",
        ),
    ] = None,
    level: Annotated[
        int | None,
        typer.Option(
            "--level", metavar="N", min=1, max=3, help="Of senses or links. By default 2."
        ),
    ] = None,
    connectives: shared.Connectives = None,
    senses: shared.Senses = None,
    types: shared.Types = None,
    min_confidence: shared.MinConfidence = 0,
    where: shared.Where = None,
    metadata: options.MetadataTable = None,
    top: Annotated[
        int | None, typer.Option("--top", metavar="N", min=1, help="Only the commonest items.")
    ] = None,
    to: shared.To = None,
    output: shared.OutputFile = None,
    plot: Annotated[
        Path | None, typer.Option("--plot", metavar="FILE", help="Draw a .png, .svg or .pdf.")
    ] = None,
    overwrite: options.Overwrite = False,
    reader: options.FromFormat = None,
    overrides: shared.ReaderSettings = None,
    split: options.Split = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Count connectives, senses, types, links or EDUs in analysed documents.

    Rates have 95% intervals, from resampling the documents.
    """
    from discas.engine.output.ledger import save_picture
    from discas.evaluation.plot import check_plot
    from discas.findings.corpus.documents import Corpus
    from discas.findings.counts.items import SUBJECTS
    from discas.findings.counts.plot import chart
    from discas.findings.counts.stats import Statistics
    from discas.findings.counts.stats_text import stats_lines
    from discas.findings.search.selection import Selection
    from discas.formats.tables.rows import csv_lines

    if of in (Subject.links, Subject.edus) and (connectives or senses or types):
        raise ConfigurationError(f"--connective, --sense and --type do not apply to --of {of}.")
    if level and of not in (Subject.senses, Subject.links):
        raise ConfigurationError("--level needs --of senses or --of links.")
    destination = Destination(to, output, overwrite)
    if plot:
        check_plot(plot, overwrite)
    selection = Selection(connectives or (), senses or (), types or (), min_confidence)
    needs = SUBJECTS[of].needs
    corpus = Corpus(
        inputs,
        needs,
        where=where or (),
        table=metadata,
        reader=reader,
        overrides=overrides or (),
        split=split,
        encoding=encoding,
    )
    documents = (entry.outline for entry in corpus)
    statistics = Statistics(documents, of, by or (), selection, level, top)
    rows = statistics.rows()
    if destination.form == Form.text:
        destination.write_lines(stats_lines(statistics))
    elif destination.form == Form.csv:
        destination.write(csv_lines(rows))
    else:
        header = next(rows)
        destination.write(json_array(dict(zip(header, row, strict=True)) for row in rows))
    if destination.form != Form.text and (by or plot):
        for caution in statistics.cautions():
            tell(caution)
    if plot:
        save_picture(plot, chart(statistics, plot, top), overwrite)
    if corpus.failed:
        raise typer.Exit(1)
