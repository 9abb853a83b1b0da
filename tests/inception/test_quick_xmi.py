"""The quick paths of XMI give what the general ones give."""

import re
from math import inf, nan

import cassis
import pytest
from cas_support import SYSTEM, cases, content, emoji, full
from hypothesis import given, settings
from hypothesis import strategies as st
from inception_support import rendered, xmi_of
from support import layers
from tree_support import documents_with_trees

from discas.core import tree_shape
from discas.core.cas import graph as cas_graph
from discas.core.cas import uima
from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.values import Boundary, Relation, Token, TreeNode, Word
from discas.formats.uima import xmi_output, xmi_quick
from discas.formats.uima.cas_input import built
from discas.formats.uima.cas_output import java_float
from discas.formats.uima.token_tables import cas_and_tables
from discas.formats.uima.xmi_input import load_any_xmi, read_types, read_xmi
from discas.formats.uima.xmi_output import to_xmi
from discas.formats.uima.xmi_quick import load_plain_xmi


def is_taken_and_same(xmi, system=SYSTEM):
    """Whether the quick loader takes the file. If it does, the general one must agree."""
    quick = load_plain_xmi(xmi, system)
    if quick is None:
        return False
    general = load_any_xmi(xmi, system, "a.xmi")
    assert repr(cas_graph.flattened(quick)) == repr(cas_graph.flattened(general))
    ids = [[fs.xmiID for fs in (*cas.sofas, *cas_graph.walk(cas))] for cas in (quick, general)]
    assert ids[0] == ids[1]
    assert quick._get_next_xmi_id() == general._get_next_xmi_id()
    return True


@given(documents_with_trees())
def test_what_discas_writes_is_loaded_quickly(document):
    assert is_taken_and_same(xmi_of(document))


@settings(max_examples=200)
@given(cases(max_views=2))
def test_any_cas_is_loaded_the_same_or_left_to_cassis(cas):
    is_taken_and_same(to_xmi(cas))


@settings(max_examples=300)
@given(st.data())
def test_a_damaged_file_is_loaded_the_same_or_left_to_the_audit(data):
    xmi = xmi_of(data.draw(st.sampled_from([emoji, full]))()).decode()
    parts = list(re.finditer(r'"[^"]*"|\d+| \w+="[^"]*"|\w+(?==)', xmi))
    start, stop = data.draw(st.sampled_from(parts)).span()
    odd = ["", '""', '"-1"', '"0"', '"1"', '"02"', '" 3"', '"1_0"', '"9999"', "elements", "sofa"]
    other = data.draw(st.sampled_from(odd) | st.sampled_from([part[0] for part in parts]))
    is_taken_and_same((xmi[:start] + other + xmi[stop:]).encode())


def test_inception_s_exports_are_loaded_quickly(format_samples):
    for name in "frames/admin.xmi", "relation/relation_test.xmi", "slot/slot.xmi":
        path = format_samples / "inception" / name
        types = read_types((path.parent / "TypeSystem.xml").read_bytes(), path)
        assert is_taken_and_same(path.read_bytes(), built(path, types, uima.declarations()))


@pytest.mark.parametrize("make", [full, emoji])
def test_the_sizes_of_batches_and_pieces_do_not_matter(make, monkeypatch):
    xmi = xmi_of(make())
    monkeypatch.setattr(xmi_output, "_BATCH", 2)
    monkeypatch.setattr(xmi_quick, "_PIECE_BYTES", 7)
    assert xmi_of(make()) == xmi
    assert is_taken_and_same(xmi)


def test_an_offset_inside_a_character_is_refused():
    with pytest.raises(InputError, match="offset 1 is not at a character"):
        read_xmi(xmi_of(emoji()).replace(b'end="2"', b'end="1"', 1), (), "", "a.xmi")


def test_a_file_with_a_dtd_is_left_to_the_general_parser():
    xmi = xmi_of(full()).replace(b"?>", b'?><!DOCTYPE x [<!ENTITY a "b">]>', 1)
    assert load_plain_xmi(xmi, SYSTEM) is None
    assert layers(read_xmi(xmi, (), "", "a.xmi")) == layers(full())


def test_cassis_can_edit_and_write_a_cas_that_was_made_in_columns():
    for cas in emoji().cas, full().cas, load_plain_xmi(xmi_of(emoji()), SYSTEM):
        first, second = cas.select(uima.TOKEN)[:2]
        cas.add(added := uima.create(cas, uima.TOKEN, begin=first.end, end=second.begin))
        assert cas.select_covered(uima.TOKEN, added)[0] is cas.select(uima.TOKEN)[1] is added
        cas.remove(added)
        ours, theirs = (
            cassis.load_cas_from_xmi(xmi, SYSTEM) for xmi in (to_xmi(cas).decode(), cas.to_xmi())
        )
        assert content(ours, "Token") == content(theirs, "Token")


@given(st.lists(st.floats() | st.sampled_from([1e-4, 9.9e-5, 1e16, 1e15, -0.0, inf, nan])))
def test_floats_are_spelt_as_one_by_one(values):
    assert xmi_output._floats(values) == list(map(java_float, values))


@st.composite
def documents_with_any_tokens(draw):
    document = draw(documents_with_trees())
    size, tokens = len(document.tokens), list(document.tokens)
    tags = st.sampled_from(["", "x", '"<&'])
    if draw(st.booleans()):
        heads = st.none() | st.integers(-1, size - 1)
        for index, token in enumerate(tokens):
            lemma, xpos, feats, deprel = (draw(tags) for _ in range(4))
            tokens[index] = Token(*token[:3], lemma, "X", xpos, feats, draw(heads), deprel)
    index = draw(st.integers(0, size - 1))
    begin, end = tokens[index][:2]
    flaws = [{"end": end + 1}, {"end": begin}, {"upos": "", "xpos": ""}, {"words": (Word("a"),)}]
    if draw(st.booleans()):
        tokens[index] = tokens[index]._replace(**draw(st.sampled_from(flaws)))
    twin = Document(draw(st.sampled_from("a😀\0")) + document.text[1:], "note", "en")
    twin.tokens, twin.sentences = tokens, draw(st.sampled_from([(), document.sentences]))
    if [token[:2] for token in tokens] == [token[:2] for token in document.tokens]:
        twin.edus, twin.tree, twin.links = document.edus, document.tree, document.links
    chances = st.sampled_from([0.0, 1.0, 1e-05])
    decisions = st.builds(Boundary, st.just("left"), chances, start=st.none() | chances)
    twin.boundaries = [draw(decisions) for _ in range(draw(st.sampled_from([0, 1, size])))]
    twin.relations = draw(st.sampled_from([[], [Relation("Explicit", (0,), (1,), (), ("A", "B"))]]))
    return twin


@settings(max_examples=120)
@given(documents_with_any_tokens())
def test_tables_give_the_bytes_and_notices_that_the_whole_cas_gives(document):
    with_cas = document.copy()
    assert with_cas.cas and not cas_and_tables(with_cas, document.text)[1]
    assert rendered(document) == rendered(with_cas)


def test_plain_tokens_are_written_from_tables():
    cas, tables = cas_and_tables(emoji(), emoji().text)
    assert [len(table) for table in tables] == [len(emoji().tokens)] and not cas.select(uima.TOKEN)


def test_writing_leaves_a_document_without_a_cas_as_it_is():
    document = full()
    boundaries = document.boundaries = (Boundary(start=0.0),) * 12
    xmi_of(document)
    assert document.boundaries == boundaries


@settings(max_examples=150)
@given(documents_with_trees(), st.data())
def test_a_tree_that_is_taken_for_tidy_is_not_changed_by_tidying(document, data):
    nodes = list(document.tree)
    assert tree_shape._is_tidy(nodes)
    labels = {
        "nuclearity": st.sampled_from(["root", "nucleus", "satellite", ""]),
        "relation": st.sampled_from(["span", "Same_Unit", "same-unit", "joint", ""]),
    }
    for _ in range(data.draw(st.integers(0, 2))):
        index = data.draw(st.integers(0, len(nodes) - 1))
        field = data.draw(st.sampled_from(TreeNode._fields[:5]))
        value = data.draw(labels.get(field, st.integers(-1, len(nodes) - 1)))
        nodes[index] = nodes[index]._replace(**{field: value})
    if tree_shape._is_tidy(nodes):
        assert tree_shape._rebuilt(nodes) == nodes
