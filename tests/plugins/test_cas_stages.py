"""Stages that are handed the CAS, from a file beside a pipeline that extends another."""

import json
from pathlib import Path

import pytest

import discas
from discas.cli.main import execute
from discas.testing import check_annotator

EXAMPLE = Path(__file__).parents[2] / "examples/cas_stage"
TEXT = "We left because it rained. Did you stay?"
STAGES = """
from typing import NamedTuple
import discas

class Cue(NamedTuple):
    start: int
    stop: int
    word: str

CUES = discas.Layer("org.example.Cue", Cue)

class Cues(discas.CasAnnotator):
    requires, provides, own_layers = ("Token",), (CUES.name,), (CUES,)

    def process_cas(self, cas):
        for token in cas.select("de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token"):
            if (word := token.get_covered_text()) in ("because", "when"):
                kind = cas.typesystem.get_type(CUES.name)
                cas.add(kind(begin=token.begin, end=token.end, word=word))

class Senses(discas.CasAnnotator):
    requires, provides = ("Connective",), ("Relation:sense",)

    def process_cas(self, cas):
        for relation in cas.select("discas.type.Relation"):
            relation.sense = "Comparison.Contrast"

class Witness(discas.Annotator):
    requires = (CUES.name, "Relation:sense")

    def process(self, document):
        seen = [cue.word for cue in document.get(CUES)] + [document.relations[0].senses[0]]
        document.metadata["seen"] = " ".join(seen)
"""


def test_the_example_labels_edus_and_keeps_the_tree():
    document = discas.load(EXAMPLE / "pipeline.yaml").document(TEXT)
    assert [edu.label for edu in document.edus] == ["", "", "question"]
    assert document.tree
    assert all(edu.confidence for edu in document.edus)


@pytest.mark.parametrize("use", ["mine.py:", "mine:"])
def test_the_next_stage_sees_the_changes_in_workers_too(tmp_path, use):
    (tmp_path / "mine.py").write_text(STAGES)
    (tmp_path / "mine.yaml").write_text(
        f"""extends: fast-en
stages:
  - {{id: witness, use: "{use}Witness"}}
  - {{id: cues, use: "{use}Cues", after: tokens}}
  - {{id: sense, use: "{use}Senses"}}
"""
    )
    (texts := tmp_path / "texts").mkdir()
    for name in "ab":
        (texts / f"{name}.txt").write_text(TEXT)
    out = tmp_path / "out"
    call = ["run", str(tmp_path / "mine.yaml"), str(texts), "-o", str(out), "--workers=2"]
    assert execute(call) == 0
    found = json.loads((out / "b.json").read_bytes())
    assert found["metadata"]["seen"] == "because Comparison.Contrast"
    assert found["layers"] == {"org.example.Cue": [{"begin": 8, "end": 15, "word": "because"}]}
    assert found["relations"][0]["confidence"] is None


def test_they_keep_the_contract(tmp_path):
    (tmp_path / "mine.py").write_text(STAGES)
    for name in ("Cues", "Senses"):
        check_annotator(f"{tmp_path}/mine.py:{name}")
    check_annotator(f"{EXAMPLE}/questions.py:Questions")


def test_a_file_that_would_hide_a_module_is_refused(tmp_path):
    (tmp_path / "json.py").write_text(STAGES)
    with pytest.raises(discas.ConfigurationError, match=r"Rename json\.py"):
        discas.load("fast-en", overrides=[f"cues.use={tmp_path}/json.py:Cues"])
