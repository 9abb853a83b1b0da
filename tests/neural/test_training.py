import json
import re
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from format_support import read, write
from learning_support import RELATION_STAGES, annotated, turned_off

import discas
from discas.core.errors import ConfigurationError
from discas.storage.model_files import read_manifest
from discas.training.run import train

CORPUS = Path(__file__).parents[2] / "examples" / "corpus"
TREE, WITH_TREE = CORPUS.parent / "tower.rs3", "tree.use=tree-neural-en"
pytestmark = pytest.mark.usefixtures("own_cache")


def arrays(folder):
    return {path.parent.name: path.read_bytes() for path in folder.glob("*/arrays.npz")}


def changed_corpus(folder, **fields):
    """The example corpus with other fields, and ids that start with the folder's name."""
    folder.mkdir(parents=True)
    for file in CORPUS.iterdir():
        document = json.loads(file.read_text()) | {"id": f"{folder.name}-{file.stem}"} | fields
        (folder / file.name).write_text(json.dumps(document))
    return folder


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

    from discas.neural.encoders.adapted import AdaptedEncoder
    from discas.neural.encoders.cache import prepared_encoder
    from discas.neural.encoders.runtime import Int8Encoder
    from discas.neural.passage import Passage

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
    from discas.neural.training import checkpoints

    monkeypatch.setattr(checkpoints, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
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


def test_a_new_adapter_for_fr_needs_only_sentences_and_edus(tiny_settings, tmp_path):
    gold = discas.Document("De boot zinkt omdat hij lekt. Hij is oud.", "a", "nl")
    words = re.finditer(r"\w+|\.", gold.text)
    gold.tokens = [discas.Token(*word.span(), word[0]) for word in words]
    gold.sentences = [discas.Span(0, 7), discas.Span(7, 11)]
    gold.edus = [discas.Edu(0, 3), discas.Edu(3, 7), discas.Edu(7, 11)]
    (corpus := tmp_path / "a.json").write_text(json.dumps(gold.to_json()))
    overrides = [*tiny_settings, "encoder.epochs=2", "language=nl"]
    path = train("fr", corpus, tmp_path / "nl", overrides=overrides)
    document = discas.load(path).document("De boot zinkt omdat hij lekt.")
    assert document.edus and not document.relations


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


def test_the_starting_weights_can_be_mixed_back_in(tiny_pipeline, tmp_path):
    def adapter(path):
        stored = np.load(path.parent / "encoder" / "arrays.npz")
        name = "encoder.layer.1.output.dense.lora_B"
        return stored[name] * stored[f"{name}.scales"]

    def trained(share):
        overrides = [
            *turned_off(*RELATION_STAGES),
            "encoder.epochs=2",
            "encoder.learning_rate=0.02",
        ]
        overrides.append(f"encoder.start_share={share}")
        return adapter(train(tiny_pipeline, CORPUS, tmp_path / str(share), overrides=overrides))

    start, moved, mixed = adapter(tiny_pipeline), trained(0), trained(0.75)
    assert np.abs(mixed - (0.75 * start + 0.25 * moved)).mean() < np.abs(moved - start).mean() / 20


def test_further_heads_are_stored_and_averaged_and_trained_on(tiny_pipeline, tmp_path):
    def retrained(pipeline, name, *overrides):
        path = train(pipeline, CORPUS, tmp_path / name, stages="sense", overrides=overrides)
        document = discas.load(path).document(CORPUS.parent / "bridge.txt")
        stored = dict(np.load(path.parent / "sense" / "arrays.npz"))
        return path, stored, [relation.sense_confidence for relation in document.relations]

    _, one, alone = retrained(tiny_pipeline, "one", "sense.epochs=0")
    path, two, together = retrained(tiny_pipeline, "two", "sense.epochs=0", "sense.heads=2")
    assert np.array_equal(one["sense"], two["sense"]) and alone != together
    _, later, _ = retrained(path, "later", "sense.epochs=1", "sense.heads=1")
    assert [name for name in later if not np.array_equal(later[name], two[name])] == list(two)
    assert len(two) == 2


def test_a_corpus_of_edus_alone_leaves_the_relation_stages_working(tiny_pipeline, tmp_path, caplog):
    path = train(tiny_pipeline, changed_corpus(tmp_path / "edus", relations=[]), tmp_path / "new")
    assert "The encoder stays as it is" in caplog.text
    assert discas.load(path).document((CORPUS.parent / "bridge.txt").read_text()).relations


def test_a_head_from_another_encoder_is_refused(tiny_pipeline, tmp_path):
    copy = shutil.copytree(tiny_pipeline.parent / "sense", tmp_path / "sense")
    manifest = json.loads((copy / "manifest.json").read_text())
    manifest["settings"]["encoder"] = "0" * 16
    (copy / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(ConfigurationError, match="another encoder"):
        discas.load(tiny_pipeline, overrides=[f"sense.model={copy}"])


def test_each_corpus_teaches_its_own_layers_as_often_as_its_weight(
    tiny_pipeline, tmp_path, monkeypatch
):
    from discas.neural.training import finetune, learning

    reads, example, train_head = Counter(), finetune.Learner.example, learning.train_head
    steps = ["together"]

    def counted_example(learner, passage):
        found = example(learner, passage)
        if found and passage.document and passage.places[0] == 0:
            reads[steps[-1], learner.task.name, passage.document.id] += 1
        return found

    def noted_head(*lesson):
        steps.append("alone")
        return train_head(*lesson)

    monkeypatch.setattr(finetune.Learner, "example", counted_example)
    monkeypatch.setattr(learning, "train_head", noted_head)
    corpora = [CORPUS, changed_corpus(tmp_path / "edus", relations=[]), TREE]
    overrides = [WITH_TREE, "encoder.epochs=1", "boundary.epochs=1", "connective.epochs=1"]
    overrides += turned_off(*RELATION_STAGES[1:])
    train(tiny_pipeline, corpora, tmp_path / "new", weights=[1, 3, 2], overrides=overrides)
    for step in ("together", "alone"):
        documents = ("orchard", "edus-orchard", "tower")
        assert [reads[step, "boundary", id] for id in documents] == [1, 3, 2]
        assert [reads[step, "connective", id] for id in documents] == [1, 0, 0]
    assert {id for _, task, id in +reads if task == "tree"} == {"tower"}


@pytest.mark.parametrize(("record", "teaches"), [([], False), (["Connective"], True)])
def test_a_document_is_a_negative_example_only_if_it_is_annotated(
    tiny_pipeline, tmp_path, record, teaches
):
    def head(name, *corpora):
        options = {"stages": "connective", "overrides": "connective.epochs=1"}
        return arrays(train(tiny_pipeline, corpora, tmp_path / name, **options).parent)

    bare = changed_corpus(tmp_path / "bare", relations=[], annotated=record)
    assert (head("both", CORPUS, bare) != head("one", CORPUS)) is teaches


def test_a_tree_stage_can_be_added_and_goes_only_with_its_encoder(tiny_pipeline, tmp_path, caplog):
    def has_tree(pipeline):
        return bool(discas.load(pipeline).document(CORPUS.parent / "bridge.txt").tree)

    overrides = [WITH_TREE, *turned_off(*RELATION_STAGES)]
    path = train(tiny_pipeline, TREE, tmp_path / "tree", stages="tree", overrides=overrides)
    assert has_tree(train(path, CORPUS, tmp_path / "kept", overrides="encoder.epochs=0"))
    assert "left out" not in caplog.text
    assert not has_tree(train(path, CORPUS, tmp_path / "lost", overrides="encoder.epochs=1"))
    assert "The stage 'tree' is left out" in caplog.text


def test_calibration_brings_the_confidences_to_the_share_that_is_right(
    tiny_pipeline, tmp_path, caplog
):
    # One EDU a sentence, so that many of the model's are wrong however sure it is.
    held_out = read(CORPUS)
    for document in held_out:
        document.edus = [discas.Edu(*sentence) for sentence in document.sentences]
    write(held_out, tmp_path / "corpus" / "dev", "json")
    write([annotated()], tmp_path / "corpus" / "train", "json")

    def gap(pipeline):
        parser = discas.load(pipeline)
        errors = [
            edu.confidence - (edu[:2] in gold.sentences)
            for gold in held_out
            for edu in parser.document(gold.without_discourse()).edus
        ]
        return abs(np.mean(errors))

    options = {"stages": "repair", "overrides": "repair.epochs=0", "calibrate_on": "dev"}
    corpora = [tmp_path / "corpus", TREE]
    path = train(tiny_pipeline, corpora, tmp_path / "new", **options)
    assert gap(path) < 0.05 < 0.2 < gap(tiny_pipeline)
    assert read_manifest(path.parent / "repair")["provenance"]["calibration_data"]["documents"] == 4
    assert "leaves out the documents that are trained on (1)" in caplog.text
    with pytest.raises(ConfigurationError, match="none is left to calibrate on"):
        train(tiny_pipeline, CORPUS, tmp_path / "refused", **options)


def test_every_stage_is_calibrated_or_says_why_not(tiny_pipeline, tmp_path, caplog):
    write(read(CORPUS)[:3], tmp_path / "corpus" / "dev", "json")
    write(read(CORPUS)[3:], tmp_path / "corpus" / "train", "json")
    ids = ("encoder", "sentences", "boundary", "repair", *RELATION_STAGES)
    options = {"overrides": [f"{id}.epochs=0" for id in ids], "calibrate_on": "dev"}
    path = train(tiny_pipeline, tmp_path / "corpus", tmp_path / "new", **options)
    for id in ("repair", *RELATION_STAGES):
        fitted = read_manifest(path.parent / id)["settings"]["learned"]["calibration"]
        assert fitted
        for name, weights in fitted.items():
            assert weights or f"to calibrate '{name}' on" in caplog.text
    assert discas.load(path).document(CORPUS.parent / "bridge.txt").relations


def test_an_adapter_learns_what_its_teacher_finds_in_unlabelled_text(tiny_settings, tmp_path):
    """The corpus has no relations, so those can come only from the teacher."""
    text = CORPUS.parent / "bridge.txt"
    (folder := tmp_path / "texts").mkdir()
    for number in range(40):
        (folder / f"{number}.txt").write_text(text.read_text("utf-8"), "utf-8")
    options = {"teacher": "fast-en", "unlabelled": folder, "overrides": tiny_settings}
    path = train("en", TREE, tmp_path / "model", **options)
    taught, learnt = (
        {r.connective for r in discas.load(name).document(text).relations if r.connective}
        for name in ("fast-en", path)
    )
    assert len(taught & learnt) >= 0.7 * len(taught | learnt) > 0
