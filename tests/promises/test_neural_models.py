"""The neural models of release 0.1 outlive the retraining of `en` and `fr`.

That release made trained-sense/ from examples/corpus with `--stage sense`. trained-edus/ has the
pipeline.yaml that it wrote for a corpus of EDUs alone. Both name bundled models without holding
them. The -layers.json files are its analyses of ferry.txt and musee.txt.
"""

import json
import shutil
from math import prod
from pathlib import Path

import pytest

import discas
from discas.core.values import Span
from discas.engine.config.descriptors import load_pipeline
from discas.neural.encoder import stored_adapter
from discas.storage.files import read_text
from discas.storage.model_files import read_manifest

STORED = Path(__file__).parent / "released" / "d97575d"
MODELS = Path(__file__).parents[2] / "models"
ENGLISH, FRENCH = "4c8b1fa3d6b4b0cc", "929e0060bc885373"
# Each family of CPUs rounds 8-bit products its own way, which can tip a doubtful decision.
SURE, DRIFT = 0.9, 0.1


def assert_analysis_as_released(pipeline, text, name):
    expected = json.loads(read_text(STORED / f"{name}-layers.json"))
    parser = discas.load(pipeline)
    first = parser.document(STORED / text)
    # Whether a list's "2." is a sentence is one such decision, and the later stages follow it.
    sentences = [Span(*own) for own in expected["sentences"]]
    assert len({own.start for own in first.sentences} ^ {own.start for own in sentences}) <= 1
    document = discas.Document(first.text)
    document.tokens, document.sentences = first.tokens, sentences
    assert not parser.document(document).tree
    for layer in ("tokens", "edus"):
        spans = [
            [list(own[:2]) for own in side] for side in (getattr(document, layer), expected[layer])
        ]
        assert spans[0] == spans[1] != [], layer
    found, old = (
        {json.dumps(relation[:6]): prod(relation[6:]) for relation in side}
        for side in (document.relations, expected["relations"])
    )
    for relation, confidence in [*found.items(), *old.items()]:
        if confidence >= SURE:
            assert found.get(relation, 0) == pytest.approx(old.get(relation, 0), abs=DRIFT), (
                relation
            )


def models_of(pipeline, *overrides):
    components = load_pipeline(pipeline, overrides).components
    return {c.id: c.parameters.model.resolve() for c in components if c.id != "tokens"}


@pytest.mark.parametrize(("pipeline", "fingerprint"), [("en-0.1", ENGLISH), ("fr-0.1", FRENCH)])
def test_the_released_encoders_and_their_heads_stay_bundled(pipeline, fingerprint):
    models = models_of(pipeline)
    assert stored_adapter(models.pop("encoder")).fingerprint() == fingerprint
    assert {read_manifest(head)["settings"]["encoder"] for head in models.values()} == {fingerprint}


@pytest.mark.parametrize(("language", "text"), [("en", "ferry.txt"), ("fr", "musee.txt")])
def test_the_released_pipelines_can_be_chosen_by_name(language, text):
    assert_analysis_as_released(f"{language}-0.1", text, language)


def test_a_folder_with_one_head_gives_the_analysis_that_it_gave():
    assert_analysis_as_released(STORED / "trained-sense", "ferry.txt", "trained-sense")


def test_a_folder_without_relation_heads_gets_those_of_its_encoder(tmp_path):
    # Its own models would take 4 MB, so those that they were trained from stand in.
    folder = shutil.copytree(STORED / "trained-edus", tmp_path / "trained")
    for id in ("encoder", "sentences", "boundary", "repair"):
        shutil.copytree(MODELS / "en-0.1" / id, folder / id)
    assert_analysis_as_released(folder, "ferry.txt", "en")


def test_a_head_of_the_release_brings_its_encoder_into_the_present_pipeline():
    models = models_of("en", f"sense.model={STORED / 'trained-sense' / 'sense'}")
    assert stored_adapter(models.pop("encoder")).fingerprint() == ENGLISH
    assert {read_manifest(head)["settings"]["encoder"] for head in models.values()} == {ENGLISH}


def test_a_french_head_of_the_release_runs_without_the_stages_that_fr_has_gained():
    models = models_of("fr", f"boundary.model={MODELS / 'fr-0.1' / 'boundary'}")
    assert models == models_of("fr-0.1")


def test_fr_still_runs_without_its_edu_stages():
    parser = discas.load("fr", overrides=["boundary.use=none", "repair.use=none"])
    document = parser.document(STORED / "musee.txt")
    assert document.sentences and not document.edus
