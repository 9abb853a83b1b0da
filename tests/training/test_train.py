import shutil

import pytest
from batch_support import contents
from learning_support import (
    CORPUS,
    EVENTS,
    Connectives,
    Segmenter,
    annotated,
    toy_pipeline,
    words_of,
    write_corpus,
)

import discas
from discas.cli import train as train_command
from discas.cli.main import execute
from discas.core.errors import ConfigurationError, InputError
from discas.core.reader_writer import ReadOptions
from discas.core.values import Edu, Relation
from discas.engine.config.descriptors import load_pipeline
from discas.engine.inputs.discovery import read_documents
from discas.storage.model_files import read_manifest
from discas.training.run import train


@pytest.fixture
def pipeline(tmp_path):
    EVENTS.clear()
    return toy_pipeline(tmp_path)


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "corpus", annotated("a"), annotated("b", "since"))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_resources_are_fitted_first_and_nothing_is_loaded(pipeline, corpus, out):
    assert train(pipeline, corpus, out) == out / "pipeline.yaml"
    assert EVENTS == ["fit Vocabulary", "fit Segmenter", "fit Connectives"]
    assert words_of(out / "connective") == ["because", "since"]
    assert {path.name for path in out.iterdir()} == {
        "pipeline.yaml", "vocabulary", "boundary", "connective", ".discas-record"
    }  # fmt: skip


def test_the_folder_runs_from_anywhere_after_it_is_moved(pipeline, corpus, out, monkeypatch):
    train(pipeline, corpus, out)
    moved = shutil.move(out, corpus / "elsewhere")
    monkeypatch.chdir(corpus)
    document = discas.load(moved / "pipeline.yaml").document(annotated().without_discourse())
    assert [relation.connective for relation in document.relations] == [(2,)]


def test_earlier_stages_add_what_is_missing_and_overwrite_nothing(pipeline, tmp_path, out):
    tagged, unsegmented = annotated("a"), annotated("b", edus=False)
    tagged.tokens = [token._replace(upos="NOUN") for token in tagged.tokens]
    tagged.edus = [Edu(0, 2), Edu(2, 9)]
    train(pipeline, write_corpus(tmp_path / "corpus", tagged, unsegmented), out)
    assert [document.id for document in Segmenter.training.documents] == ["a"]
    first, second = Connectives.training.documents
    assert first.chunks and second.chunks
    assert (first.tokens[0].upos, second.tokens[0].upos) == ("NOUN", "X")
    assert first.edus == tagged.edus
    assert [edu[:2] for edu in second.edus] == [(0, 2), (2, 6), (6, 9)]


def test_rebuilding_elsewhere_gives_the_same_bytes(tmp_path):
    copy = shutil.copytree(CORPUS, tmp_path / "copy")
    train("paper-edu-en", CORPUS, tmp_path / "one", seed=3)
    train("paper-edu-en", copy, tmp_path / "deeper" / "two", seed=3)
    assert contents(tmp_path / "one") == contents(tmp_path / "deeper" / "two")
    provenance = read_manifest(tmp_path / "one" / "boundary")["provenance"]
    assert provenance["seed"] == 3
    assert provenance["descriptor"]["use"] == "boundary-maxent-en"
    assert provenance["versions"]["discas"] == discas.__version__
    assert str(CORPUS.parents[1]) not in str(provenance)


def test_the_fingerprint_follows_the_annotation(pipeline, corpus, out):
    def fingerprint():
        train(pipeline, corpus, out)
        return read_manifest(out / "boundary")["provenance"]["data"]["sha256"]

    before, corrected = fingerprint(), annotated("a")
    corrected.edus = [Edu(0, 9)]
    write_corpus(corpus, corrected)
    assert fingerprint() != before


def test_training_one_stage_leaves_the_other_models(pipeline, corpus, out, tmp_path):
    trained = train(pipeline, corpus, out)
    (out / "connective" / "README.md").write_text("card")
    before = contents(out)
    other = write_corpus(tmp_path / "other", annotated("c", "after"))
    EVENTS.clear()
    train(trained, other, out, stages="connective")
    assert EVENTS == ["load Vocabulary", "fit Connectives"]
    changed = [name for name, content in contents(out).items() if content != before[name]]
    assert sorted(changed) == [".discas-record", "connective/manifest.json"]
    assert contents(out).keys() == before.keys()


def test_a_new_folder_gets_copies_of_the_models_that_it_keeps(pipeline, corpus, out, tmp_path):
    second = train(train(pipeline, corpus, out), corpus, tmp_path / "second", stages="boundary")
    shutil.rmtree(out)
    assert discas.load(second).document(annotated().without_discourse()).relations


def test_a_new_folder_gets_copies_of_the_bundled_models_too(out):
    moved = train("classic-en", CORPUS, out, stages="sense").parent.rename(out.with_name("moved"))
    models = [getattr(stage.parameters, "model", None) for stage in load_pipeline(moved).stages]
    assert [model.resolve().parent for model in models if model] == [moved.resolve()] * 5


def test_weights_reach_the_stages_and_one_that_takes_none_says_so(
    pipeline, corpus, out, tmp_path, caplog
):
    other = write_corpus(tmp_path / "other", annotated("c", "after"))
    command = f"train {pipeline} {corpus} {other} -o {out} --weight 1 --weight 2.5"
    train(pipeline, [corpus, other], out, weights=[1, 2.5])
    training = Segmenter.training
    assert list(map(training.weight, training.documents)) == [1, 1, 2.5]
    assert words_of(out / "connective") == ["after", "because", "since"]
    assert "boundary: it takes no weights" in caplog.text
    assert execute(command.split()) == 0
    recorded = read_manifest(out / "boundary")["provenance"]["data"]["weights"]
    assert recorded == [{"documents": 2, "weight": 1}, {"documents": 1, "weight": 2.5}]


def test_naming_a_resource_trains_the_stages_that_need_it(pipeline, corpus, out):
    train(pipeline, corpus, out, stages=["vocabulary"])
    assert EVENTS == ["fit Vocabulary", "fit Connectives"]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, ["resume Vocabulary", "resume Segmenter", "resume Connectives"]),
        ({"seed": 1}, ["fit Vocabulary", "fit Segmenter", "fit Connectives"]),
        (
            {"overrides": "boundary.note=x"},
            ["resume Vocabulary", "fit Segmenter", "fit Connectives"],
        ),
        ("data", ["fit Vocabulary", "fit Segmenter", "fit Connectives"]),
    ],
)
def test_checkpoints_survive_unless_something_changed(
    pipeline, corpus, out, monkeypatch, change, expected
):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Connectives, "interrupt", True)
        train(pipeline, corpus, out)
    assert [path.name for path in out.iterdir()] == [".training"]
    if change == "data":
        change = {}
        write_corpus(corpus, annotated("c"))
    EVENTS.clear()
    train(pipeline, corpus, out, **change)
    assert expected == EVENTS
    assert not (out / ".training").exists()


def test_a_stage_without_gold_keeps_its_model_or_is_an_error(
    pipeline, corpus, out, tmp_path, caplog
):
    edus_only = write_corpus(tmp_path / "edus", annotated("c", "after", relations=False))
    with pytest.raises(InputError, match="no Connective annotation for stage 'connective'"):
        train(pipeline, edus_only, out)
    assert not out.exists()
    trained = train(pipeline, corpus, out)
    train(trained, edus_only, out)
    assert "connective: the corpus has no annotation for it" in caplog.text
    assert words_of(out / "connective") == ["because", "since"]
    assert "after" in words_of(out / "boundary")
    with pytest.raises(InputError, match="no Connective annotation"):
        train(trained, edus_only, out, stages="connective")


@pytest.mark.parametrize("name", ["paper-edu-en", "paper-clac", "classic-en"])
def test_half_finished_annotation_can_be_trained_on(name, tmp_path, out):
    documents = list(read_documents([CORPUS], ReadOptions(gold=True)))
    documents[0].edus = [Edu(0, 6), Edu(3, 9), Edu(3, 9)]
    documents[1].edus, documents[2].relations = (), ()
    documents[3].relations = [
        *documents[3].relations,
        Relation("Explicit", (0,)),
        Relation("Explicit", (2,), (0, 1)),
        Relation("Implicit", (), (), (4, 5), ("Expansion",)),
        Relation("Explicit", (), (0, 1), (1, 2)),
    ]
    empty = discas.Document("", "empty", "en")
    parser = discas.load(train(name, write_corpus(tmp_path / "corpus", *documents, empty), out))
    analysed = parser.document(documents[3].without_discourse())
    assert analysed.edus or analysed.relations


def test_sub_folders_are_splits(pipeline, tmp_path, out):
    write_corpus(tmp_path / "corpus" / "train", annotated("a"))
    write_corpus(tmp_path / "corpus" / "dev", annotated("b", "since"))
    train(pipeline, tmp_path / "corpus", out)
    assert words_of(out / "connective") == ["because"]
    train(pipeline, tmp_path / "corpus", out, split="all")
    assert words_of(out / "connective") == ["because", "since"]
    with pytest.raises(ConfigurationError, match="Did you mean 'train'"):
        train(pipeline, tmp_path / "corpus", out, split="trian")


def test_the_output_inside_the_corpus_is_not_read_as_documents(pipeline, corpus):
    train(pipeline, corpus, corpus / "model")
    train(pipeline, corpus, corpus / "model")
    assert len(Segmenter.training.documents) == 2


def test_a_pipeline_file_of_the_users_own_is_never_overwritten(pipeline, corpus, tmp_path):
    own = pipeline.rename(tmp_path / "pipeline.yaml")
    with pytest.raises(ConfigurationError, match=r"would replace .*pipeline.yaml.*--overwrite"):
        train(own, corpus, tmp_path)
    assert not EVENTS


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("{pipeline} {corpus} --stage conective", 2, "Did you mean 'connective'"),
        ("{pipeline} {corpus} --stage chunks", 2, "unknown trainable stage"),
        ("{pipeline} {corpus}/missing", 2, "no such file or folder"),
        ("{pipeline} {corpus} --seed -1", 2, "--seed"),
        ("{pipeline} {corpus} --weight 1 --weight 2", 2, "once for each"),
        ("{pipeline} {corpus} --weight 0", 2, "above 0"),
        ("{pipeline} {corpus} --weight nan", 2, "above 0"),
        ("{pipeline} {corpus} --calibrate-on train", 2, "another split"),
        ("{pipeline} {corpus} -o {pipeline}", 2, "needs a folder"),
        ("paper-clac {corpus}", 1, "no part-of-speech tags, constituency trees"),
        ("paper-edu-en {corpus}", 1, "dependency parses"),
    ],
)
def test_wrong_calls_say_why_and_write_nothing(
    pipeline, corpus, out, capsys, arguments, status, message
):
    given = arguments.format(pipeline=pipeline, corpus=corpus).split()
    assert execute(["train", "-o", str(out), *given]) == status
    assert message in capsys.readouterr().err
    assert not out.exists()


def test_a_bad_document_stops_training_and_is_named(pipeline, corpus, out):
    (corpus / "broken.json").write_text('{"text": ')
    with pytest.raises(InputError, match=r"broken\.json"):
        train(pipeline, corpus, out)


def test_progress_comes_as_occasional_lines_in_a_pipe(pipeline, corpus, out, capsys, monkeypatch):
    command = ["train", str(pipeline), str(corpus), "-o", str(out)]
    assert execute(command) == 0
    assert "words" not in capsys.readouterr().err
    monkeypatch.setattr(train_command, "SECONDS_BETWEEN_LINES", 0)
    assert execute(command) == 0
    assert "boundary: words: 1/1\n" in capsys.readouterr().err


def test_every_bundled_model_says_how_it_was_trained():
    folders = [path.parent for path in (CORPUS.parents[1] / "models").rglob("manifest.json")]
    assert folders
    assert [folder for folder in folders if "provenance" not in read_manifest(folder)] == []


def test_a_model_that_the_user_changed_or_a_corpus_folder_needs_overwrite(pipeline, corpus, out):
    with pytest.raises(ConfigurationError, match=r"holds a corpus.*--overwrite"):
        train(pipeline, corpus, corpus)
    train(pipeline, corpus, out)
    manifest = next(out.glob("*/manifest.json"))
    trained = manifest.read_bytes()
    manifest.write_bytes(trained + b"\n")
    with pytest.raises(ConfigurationError, match=r"manifest.json \(it has been edited"):
        train(pipeline, corpus, out)
    train(pipeline, corpus, out, overwrite=True)
    assert manifest.read_bytes() == trained
