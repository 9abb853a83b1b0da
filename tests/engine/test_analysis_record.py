"""Every analysis says what made it."""

import json
import shutil
from pathlib import Path

import pytest
from pydantic import Field

import discas
from discas.core.annotator import Parameters

FRENCH = (
    "Le musée est fermé depuis lundi parce que le toit doit être réparé avant l'hiver. "
    "Les visiteurs pourront revenir au printemps, mais ils devront réserver leur place."
)


class Remote(discas.Annotator):
    class Parameters(Parameters):
        key: discas.Secret | None = None
        cache: Path | None = Field(None, json_schema_extra={"affects_analysis": False})

    def process(self, document):
        pass


def analysis(path):
    return json.loads(Path(path).read_text())["analysis"]


def fingerprint(pipeline, *overrides):
    return discas.load(pipeline, overrides=overrides).document("One.").analysis.fingerprint


def test_the_fingerprint_follows_stages_parameters_and_models(corpus):
    found = [fingerprint(corpus.pipeline, *changes) for changes in ([], ["cue.use=none"])]
    found.append(fingerprint(corpus.pipeline, "edus.threshold=0.9"))
    (corpus.model / "label").write_text("retrained")
    assert len({*found, fingerprint(corpus.pipeline)}) == 4


def test_it_ignores_writers_inputs_readers_and_paths(corpus, write):
    corpus.fill(1)
    assert corpus.run() == 0
    shutil.copytree(corpus.model, "moved/model")
    copy = shutil.copy(corpus.pipeline, "moved/renamed.yaml")
    other = write("other.jsonl", '{"id": "x", "text": "Another text."}\n')
    discas.run(Path(copy).absolute(), other, "second", to=["xmi"], reader="jsonl")
    discas.convert("second/x.xmi", "third", to="json")
    first, second = analysis("out/d000.json"), analysis("third/x.json")
    assert (first["pipeline"], second["pipeline"]) == ("toy", "renamed")
    assert first["fingerprint"] == second["fingerprint"] == fingerprint(corpus.pipeline)
    assert first["discas"] == discas.__version__
    assert str(corpus.model) not in json.dumps(first)


def test_secrets_and_caches_are_left_out(corpus):
    added = [f"remote.use={__name__}:Remote", "remote.after=edus"]
    more = [*added, "remote.key=sk-0123456789", f"remote.cache={corpus.texts}"]
    record = discas.load(corpus.pipeline, overrides=more).document("One.").analysis
    assert record.fingerprint == fingerprint(corpus.pipeline, *added)
    assert record.details["stages"][-1] == {"id": "remote", "use": f"{__name__}:Remote"}


def test_kept_layers_are_not_passed_off_as_the_pipelines_own(corpus):
    corpus.fill(1)
    assert corpus.run() == 0
    assert corpus.run("--threshold", "0.9", out="strict") == 0
    for name in ("out", "strict"):
        discas.run(corpus.pipeline, f"{name}/d000.json", f"{name}-kept", keep="edus")
    discas.run(corpus.pipeline, "strict/d000.json", "anew")
    own, strict, kept, kept_strict, anew = (
        analysis(f"{name}/d000.json")
        for name in ("out", "strict", "out-kept", "strict-kept", "anew")
    )
    assert len({each["fingerprint"] for each in (own, strict, kept, kept_strict)}) == 4
    assert "EDU" in kept_strict["details"]["kept"]["layers"]
    assert kept_strict["details"]["kept"]["analysis"]["fingerprint"] == strict["fingerprint"]
    assert anew["fingerprint"] == own["fingerprint"]
    assert anew["details"]["kept"]["layers"] == ["Token", "Sentence"]


def test_a_layer_that_no_stage_replaces_counts_as_kept(corpus):
    document = discas.load(corpus.pipeline).document("One. Two.")
    record = discas.load(corpus.pipeline, overrides="edus.use=none").document(document).analysis
    assert document.edus and "EDU" in record.details["kept"]["layers"]
    assert record.fingerprint != fingerprint(corpus.pipeline, "edus.use=none")


def test_a_failed_stage_leaves_no_record(corpus):
    document = discas.Document("RAISE")
    document.analysis = discas.Analysis("0.3.0", "en", "earlier")
    with pytest.raises(KeyError):
        discas.load(corpus.pipeline).document(document)
    assert document.analysis is None


def test_a_model_is_described_as_its_card_and_manifest_state(corpus):
    (corpus.model / "README.md").write_text("---\ndata: Letters\nlicence: CC0\n---\n# A card\n")
    (corpus.model / "manifest.json").write_text('{"provenance": {"data": {"documents": 7}}}')
    details = discas.load(corpus.pipeline, threshold=0.7).document("").analysis.details
    assert details["models"] == [
        {"name": "model", "documents": 7, "data": "Letters", "licence": "CC0", "stages": ["edus"]}
    ]
    assert details["stages"][-1]["parameters"] == {"threshold": 0.7}


def test_a_text_in_another_language_is_marked_until_the_right_pipeline_runs(corpus):
    english, french = (
        discas.load(corpus.pipeline, overrides=f"language={code}") for code in ("en", "fr")
    )
    document, plain = english.document(FRENCH), english.document("One.").analysis
    assert document.analysis.details["detected_language"] == "fr"
    assert document.analysis.fingerprint == plain.fingerprint
    assert "detected_language" not in plain.details
    assert "detected_language" not in french.document(document).analysis.details
    assert document.language == "fr"
