"""Writing and reading XMI beside plain cassis, in CPU time."""

import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import workloads

from discas.core.document import Document
from discas.engine.config.components import load_component
from discas.formats.uima.xmi_input import read_xmi

# cassis's writer is quadratic, so a longer text would flatter discas.
WORDS = 10_000


def _cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _read(content: bytes) -> None:
    document = read_xmi(content, (), "long", "long.xmi")
    for layer in document.layers:
        document.get(layer)


def beside_cassis(documents: Sequence[Document], runs: int) -> Iterator[tuple[str, str]]:
    """cassis only turns a finished CAS into XMI and back; discas starts and ends with layers."""
    import cassis

    writer = load_component("xmi", "writer").create()
    document = workloads.as_if_predicted(workloads.one_long_document(documents, WORDS, tree=True))
    [content], cas = writer.render(document).files.values(), document.copy().cas
    rivals = {
        "Writing": (partial(writer.render, document), cas.to_xmi),
        "Reading": (
            partial(_read, content),
            partial(cassis.load_cas_from_xmi, content.decode(), cas.typesystem),
        ),
    }
    for task, works in rivals.items():
        _, *rounds = [list(map(_cpu_seconds, works)) for _ in range(runs + 1)]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        yield (
            f"{task} XMI with `en`'s layers against cassis, {WORDS:,} words",
            f"{ours:.2f} against {theirs:.2f} s of CPU time: {theirs / ours:.1f} times as fast",
        )
