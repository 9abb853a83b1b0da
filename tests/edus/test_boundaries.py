from pathlib import Path

import numpy as np
import pytest
from support import bridge, tokenised

import discas
from discas.annotators.boundary_classic import ClassicBoundaries, ClassicParameters
from discas.annotators.boundary_maxent import LEARNED, MaxEntBoundaries, fixed_classes
from discas.annotators.chunker import Chunker
from discas.annotators.repair import BestRepair
from discas.core.annotator import Parameters, Training
from discas.core.errors import ConfigurationError, InputError
from discas.core.values import Chunk, Edu
from discas.features.boundary_paper import FAMILIES, PaperFeatures
from discas.lexicons.wordlists import WordLists, read_word_list
from discas.testing import check_annotator

EXAMPLES = Path(__file__).parents[2] / "examples"
LEARNERS = pytest.mark.parametrize("learner", [MaxEntBoundaries, ClassicBoundaries])


def chunked(document):
    Chunker(Parameters()).process(document)
    return document


def trained(learner, documents, **parameters):
    annotator = learner(learner.Parameters(**parameters))
    annotator.fit(Training([chunked(document) for document in documents]))
    return annotator


def edus(annotator, document):
    document = chunked(document.without_discourse())
    annotator.process(document)
    BestRepair(BestRepair.Parameters()).process(document)
    return [edu[:2] for edu in document.edus]


@pytest.mark.parametrize(
    "name", ["chunker", "boundary-maxent-en", "boundary-classic-en", "repair", "repair-best"]
)
def test_the_stages_keep_the_contract(name):
    check_annotator(name, optional=["Token:lemma"])


@LEARNERS
@pytest.mark.parametrize("classifier", [{}, {"classifier": "DecisionTreeClassifier"}])
def test_an_embedded_edu_is_learned_saved_and_found_again(learner, classifier, tmp_path):
    trained(learner, [bridge() for _ in range(10)], **classifier).save(tmp_path)
    loaded = learner(learner.Parameters(model=tmp_path))
    loaded.load()
    assert edus(loaded, bridge()) == [(0, 8), (3, 7), (8, 12)]


@LEARNERS
def test_one_word_is_corpus_enough_but_no_edu_is_not(learner):
    with pytest.raises(InputError, match="no EDUs to learn from"):
        trained(learner, [tokenised("Hello")])
    document = tokenised("Hello")
    document.edus = [Edu(0, 1)]
    assert edus(trained(learner, [document]), bridge()) == [(0, 12)]


@LEARNERS
def test_a_family_cannot_be_switched_off_after_training(learner, tmp_path):
    first, second, *_ = learner.Parameters.FAMILIES
    trained(learner, [bridge()], without=[first]).save(tmp_path)
    learner(learner.Parameters(model=tmp_path, without=[first])).load()
    with pytest.raises(ConfigurationError, match=f"trained with {second}"):
        learner(learner.Parameters(model=tmp_path, without=[second])).load()


def test_a_model_runs_with_the_resampling_that_it_was_trained_with(tmp_path):
    trained(MaxEntBoundaries, [bridge()], resampling=False).save(tmp_path)
    loaded, document = MaxEntBoundaries(MaxEntBoundaries.Parameters(model=tmp_path)), bridge()
    loaded.load()
    loaded.process(chunked(document))
    assert document.boundaries[0].left < 1
    with pytest.raises(ConfigurationError, match="trained with resampling=false"):
        MaxEntBoundaries(MaxEntBoundaries.Parameters(model=tmp_path, resampling=True)).load()


def test_resampling_fixes_sentence_edges_and_the_insides_of_base_chunks():
    document = tokenised("So the old bridge shakes. No")
    document.chunks = [Chunk(0, 5, "VP", "projection"), Chunk(1, 4, "NP")]
    assert fixed_classes(document).tolist() == [1, LEARNED, 0, LEARNED, LEARNED, 2, 3]


def test_each_family_of_table_1_tells_tokens_apart_with_features_of_its_own():
    features = PaperFeatures(chunked(bridge()), WordLists(["when"], ["shake"]))
    tables = [features.table([family], window=3) for family in FAMILIES]
    assert len(tables) == 13
    assert all(len(np.unique(table, axis=0)) > 1 for table in tables)
    keys = [set(table.ravel()) - {0} for table in tables]
    assert len(set().union(*keys)) == sum(map(len, keys))


def test_the_window_reaches_three_tokens_and_ngrams_stay_in_their_sentence():
    features = PaperFeatures(tokenised("a b c d when e f g h. Yes"), WordLists(["when"], []))
    assert np.flatnonzero(features.table(["marker"], 3).any(axis=1)).tolist() == [*range(1, 8)]
    assert not features.table(["ngrams"], 3)[-1].any()


def test_a_word_list_is_read_as_users_save_it(tmp_path):
    path = tmp_path / "markers.txt"
    path.write_bytes("\ufeff# mine\r\n\r\n Apre\u0300s  QU’ \r\n".encode())
    lists = WordLists(read_word_list(path), [])
    assert np.flatnonzero(lists.marker_starts(tokenised("Hier, après qu'il a plu"))).tolist() == [2]


@pytest.mark.parametrize("content", [None, b"apr\xe8s", "so".encode("utf-16-le"), b"<lexicon/>"])
def test_what_is_no_word_list_is_named(content, tmp_path):
    path = tmp_path / "markers.txt"
    if content:
        path.write_bytes(content)
    with pytest.raises(ConfigurationError, match=r"markers\.txt.*one entry a line"):
        read_word_list(path)


@pytest.mark.parametrize("pipeline", ["paper-edu-en", "classic-en"])
def test_the_bundled_english_models_find_the_embedded_relative_clause(pipeline):
    document = discas.load(pipeline).document(EXAMPLES / "bridge.conllu")
    assert [document.covered_text(*edu[:2]) for edu in document.edus[:3]] == [
        "The bridge, which is old, shakes",
        "which is old,",
        "when trucks pass.",
    ]


def test_a_second_classifier_is_averaged_with_the_first(tmp_path):
    def starts(**parameters):
        trained(ClassicBoundaries, [bridge()] * 3, **parameters).save(tmp_path)
        annotator, document = ClassicBoundaries(ClassicParameters(model=tmp_path)), bridge()
        annotator.load()
        annotator.process(document)
        return np.array([boundary.start for boundary in document.boundaries])

    tree = "DecisionTreeClassifier"
    both = starts(second_classifier=tree, second_min_count=2)
    assert both == pytest.approx((starts() + starts(classifier=tree)) / 2, abs=1e-4)
    assert both != pytest.approx(starts(), abs=1e-4)
