"""Time the web view in Chromium on GUM dev's gold analyses, for the table of docs/viewing.md."""

import argparse
import os
import shutil
import statistics
import tempfile
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from pathlib import Path

import workloads
from playwright.sync_api import Page, sync_playwright

from discas.core.document import Document
from discas.core.reader_writer import ReadOptions
from discas.core.tree_shape import tidied
from discas.core.values import ROOT, TreeNode
from discas.engine.inputs.discovery import read_documents
from discas.trees import links_of
from discas.views.corpus import index
from discas.views.html import analysis

PAINTED = "new Promise(done => setTimeout(() => requestAnimationFrame(() => setTimeout(done))))"
JUMP_TO_LAST = "location.hash = `r${document.querySelectorAll('.card').length}`"


def write_index(documents: Sequence[Document], count: int, file: Path) -> None:
    for document in documents:
        document.metadata = {"genre": document.id.split("_")[1]}
    entries = cycle([analysis(document).entry for document in documents])
    named = [(f"text-{number}", entry) for number, entry in enumerate(islice(entries, count))]
    file.write_bytes(b"".join(index(named)[1]))


def write_book(documents: Sequence[Document], words: int, file: Path) -> None:
    book = workloads.one_long_document(documents, words)
    nodes: list[TreeNode] = []
    for part in cycle(documents):
        first, before = len(nodes), nodes[-1].stop if nodes else 0
        if before == len(book.tokens):
            break
        nodes += [
            node._replace(
                start=node.start + before,
                stop=node.stop + before,
                parent=ROOT if node.parent == ROOT else node.parent + first,
            )
            for node in part.tree
        ]
    book.tree = tidied(nodes)
    book.links = links_of(book.tree, book.edus)
    file.write_text(analysis(book).html, encoding="utf-8")


def report(page: Page, file: Path, steps: dict[str, Callable[[], object]], runs: int) -> None:
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable")

    def used() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")

    def timed(step: Callable[[], object]) -> float:
        """The CPU time of the page's process, which other programs do not inflate."""
        before = used()
        step()
        page.evaluate(PAINTED)
        return used() - before

    # An empty file first, so that the page opens in the process that is being measured.
    (empty := file.with_name("empty.html")).touch()
    steps = {"open": lambda: page.goto(file.as_uri(), timeout=0)} | steps
    rounds = []
    for _ in range(runs):
        page.goto(empty.as_uri(), timeout=0)
        rounds.append({name: timed(step) for name, step in steps.items()})
    times = (f"{name} {statistics.median(each[name] for each in rounds):.2f} s" for name in steps)
    print(f"| {file.stem} | {file.stat().st_size / 1e6:.1f} MB | {', '.join(times)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, default=os.environ.get("DISCAS_CORPORA"))
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    chromium = shutil.which("chromium")
    if not arguments.corpora or not chromium:
        parser.error("put chromium on PATH, and set DISCAS_CORPORA to the folder that holds gum/")
    documents = list(read_documents([arguments.corpora / "gum"], ReadOptions(True, "dev")))
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()

        # Playwright's own search for an element would take longer than the step.
        def enter(name: str, value: str) -> Callable[[], object]:
            script = """([name, value]) =>
                Object.assign(document.querySelector(`[name=${name}]`), {value})
                .dispatchEvent(new Event('input', {bubbles: true}))"""
            return lambda: page.evaluate(script, [name, value])

        print("| Page | Size | CPU time until it is drawn |\n|---|---|---|")
        for count in (30, 1000):
            write_index(
                documents, count, file := Path(scratch, f"Index of {count:,} documents.html")
            )
            steps = {"group": enter("by", "genre"), "search": enter("query", "concession")}
            report(page, file, steps, arguments.runs)
        for words in (1000, 20_000):
            write_book(documents, words, file := Path(scratch, f"Document of {words:,} words.html"))
            steps = {
                "jump": lambda: page.evaluate(JUMP_TO_LAST),
                "filter": enter("type", "Explicit"),
                "reduce": enter("depth", "0"),
            }
            report(page, file, steps, arguments.runs)


if __name__ == "__main__":
    main()
