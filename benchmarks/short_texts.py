"""The speed on one-sentence rows, as a share of the speed on the same text in whole documents.

The text is GUM dev. Times are CPU seconds with one thread; the command's include its start.

    python benchmarks/short_texts.py [PIPELINE] [--runs N]
"""

import argparse
import csv
import os
import statistics
import tempfile
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from timing import DISCAS, usage

import discas
from discas.core.reader_writer import ReadOptions
from discas.engine.inputs.discovery import read_documents


def piped(parser: discas.Parser, texts: Sequence[str]) -> float:
    started = time.process_time()
    deque(parser.pipe(texts), maxlen=0)
    return time.process_time() - started


def commanded(pipeline: str, texts: Sequence[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "rows.csv")
        with table.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "text"), *enumerate(texts)])
        return usage([DISCAS, "run", pipeline, table, "-o", Path(folder, "out")])[0]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("pipeline", nargs="?", default="fast-en")
    options.add_argument("--runs", type=int, default=3)
    given = options.parse_args()
    os.environ["DISCAS_THREADS"] = "1"
    corpus = Path(os.environ["DISCAS_CORPORA"], "gum")
    documents = list(read_documents([corpus], ReadOptions(split="dev")))
    whole = [document.text for document in documents]
    rows = [each.covered_text(*sentence) for each in documents for sentence in each.sentences]
    words = sum(len(document.tokens) for document in documents)
    print(f"{words:,} words, in {len(whole):,} documents or {len(rows):,} rows")
    parser = discas.load(given.pipeline)
    piped(parser, [*whole[:1], *rows[:100]])
    ways: dict[str, Callable[[Sequence[str]], float]] = {
        "Parser.pipe": partial(piped, parser),
        "discas run": partial(commanded, given.pipeline),
    }
    for name, seconds in ways.items():
        rounds = [(seconds(whole), seconds(rows)) for _ in range(given.runs)]
        long, short = (words / statistics.median(times) for times in zip(*rounds, strict=True))
        print(f"{name}: documents {long:,.0f} words/s, rows {short:,.0f}: {short / long:.0%}")


if __name__ == "__main__":
    main()
