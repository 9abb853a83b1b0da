"""What a person does to a tree in INCEpTION, and what discas reads back."""

import pytest
from format_support import read, saved
from inception_support import Editor, xmi_of
from tree_support import chain, tower

from discas.core.cas import uima
from discas.core.layers.tree import LINKS, TREE
from discas.core.values import Edu
from discas.formats.inception.checks import import_problems

NODE, LINK, EDU = uima.TREE_NODE, uima.LINK, uima.EDU
MAIN, CAUSE, LAST = "The tower, which leans, is closed", "because it cracked.", "Tourists wait."
FIRST = f"{MAIN} {CAUSE}"


@pytest.fixture
def editor():
    return Editor(xmi_of(tower(0.5)))


@pytest.fixture
def back(editor, tmp_path):
    def back():
        [document] = read(saved(tmp_path / "export.zip", editor.export()))
        for layer in TREE, LINKS:
            assert not list(layer.faults(document.get(layer), document))
        return document

    return back


def node(document, text):
    return next(n for n in document.tree if document.covered_text(n.start, n.stop) == text)


def parent(document, text):
    return document.covered_text(*document.tree[node(document, text).parent][:2])


def delete(editor, type_name, text):
    """With an EDU, INCEpTION deletes its links."""
    annotation = editor.find(type_name, text)
    for link in editor.cas.select(LINK):
        if link.Governor is annotation or link.Dependent is annotation:
            editor.cas.remove(link)
    editor.cas.remove(annotation)


def test_an_untouched_tree_passes_the_import_checks_and_comes_back(back):
    document = tower(0.5)
    assert (back().tree, back().links, back().notices) == (document.tree, document.links, [])
    assert import_problems(document.cas) == []


def test_a_new_relation_voids_the_confidence_and_the_links_follow(editor, back):
    editor.find(NODE, CAUSE).relation = "explanation-evidence"
    document = back()
    assert node(document, CAUSE)[4:] == ("explanation-evidence", None)
    assert node(document, LAST).confidence == 0.5
    assert (document.links[1], document.notices) == ((0, 2, "explanation-evidence", None), [])


def test_nodes_are_regrouped_by_deleting_and_adding_spans(editor, back):
    delete(editor, NODE, FIRST)
    editor.add(NODE, f"{CAUSE} {LAST}", nuclearity="satellite", relation="causal-cause")
    for text in CAUSE, LAST:
        annotation = editor.find(NODE, text)
        annotation.nuclearity, annotation.relation = "nucleus", "joint-list"
    document = back()
    assert (parent(document, LAST), document.notices) == (f"{CAUSE} {LAST}", [])
    assert [link[:3] for link in document.links[1:]] == [
        (0, 2, "causal-cause"),
        (2, 3, "joint-list"),
    ]


def test_a_link_that_a_person_adds_is_kept_and_makes_a_graph(editor, back):
    ends = {"Governor": editor.find(EDU, CAUSE), "Dependent": editor.find(EDU, LAST)}
    editor.add(LINK, LAST, relation="causal-result", **ends)
    document = back()
    assert document.links[2:] == ((0, 3, "joint-other", 0.5), (2, 3, "causal-result", None))
    [notice] = document.notices
    assert "disagree about 1 EDU(s)" in notice and "'Tourists wait.' at character 54" in notice


def test_a_relabelled_link_is_kept(editor, back):
    editor.find(LINK, CAUSE).relation = "context-background"
    assert back().links[1] == (0, 2, "context-background", None)
    assert node(back(), CAUSE).relation == "causal-cause"


def test_the_tree_follows_a_moved_edge_of_an_edu(editor, back):
    editor.resize(editor.find(EDU, MAIN), f"{MAIN} because")
    editor.resize(editor.find(EDU, CAUSE), "it cracked.")
    document = back()
    assert node(document, "it cracked.")[3:] == ("satellite", "causal-cause", None)
    assert len(document.tree) == 9 and "off the edges of the EDUs" in document.notices[0]


def test_the_tree_follows_merged_edus(editor, back):
    delete(editor, EDU, LAST)
    editor.resize(editor.find(EDU, CAUSE), f"{CAUSE} {LAST}")
    document = back()
    assert parent(document, f"{CAUSE} {LAST}") == document.text
    assert [link.relation for link in document.links] == ["elaboration-attribute", "causal-cause"]


def test_a_split_edu_has_parts_without_a_relation(editor, back):
    editor.resize(editor.find(EDU, LAST), "Tourists")
    editor.add(EDU, "wait.")
    document = back()
    assert (parent(document, "wait."), node(document, "wait.")[3:5]) == (LAST, ("nucleus", ""))
    assert ["no TreeNode says whether" in notice for notice in document.notices] == [True, True]


def test_a_tree_that_contradicts_the_nesting_is_left_out_and_the_links_stay(editor, back):
    editor.resize(editor.find(EDU, MAIN), "The tower,")
    editor.add(EDU, "is closed")
    document = back()
    assert (document.tree, len(document.links)) == ((), 3)
    assert "at 'is closed because it cracked', same-unit joins" in document.notices[0]


@pytest.mark.parametrize(
    ("edit", "notice"),
    [
        (lambda e: e.add(NODE, f"{CAUSE} {LAST}"), "crosses the one on 'The tower"),
        (lambda e: e.add(NODE, LAST), "'Tourists wait.' at character 54 is there twice"),
        (lambda e: e.find(NODE, CAUSE).set("relation", None), "at character 34 has no relation"),
        (lambda e: e.find(NODE, MAIN).set("nuclearity", "satellite"), "has no nucleus"),
        (lambda e: delete(e, NODE, LAST), "whether 'Tourists wait.'"),
        (lambda e: e.add(LINK, LAST, Dependent=e.find(EDU, LAST)), "does not join two EDUs"),
    ],
)
def test_half_finished_work_is_named(editor, back, edit, notice):
    edit(editor)
    document = back()
    assert [each for each in document.notices if notice in each] == document.notices != []
    assert [each[:2] for each in document.tree] == [each[:2] for each in tower().tree]


def test_a_tree_that_is_begun_by_hand_is_in_pieces(editor, back):
    for text in editor.cas.sofa_string, LAST:
        delete(editor, NODE, text)
    document = back()
    assert [node(document, text).relation for text in (FIRST, LAST)] == ["unattached"] * 2
    assert (len(document.links), len(document.notices)) == (2, 1)


def test_new_edus_take_the_tree_and_their_links_out_of_the_cas(back):
    document = back()
    document.edus = [Edu(0, 8), Edu(8, 12), Edu(12, 13), Edu(13, 15)]
    assert not document.cas.select(NODE)
    assert [link.get_covered_text() for link in document.cas.select(LINK)] == [CAUSE]
    assert import_problems(document.cas) == []


def test_a_deep_tree_goes_through_the_cas():
    document = chain(1100)
    tree = document.tree
    assert len(document.cas.select(NODE)) == len(tree)
    assert document.tree == tree
