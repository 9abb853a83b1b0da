"""One small file for each kind of fault that real documents have shown."""

import json
from pathlib import Path

import pytest
from document_support import read_all, read_with

SAMPLES = Path(__file__).with_name("documents")
RIGHT = json.loads((SAMPLES / "right.json").read_text("utf-8"))
READERS = {"md": "markdown", "xml": "tei"}


@pytest.mark.parametrize("name", RIGHT)
def test_a_sample_gives_its_right_text(name):
    (document,) = read_all(SAMPLES / name)
    assert document.text == RIGHT[name]
    assert bool(document.notices) == (name == "crash.pdf")
    suffix = name.rpartition(".")[2]
    content = (SAMPLES / name).read_bytes()
    assert read_with(READERS.get(suffix, suffix), "body", content).text == RIGHT[name]
