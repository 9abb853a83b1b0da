"""`discas sample`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from discas.cli import findings_options as shared
from discas.cli import options
from discas.cli.terminal import printable, tell
from discas.core.errors import ConfigurationError


def sample(
    inputs: shared.Inputs,
    size: Annotated[
        int,
        typer.Option(
            "--sentences", "-n", metavar="N", min=1, help="How many to draw; with --by, per group."
        ),
    ],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="DIR", help="A new folder, or a sample to enlarge."),
    ],
    by: Annotated[
        list[str] | None,
        typer.Option("--by", metavar="KEY", help="Draw N within each group. Repeatable."),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option("--seed", metavar="N", help="Another number gives another sample. Default 0."),
    ] = None,
    where: shared.Where = None,
    without_notes: shared.WithoutNotes = False,
    metadata: options.MetadataTable = None,
    allow_mixed: shared.AllowMixed = False,
    any_language: shared.AnyLanguage = False,
    reader: options.FromFormat = None,
    overrides: shared.ReaderSettings = None,
    split: options.Split = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Draw sentences at random from analysed documents, for a person to check.

    Check them with `discas review DIR`; `discas stats --checked DIR` then corrects the rates.
    """
    from discas.findings.corpus.documents import Corpus
    from discas.findings.corpus.metadata import comparability_for
    from discas.findings.corpus.required_layers import DISCOURSE
    from discas.findings.samples.drawing import Sample

    for path in inputs:
        if output.resolve().is_relative_to(path.resolve()):
            raise ConfigurationError(
                f"this lies in {path}, where the sample would be read with the documents. "
                "Give -o a folder outside it.",
                output,
            )
    corpus = Corpus(
        inputs,
        DISCOURSE,
        where=where or (),
        without_notes=without_notes,
        comparability=comparability_for(by or (), allow_mixed, any_language),
        table=metadata,
        reader=reader,
        overrides=overrides or (),
        split=split,
        encoding=encoding,
    )
    drawn = Sample(output, size, by or (), seed)
    drawn.draw(corpus)
    added, sizes = drawn.write(), drawn.sizes
    groups = f" in {len(sizes):,} group(s)" if by else ""
    lines = [
        f"{output} holds {sizes.total():,} of {drawn.sentences:,} sentences{groups}; "
        f"{added:,} are new.",
        *drawn.forecast.lines(sizes.total(), drawn.sentences, len(sizes)),
        f"Next: discas review {shlex.quote(str(output))}",
    ]
    print(*map(printable, lines), sep="\n")
    if orphans := drawn.orphans:
        tell(f"No longer in the documents, and not counted: {', '.join(orphans)}.")
    if corpus.failed:
        raise typer.Exit(1)
