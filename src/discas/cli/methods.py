"""`discas methods`."""

from typing import Annotated

import typer

from discas.cli import findings_options as shared
from discas.cli import options
from discas.cli.findings_options import Destination, Subject
from discas.cli.terminal import tell


def methods(
    inputs: shared.Inputs,
    checked: shared.Checked = None,
    of: Annotated[
        Subject | None, typer.Option("--of", case_sensitive=False, help="What you counted.")
    ] = None,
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
    allow_mixed: shared.AllowMixed = False,
    any_language: shared.AnyLanguage = False,
    reader: options.FromFormat = None,
    overrides: shared.ReaderSettings = None,
    split: options.Split = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Print a methods paragraph for a paper, with its references in BibTeX.

    Give it the documents and the options that you gave `discas stats`.
    """
    from discas.findings.corpus.documents import Corpus
    from discas.findings.corpus.metadata import comparability_for
    from discas.findings.corpus.required_layers import DISCOURSE
    from discas.findings.counts.items import SUBJECTS
    from discas.findings.methods.paragraph import Study
    from discas.findings.methods.references import bibtex
    from discas.findings.search.selection import Selection

    selection = Selection(connectives or (), senses or (), types or (), min_confidence)
    comparability = comparability_for(by or (), allow_mixed, any_language)
    corpus = Corpus(
        inputs,
        SUBJECTS[of].needs if of else DISCOURSE,
        where=where or (),
        without_notes=without_notes,
        comparability=comparability,
        table=metadata,
        reader=reader,
        overrides=overrides or (),
        split=split,
        encoding=encoding,
    )
    documents = (entry.passages for entry in corpus)
    study = Study(
        documents,
        of,
        selection,
        level=level,
        by=by or (),
        top=top,
        cluster=cluster,
        checked=checked,
    )
    paragraph = study.paragraph(where or (), without_notes, comparability.wrong_language)
    entries = bibtex(paragraph, study.provenance.versions)
    Destination(None, None, False).write_lines([paragraph, *(f"\n{entry}" for entry in entries)])
    if unrecorded := study.provenance.unrecorded:
        tell(
            f"{unrecorded:,} document(s) do not record what annotated them, so the paragraph "
            "cannot say. If discas 0.2 did, analyse them again; otherwise add their source."
        )
    if corpus.failed:
        raise typer.Exit(1)
