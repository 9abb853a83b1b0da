"""The bundled `fast-en` and `fast-fr`. test_bundled.py has them on text as people have it."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import discas
from discas.engine import batch
from discas.engine.config.descriptors import load_pipeline
from discas.engine.workers import executors

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("language", ["en", "fr"])
def test_it_has_the_stages_and_options_of_its_teacher(language):
    def stages(name):
        return [(stage.id, stage.factory) for stage in load_pipeline(name).stages]

    assert stages(f"fast-{language}") == stages(language)


@pytest.mark.parametrize(("name", "text"), [("fast-en", "bridge"), ("fast-fr", "musee")])
def test_it_needs_no_network_no_cache_and_no_pytorch(name, text, tmp_path):
    script = f"""
import sys

def refuse(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo"), arguments

sys.addaudithook(refuse)
import discas

document = discas.load("{name}").document(open(sys.argv[1], encoding="utf-8").read())
assert document.edus and document.links and all(r.senses for r in document.relations)
assert not {{"torch", "tokenizers", "huggingface_hub", "onnx"}} & set(sys.modules)
"""
    caches = {"DISCAS_CACHE": str(tmp_path / "cache"), "HF_HOME": str(tmp_path / "hub")}
    command = [sys.executable, "-c", script, EXAMPLES / f"{text}.txt"]
    subprocess.run(command, check=True, env=os.environ | caches)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["fast-en", "en", "open-en"])
def test_the_number_of_threads_changes_no_result(name, monkeypatch):
    text = "\n\n".join(
        json.loads(p.read_bytes())["text"] for p in sorted(EXAMPLES.glob("corpus/*"))
    )
    found = []
    for threads in ("1", "2", "3"):
        monkeypatch.setenv("DISCAS_THREADS", threads)
        document = discas.load(name).document(text * 4)
        found.append((document.edus, document.relations, document.tree))
    assert len(document.tokens) > 700 and found[0] == found[1] == found[2]


def test_a_long_text_is_analysed_to_its_end():
    document = discas.load("fast-en").document("The bridge shakes when trucks pass.\n\n" * 1000)
    explicit = [relation for relation in document.relations if relation.connective]
    assert [relation.connective for relation in explicit] == [(i,) for i in range(3, 7000, 7)]
    assert len(document.sentences) == 1000


def test_a_head_of_the_teacher_is_refused_over_the_student():
    model = EXAMPLES.parent / "models" / "en" / "sense"
    own = EXAMPLES.parent / "models" / "fast-en" / "encoder"
    with pytest.raises(discas.ConfigurationError, match="trained over another encoder"):
        discas.load("fast-en", overrides=[f"sense.model={model}", f"encoder.model={own}"])


@pytest.fixture
def four_cores(monkeypatch):
    monkeypatch.setattr(executors, "usable_cores", lambda: 4)
    monkeypatch.delenv("DISCAS_THREADS", raising=False)


@pytest.mark.parametrize(
    ("name", "documents", "workers"),
    [("fast-en", 49, 1), ("fast-fr", 50, 2), ("fast-en", 9000, 4), ("en", 9000, 1)],
)
def test_it_alone_fills_the_cores_with_workers_by_default(name, documents, workers, four_cores):
    assert executors.default_workers(load_pipeline(name).components, documents) == workers


def test_a_plug_in_or_a_limit_on_threads_keeps_it_in_one_process(four_cores, monkeypatch):
    class Counter(discas.Annotator):
        pass

    *bundled, last = load_pipeline("fast-en").components
    assert executors.default_workers([*bundled, replace(last, factory=Counter)], 9000) == 1
    monkeypatch.setenv("DISCAS_THREADS", "2")
    assert executors.default_workers([*bundled, last], 9000) == 1


def test_its_default_workers_write_what_one_process_does(four_cores, monkeypatch, tmp_path):
    started = []

    def start(job, workers):
        started.append(workers)
        return executors.LocalProcesses(job, workers)

    monkeypatch.setattr(batch, "LocalProcesses", start)
    (texts := tmp_path / "texts").mkdir()
    for number in range(50):
        (texts / f"{number}.txt").write_text(f"Pier {number} shuts because it leaks.")
    written = []
    for workers in None, 1:
        discas.run("fast-en", texts, folder := tmp_path / str(workers), workers=workers)
        written.append([(folder / f"{number}.json").read_bytes() for number in range(50)])
    assert started == [2]
    assert written[0] == written[1]
