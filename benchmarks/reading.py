"""The time that reading a document takes, as a share of the time that `en` takes to analyse it.

The first documents of GUM dev are written as each kind of file by pandoc and LibreOffice, which
must be installed. Other files, such as saved web pages, can be given too. Times are CPU seconds,
after a warm-up, since libraries and models are loaded once for a whole corpus.
"""

import argparse
import os
import subprocess
import tempfile
import textwrap
import time
from collections import defaultdict
from functools import cache
from itertools import islice
from pathlib import Path

import discas
from discas.core.reader_writer import ReadOptions
from discas.engine.config.components import load_component
from discas.engine.inputs.discovery import read_documents
from discas.formats.sources import whole


def subtitles(text, suffix):
    def time_of(seconds):
        return time.strftime("%H:%M:%S", time.gmtime(seconds)) + (",000", ".000")[suffix == "vtt"]

    cues = [
        f"{number}\n{time_of(3 * number)} --> {time_of(3 * number + 2)}\n{line}\n\n"
        for number, line in enumerate(textwrap.wrap(text, 60), 1)
    ]
    return "WEBVTT\n\n" * (suffix == "vtt") + "".join(cues)


def write_files(documents, folder):
    for document in documents:
        source = folder / f"{document.id}.md"
        source.write_text(document.text, "utf-8")
        for suffix in ("docx", "odt", "html", "tei"):
            options = ["-s", "-f", "commonmark", "-t", suffix, "-M", "pagetitle=Text"]
            subprocess.run(
                ["pandoc", *options, source, "-o", source.with_suffix(f".{suffix}")], check=True
            )
        for suffix in ("srt", "vtt"):
            source.with_suffix(f".{suffix}").write_text(subtitles(document.text, suffix), "utf-8")
    convert = ["soffice", "--headless", "--convert-to", "pdf", "--outdir", folder]
    subprocess.run([*convert, *folder.glob("*.docx")], check=True, capture_output=True)


def timed(work, *arguments):
    started = time.process_time()
    result = work(*arguments)
    return time.process_time() - started, result


@cache
def reader_of(suffix):
    return load_component(
        {".md": "markdown", ".htm": "html"}.get(suffix, suffix[1:]), "reader"
    ).create()


def read(path):
    return reader_of(path.suffix).read(whole(path), ReadOptions(encoding="cp1252")).text


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--documents", type=int, default=6, help="How many of GUM's to take.")
    parser.add_argument("--keep", type=Path, help="A folder that keeps the files for the next run.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        if not any(folder.iterdir()):
            gum = read_documents(
                [Path(os.environ["DISCAS_CORPORA"], "gum")], ReadOptions(split="dev")
            )
            write_files(islice(gum, 0, 5 * arguments.documents, 5), folder)
        kinds = defaultdict(list)
        for path in sorted(folder.iterdir()):
            kinds[f"GUM as `{path.suffix}`"].append(path)
        for path in arguments.files:
            kinds[f"Given `{path.suffix}`"].append(path)
        report(kinds, discas.load("en"))


def report(kinds, analyse):
    analyse("The bridge shakes because it is old.")
    analysis = {}
    print("| Files | Words | Read in | `en` takes | Share | At most |\n|---|--:|--:|--:|--:|--:|")
    for kind, paths in kinds.items():
        rows = []
        for path in paths:
            seconds, text = min(timed(read, path) for _ in range(3))
            words = tuple(text.split())
            if words not in analysis:
                analysis[words] = timed(analyse, text)[0]
            rows.append((len(words), seconds, analysis[words]))
        words, reading, analysing = map(sum, zip(*rows, strict=True))
        largest = max(own / other for _, own, other in rows)
        times = f"{reading:.2f} s | {analysing:.1f} s | {reading / analysing:.1%} | {largest:.1%}"
        print(f"| {kind} ({len(paths)}) | {words:,} | {times} |", flush=True)


if __name__ == "__main__":
    main()
