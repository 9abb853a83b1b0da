"""`discas train --teacher`, with the bundled `fast-en` teaching a miniature of itself."""

import json
from pathlib import Path

import numpy as np
import pytest

import discas
from discas.core.errors import ConfigurationError, InputError
from discas.neural.passage import Passage
from discas.neural.student.runtime import StoredStudent
from discas.neural.student.words import UNKNOWN, Vocabulary, commonest_words

pytest.importorskip("torch", reason="needs the extra discas[train]")

EXAMPLES = Path(__file__).parents[2] / "examples"
ESSAYS, CORPUS = EXAMPLES / "essays", EXAMPLES / "corpus"
BUNDLED = EXAMPLES.parent / "models" / "fast-en" / "encoder"
SMALL = ["encoder.width=32", "encoder.word_width=16", "encoder.layers=[convolution, lstm, dense]"]
SHORT = ["encoder.epochs=2", "encoder.joint_epochs=2", "encoder.gold_epochs=0"]


def distilled(folder, *settings, corpus=CORPUS, **options):
    options = {"teacher": "fast-en", "unlabelled": ESSAYS} | options
    return discas.train("fast-en", corpus, folder, overrides=[*SMALL, *SHORT, *settings], **options)


def passage(*words):
    starts = np.arange(len(words)) == 0
    return Passage(list(words), starts, starts, [], [])


def test_a_word_keeps_its_row_whatever_its_case_and_a_new_one_its_suffix():
    vocabulary = Vocabulary(commonest_words([passage(" walking", " Walking", " once")], 10))
    lower, upper, new = vocabulary.rows(passage(" walking", " Walking", " talking"))
    assert list(vocabulary.words) == ["walking"]
    assert lower[0] == upper[0] != new[0] == UNKNOWN
    assert (lower[1:5] == upper[1:5]).all() and lower[5] != upper[5]
    assert (lower[2:5] == new[2:5]).all()


def test_a_student_learns_its_teachers_layers_where_the_corpus_has_no_gold(tmp_path):
    settings = "encoder.epochs=30", "encoder.joint_epochs=25", "encoder.learning_rate=0.01"
    path = distilled(tmp_path, *settings, corpus=EXAMPLES / "tower.rs3")
    taught, learnt = (list(discas.load(name).documents(ESSAYS)) for name in ("fast-en", path))

    def shared(layer):
        wanted, found = (
            {(d.id, *layer(d)[i]) for d in own for i in range(len(layer(d)))}
            for own in (taught, learnt)
        )
        return 2 * len(wanted & found) / (len(wanted) + len(found))

    assert shared(lambda d: [edu[:2] for edu in d.edus]) > 0.8
    assert shared(lambda d: [r.connective for r in d.relations if r.connective]) > 0.8
    assert all(document.tree for document in learnt)
    data = json.loads((tmp_path / "encoder" / "manifest.json").read_bytes())["provenance"]["data"]
    assert data["unlabelled"]["words"] == sum(len(each.text.split()) for each in taught)


def test_an_interrupted_run_labels_nothing_twice_and_ends_the_same(tmp_path, monkeypatch):
    from discas.neural.training import checkpoints, lessons

    monkeypatch.setattr(checkpoints, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
    distilled(tmp_path / "whole")

    def interrupt(task, done, total):
        if task.endswith("student and heads") and done == total - 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        distilled(tmp_path / "resumed", progress=interrupt)
    monkeypatch.delattr(lessons._Labeller, "_analysed")
    distilled(tmp_path / "resumed")
    for stage in ("encoder", "boundary", "tree"):
        whole, resumed = (tmp_path / run / stage / "arrays.npz" for run in ("whole", "resumed"))
        assert whole.read_bytes() == resumed.read_bytes()


def test_without_a_teacher_the_bundled_student_goes_on_from_corrections(tmp_path):
    path = discas.train("fast-en", CORPUS, tmp_path, overrides="tree.use=none")
    before, after = (discas.load(p).document(EXAMPLES / "bridge.txt") for p in ("fast-en", path))
    assert before.boundaries != after.boundaries
    assert len({edu[:2] for edu in before.edus} - {edu[:2] for edu in after.edus}) <= 3


@pytest.mark.parametrize("room", [0, 1])
def test_a_student_that_goes_on_gains_the_commonest_new_words_it_has_room_for(room, tmp_path):
    known = StoredStudent.read(BUNDLED).vocabulary().words
    (text := tmp_path / "new.txt").write_text("The quokka fed, because a quokka must. " * 3)
    settings = [*SHORT, f"encoder.words={len(known) + room}"]
    options = {"teacher": "fast-en", "unlabelled": text, "overrides": settings}
    discas.train("fast-en", CORPUS, tmp_path / "model", **options)
    words = StoredStudent.read(tmp_path / "model" / "encoder").vocabulary().words
    assert words == [*known, "quokka"][: len(known) + room]


def test_a_corpus_with_edus_alone_leaves_the_student_as_it_is(tmp_path):
    discas.train("fast-en", EXAMPLES / "tower.rs3", tmp_path)
    bundled = BUNDLED / "arrays.npz"
    assert (tmp_path / "encoder" / "arrays.npz").read_bytes() == bundled.read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"unlabelled": ()}, "--teacher and --unlabelled go together"),
        ({"teacher": None, "unlabelled": ()}, "a new student needs a teacher"),
        ({"stages": "sense"}, "nothing that is trained here learns from a teacher"),
        ({"teacher": "classic-en", "unlabelled": EXAMPLES / "bridge.conllu"}, "no neural stage"),
    ],
)
def test_mistakes_are_named_and_leave_nothing(options, message, tmp_path):
    with pytest.raises(ConfigurationError, match=message):
        distilled(tmp_path / "model", **options)
    assert not list(tmp_path.rglob("*.*"))


def test_a_folder_without_text_is_refused(tmp_path):
    (tmp_path / "blank.txt").write_text(" \n")
    with pytest.raises(InputError, match="no text here"):
        distilled(tmp_path / "model", unlabelled=tmp_path / "blank.txt")


def test_a_student_goes_on_in_its_own_shape_unless_another_is_asked_for(tmp_path):
    kinds = ("gated_convolution", "narrow_lstm", "gated_dense")
    distilled(tmp_path / "first", f"encoder.layers=[{', '.join(kinds)}]")
    model = f"encoder.model={tmp_path / 'first' / 'encoder'}"
    options = {"teacher": "fast-en", "unlabelled": ESSAYS, "overrides": [*SHORT, model]}
    discas.train("fast-en", CORPUS, tmp_path / "second", **options)
    assert StoredStudent.read(tmp_path / "second" / "encoder").shape == (16, 32, kinds)


@pytest.mark.parametrize("shape", [(8, 24), (24, 8)])
def test_muon_steps_as_far_in_a_weak_direction_as_in_a_strong_one(shape):
    import torch

    from discas.neural.student.orthogonal_descent import orthogonalised

    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(shape), full_matrices=False)
    gradient = left @ torch.diag(torch.logspace(0, -1.5, 8)) @ right
    strengths = (left.T @ orthogonalised(gradient) @ right.T).diagonal()
    assert strengths.min() > 0.6 and strengths.max() < 1.3


def test_a_fast_pipeline_carries_its_heads_in_8_bits(tmp_path, monkeypatch):
    from discas.neural import stage

    path = discas.train("fast-en", CORPUS, tmp_path, stages="sense", overrides="sense.int8=true")
    monkeypatch.delattr(stage, "cached_int8")
    parser = discas.load(path)
    assert (
        b"MatMulInteger" in parser._pipeline.stages[-1].annotator.sessions["sense"].members[0].graph
    )
    assert all(each.senses for each in parser.document(EXAMPLES / "bridge.txt").relations)


@pytest.mark.parametrize("length", [1, 40, 41, 79, 80, 81, 333, 3001, 6250])
def test_rows_give_each_token_its_own_vector_with_its_context(length):
    """Convolutions read only a few tokens on either side, so the cuts must not show."""
    import torch

    from discas.neural.student.network import Network
    from discas.neural.student.runtime import Shape, StudentRuntime

    torch.manual_seed(0)
    words = [f" w{chr(97 + n % 23)}{chr(97 + n % 7)}" for n in range(length)]
    network = Network(Shape(16, 32, ("convolution",) * 3), Vocabulary([]))
    stored = network.stored(["en"])
    exact = stored._replace(arrays={**stored.arrays, "int8": stored.arrays["graph"]})
    in_rows, whole = (
        StudentRuntime(exact._replace(row=row)).encode_passage(passage(*words))
        for row in (40, 9000)
    )
    assert np.abs(in_rows - whole).max() < 0.01
