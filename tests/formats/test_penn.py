import pytest
from format_support import read, saved, table

from discas.core.errors import InputError
from discas.core.limits import MAX_TREE_DEPTH
from discas.core.values import ROOT, Constituent

SENTENCES = "1 It\n2 rains\n\n1 We\n2 stay\n\n1 Good"
TREES = [
    "(ROOT (S (NP (PRP It)) (VP (VBZ rains))))",
    "(ROOT\n  (S (NP (PRP We))\n    (VP (VBP stay))))",
    "(ROOT (ADJP (JJ Good)))",
]


def parse(tmp_path, trees, sentences=SENTENCES):
    saved(tmp_path / "note.ptb", "\n".join(trees))
    return read(saved(tmp_path / "note.conllu", table(sentences)))


def parsed(document):
    return [document.covered_text(*node[:2]) for node in document.constituents if node[3] == ROOT]


def test_functions_traces_and_escapes(tmp_path):
    tree = "( (S (NP-SBJ-1 (-NONE- *)) (VP (VB Go) (ADVP-LOC-CLR=2 (-LRB- -LRB-) (RB far)))) )"
    [document] = parse(tmp_path, [tree], "1 Go\n2 (\n3 far")
    assert document.constituents == (
        Constituent(0, 3, "ROOT"),
        Constituent(0, 3, "S", 0),
        Constituent(0, 3, "VP", 1),
        Constituent(1, 3, "ADVP", 2, "LOC-CLR"),
    )
    assert [token.xpos for token in document.tokens] == ["VB", "-LRB-", "RB"]


def test_a_tree_over_the_words_of_a_multiword_token(tmp_path):
    tree = "(ROOT (PP (P de) (NP (DP (D le)) (N pain))))"
    [document] = parse(tmp_path, [tree], "1-2 du\n1 de\n2 le\n3 pain")
    assert [node[:4] for node in document.constituents] == [
        (0, 2, "ROOT", ROOT),
        (0, 2, "PP", 0),
        (1, 2, "NP", 1),
    ]


@pytest.mark.parametrize(
    ("trees", "notice"),
    [
        ([TREES[0], "(ROOT (NP (PRP We)))", TREES[2]], "note.ptb:2: the tree's words are not"),
        ([TREES[0], TREES[1].replace("stay", "go"), TREES[2]], "note.ptb:2: the tree's words"),
        ([TREES[0], TREES[2]], "sentence 2 has no tree"),
    ],
)
def test_a_tree_that_does_not_fit_costs_only_itself(tmp_path, trees, notice):
    [document] = parse(tmp_path, trees)
    assert parsed(document) == ["It rains", "Good"]
    assert [notice in each for each in document.notices] == [True]


def test_a_surplus_tree_is_passed_over(tmp_path):
    [document] = parse(tmp_path, [TREES[0], "(ROOT (X (X extra)))", *TREES[1:]])
    assert parsed(document) == ["It rains", "We stay", "Good"]
    assert "note.ptb:2: a tree has no sentence" in document.notices[0]


def test_documents_share_one_file_of_trees(tmp_path):
    documents = parse(tmp_path, TREES, SENTENCES.replace("1 We", "# newdoc id = b\n1 We"))
    assert list(map(parsed, documents)) == [["It rains"], ["We stay", "Good"]]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (TREES[1][:-1], r":2: .*lacks 1 '\)'"),
        (TREES[1] + ")", r":4: '\)' is out of place"),
        ("(ROOT (S We (VBP stay)))", r":2: 'We' is out of place"),
        ("(S " * (MAX_TREE_DEPTH + 5), r":2: .*limit of 2500"),
    ],
    ids=["open", "closed twice", "untagged", "deep"],
)
def test_a_malformed_tree_is_named(tmp_path, second, message):
    with pytest.raises(InputError, match="note.ptb" + message):
        parse(tmp_path, [TREES[0], second, TREES[2]])
