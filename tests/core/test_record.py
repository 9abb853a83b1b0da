"""What a document says of itself as a whole: what analysed it, and its structure."""

import json
import pickle

import pytest
from support import bridge

import discas
from discas import Analysis, Block, Document
from discas.testing.trial import through_json, through_xmi

TEXT = "Tides 🌊\n\nThe sea rose.\n"
ANALYSIS = Analysis("0.3.0", "en", "9c1f", {"stages": [{"id": "sense"}]})
BLOCKS = (Block(0, 7, "heading", 2), Block(9, 22, "turn", speaker="A"))


@pytest.fixture
def document():
    document = Document(TEXT, "tides", "en")
    document.analysis, document.structure = ANALYSIS, BLOCKS
    return document


@pytest.mark.parametrize("through", ["json", "xmi", "cas-json"])
def test_both_survive_a_file(document, through, tmp_path):
    (tmp_path / "tides.json").write_text(json.dumps(document.to_json()))
    discas.convert(tmp_path / "tides.json", tmp_path / "a", to=[through])
    discas.convert(tmp_path / "a", tmp_path / "b", to=["json"])
    back = json.loads((tmp_path / "b/tides.json").read_bytes())
    assert back["analysis"] == ANALYSIS._asdict()
    assert back["structure"] == [
        {"begin": 0, "end": 7, "kind": "heading", "level": 2},
        {"begin": 9, "end": 22, "kind": "turn", "speaker": "A"},
    ]


def test_both_survive_copies(document):
    twins = [document.copy(), pickle.loads(pickle.dumps(document)), Document.from_cas(document.cas)]
    assert {(twin.analysis == ANALYSIS, twin.structure) for twin in twins} == {(True, BLOCKS)}
    bare = document.without_discourse()
    assert (bare.analysis, bare.structure) == (None, BLOCKS)


def test_unchecked_layers_are_kept_until_they_are_cleared():
    document = bridge()
    document.unchecked = frozenset({"EDU", "Tree"})
    assert through_json(document).unchecked == through_xmi(document).unchecked == {"EDU", "Tree"}
    document.clear("Tree")
    assert document.unchecked == {"EDU"}


def test_blocks_are_ordered_and_trimmed(document):
    document.structure = [Block(7, 23, "note"), Block(7, 9, "item"), Block(0, 8, "heading", 1)]
    assert document.structure == (Block(0, 7, "heading", 1), Block(9, 22, "note"))


@pytest.mark.parametrize(
    ("block", "cause"), [(Block(0, 99, "note"), "outside"), (Block(0, 5, "title"), "heading")]
)
def test_a_wrong_block_is_refused(document, block, cause):
    with pytest.raises(ValueError, match=cause):
        document.structure = [block]


def test_other_peoples_fields_of_these_names_stay_metadata(tmp_path):
    (tmp_path / "rows.jsonl").write_text('{"text": "Hi.", "analysis": "good", "structure": "flat"}')
    discas.convert(tmp_path / "rows.jsonl", tmp_path / "out", to=["json"])
    back = json.loads((tmp_path / "out/rows-1.json").read_bytes())
    assert "analysis" not in back
    assert back["metadata"].items() >= {("analysis", "good"), ("structure", "flat")}
