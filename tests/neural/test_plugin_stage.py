"""The neural stage of examples/hedges, in a discas that knows nothing of it."""

from pathlib import Path

import pytest
import yaml
from format_support import read
from learning_support import RELATION_STAGES, turned_off

import discas
from discas.storage.model_files import read_manifest
from discas.testing import check_annotator

HEDGES = Path(__file__).parents[2] / "examples" / "hedges"
CORPUS = HEDGES / "corpus.jsonl"
ADDED = "hedges.use=hedges:Hedges"


@pytest.fixture(autouse=True)
def importable(own_cache, monkeypatch):
    monkeypatch.syspath_prepend(HEDGES)


def test_it_is_trained_over_a_pipelines_encoder_and_scored(tiny_pipeline, tmp_path):
    options = {"overrides": [ADDED, "hedges.epochs=200"], "stages": "hedges"}
    path = discas.train(tiny_pipeline, CORPUS, tmp_path / "new", **options)
    counts = discas.evaluate(path, CORPUS).results[0].metrics["org.example.Hedge"]
    assert counts.gold == 10
    assert counts.f1 > 60


def test_it_keeps_the_contract(tiny_pipeline, tiny_base, tmp_path):
    files = {"model": str(tiny_pipeline.parent / "encoder"), "base_folder": str(tiny_base)}
    resources = [{"id": "encoder", "use": "encoder-en", **files}]
    descriptor = tmp_path / "hedges.yaml"
    descriptor.write_text(yaml.safe_dump({"use": "hedges:Hedges", "resources": resources}))
    check_annotator(str(descriptor), read(CORPUS)[:4])


def test_the_encoder_learns_its_task_with_the_others(tiny_pipeline, tmp_path):
    corpora = [HEDGES.parent / "corpus", CORPUS]
    overrides = [ADDED, "encoder.epochs=1", "hedges.epochs=0", *turned_off(*RELATION_STAGES)]
    path = discas.train(tiny_pipeline, corpora, tmp_path / "new", overrides=overrides)
    old, new = (read_manifest(p.parent / "repair")["settings"] for p in (tiny_pipeline, path))
    own = read_manifest(path.parent / "hedges")["settings"]
    assert own["encoder"] == new["encoder"] != old["encoder"]
    assert own["labels"] == {"hedges": ["", "adverb", "modal", "verb"]}


def test_a_task_cannot_take_the_name_of_another(tiny_pipeline, tmp_path, monkeypatch):
    monkeypatch.setattr("hedges.HedgeTask.name", "sense")
    with pytest.raises(discas.ConfigurationError, match="SenseTask and HedgeTask are both named"):
        discas.train(tiny_pipeline, CORPUS, tmp_path / "new", overrides=ADDED)
