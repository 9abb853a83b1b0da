import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import discas
from discas.core.errors import ConfigurationError
from discas.training.run import train

CORPUS = Path(__file__).parents[2] / "examples" / "corpus"
pytestmark = pytest.mark.usefixtures("own_cache")


def arrays(folder):
    return {path.parent.name: path.read_bytes() for path in folder.glob("*/arrays.npz")}


def test_a_trained_pipeline_has_learnt_its_corpus(tiny_pipeline):
    gold = json.loads((CORPUS / "bridge.json").read_text())
    document = discas.load(tiny_pipeline).document(gold["text"])
    tokens = document.tokens
    found = {(tokens[edu.start].begin, tokens[edu.stop - 1].end) for edu in document.edus}
    wanted = {(edu["begin"], edu["end"]) for edu in gold["edus"]}
    assert len(found & wanted) >= 0.7 * len(wanted)
    assert any(r.connective and r.arg1 and r.arg2 and r.senses for r in document.relations)


@pytest.mark.parametrize("model_type", ["bert", "roberta", "xlm-roberta"])
def test_the_merged_int8_graph_agrees_with_pytorch(model_type, make_base):
    import torch
    from support import bridge

    from discas.neural.adapted import AdaptedEncoder
    from discas.neural.cache import prepared_encoder
    from discas.neural.passage import Passage
    from discas.neural.runtime import Int8Encoder

    base, passage = make_base(model_type), Passage.of(bridge())
    encoder = AdaptedEncoder(base, 2, 1, 4).eval()
    with torch.no_grad():
        unadapted = encoder(passage).numpy()
        for tensor in encoder.adapter().values():
            tensor.normal_(std=0.2)
        expected = encoder(passage).numpy()
    folder = prepared_encoder("test", lambda: base, encoder.arrays([passage]), 2)
    found = Int8Encoder(folder).encode(bridge())
    assert np.abs(found - expected).mean() < 0.03
    assert np.abs(found - unadapted).mean() > 0.15


def test_an_interrupted_run_resumes_to_the_same_model(tiny_settings, tmp_path, monkeypatch):
    from discas.neural import finetune

    monkeypatch.setattr(finetune, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    options = {"overrides": [*tiny_settings, "encoder.epochs=2"]}
    steps = []

    def interrupt_once(task, done, total):
        if task.endswith("adapter and heads"):
            steps.append(done)
            if steps == [1, 2, 3]:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train("fr", CORPUS, tmp_path / "resumed", progress=interrupt_once, **options)
    train("fr", CORPUS, tmp_path / "resumed", progress=interrupt_once, **options)
    train("fr", CORPUS, tmp_path / "whole", **options)
    assert steps[:4] == [1, 2, 3, 3]
    assert arrays(tmp_path / "resumed") == arrays(tmp_path / "whole")


def test_training_one_stage_keeps_the_encoder(tiny_pipeline, tmp_path):
    path = train(tiny_pipeline, CORPUS, tmp_path / "new", stages=["sense"], seed=1)
    before, after = arrays(tiny_pipeline.parent), arrays(path.parent)
    assert [name for name in before if before[name] != after[name]] == ["sense"]
    assert discas.load(path).document("It shakes when trucks pass.").edus


def test_caution_stays_with_the_model_until_it_is_trained_again(tiny_pipeline, tmp_path):
    def finds_connectives_after(pipeline, caution):
        overrides = ["connective.epochs=0", f"connective.caution={caution}"]
        folder = tmp_path / str(caution)
        path = train(pipeline, CORPUS, folder, stages=["connective"], overrides=overrides)
        parser = discas.load(path, overrides=["connective.caution=0"])
        return any(r.connective for r in parser.document(CORPUS.parent / "bridge.txt").relations)

    assert not finds_connectives_after(tiny_pipeline, 30)
    assert finds_connectives_after(tmp_path / "30", 0)


def test_training_goes_on_from_the_present_weights(tiny_pipeline, tmp_path):
    path = train(tiny_pipeline, CORPUS, tmp_path / "new", overrides=["encoder.epochs=1"])
    name = "encoder.layer.1.output.dense.lora_B"
    old, new = (np.load(p.parent / "encoder" / "arrays.npz") for p in (tiny_pipeline, path))
    assert 0.95 < np.corrcoef(old[name].ravel(), new[name].ravel())[0, 1] < 1


def test_a_corpus_of_edus_alone_leaves_the_relation_stages_working(tiny_pipeline, tmp_path, caplog):
    (tmp_path / "edus").mkdir()
    for file in CORPUS.iterdir():
        document = json.loads(file.read_text()) | {"relations": []}
        (tmp_path / "edus" / file.name).write_text(json.dumps(document))
    path = train(tiny_pipeline, tmp_path / "edus", tmp_path / "new")
    assert "The encoder stays as it is" in caplog.text
    assert discas.load(path).document((CORPUS.parent / "bridge.txt").read_text()).relations


def test_a_head_from_another_encoder_is_refused(tiny_pipeline, tmp_path):
    copy = shutil.copytree(tiny_pipeline.parent / "sense", tmp_path / "sense")
    manifest = json.loads((copy / "manifest.json").read_text())
    manifest["settings"]["encoder"] = "0" * 16
    (copy / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(ConfigurationError, match="another encoder"):
        discas.load(tiny_pipeline, overrides=[f"sense.model={copy}"])
