import pytest
from hypothesis import given
from tree_support import chain, documents_with_trees, tower, tree_of, words

from discas.core.layers.tree import LINKS, TREE
from discas.core.tree_shape import children_of
from discas.core.values import Edu, Link, Token
from discas.trees import binarised, links_of, reduced


def test_nuclei_are_binarised_to_the_right():
    tree = tree_of((0, 3), (0, 1, "N list"), (1, 2, "N list"), (2, 3, "N list"))
    assert binarised(tree) == tree_of(
        (0, 3), (0, 1, "N list"), (1, 3, "N list"), (1, 2, "N list"), (2, 3, "N list")
    )


def test_every_binary_node_keeps_a_nucleus():
    tree = tree_of((0, 4), (0, 1, "S a"), (1, 2, "N span"), (2, 3, "S b"), (3, 4, "S c"))
    assert binarised(tree) == tree_of(
        *((0, 4), (0, 1, "S a"), (1, 4, "N span"), (1, 3, "N span")),
        *((1, 2, "N span"), (2, 3, "S b"), (3, 4, "S c")),
    )


@given(documents_with_trees())
def test_any_tree_has_a_valid_binary_form(document):
    binary = binarised(document.tree)
    assert {len(children) for children in children_of(binary)} == {0, 2}
    assert {node[:2] for node in binary} >= {node[:2] for node in document.tree}
    assert not list(TREE.faults(binary, document))
    assert len(links_of(binary, document.edus)) == len(document.edus) - 1


def test_links_join_edus_and_not_their_parts():
    assert tower(0.5).links == (
        Link(0, 1, "elaboration-attribute", 0.5),
        Link(0, 2, "causal-cause", 0.5),
        Link(0, 3, "joint-other", 0.5),
    )


def test_a_text_is_reduced_to_its_nuclei():
    document = tower()
    kept = [document.covered_text(*span) for span in reduced(document.tree)]
    assert kept == ["The tower,", "is closed", "Tourists wait."]
    assert len(reduced(document.tree, 1)) == 5


def test_no_tree_is_too_deep():
    document = chain(3000)
    assert binarised(document.tree) == list(document.tree)
    assert reduced(document.tree) == [(2999, 3000)]


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        ([(0, 1, "S a"), (1, 2, "S b")], "with a nucleus among them"),
        ([(0, 1, "N a"), (1, 2, "S b")], "`span` if it is the only one"),
        ([(0, 2, "N span"), (0, 1, "N a"), (1, 2, "N a")], "several children"),
        ([(1, 2, "N a"), (0, 1, "N a")], "pre-order"),
        ([], "its leaves are not the segments"),
        ([(0, 1, "N same-unit"), (1, 2, "N same-unit")], "not parts of one EDU"),
    ],
)
def test_an_invalid_tree_has_a_fault(rows, fault):
    document = words(2)
    document.edus = [Edu(0, 1), Edu(1, 2)]
    [found] = TREE.faults(tree_of((0, 2), *rows), document)
    assert fault in found


def test_an_interrupted_edu_needs_same_unit():
    document = tower()
    tree = [n._replace(relation=n.relation.replace("same-unit", "list")) for n in document.tree]
    assert "no same-unit joins" in next(TREE.faults(tree, document))
    assert "does not join two" in next(LINKS.faults([Link(0, 4, "list")], document))


def test_the_tree_and_links_follow_new_tokens():
    document, former = tower(), tower()
    document.tokens = [Token(0, 1, "T"), Token(1, 3, "he"), *document.tokens[1:]]
    assert [node.stop for node in document.tree] == [node.stop + 1 for node in former.tree]
    assert (document.links, document.notices) == (former.links, [])


def test_the_tree_outlives_new_labels_on_its_edus_but_not_new_edus():
    document = tower()
    document.edus = [edu._replace(label="x") for edu in document.edus]
    assert document.tree == tower().tree
    document.edus = [Edu(0, 8), Edu(8, 12), Edu(12, 15)]
    assert (document.tree, [link[:2] for link in document.links]) == ((), [(0, 1), (0, 2)])
