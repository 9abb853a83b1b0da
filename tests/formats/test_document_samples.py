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


@pytest.mark.parametrize(
    ("reader", "frame"), [("markdown", "{}\n"), ("srt", "1\n00:00:01,000 --> 00:00:02,000\n{}\n")]
)
def test_what_pasting_leaves_in_a_text_is_removed(reader, frame):
    line = "\x1b[32mWe\xa0left\x1b[0m at 10\xa0000\xa0!\0"
    bound = "\xa0" if reader == "markdown" else " "
    assert read_with(reader, "a", frame.format(line)).text == f"We left at 10{bound}000{bound}!"
