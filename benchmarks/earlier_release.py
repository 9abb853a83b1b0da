"""A pipeline's CPU time as a command, beside the same pipeline of another installation.

Both read GUM dev at once on one core, so that a change in the machine's load falls on both.

    python benchmarks/earlier_release.py OTHER_PYTHON [PIPELINE] [--copies N]
"""

import argparse
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import workloads
from timing import usage

from discas.core.reader_writer import ReadOptions
from discas.engine.inputs.discovery import read_documents


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("other", type=Path, help="a Python that has the other release")
    options.add_argument("pipeline", nargs="?", default="fast-en")
    options.add_argument("--copies", type=int, default=16, help="how often they read the text")
    given = options.parse_args()
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    corpus = Path(os.environ["DISCAS_CORPORA"], "gum")
    documents = list(read_documents([corpus], ReadOptions(split="dev")))
    words = workloads.word_count(documents) * given.copies
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as threads:
        texts = Path(folder, "texts")
        for copy in range(given.copies):
            workloads.write_texts(documents, texts / str(copy))
        run = "-m", "discas", "run", given.pipeline, texts, "--workers", 1, "-o"
        pythons = {"this": sys.executable, "other": given.other}
        commands = ([python, *run, Path(folder, name)] for name, python in pythons.items())
        ours, theirs = (words / seconds for seconds, _ in threads.map(usage, commands))
    print(f"{ours:,.0f} against {theirs:,.0f} words/s: {ours / theirs:.2f} times")


if __name__ == "__main__":
    main()
