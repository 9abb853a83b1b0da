"""Whole trees in rs3, rs4, rsd, dis and JSON."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from format_support import bare_edus, edu_texts, read, saved, write
from hypothesis import given
from hypothesis import strategies as st
from support import bridge
from tree_support import chain, documents_with_trees, outline, tower

from discas.cli.main import execute
from discas.core.errors import InputError
from discas.core.layers.tree import TREE
from discas.core.values import Link

CASES = Path(__file__).parent.parent / "cases"
RST = ("rs3", "rs4", "rsd", "dis")
DIS = """( Root (span 1 3) (prom 2)
  ( Satellite (leaf 1) (rel2par attribution) (text _!Ana (my aunt) says_!) )//TT_ERR
  ( Nucleus (span 2 3) (rel2par span)
    ( Nucleus (leaf 2) (rel2par List) (text _!it
       rains_!) )
    ( Nucleus (leaf 3) (rel2par List) (text _!and it pours.<P>_!) )
  )
)
"""


def through(document, name):
    with TemporaryDirectory() as folder:
        write([document], Path(folder), name)
        [back] = read(Path(folder))
    return back


def rsd(*rows):
    return "".join(
        f"{number}\t{chr(96 + number)}\t{height}\t_\t_\t_\t{head}\t{relation}\t_\t_\n"
        for number, (height, head, relation) in enumerate(rows, 1)
    )


def labels(document):
    return [f"{text} {nuclearity[0]} {name}" for text, _, nuclearity, name in outline(document)[1:]]


@given(documents_with_trees(), st.sampled_from(RST))
def test_any_tree_comes_back_from_an_rst_format(document, name):
    back = through(document, name)
    assert (outline(back), bare_edus(back)) == (outline(document), bare_edus(document))
    assert [link[:3] for link in back.links] == [link[:3] for link in document.links]
    assert not back.notices and not list(TREE.faults(back.tree, back))


@given(documents_with_trees(), st.sampled_from(["json", "xmi", "cas-json"]))
def test_any_tree_comes_back_with_its_confidences(document, name):
    tree, links = document.tree, document.links
    back = through(document, name)
    assert (back.tree, back.links, back.notices) == (tree, links, [])


@pytest.mark.parametrize("name", [*RST, "json"])
def test_a_tree_may_be_deeper_than_the_call_stack(tmp_path, name):
    document = chain(1500)
    write([document], tmp_path, name)
    assert read(tmp_path)[0].tree == document.tree
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) < 1500 * 500


@pytest.mark.parametrize("name", ["rs3", "rs4", "dis"])
def test_a_document_without_a_tree_gives_unattached_segments(name):
    back = through(bridge(), name)
    assert edu_texts(back) == ["The bridge,", "which is old,", "shakes", "when trucks pass."]
    assert (back.tree, back.links, back.notices) == ((), (), [])


def test_rsd_keeps_the_nesting_of_edus_without_a_tree():
    back = through(bridge(), "rsd")
    assert (bare_edus(back), back.tree, back.notices) == (bare_edus(bridge()), (), [])


def test_the_json_form(tmp_path):
    write([bridge()], tmp_path / "bare", "json")
    assert not {"tree", "links"} & json.loads((tmp_path / "bare/note.json").read_text()).keys()
    write([tower()], tmp_path, "json")
    fields = json.loads((tmp_path / "note.json").read_text())
    assert fields["tree"][:2] == [
        {"begin": 0, "end": 68, "parent": None, "nuclearity": "root", "relation": None},
        {"begin": 0, "end": 53, "parent": 0, "nuclearity": "nucleus", "relation": "joint-other"},
    ]
    assert fields["links"][1] == {"head": 0, "dependent": 2, "relation": "causal-cause"}


def edited_json(tmp_path, edit):
    write([tower()], tmp_path, "json")
    fields = json.loads((tmp_path / "note.json").read_text())
    edit(fields)
    return saved(tmp_path / "note.json", json.dumps(fields))


def test_edus_that_a_script_changed_cost_the_tree_and_links_but_not_the_document(tmp_path):
    [document] = read(edited_json(tmp_path, lambda fields: fields["edus"].pop(1)))
    assert (len(document.edus), document.tree, document.links) == (3, (), ())
    assert [notice[:18] for notice in document.notices] == [
        "left out the tree:",
        "left out the links",
    ]


@pytest.mark.parametrize(
    ("key", "change", "message"),
    [
        ("tree", {"parent": 5}, r"tree\[2\] has the parent 5"),
        ("tree", {"parent": None}, r"tree\[2\] must have a parent"),
        ("tree", {"nuclearity": "N"}, "nuclearity"),
        ("tree", {"end": 900}, r"tree\[2\] has the span 0..900"),
        ("links", {"head": 9}, r"links\[2\] joins 9 and 3"),
    ],
)
def test_faults_in_json_are_named(tmp_path, key, change, message):
    with pytest.raises(InputError, match=message):
        read(edited_json(tmp_path, lambda fields: fields[key][2].update(change)))


def test_same_is_same_unit():
    [document] = read(CASES / "same.rs3")
    assert edu_texts(document) == ["The tower, which leans, is closed.", "which leans,"]
    assert document.tree[-1].relation == "same-unit"


def test_the_parent_decides_for_a_name_of_both_kinds():
    assert labels(read(CASES / "both-kinds.rs3")[0]) == [
        "Wheatrose, n contrast",
        "barleyfell,unlikelastyear. n contrast",
        "barleyfell, n span",
        "unlikelastyear. s contrast",
    ]


def test_a_name_of_both_kinds_beside_a_multinuclear_one_is_a_satellite(tmp_path):
    content = (
        (CASES / "both-kinds.rs3").read_text().replace('4" relname="contrast', '4" relname="list')
    )
    content = content.replace('parent="2"', 'parent="4"')
    [document] = read(saved(tmp_path / "a.rs3", content))
    assert labels(document)[-2:] == ["barleyfell, n list", "unlikelastyear. s contrast"]


def test_the_encoding_is_the_one_given_unless_the_file_states_its_own(tmp_path):
    path, text = CASES / "windows-1252.rs3", "Die Brücke ist geöffnet."
    assert read(path, encoding="cp1252")[0].text == text
    with pytest.raises(InputError, match="--encoding"):
        read(path)
    for encoding in "utf-8", "iso-8859-1", "utf-16":
        declared = f'<?xml version="1.0" encoding="{encoding}"?>' + path.read_text("cp1252")
        other = saved(tmp_path / "a.rs3", declared.encode(encoding))
        assert read(other)[0].text == read(other, encoding="cp1252")[0].text == text


def test_dis_as_the_treebank_writes_it(tmp_path):
    path = saved(tmp_path / "wsj.out.DIS", DIS.replace("\n", "\r\n"))
    [document] = read(path)
    assert edu_texts(document) == ["Ana (my aunt) says", "it rains", "and it pours."]
    assert document.links == (Link(1, 0, "attribution"), Link(1, 2, "List"))
    assert [edu.label for edu in document.edus] == ["attribution", "ROOT", "List"]
    assert read(path, gold=False)[0].text == "Ana (my aunt) says it rains and it pours."


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("It is only prose.", ":1: 'It' is out of place"),
        (DIS + ")", r":9: '\)' is out of place"),
        (DIS[:-2], ":1: this node's bracket is never closed"),
        (DIS.replace("(text _!and it pours.<P>_!)", ""), ":6: this leaf has no"),
        (DIS.replace("<P>_!", ""), r":6: '\(text' is out of place"),
    ],
)
def test_faults_in_dis_are_named(tmp_path, content, message):
    with pytest.raises(InputError, match="a.dis" + message):
        read(saved(tmp_path / "a.dis", content))


def test_rsd_without_heights_still_makes_a_tree(tmp_path):
    rows = [("_", 0, "ROOT"), ("_", 1, "cause_r"), ("_", 1, "list_m"), ("_", 1, "result_r")]
    [document] = read(saved(tmp_path / "a.rsd", rsd(*rows)))
    assert labels(document) == [
        *("abc n span", "ab n list", "a n span", "b s cause", "c n list", "d s result")
    ]


@pytest.mark.parametrize(
    ("heads", "fault"),
    [((0, 1, 1, 2), "line 2 has a parent whose parts"), ((0, 3, 2, 1), "line 2 is in or under")],
)
def test_dependencies_that_make_no_tree_are_kept_as_links(tmp_path, heads, fault):
    content = rsd(*((0, head, "cause_r" if head else "ROOT") for head in heads))
    [document] = read(saved(tmp_path / "a.rsd", content))
    assert not document.tree and fault in document.notices[0]
    assert [link.head + 1 for link in document.links] == list(heads[1:])
    assert "links" not in " ".join(write([document], tmp_path / "out", "rsd"))
    assert (tmp_path / "out/a.rsd").read_text() == content


@pytest.mark.parametrize("name", RST)
def test_a_tree_in_pieces_stays_in_pieces(tmp_path, name):
    content = rsd((0, 0, "_"), (0, 0, "ROOT"), (0, 2, "cause_r"))
    [document] = read(saved(tmp_path / "a.rsd", content))
    assert labels(document)[:2] == ["a n unattached", "bc n unattached"]
    assert document.links == (Link(1, 2, "cause"),) and "in 2 pieces" in document.notices[0]
    assert through(document, name).tree == document.tree


def test_parts_of_one_unit_with_nothing_between_them_are_one_leaf(tmp_path):
    content = rsd((0, 0, "ROOT"), (0, 1, "same-unit_m"), (0, 2, "cause_r"))
    [document] = read(saved(tmp_path / "a.rsd", content))
    assert (labels(document), document.notices) == (["ab n span", "c s cause"], [])


def test_a_nucleus_may_be_interrupted_by_its_own_satellite(tmp_path):
    segments = "".join(
        f'<segment id="{text}" parent="g" relname="{name}">{text}</segment>'
        for text, name in zip("abc", ("list", "cause", "list"), strict=True)
    )
    content = f'<rst><body>{segments}<group id="g" type="multinuc"/></body></rst>'
    [document] = read(saved(tmp_path / "a.rs3", content))
    assert labels(document) == ["a n list", "b s cause", "c n list"]
    assert through(document, "rs3").tree == document.tree


def test_rs3_offers_the_rest_of_the_inventory(tmp_path):
    write([tower()], tmp_path, "rs3")
    assert (tmp_path / "note.rs3").read_text().count("<rel ") == 32


def test_what_a_format_cannot_hold_is_named(tmp_path, capsys):
    document = tower(0.5)
    losses = write([document], tmp_path / "a", "dis")
    assert losses == {"the text's spacing", "tokens", "sentences", "confidences"}
    document.links = [*document.links, Link(2, 3, "result")]
    assert "links that the tree does not imply" in write([document], tmp_path / "a", "rs3")
    write([document], tmp_path / "b", "json")
    assert not execute(["convert", str(tmp_path / "b"), "-o", str(tmp_path / "c"), "--to=brackets"])
    assert "RST trees" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["a.rsd", "a.dis"])
def test_an_empty_file_gets_a_notice(tmp_path, name):
    assert read(saved(tmp_path / name, "\n"))[0].notices == ["the file holds no segment."]
