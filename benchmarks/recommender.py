"""Replays the requests of a real INCEpTION to `discas serve`, and reports the server's CPU time.

    python benchmarks/recommender.py requests.zip [--baseline OTHER/bin/discas]

The archive has one JSON file for each request, in order, named `...-predict.json` or
`...-train.json`. The requests up to the first for training are those of opening a document, and
the rest follow an edit. The long document is the same text followed by the example essays.
"""

import argparse
import json
import statistics
import subprocess
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from timing import DISCAS

from discas.core.cas import uima
from discas.core.reader_writer import ReadOptions
from discas.engine.inputs.discovery import read_documents
from discas.formats.uima.cas_input import built
from discas.formats.uima.xmi_input import load_xmi, read_types
from discas.formats.uima.xmi_output import to_xmi
from discas.text.sentences import punctuated_starts, spans_from_starts
from discas.text.tokenizer.rules import tokenize

ESSAYS = Path(__file__).parents[1] / "examples" / "essays"
LONG_WORDS = 1_000


class Request(NamedTuple):
    path: str
    body: dict[str, Any]


def _requests(path: Path) -> list[Request]:
    with zipfile.ZipFile(path) as archive:
        return [
            Request("/train" if "train" in name else "/predict", json.loads(archive.read(name)))
            for name in sorted(archive.namelist())
        ]


def _with_words(requests: Sequence[Request], words: int, essays: str) -> list[Request]:
    """With essays added to the text until it has so many words, and INCEpTION's tokens on them."""
    system = built("", read_types(requests[0].body["typeSystem"].encode(), ""))

    def longer(document: dict[str, Any]) -> dict[str, Any]:
        cas = load_xmi(document["xmi"].encode(), system, "")
        start = len(cas.sofa_string)
        more = " ".join(essays.split()[: max(words - len(cas.sofa_string.split()), 1)])
        cas.sofa_string += more
        tokens = tokenize(more, "en")
        sentences = spans_from_starts([0, *punctuated_starts(tokens)], len(tokens))
        places = {
            uima.TOKEN: [token[:2] for token in tokens],
            uima.SENTENCE: [(tokens[a].begin, tokens[b - 1].end) for a, b in sentences],
        }
        for name, offsets in places.items():
            model = cas.select(name)[0]
            features = {own.name: model[own.name] for own in model.type.features}
            cas.add_all(
                uima.create(cas, name, begin=start + begin, end=start + end, **features)
                for begin, end in offsets
            )
        return document | {"xmi": to_xmi(cas).decode()}

    def changed(body: dict[str, Any]) -> dict[str, Any]:
        if "document" in body:
            body = body | {"document": longer(body["document"])}
        else:
            body = body | {"documents": list(map(longer, body["documents"]))}
        return body | {"metadata": body["metadata"] | {"range": None}}

    return [Request(path, changed(body)) for path, body in requests]


@contextmanager
def _serving(program: Path, pipeline: str) -> Iterator[tuple[psutil.Process, str]]:
    command = [str(program), "serve", pipeline, "--port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            address = next(line for line in server.stderr if line.startswith("Listening"))
            yield psutil.Process(server.pid), address.strip().rpartition("/")[2]
        finally:
            server.terminate()


def _replay(server: psutil.Process, address: str, requests: Sequence[Request]) -> list[float]:
    """The CPU seconds of the first request, of those after the edit, and of all."""
    processes = [server, *server.children(recursive=True)]

    def clock() -> float:
        return float(sum(sum(process.cpu_times()[:2]) for process in processes))

    times = [clock()]
    with closing(HTTPConnection(address)) as connection:
        for path, body in requests:
            connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
            with connection.getresponse() as response:
                answer = response.read()
                assert response.status < 300, answer
            times.append(clock())
    edit = [request.path for request in requests].index("/train")
    return [times[1] - times[0], times[-1] - times[edit], times[-1] - times[0]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("requests", type=Path)
    parser.add_argument("--pipeline", default="en")
    parser.add_argument("--baseline", type=Path, help="The `discas` command of another version.")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    essays = [document.text for document in read_documents([ESSAYS], ReadOptions())]
    real = _requests(arguments.requests)
    forwards, backwards = " ".join(essays), " ".join(reversed(essays))
    # Each pair goes to a new server, which has met the project's types when the second comes.
    replays = {
        "As recorded": (real, _with_words(real, 0, forwards)),
        f"{LONG_WORDS:,} words": [_with_words(real, LONG_WORDS, t) for t in (forwards, backwards)],
    }
    programs = {"discas": DISCAS} | ({"baseline": arguments.baseline} if arguments.baseline else {})
    print(f"| | First request | After the edit | All {len(real)} | All against the first |")
    print("|---|--:|--:|--:|--:|")
    for title, pair in replays.items():
        for name, program in programs.items():
            runs = []
            for _ in range(arguments.runs):
                with _serving(program, arguments.pipeline) as server:
                    runs.append([_replay(*server, requests) for requests in pair])
            for which, times in zip(("first", "next"), zip(*runs, strict=True), strict=True):
                first, edit, whole = map(statistics.median, zip(*times, strict=True))
                figures = f"{first:.2f} | {edit:.2f} | {whole:.2f} | {whole / first:.1f}"
                print(f"| {title}, {name}, {which} document | {figures} |", flush=True)


if __name__ == "__main__":
    main()
