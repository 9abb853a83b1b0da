"""`discas agree`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from discas.cli import findings_options as shared
from discas.cli import options
from discas.cli.findings_options import Destination, Form


def agree(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="A B...",
            help="Each annotator's file or folder, a folder that several have checked with "
            "`discas review`, or an INCEpTION project.",
        ),
    ],
    users: Annotated[
        list[str] | None,
        typer.Option(
            "--annotator", metavar="USER", help="Only these checkers or users. Repeatable."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="The same as --to json.")] = False,
    to: Annotated[
        Form | None,
        typer.Option("--to", case_sensitive=False, help="csv lists the disagreements alone."),
    ] = None,
    output: shared.OutputFile = None,
    overwrite: options.Overwrite = False,
    reader: options.FromFormat = None,
    overrides: shared.ReaderSettings = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Measure annotators' agreement by F1, kappa and alpha, and list where they differ."""
    from discas.engine.inputs.discovery import check_exist
    from discas.findings.agreement import report
    from discas.findings.agreement.annotators import annotators_of, read_versions
    from discas.findings.agreement.comparison import Agreement
    from discas.formats.tables.rows import csv_lines

    destination = Destination(Form.json if as_json else to, output, overwrite)
    check_exist(inputs)
    annotators = annotators_of(inputs, users or (), overrides or ())
    documents, unread = read_versions(annotators, reader, overrides or (), encoding)
    agreement = Agreement([annotator.name for annotator in annotators], documents)
    if destination.form == Form.text:
        destination.write_lines(report.agreement_lines(agreement))
    elif destination.form == Form.csv:
        destination.write(csv_lines(report.disagreement_rows(agreement)))
    else:
        figures = report.agreement_json(agreement)
        destination.write_lines([json.dumps(figures, indent=1, ensure_ascii=False)])
    if unread or agreement.failed:
        raise typer.Exit(1)
