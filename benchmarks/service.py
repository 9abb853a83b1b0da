"""The service on loopback: requests a second, waiting times, right answers and memory.

Each client keeps one connection, and sends its next request when it has the last answer. Every
answer is compared with what the same pipeline gives in this process, whose speed is the baseline.
"""

import argparse
import http.client
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

import numpy as np
import psutil

import discas
from discas.core.reader_writer import ReadOptions
from discas.engine.inputs.discovery import read_documents

TEXTS = 400
LEAST_WORDS = 40


def passages():
    """Runs of sentences from GUM dev, each about as long as a review."""
    corpus = Path(os.environ["DISCAS_CORPORA"], "gum")
    for document in read_documents([corpus], ReadOptions(True, "dev", language="en")):
        start = 0
        for sentence in document.sentences:
            if len((text := document.covered_text(start, sentence.stop)).split()) >= LEAST_WORDS:
                yield text
                start = sentence.stop


@contextmanager
def serving(pipeline, workers):
    command = [sys.executable, "-m", "discas", "serve", pipeline, "--port=0"]
    command.append(f"--workers={workers}")
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            listening = next(line for line in server.stderr if line.startswith("Listening"))
            yield listening.strip().rpartition("/")[2], psutil.Process(server.pid)
        finally:
            server.terminate()


def load(address, expected, clients, requests):
    """The seconds that it took, each request's seconds, and the wrong or lost answers."""
    numbers = count()

    def client(_):
        answers = []
        with closing(http.client.HTTPConnection(address, timeout=300)) as connection:
            while (number := next(numbers)) < requests:
                body = json.dumps(
                    {"id": str(number), "text": expected[number % len(expected)]["text"]}
                )
                started = time.perf_counter()
                connection.request("POST", "/analyse", body, {"Content-Type": "application/json"})
                content = connection.getresponse().read()
                answers.append((number, time.perf_counter() - started, content))
        return answers

    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as threads:
        answers = [each for own in threads.map(client, range(clients)) for each in own]
    seconds = time.perf_counter() - started
    right = sum(
        json.loads(content) == expected[number % len(expected)] | {"id": str(number)}
        for number, _, content in answers
    )
    return seconds, [waited for _, waited, _ in answers], requests - right


def cpu_seconds(server):
    return sum(sum(each.cpu_times()[:2]) for each in (server, *server.children()))


def megabytes(server):
    return sum(each.memory_info().rss for each in (server, *server.children())) / 1e6


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--pipeline", default="fast-en")
    options.add_argument("--workers", type=int, nargs="*", default=[1, 2])
    options.add_argument("--requests", type=int, default=1000)
    options.add_argument("--memory-requests", type=int, default=10_000)
    given = options.parse_args()
    texts = list(passages())[:TEXTS]
    parser = discas.load(given.pipeline)
    parser.document(texts[0])
    started = time.process_time()
    documents = [parser.document(text) for text in texts]
    expected = [d.to_json() | ({"notices": d.notices} if d.notices else {}) for d in documents]
    alone = 1000 * (time.process_time() - started) / len(texts)
    words = np.mean([len(text.split()) for text in texts])
    print(f"{words:.0f} words a text. Without a server: {alone:.1f} ms of CPU each.\n")
    print("| Workers | Clients | Requests a second | Median | 99th percentile |", end="")
    print(" CPU a request | Wrong or lost |\n" + "|---" * 7 + "|")
    for workers in given.workers:
        with serving(given.pipeline, workers) as (address, server):
            load(address, expected, 4, 40)
            for clients in (1, 16):
                before = cpu_seconds(server)
                seconds, waits, wrong = load(address, expected, clients, given.requests)
                cpu = 1000 * (cpu_seconds(server) - before) / given.requests
                times = " | ".join(f"{1000 * t:.0f} ms" for t in np.percentile(waits, [50, 99]))
                rate = given.requests / seconds
                cells = workers, clients, f"{rate:.0f}", times, f"{cpu:.1f} ms", wrong
                print(f"| {' | '.join(map(str, cells))} |", flush=True)
    if step := given.memory_requests // 10:
        print("\n| Requests | Memory of all processes | Wrong or lost |\n|---|---|---|")
        with serving(given.pipeline, 1) as (address, server):
            for done in range(step, 10 * step + 1, step):
                wrong = load(address, expected, 16, step)[2]
                print(f"| {done:,} | {megabytes(server):.1f} MB | {wrong} |", flush=True)


if __name__ == "__main__":
    main()
