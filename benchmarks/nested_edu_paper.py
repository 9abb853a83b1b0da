"""Repeat the experiments of Afantenos et al. (2010), and put the figures in docs/experiments.md."""

import argparse
import os
import re
from pathlib import Path

from discas.cli.train import training_progress
from discas.evaluation.crossvalidation import cross_validate
from discas.evaluation.plot import plot_curve
from discas.evaluation.tables import Table, curve_tables, f1_cell, metric_name
from discas.storage.files import write_atomically

DOCS = Path(__file__).resolve().parents[1] / "docs"
PICTURE = "images/learning-curve.png"
# F1 before and after repair, from the paper's Tables 2 and 3 and its section 4.
PUBLISHED = {
    "left": ("86.8", "87.8"),
    "right": ("90.2", "88.8"),
    "both": ("74.2", "81.2"),
    "nested_edu": ("57.5", "73.3"),
    "segment": ("-", "-"),
    "well_formed": ("65", "98"),
}


def folds(corpus: Path) -> str:
    settings = ["boundary.resampling=true", "boundary.resampling=false"]
    with training_progress() as progress:
        [evaluation] = cross_validate(
            "paper-edu-fr", corpus, unit="sentence", overrides=settings, progress=progress
        ).values()
    resampled, plain = evaluation.results
    rows = []
    for column, (name, suffix) in enumerate([("before", "_before_repair"), ("after", "")]):
        rows.append([f"The paper, {name} repair", *(f1[column] for f1 in PUBLISHED.values())])
        rows += [
            [f"{label}, {name} repair", *(f1_cell(result.metrics[m + suffix]) for m in PUBLISHED)]
            for label, result in (("discas", resampled), ("discas without resampling", plain))
        ]
    table = Table("", ["F1", *map(metric_name, PUBLISHED)], rows).markdown()
    effect = str(resampled.against(plain)["nested_edu"]).replace("*", r"\*")
    return f"{table}\nAfter repair, resampling changes nested EDU F1 by {effect}.\n"


def curve(corpus: Path, count: int) -> str:
    with training_progress() as progress:
        points = cross_validate(
            "paper-edu-fr", corpus, folds=count, unit="sentence", step=5, progress=progress
        )
    plot_curve(points, DOCS / PICTURE)
    [table] = curve_tables(points)
    return (
        f"After repair, with {count} folds by sentence at each step.\n\n"
        f"![F1 by the number of documents, as in the table below]({PICTURE})\n\n{table.markdown()}"
    )


def put(name: str, figures: str) -> None:
    """Replace what stands between the page's two comments of that name."""
    page = DOCS / "experiments.md"
    between = re.compile(rf"(<!-- {name} -->\n).*?(<!-- /{name} -->)", re.S)
    text = between.sub(lambda m: f"{m[1]}{figures}\n{m[2]}", page.read_text(encoding="utf-8"))
    write_atomically(page, text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["folds", "curve"])
    parser.add_argument("--curve-folds", type=int, default=3, metavar="K")
    parser.add_argument("--corpora", type=Path, default=os.environ.get("DISCAS_CORPORA"))
    arguments = parser.parse_args()
    if not arguments.corpora or not arguments.corpora.is_dir():
        parser.error("set DISCAS_CORPORA to the folder that holds disrpt/")
    corpus = arguments.corpora / "disrpt" / "fra.sdrt.annodis"
    if arguments.only != "curve":
        put("folds", folds(corpus))
    if arguments.only != "folds":
        put("curve", curve(corpus, arguments.curve_folds))


if __name__ == "__main__":
    main()
