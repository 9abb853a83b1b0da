"""The time and memory of `discas stats` and `discas find` on a million analysed words.

The documents are GUM dev with its syntax, trees and gold annotation, repeated. The baselines are
the script that one would write with `json.load`, and the same script over whole `Document`s.
"""

import argparse
import re
import statistics
import sys
import tempfile
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path

from timing import DISCAS, usage

from discas.core.document import Document
from discas.core.reader_writer import ReadOptions
from discas.core.values import Span
from discas.engine.inputs.discovery import read_documents
from discas.formats.native.json_output import json_line, to_json
from discas.text.word_counts import word_count

WITH_JSON_LOAD = """
import collections, json, pathlib, sys
counts = collections.Counter()
for path in pathlib.Path(sys.argv[1]).glob("*.json"):
    relations = json.loads(path.read_bytes())["relations"]
    counts.update(r["connective"]["text"].lower() for r in relations if r["connective"])
"""
WITH_DOCUMENTS = """
import collections, sys
from discas.core.reader_writer import ReadOptions
from discas.engine.inputs.discovery import read_documents
counts = collections.Counter()
for d in read_documents([sys.argv[1]], ReadOptions(gold=True)):
    counts.update(d.text_of(r.connective).lower() for r in d.relations if r.connective)
"""


def pieces(document: Document, sentences: int) -> Iterator[Document]:
    """Short documents, as of reviews or answers to a survey, without syntax."""
    for first in range(0, len(document.sentences), sentences):
        own = document.sentences[first : first + sentences]
        start, stop = own[0].start, own[-1].stop
        offset = document.tokens[start].begin
        piece = Document(document.covered_text(start, stop), language="en")
        piece.tokens = [
            type(t)(t.begin - offset, t.end - offset, t.form) for t in document.tokens[start:stop]
        ]
        piece.sentences = [Span(a - start, b - start) for a, b in own]
        inside = (edu for edu in document.edus if start <= edu.start and edu.stop <= stop)
        piece.edus = [e._replace(start=e.start - start, stop=e.stop - start) for e in inside]
        piece.relations = [
            relation.shifted(-start)
            for relation in document.relations
            if all(start <= index < stop for part in relation[1:4] for index in part)
        ]
        piece.mark_annotated(*document.marked_layers)
        yield piece


def write_corpus(documents: Sequence[Document], words: int, folder: Path) -> tuple[int, int]:
    forms = [(word_count(document), to_json(document)) for document in documents]
    written = count = 0
    for size, form in cycle(forms):
        if written >= words:
            break
        named = form | {"id": f"text{count}", "metadata": {"grade": "ABC"[count % 3]}}
        (folder / f"text{count}.json").write_bytes(json_line(named))
        written, count = written + size, count + 1
    return count, written


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds gum/")
    parser.add_argument("--words", type=int, default=1_000_000)
    parser.add_argument("--sentences", type=int, help="cut the documents to so many sentences")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", help="a regular expression for the rows to measure")
    arguments = parser.parse_args()
    documents = list(read_documents([arguments.corpora / "gum"], ReadOptions(True, "dev")))
    if arguments.sentences:
        documents = [piece for each in documents for piece in pieces(each, arguments.sentences)]
    with tempfile.TemporaryDirectory() as folder:
        count, words = write_corpus(documents, arguments.words, Path(folder))
        commands = {
            "Baseline: `json.load`, counts alone": [sys.executable, "-c", WITH_JSON_LOAD],
            "Baseline: whole `Document`s": [sys.executable, "-c", WITH_DOCUMENTS],
        }
        for call in (
            "stats",
            "stats --of senses --by grade",
            "stats --of edus --by grade",
            "find --sense concession",
            "find --to csv",
        ):
            commands[f"`{call}`"] = [str(DISCAS), *call.split()]
        megabytes = sum(path.stat().st_size for path in Path(folder).iterdir()) / 1e6
        print(f"{count:,} documents, {words:,} words, {megabytes:,.0f} MB\n")
        print("| | CPU seconds | Peak MB |\n|---|--:|--:|")
        for name, command in commands.items():
            if not re.search(arguments.only, name):
                continue
            runs = [usage([*command, folder]) for _ in range(arguments.runs)]
            seconds, peak = map(statistics.median, zip(*runs, strict=True))
            print(f"| {name} | {seconds:.1f} | {peak * 1000:.0f} |", flush=True)


if __name__ == "__main__":
    main()
