from pathlib import Path

import pytest
from support import tokenised

from discas.core.values import Relation
from discas.features.clac import ClacFeatures
from discas.formats.treebanks.penn import add_trees, parse_trees
from discas.syntax.tree_pruning import argument_candidates, self_category

# The example of Laali, Davoodi and Kosseim (2015), Figure 2.
ARBITRAGE = """(S (NP (PRP We)) (VP (MD would) (VP (VB stop) (NP (NN index) (NN arbitrage))
(SBAR (WHADVP (WRB when)) (S (NP (DT the) (NN market))
(VP (VBZ is) (PP (IN under) (NP (NN stress)))))))))"""


def parsed(text, trees):
    document, path = tokenised(text), Path("test.ptb")
    add_trees(document, parse_trees(trees, path), path)
    assert not document.notices
    return document


@pytest.fixture
def arbitrage():
    return parsed("We would stop index arbitrage when the market is under stress", ARBITRAGE)


def candidates(document, connective):
    nodes = argument_candidates(ClacFeatures(document).nodes(connective))
    return [(node.label, document.covered_text(node.start, node.stop)) for node in nodes]


def test_the_papers_candidates(arbitrage):
    assert candidates(arbitrage, (5,)) == [
        ("NP", "We"),
        ("MD", "would"),
        ("VB", "stop"),
        ("NP", "index arbitrage"),
        ("S", "the market is under stress"),
    ]


def test_the_nine_features(arbitrage):
    features = ClacFeatures(arbitrage)
    nodes = argument_candidates(features.nodes((5,)))
    first, *_, last = features.of_candidates((5,), nodes)
    assert last[:6] == features.of_connective((5,))
    assert last == [
        "text=when",
        "case=lower",
        "selfcat=WHADVP",
        "parent=SBAR",
        "left_sibling=null",
        "right_sibling=S",
        "path=S↑SBAR↓WHADVP",
        "context=S-SBAR-WHADVP-null",
        "position=right",
    ]
    assert first[6:] == ["path=NP↑S↓VP↓VP↓SBAR↓WHADVP", "context=NP-S-null-VP", "position=left"]


def test_a_connective_that_is_no_constituent():
    tree = "(S (VP (VB Run) (SBAR (IN so) (IN that) (S (NP (PRP we)) (VP (VBP win))))))"
    document = parsed("Run so that we win", tree)
    assert self_category(ClacFeatures(document).nodes((1, 2))).label == "SBAR"
    assert candidates(document, (1, 2)) == [("VB", "Run"), ("S", "we win")]


def test_the_papers_example_end_to_end(arbitrage, run, said):
    for stage in ("connective-clac", "arguments-clac", "sense-commonest"):
        run(stage, arbitrage)
    (relation,) = arbitrage.relations
    assert said(arbitrage, relation) == (
        "when",
        "We would stop index arbitrage",
        "the market is under stress",
    )
    assert relation.senses == ("Temporal.Synchronous",)


def test_a_conjunction_of_nouns_is_no_connective(run):
    tree = "(S (NP (NNS Cats) (CC and) (NNS dogs)) (VP (VBP play)) (. .))"
    assert run("connective-clac", parsed("Cats and dogs play.", tree)) == ()


def test_without_an_arg1_the_previous_sentence_is_taken(town, run, said):
    run("connective-clac", town)
    however = run("arguments-clac", town)[-1]
    assert said(town, however)[:2] == (
        "However",
        "If the council finds the money , work will start in June .",
    )


@pytest.mark.parametrize(
    ("text", "connective", "expected"),
    [
        ("It rained. So we left.", 3, ("So", "It rained .", "we left .")),
        ("We left because it rained.", 2, ("because", "We left", "it rained .")),
        ("But we left.", 0, ("But", "", "we left .")),
    ],
)
def test_a_sentence_without_a_tree(run, said, text, connective, expected):
    document = tokenised(text)
    document.relations = [Relation(connective=(connective,))]
    (relation,) = run("arguments-clac", document)
    assert said(document, relation) == expected
    assert relation.argument_confidence < 0.5


def test_senses_fall_back_on_the_last_words_and_then_on_the_type(run):
    document = tokenised("Shortly before dawn hitherto")
    document.relations = [
        Relation(connective=(0, 1)),
        Relation(connective=(1,)),
        Relation(connective=(3,)),
        Relation("EntRel", (), (2,), (3,)),
    ]
    modified, plain, entities, unseen = (r.senses for r in run("sense-commonest", document))
    assert modified == plain == ("Temporal.Asynchronous.Precedence",)
    assert (entities, unseen) == (("EntRel",), ("Expansion.Conjunction",))
