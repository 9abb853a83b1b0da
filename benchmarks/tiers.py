"""Measure every pipeline's speed beside its F1 and the peers, for docs/speed.md and its plot."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

import baselines
import stand_ins
import workloads
from packaging.requirements import Requirement
from pages import ROOT, fill, processor
from score_runs import Runs
from timing import DISCAS, discas_run, median_seconds, usage

from discas.core.document import Document
from discas.engine.config.descriptors import load_pipeline
from discas.evaluation.raw import raw_document
from discas.evaluation.tables import Table

# How often a run reads its dev split, so that it lasts some ten seconds.
COPIES = {
    "GUM": {"en": 1, "open-en": 1, "multi": 1, "fast-en": 10, "spacy-en": 2}
    | dict.fromkeys(("classic-en", "paper-edu-en"), 6),
    "ANNODIS": {"fr": 5, "fast-fr": 50, "spacy-fr": 10}
    | dict.fromkeys(("classic-fr", "paper-edu-fr"), 30),
    "PCC": {"de": 7},
}
PARSED = ("classic-", "paper-")
PEER_DOCUMENTS = 2


def speeds(runs: Runs, corpus: str, scratch: Path, rounds: int) -> dict[str, float]:
    """Words a second, as a command with one process."""
    gold = [reference.document for reference in runs.dev(corpus)]
    works = {}
    for name, copies in COPIES[corpus].items():
        folder = scratch / name
        if name.startswith(PARSED):
            workloads.write_conllu(gold, folder, copies)
        for copy in () if name.startswith(PARSED) else range(copies):
            workloads.write_texts([raw_document(each) for each in gold], folder / str(copy))
        works[name] = partial(discas_run, name, folder, "--workers", 1)
    words = workloads.word_count(gold)
    taken = median_seconds(works, rounds, warm_up=False)
    return {name: words * COPIES[corpus][name] / seconds for name, seconds in taken.items()}


def plot(points: dict[str, dict[str, tuple[float, float]]], path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator

    figure = Figure(figsize=(9, 4.4), layout="constrained")
    for position, (corpus, own) in enumerate(points.items(), 1):
        axes = figure.add_subplot(1, len(points), position)
        axes.set(
            title=f"{corpus} dev", xlabel="Words a second", ylabel="Nested EDU F1", xscale="log"
        )
        axes.margins(0.15, 0.08)
        axes.grid(alpha=0.3)
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.minorticks_off()
        for name, point in own.items():
            fillstyle = "none" if name.startswith(PARSED) else "full"
            axes.plot(*point, "o", color="C0", fillstyle=fillstyle)
            axes.annotate(name, point, (0, 5), textcoords="offset points", ha="center", size=9)
    figure.savefig(path, dpi=100, metadata={"Software": None})


def pipelines(runs: Runs, scratch: Path, rounds: int) -> Table:
    points: dict[str, dict[str, tuple[float, float]]] = {corpus: {} for corpus in COPIES}
    rows = []
    for corpus in COPIES:
        for name, speed in speeds(runs, corpus, scratch, rounds).items():
            raw = not name.startswith(PARSED)
            if result := runs.score(f"`{name}`", load_pipeline(name), corpus, raw):
                points[corpus][name] = speed, (f1 := result.metrics["nested_edu"].f1)
                given = "raw text" if raw else "parses"
                rows.append([f"`{name}`", f"{corpus}, {given}", f"{speed:,.0f}", f"{f1:.1f}"])
    plot({name: points[name] for name in ("GUM", "ANNODIS")}, ROOT / "docs/images/f1-and-speed.png")
    return Table("", [f"Pipeline ({processor()})", "Input", "Words/s", "Nested EDU F1"], rows)


def installed_bytes(names: Sequence[str]) -> int:
    """Of these packages and all that they require, as far as they are installed here."""
    sizes, waiting = {}, list(names)
    while waiting:
        try:
            found = distribution(waiting.pop())
        except PackageNotFoundError:
            continue
        if found.name not in sizes:
            paths = (Path(str(file.locate())) for file in found.files or ())
            sizes[found.name] = sum(path.stat().st_size for path in paths if path.is_file())
            needs = map(Requirement, found.requires or ())
            waiting += [r.name for r in needs if not r.marker or r.marker.evaluate({"extra": ""})]
    return sum(sizes.values())


def _peer_rows(documents: Sequence[Document]) -> Iterator[list[str]]:
    lengths = [len(ids) for ids in baselines.windows_of_en(documents)[1]]
    libraries = installed_bytes(["torch", "transformers"])
    for peer in stand_ins.ENCODERS:
        with tempfile.NamedTemporaryFile("r") as printed:
            command = [sys.executable, stand_ins.__file__, peer, *lengths]
            peak = usage(["sh", "-c", '"$@" > "$0"', printed.name, *command])[1]
            taken, weights = map(float, printed.read().split())
        figures = workloads.word_count(documents) / taken, peak * 1e3, (libraries + weights) / 1e6
        yield [f"An encoder of the size of {peer}'s", *(f"{each:,.0f}" for each in figures)]


def peers(runs: Runs, scratch: Path, rounds: int) -> Table:
    gold = [reference.document for reference in runs.dev("GUM")]
    models = sum(path.stat().st_size for path in (ROOT / "models").rglob("*") if path.is_file())
    own, rows = installed_bytes(["discas"]) + models, []
    for name, copies in ("fast-en", 10), ("en", 1):
        for copy in range(copies):
            workloads.write_texts(gold, scratch / name / str(copy))
        run = partial(discas_run, name, scratch / name, "--workers", 1)
        speed = (
            copies * workloads.word_count(gold) / median_seconds({name: run}, rounds, False)[name]
        )
        peak = discas_run(
            name, workloads.write_texts(gold[:PEER_DOCUMENTS], scratch / f"{name} few")
        )
        figures = speed, peak * 1e3, (own + baselines.fetched_bytes(name)) / 1e6
        rows.append([f"`{name}`", *(f"{each:,.0f}" for each in figures)])
    rows += _peer_rows(gold[:PEER_DOCUMENTS])
    return Table("", [f"Parser ({processor()})", "Words/s", "Peak memory, MB", "On disk, MB"], rows)


SECTIONS = {"pipelines": pipelines, "peers": peers}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}")
    parser.add_argument("--corpora", type=Path, default=os.environ.get("DISCAS_CORPORA"))
    parser.add_argument("--runs", type=int, default=3, help="timed runs")
    arguments = parser.parse_args()
    if not arguments.corpora or not arguments.corpora.is_dir():
        parser.error("set DISCAS_CORPORA to the folder that holds gum/ and disrpt/")
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"unknown section {unknown.pop()}; choose from {', '.join(SECTIONS)}")
    subprocess.run([DISCAS, "download", "en", "fr"], check=True)
    runs = Runs(arguments.corpora, ROOT / "out" / "scores")
    for name in arguments.sections or SECTIONS:
        with tempfile.TemporaryDirectory() as scratch:
            print(table := SECTIONS[name](runs, Path(scratch), arguments.runs).markdown())
        fill("docs/speed.md", name, table)


if __name__ == "__main__":
    main()
