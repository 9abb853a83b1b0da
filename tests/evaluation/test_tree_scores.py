import pytest
from learning_support import write_corpus, write_yaml
from tree_support import tower, tree_of, with_tree, words

import discas
from discas.core.values import Link, Token
from discas.evaluation.metrics import Counts, score
from discas.evaluation.tree_metrics import LINK_METRICS, TREE_METRICS


def correct(gold, predicted, metrics=TREE_METRICS):
    scores = score(gold, predicted)
    return [scores[metric].correct for metric in metrics]


def pair(left, right):
    return with_tree(words(2), tree_of((0, 2), (0, 1, left), (1, 2, right)))


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("N span", "S context-background", [1, 1, 1, 1]),
        ("N span", "S causal-cause", [1, 1, 0, 0]),
        ("S context-circumstance", "N span", [1, 0, 1, 0]),
        ("N joint-list", "N joint-list", [1, 0, 0, 0]),
    ],
)
def test_the_root_counts_and_relations_by_their_class(left, right, expected):
    assert correct(pair("N span", "S context-circumstance"), pair(left, right)) == expected


def test_an_n_ary_node_equals_its_binary_form_to_the_right():
    leaves = [(at, at + 1, "N list") for at in range(3)]
    flat = with_tree(words(3), tree_of((0, 3), *leaves))
    right = with_tree(words(3), tree_of((0, 3), leaves[0], (1, 3, "N list"), *leaves[1:]))
    left = with_tree(words(3), tree_of((0, 3), (0, 2, "N list"), *leaves))
    assert score(flat, right)["tree_full"] == Counts(2, 2, 2)
    assert score(flat, left)["tree_span"] == Counts(1, 2, 2)


def test_a_link_is_attached_in_either_direction_and_labelled_by_its_whole_name():
    gold = pair("N span", "S context-circumstance")
    assert correct(gold, pair("S context-circumstance", "N span"), LINK_METRICS) == [1, 1]
    assert correct(gold, pair("N span", "S context-background"), LINK_METRICS) == [1, 0]


def test_a_tree_over_other_tokens_is_aligned():
    predicted = tower()
    predicted.tokens = [Token(0, 1, "T"), Token(1, 3, "he"), *predicted.tokens[1:]]
    assert correct(tower(), predicted, TREE_METRICS + LINK_METRICS) == [4, 4, 4, 4, 3, 3]


def test_a_segment_in_which_no_gold_word_starts_counts_as_wrong():
    gold, predicted = (discas.Document("ab c") for _ in range(2))
    gold.tokens = [Token(0, 2, "ab"), Token(3, 4, "c")]
    predicted.tokens = [Token(0, 1, "a"), Token(1, 2, "b"), Token(3, 4, "c")]
    with_tree(gold, tree_of((0, 2), (0, 1, "N list"), (1, 2, "N list")))
    with_tree(predicted, tree_of((0, 3), *((at, at + 1, "N list") for at in range(3))))
    scores = score(gold, predicted)
    assert scores["tree_full"] == scores["link_attachment"] == Counts(1, 2, 1)


SENTENCES = {"id": "edus", "use": "tree_support:Sentences"}
JOINER = {"id": "tree", "use": "tree_support:Joiner"}


@pytest.fixture
def pipeline(tmp_path):
    return write_yaml(tmp_path / "p.yaml", SENTENCES, JOINER)


@pytest.fixture
def gold():
    rows = (0, 15), (0, 12, "N joint-other"), (0, 8, "N span"), (8, 12, "S causal-cause")
    return with_tree(tower().without_discourse(), tree_of(*rows, (12, 15, "N joint-other")))


def test_evaluate_scores_trees_from_predicted_or_gold_edus(pipeline, gold, tmp_path):
    corpus = write_corpus(tmp_path / "corpus", gold)
    scores = discas.evaluate(pipeline, corpus).results[0].metrics
    assert (scores["tree_full"], scores["link_attachment"]) == (Counts(1, 1, 2), Counts(1, 1, 2))
    scores = discas.evaluate(pipeline, corpus, gold="edus").results[0].metrics
    assert list(scores) == [*TREE_METRICS, *LINK_METRICS]
    assert (scores["tree_full"], scores["link_attachment"]) == (Counts(1, 2, 2), Counts(2, 2, 2))


def test_a_run_replaces_the_tree_unless_it_is_kept_with_its_edus(pipeline, gold, tmp_path):
    segmenter = write_yaml(tmp_path / "edus.yaml", SENTENCES)

    def after(pipeline, *keep):
        document = gold.copy()
        discas.load(pipeline, keep=keep)(document)
        return len(document.edus), document.tree, document.links, document.notices

    assert after(segmenter) == (2, (), (), [])
    assert after(pipeline)[2] == (Link(0, 1, "joint-list"),)
    assert len(after(pipeline, "edus")[1]) == 4
    assert after(pipeline, "tree") == after(segmenter, "edus") == (3, gold.tree, gold.links, [])
