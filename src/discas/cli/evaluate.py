"""`discas evaluate`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from discas.cli.options import Encoding, FromFormat, Overwrite
from discas.cli.terminal import printable, progress_bar, tell
from discas.cli.train import Seed, training_progress
from discas.core.errors import ConfigurationError

if TYPE_CHECKING:
    from discas.evaluation.results import Evaluation
    from discas.evaluation.tables import Table


class Breakdown(StrEnum):
    genre = "genre"
    sense = "sense"


class Unit(StrEnum):
    document = "document"
    sentence = "sentence"


def _option(name: str, metavar: str | None, help: str, **checks: Any) -> Any:
    return typer.Option(name, metavar=metavar, help=help, **checks)


def evaluate(
    systems: Annotated[
        list[str],
        typer.Argument(
            metavar="PIPELINE...",
            help="Pipelines, or files and folders that are annotated already.",
        ),
    ],
    corpus: Annotated[Path, typer.Argument(metavar="CORPUS", help="The gold annotation.")],
    split: Annotated[
        str | None,
        _option(
            "--split", "NAME", "The split to score, or all. By default dev; with --folds, train."
        ),
    ] = None,
    raw: Annotated[bool, _option("--raw", None, "Start from the text alone.")] = False,
    as_json: Annotated[bool, _option("--json", None, "Print every figure as JSON.")] = False,
    overrides: Annotated[
        list[str] | None,
        _option(
            "--set",
            "STAGE.KEY=VALUE",
            "Change a parameter or swap a stage. Set one key several times to compare the values.",
        ),
    ] = None,
    gold: Annotated[
        list[str] | None,
        _option(
            "--gold",
            "LAYER",
            "Feed in the gold edus, tree, connectives or arguments. Repeatable.",
        ),
    ] = None,
    by: Annotated[
        list[Breakdown] | None, _option("--by", None, "Add scores by genre or sense. Repeatable.")
    ] = None,
    sense_level: Annotated[
        int, _option("--sense-level", "N", "Score senses at level 1, 2 or 3.", min=1, max=3)
    ] = 2,
    html: Annotated[
        Path | None, _option("--html", "DIR", "Write pages of gold against predicted.")
    ] = None,
    folds: Annotated[
        int | None, _option("--folds", "K", "Cross-validate: train and score K times.", min=2)
    ] = None,
    unit: Annotated[
        Unit | None, _option("--unit", None, "What the folds are made of. By default documents.")
    ] = None,
    curve: Annotated[
        int | None,
        _option("--curve", "STEP", "With --folds: a learning curve, in steps of documents.", min=1),
    ] = None,
    plot: Annotated[
        Path | None, _option("--plot", "FILE", "Draw the curve as .png, .svg or .pdf.")
    ] = None,
    seed: Seed = 0,
    reader: FromFormat = None,
    encoding: Encoding = "utf-8",
    overwrite: Overwrite = False,
) -> None:
    """Score pipelines or annotations against a corpus.

    Several are shown side by side, with the 95% interval of each one's difference from the first.
    """
    from discas.evaluation import crossvalidation, run
    from discas.evaluation.plot import check_plot, plot_curve

    for option, value, needed, present in [
        ("--unit", unit, "--folds", folds),
        ("--curve", curve, "--folds", folds),
        ("--plot", plot, "--curve", curve),
    ]:
        if value and not present:
            raise ConfigurationError(f"{option} needs {needed}.")
    if html and folds:
        raise ConfigurationError("--html cannot go with --folds. Leave one of them out.")
    if plot:
        check_plot(plot, overwrite)
    shared: dict[str, Any] = {"raw": raw, "gold": gold or (), "overrides": overrides or ()}
    shared |= {"reader": reader, "encoding": encoding} | ({"split": split} if split else {})
    shared["sense_level"] = sense_level
    points = {}
    with training_progress() if folds else progress_bar() as shared["progress"]:
        if folds:
            shared["unit"] = unit or "document"
            points = crossvalidation.cross_validate(
                systems, corpus, folds=folds, step=curve, seed=seed, **shared
            )
            evaluation = points[max(points)]
        else:
            evaluation = run.evaluate(systems, corpus, html=html, overwrite=overwrite, **shared)
    points = points if curve else {}
    if as_json:
        figures = {"curve": [point.as_dict() for point in points.values()]} if curve else {}
        print(json.dumps(evaluation.as_dict() | figures, indent=1))
    else:
        print("\n\n".join(map(_layout, _tables(evaluation, by or (), points))))
    if plot:
        plot_curve(points, plot, overwrite)
    for failure in evaluation.failures:
        tell(f"not scored: {failure}")
    if evaluation.failures:
        raise typer.Exit(1)


def _tables(
    evaluation: "Evaluation", by: Sequence[Breakdown], curve: Mapping[int, "Evaluation"]
) -> Iterator["Table"]:
    from discas.evaluation import tables

    results = evaluation.results
    yield tables.side_by_side(results) if len(results) > 1 else tables.score_table(results[0])
    for result in results:
        if result.calibration:
            yield tables.threshold_table(result)
        if Breakdown.genre in by:
            yield tables.genre_table(result)
        if Breakdown.sense in by:
            yield from tables.sense_tables(result)
    if curve:
        yield from tables.curve_tables(curve)


def _layout(table: "Table") -> str:
    """Plain columns, which no terminal's width cuts short and which paste as they are."""
    rows = [
        [printable(" ".join(cell.split())) for cell in row] for row in (table.header, *table.rows)
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]
    return "\n".join([printable(table.title), *lines, printable(table.note)]).rstrip()
