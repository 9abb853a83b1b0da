import json
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from discas.core.errors import ConfigurationError
from discas.learners.model import Model, load_models, save_models
from discas.learners.parameters import Classifier, LearnerParameters
from discas.learners.rows import Rows, Vocabulary, joint_keys, name_key, name_keys

PLAIN = [
    {"use": "LogisticRegression"},
    {"use": "sklearn.svm.LinearSVC"},
    {"use": "RidgeClassifier"},
    {"use": "RidgeClassifierCV"},
    {"use": "Perceptron"},
    {"use": "SGDClassifier", "loss": "log_loss", "alpha": 0.01},
    {"use": "SGDClassifier", "loss": "modified_huber", "alpha": 0.01},
    {"use": "LinearDiscriminantAnalysis"},
    {"use": "DecisionTreeClassifier", "criterion": "entropy", "min_samples_leaf": 2},
    {"use": "RandomForestClassifier", "n_estimators": 5},
    {"use": "ExtraTreesClassifier", "n_estimators": 5},
    {"use": "GradientBoostingClassifier", "n_estimators": 5},
    {"use": "MLPClassifier", "hidden_layer_sizes": [6, 4], "max_iter": 20},
]
OTHERS = [
    {"use": "HistGradientBoostingClassifier", "max_iter": 5, "min_samples_leaf": 3},
    {"use": "BernoulliNB"},
    {"use": "KNeighborsClassifier"},
    {"use": "SVC"},
    {"use": "CalibratedClassifierCV", "estimator": {"use": "LinearSVC"}, "cv": 2},
]


def examples(class_count, seed=0):
    random = np.random.default_rng(seed)
    targets = random.integers(class_count, size=120)
    names = [
        [f"hint={t if random.random() < 0.8 else 9}", f"noise={random.integers(6)}"]
        for t in targets
    ]
    numbers = random.normal(targets[:, None], 1, (120, 2))
    return Rows.from_names(names, numbers), ["abc"[t] for t in targets]


def reloaded(model, folder):
    save_models(folder, "toy", {"only": model})
    return load_models(folder, "toy")[0]["only"]


@pytest.mark.parametrize("class_count", [2, 3])
@pytest.mark.parametrize("settings", PLAIN + OTHERS, ids=lambda settings: settings["use"])
def test_a_stored_model_predicts_as_scikit_learn_does(settings, class_count, tmp_path):
    classifier = Classifier(**settings)
    (rows, labels), (unseen, _) = examples(class_count), examples(class_count, seed=1)
    model = reloaded(Model.fit(classifier, rows, labels), tmp_path)
    assert (model.exported.settings["form"] == "skops") == (settings in OTHERS)

    known, new = model.vocabulary.matrix(rows), model.vocabulary.matrix(unseen)
    reference = classifier.estimator()
    if not reference.__sklearn_tags__().input_tags.sparse:
        known, new = known.toarray(), new.toarray()
    reference.fit(known, labels)
    if hasattr(reference, "predict_proba"):
        assert model.probabilities(unseen) == pytest.approx(reference.predict_proba(new), abs=1e-4)
    else:
        assert [label for label, _ in model.predict(unseen)] == list(reference.predict(new))


def test_half_precision_barely_moves_a_probability():
    rows, labels = examples(3)
    full, half = (
        Model.fit(Classifier(use="LogisticRegression"), rows, labels, half_precision=halve)
        for halve in (False, True)
    )
    assert half.exported.arrays["weights0"].dtype == np.float16
    assert half.probabilities(rows) == pytest.approx(full.probabilities(rows), abs=2e-3)


def test_training_twice_writes_the_same_bytes(tmp_path):
    for run in "ab":
        forest = Classifier(use="RandomForestClassifier", n_estimators=3)
        save_models(tmp_path / run, "toy", {"only": Model.fit(forest, *examples(3), seed=4)})
    assert (tmp_path / "a/arrays.npz").read_bytes() == (tmp_path / "b/arrays.npz").read_bytes()


@pytest.mark.parametrize(
    ("names", "labels", "expected"),
    [
        ([], [], [0, 0]),
        ([["x"]], ["b"], [0, 1]),
        ([[], [], [], []], ["a", "b", "b", "b"], [0.25, 0.75]),
    ],
)
def test_tiny_corpora_give_the_shares_of_the_classes(names, labels, expected, tmp_path):
    model = Model.fit(Classifier(use="LogisticRegression"), Rows.from_names(names), labels)
    model = reloaded(model, tmp_path)
    assert model.probabilities(Rows.from_names([["y"]]), ["a", "b"]).tolist() == [expected]
    assert model.predict(Rows.from_names([])) == []


def test_plain_models_load_without_scikit_learn(tmp_path):
    forest = Classifier(use="RandomForestClassifier", n_estimators=2)
    reloaded(Model.fit(forest, Rows.from_names([["x"], ["y"]] * 9), ["a", "b"] * 9), tmp_path)
    program = (
        "import sys, pathlib; from discas.learners.model import *\n"
        "model = load_models(pathlib.Path(sys.argv[1]), 'toy')[0]['only']\n"
        "print(model.predict(Rows.from_names([['y']]))[0][0], 'sklearn' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True)
    assert output.split() == ["b", "False"]


@pytest.mark.parametrize("stowaway", [os.getcwd, np.load, np.memmap])
def test_a_skops_model_with_a_function_or_foreign_class_is_refused(stowaway, tmp_path):
    import skops.io

    model = Model.fit(Classifier(use="BernoulliNB"), *examples(2))
    estimator = skops.io.loads(model.exported.arrays["skops"].tobytes())
    estimator.extra = stowaway
    model.exported.arrays["skops"] = np.frombuffer(skops.io.dumps(estimator), np.uint8)
    with pytest.raises(ConfigurationError, match=f"{stowaway.__name__}, which discas does not"):
        reloaded(model, tmp_path)


def test_a_skops_model_is_tied_to_its_scikit_learn(tmp_path):
    model = Model.fit(Classifier(use="BernoulliNB"), *examples(2))
    model.exported.settings["sklearn"] = "0.1"
    with pytest.raises(ConfigurationError, match=r"trained with scikit-learn 0\.1"):
        reloaded(model, tmp_path)


def test_damaged_models_are_named(tmp_path):
    model = Model.fit(Classifier(use="DecisionTreeClassifier"), *examples(2))
    reloaded(model, tmp_path)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    del manifest["settings"]["classifiers"]["only"]["link"]
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(ConfigurationError, match="damaged"):
        load_models(tmp_path, "toy")
    model.exported.arrays["left"][0] = 0
    with pytest.raises(ConfigurationError, match="a tree has a loop"):
        reloaded(model, tmp_path)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"use": "LogisticRegresion"}, "Did you mean 'LogisticRegression'"),
        ({"use": "LinearRegression"}, "unknown scikit-learn classifier"),
        ({"use": "elsewhere.LinearSVC"}, "unknown scikit-learn classifier"),
        ({"use": "LinearSVC", "tool": 1}, "Did you mean 'tol'"),
        ({"use": "LinearSVC", "C": -1}, "'C' parameter"),
        ({"use": "OneVsRestClassifier"}, "estimator"),
    ],
)
def test_a_wrong_classifier_is_explained(settings, message):
    with pytest.raises(ConfigurationError, match=message):
        Classifier(**settings).estimator()


class ToyParameters(LearnerParameters):
    FAMILIES = ("lemma", "ngrams")


def test_families_are_switched_off_by_name():
    assert ToyParameters(without=["ngrams"]).families == ("lemma",)
    assert ToyParameters(without="lemma").families == ("ngrams",)
    with pytest.raises(ValidationError, match="Valid choices: lemma, ngrams"):
        ToyParameters(without=["ngram"])
    with pytest.raises(ValidationError, match="no feature family is left"):
        ToyParameters(without="lemma, ngrams")


def test_training_settings_are_not_ignored_in_silence():
    ToyParameters().check_trained_with(["lemma"], "LinearSVC")
    with pytest.raises(ConfigurationError, match="trained with ngrams"):
        ToyParameters(without="ngrams").check_trained_with(["ngrams"], "LinearSVC")
    with pytest.raises(ConfigurationError, match="not a SVC"):
        ToyParameters(classifier="SVC").check_trained_with(["ngrams"], "LinearSVC")


KEYS = st.one_of(st.integers(1, 40), st.integers(1, 2**32 - 1), st.just(2**32 - 1))


@given(st.sets(KEYS), st.lists(st.lists(KEYS, max_size=5), max_size=5))
def test_the_matrix_counts_exactly_the_known_keys(known, table):
    keys = np.array([key for row in table for key in row], np.uint32)
    rows = Rows(keys, np.array([len(row) for row in table], np.int64))
    matrix = Vocabulary(np.array(sorted(known), np.uint32)).matrix(rows)
    assert matrix.toarray().tolist() == [[row.count(k) for k in sorted(known)] for row in table]


def test_rare_features_are_pruned():
    rows = Rows.from_names([["a", "b"], ["a", "b"], ["a", "c"]])
    assert set(Vocabulary.of(rows, min_count=2).keys) == {name_key("a"), name_key("b")}
    assert list(Vocabulary.of(rows, max_size=1).keys) == [name_key("a")]


def test_keys_never_change_because_stored_models_hold_them():
    assert joint_keys("pair", name_keys(["été"]), np.array([-1])).tolist() == [1115567425]
