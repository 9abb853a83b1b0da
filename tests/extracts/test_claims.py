"""No extract changes what the text claims, whatever the tree says."""

import csv
import itertools
import re
from pathlib import Path

import pytest
from support import tokenised
from tree_support import tower, tree_of, with_tree

import discas
from discas.core.values import ROOT, Block, Span, TreeNode
from discas.extracts.summaries import summary
from discas.trees import reduced, summary_levels


def cases(name):
    with (Path(__file__).parents[1] / "cases" / name).open(encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


CASES = [["en", *row] for row in cases("summaries.tsv")] + cases("summaries-more.tsv")
CLAUSE = re.compile(r"(?i)that|if|because|when|provided|registered|are|que|si|parce|car|porque")


def with_each_nucleus(text, language):
    """The text cut into clauses, with each in turn as the nucleus and the others mislabelled."""
    document = tokenised(text.replace("\\n", "\n"), language=language)
    tokens = document.tokens
    ends = [i for i, token in enumerate(tokens, 1) if token.form in ".?!。:" or i == len(tokens)]
    document.sentences = [Span(*pair) for pair in itertools.pairwise([0, *ends])]
    edges = {0, *ends, *(i for i, token in enumerate(tokens) if CLAUSE.fullmatch(token.form))}
    edges |= {i for i, token in enumerate(tokens, 1) if token.form == ","}
    clauses = list(itertools.pairwise(sorted(edges)))
    for nucleus in clauses:
        rows = [(*each, "N span" if each == nucleus else "S evaluation") for each in clauses]
        nodes = [TreeNode(*node[:2], 0, *node[3:]) for node in tree_of((0, len(tokens)), *rows)[1:]]
        yield with_tree(document, [TreeNode(0, len(tokens), ROOT, "root", ""), *nodes])


def extracts(document):
    for depth in range(3):
        yield " ".join(document.covered_text(*span) for span in reduced(document.tree, depth))
    for words in range(1, len(document.tokens) + 1):
        yield summary(document, words)


def check(document, claim, condition):
    found = [extract for extract in extracts(document) if claim in extract]
    assert found
    assert [extract for extract in found if condition not in extract] == []


@pytest.mark.parametrize(("language", "text", "claim", "condition"), CASES)
def test_a_claim_keeps_what_it_depends_on_under_any_tree(language, text, claim, condition):
    for document in with_each_nucleus(text, language):
        check(document, claim, condition)


def test_it_does_so_under_a_predicted_tree():
    parser = discas.load("fast-en")
    for language, text, claim, condition in CASES:
        if language == "en":
            check(parser.document(text.replace("\\n", "\n")), claim, condition)


@pytest.mark.parametrize(
    ("language", "text", "shortest"),
    [
        ("en", "Although it rained, we walked home.", "We walked home."),
        ("en", "We walked home because it rained.", "We walked home."),
        ("en", "We sold the old boat, which leaked.", "We sold the old boat."),
        ("fr", "Nous sommes rentrés tôt, car la nuit tombait.", "Nous sommes rentrés tôt."),
        ("de", "Wir blieben zu Hause, weil es regnete.", "Wir blieben zu Hause."),
        ("en", "We walked home. The dog was happy.", "We walked home."),
    ],
)
def test_an_aside_can_go_and_leaves_a_sentence(language, text, shortest):
    summaries = {summary(each, len(shortest.split())) for each in with_each_nucleus(text, language)}
    assert shortest in summaries


def test_what_stands_under_a_heading_that_denies_it_keeps_the_heading():
    for document in with_each_nucleus("Common myths.\n\nBats are blind.\n\nBulls hate red.", "en"):
        document.structure = [Block(0, 13, "heading", 1)]
        check(document, "Bulls hate red", "Common myths")


def test_a_rule_keeps_the_heading_that_says_for_whom_it_is():
    text = "Dosage.\n\nChildren.\n\nTake one small tablet.\n\nAdults.\n\nTake three large tablets."
    for document in with_each_nucleus(text, "en"):
        document.structure = [
            Block(at := text.index(heading), at + len(heading), "heading", level)
            for heading, level in (("Dosage.", 1), ("Children.", 2), ("Adults.", 2))
        ]
        check(document, "three large", "Adults")
        assert "Dosage" not in summary(document, 10) != ""


def test_a_heading_has_a_line_of_its_own():
    document, *_ = with_each_nucleus("It rained.\n\nDamage.\n\nThe roof leaks.", "en")
    document.structure = [Block(12, 19, "heading", 1)]
    assert summary(document, 20) == "It rained.\nDamage.\nThe roof leaks."


def test_a_summary_names_the_speaker():
    document, *_ = with_each_nucleus("The dam looks sound. It leaks in places.", "en")
    document.structure = [Block(0, 20, "turn", 0, "Ann Lee"), Block(21, 40, "turn", 0, "Bo")]
    assert [summary(document, words) for words in (4, 6, 11)] == [
        "",
        "Ann Lee: The dam looks sound.",
        "Ann Lee: The dam looks sound.\nBo: It leaks in places.",
    ]


def test_nodes_without_their_words_keep_every_satellite_that_may_limit_its_nucleus():
    tree = tower().tree
    assert reduced(tree) == [(0, 3), (6, 8), (12, 15)]
    assert reduced(list(tree)) == [(0, 3), (3, 6), (6, 8), (12, 15)]


def test_an_inner_node_has_the_least_level_of_its_leaves():
    document = tokenised("It seems that it leaks. We went home.")
    rows = (0, 6, "S background"), (0, 2, "S evaluation"), (2, 6, "N span"), (6, 10, "N span")
    assert summary_levels(with_tree(document, tree_of((0, 10), *rows)).tree) == [0, 1, 1, 1, 0]


def test_a_tree_from_an_editor_has_no_sentences_or_language_and_is_reduced_as_safely():
    for document in with_each_nucleus("Der Damm bricht. Das stimmt nicht. Wir gehen heim.", ""):
        document.sentences = []
        check(document, "Damm bricht", "stimmt nicht")
    document = tower()
    document.sentences, document.language = [], ""
    assert reduced(document.tree) == [(0, 3), (6, 8), (12, 15)]
