"""A CAS that other tools and people have worked on."""

import pickle

import cassis
import pytest
from hypothesis import given
from hypothesis import strategies as st
from inception_support import ARC, NOTE, Editor, types_xml, xmi_of
from support import bridge, layers, tokenised

from discas.core.cas import type_system, uima
from discas.core.cas.discourse import well_nested
from discas.core.cas.type_system import Feature, Type
from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.values import ROOT, Chunk, Edu, Relation, Token
from discas.formats.inception.checks import import_problems
from discas.formats.uima.xmi_input import read_types, read_xmi

NOUN = uima.POS + "_NOUN"


@pytest.fixture
def editor():
    document = bridge()
    document.edus = [edu._replace(confidence=0.5) for edu in document.edus]
    document.relations = [Relation(*document.relations[0][:6], 0.9, 0.8, 0.7)]
    return Editor(xmi_of(document))


def exported(editor):
    return read_xmi(editor.xmi(), read_types(types_xml().encode(), "types"), "", "note.xmi")


def test_rewriting_tokens_keeps_enhanced_arcs_subtypes_and_features(editor):
    token, verb = editor.find(uima.TOKEN, "bridge"), editor.find(uima.TOKEN, "old")
    editor.cas.remove(token.pos)
    token.pos = editor.add(NOUN, "bridge", PosValue="NN", coarseValue="NOUN")
    token.morph = editor.add(uima.MORPHOLOGY, "bridge", number="Sing")
    editor.add(uima.DEPENDENCY, "bridge", Governor=verb, Dependent=token, flavor="enhanced")
    document = exported(editor)
    assert document.tokens == bridge().tokens
    document.tokens = [t._replace(lemma="x", deprel="dep") for t in document.tokens]
    cas = document.cas
    token = uima.select(cas, uima.TOKEN)[1]
    assert (token.pos.type.name, token.morph.number, token.lemma.value) == (NOUN, "Sing", "x")
    arcs = [arc for arc in cas.select(uima.DEPENDENCY) if arc.Dependent is token]
    assert {(arc.flavor, arc.DependencyType) for arc in arcs} == {
        ("basic", "dep"),
        ("enhanced", None),
    }
    document.tokens = [t._replace(upos="X") for t in document.tokens]
    assert (document.cas.select(NOUN), len(document.cas.select(uima.POS))) == ([], 12)
    assert import_problems(document.cas) == []


def test_other_layers_survive_new_predictions(editor):
    editor.add(NOTE, "trucks", value="heavy")
    editor.add(uima.CHUNK, "trucks", chunkValue="mine")
    ends = editor.find(uima.TOKEN, "The"), editor.find(uima.EDU, "when trucks pass.")
    editor.add(ARC, "when trucks pass.", Governor=ends[0], Dependent=ends[1])
    editor.link(
        relation := editor.find(uima.RELATION, "when"), "arg1", relation.arg1.elements[0].target
    )
    document = exported(editor)
    document.clear("EDU", "Connective")
    document.edus, document.chunks = [Edu(0, 8), Edu(8, 12)], [Chunk(0, 2, "NP")]
    cas = document.cas
    assert [note.value for note in cas.select(NOTE)] == ["heavy"]
    assert [chunk.chunkValue for chunk in cas.select(uima.CHUNK)] == ["mine"]
    assert cas.select(ARC)[0].Dependent is uima.select(cas, uima.EDU)[1]
    assert (cas.select(uima.ARG1), import_problems(cas)) == ([], [])


def test_what_another_layer_points_at_is_not_replaced(editor):
    edu = editor.find(uima.EDU, "which is old,")
    editor.add(ARC, "which is old,", Governor=edu, Dependent=edu)
    document = exported(editor)
    document.edus = [Edu(0, 12)]
    with pytest.raises(InputError, match=r"Arc .* points at the EDU 'which is old,'.*--keep"):
        xmi_of(document)


def test_a_type_system_that_lacks_our_features_is_completed():
    system = cassis.TypeSystem()
    system.create_type(uima.TOKEN)
    system.create_feature(system.create_type(uima.EDU), "comment", "uima.cas.String")
    cas = cassis.Cas(system, sofa_string="Go", document_language="en")
    cas.add(uima.create(cas, uima.TOKEN, begin=0, end=2))
    cas.add(uima.create(cas, uima.EDU, begin=0, end=2, comment="short"))
    document = Document.from_cas(cas)
    assert (document.edus, document.language) == ((Edu(0, 1),), "en")
    document.edus = [Edu(0, 1, 0.5)]
    assert [(edu.comment, edu.confidence) for edu in document.cas.select(uima.EDU)] == [
        ("short", 0.5)
    ]
    assert not system.contains_type(uima.RELATION)


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        (
            Type(uima.EDU, "uima.tcas.Annotation", (Feature("confidence", "uima.cas.String"),)),
            "EDU:confidence is declared both as uima.cas.String and as uima.cas.Float",
        ),
        (Type("a.B", "a.Missing"), "uses 'a.Missing', which is not declared"),
        (Type("a.B", "a.B"), "inherits from itself"),
        (Type("a.<B>", "uima.cas.TOP"), "a name that UIMA forbids"),
    ],
)
def test_a_type_system_that_cannot_be_used_is_named(kind, message):
    with pytest.raises(InputError, match=f"^a.xmi: .*{message}"):
        read_xmi(xmi_of(bridge()), (kind,), "", "a.xmi")


def test_our_type_system_is_what_cassis_reads_from_the_file():
    assert (
        type_system.declarations(cassis.load_typesystem(uima.typesystem_xml()))
        == uima.declarations()
    )
    assert read_types(type_system.to_xml(uima.declarations()), "") == uima.declarations()


def test_an_edit_voids_the_confidence_that_it_concerns(editor):
    assert exported(editor).relations[0].confidences == (0.9, 0.8, 0.7)
    relation = editor.find(uima.RELATION, "when")
    relation.sense = "Contingency.Condition"
    assert exported(editor).relations[0].confidences == (0.9, 0.8, None)
    editor.resize(relation.arg2.elements[0].target, "trucks pass")
    editor.resize(editor.find(uima.EDU, "which is old,"), "which is old")
    editor.add(uima.EDU, "trucks")
    document = exported(editor)
    assert document.relations[0].confidences == (0.9, None, None)
    assert [edu.confidence for edu in document.edus] == [0.5, None, 0.5, None]


def test_a_circle_of_dependencies_gets_a_root(editor):
    editor.find(uima.DEPENDENCY, "shakes").Governor = editor.find(uima.TOKEN, "pass")
    heads = [token.head for token in exported(editor).tokens]
    assert (heads[7], heads[10]) == (10, ROOT)


def test_retokenising_needs_no_cas_and_drops_trees():
    document = bridge()
    tokens = document.tokens
    document.clear("Token")
    document.tokens = [Token(0, 11, "The bridge,"), *(Token(*token[:3]) for token in tokens[3:])]
    copy = pickle.loads(pickle.dumps(document))
    assert (copy.edus, copy.constituents) == ((Edu(0, 6), Edu(1, 5), Edu(6, 10)), ())
    assert copy.relations[0][1:4] == ((6,), (0, 1, 2, 3, 4, 5), (7, 8, 9))


def test_retokenising_a_cas_leaves_nothing_stale(editor):
    document = exported(editor)
    document.clear("Token", "EDU")
    document.tokens = [Token(0, 32, document.text[:32]), Token(33, 50, document.text[33:])]
    cas = document.cas
    assert not (cas.select(uima.CONSTITUENT) or cas.select(uima.DEPENDENCY) or document.edus)
    assert (document.sentences, import_problems(cas)) == (((0, 2),), [])


def _cross(editor):
    editor.resize(editor.find(uima.EDU, "when trucks pass."), "shakes when trucks pass.")


def _unlink(editor):
    editor.link(editor.find(uima.RELATION, "when"), "arg2")


@pytest.mark.parametrize(
    ("edit", "notices"),
    [
        (lambda editor: None, []),
        (
            _unlink,
            [
                "the Relation 'when' at character 33 has no Arg2; its Arg1 is 'The bridge, which "
                "is old, shakes'.",
                "the Arg2 'trucks pass.' at character 38 is linked to no Relation, and is left "
                "out.",
            ],
        ),
        (
            _cross,
            [
                "the EDU 'The bridge, which is old, shakes' at character 0 crosses the EDU 'shakes "
                "when trucks pass.' at character 26, and is read as ending before it."
            ],
        ),
        (
            lambda editor: editor.resize(editor.find(uima.EDU, "which is old,"), "hich is ol"),
            [
                "the EDU 'hich is ol' at character 13 is off the edges of tokens, and is read as "
                "'which is old'."
            ],
        ),
        (
            lambda editor: editor.cas.remove(editor.find(uima.EDU, "when trucks pass.")),
            ["no EDU covers 'when trucks pass.' at character 33."],
        ),
        (
            lambda editor: editor.add(uima.EDU, "which is old,"),
            ["the EDU 'which is old,' at character 12 is there twice, and is read once."],
        ),
        (
            lambda editor: editor.add(uima.CONNECTIVE, "which"),
            ["the Connective 'which' at character 12 belongs to no Relation."],
        ),
        (
            lambda editor: editor.add(uima.RELATION, "old"),
            ["the Relation 'old' at character 21 links to nothing, and is left out."],
        ),
    ],
)
def test_half_finished_annotation_is_reported_with_its_text(editor, edit, notices):
    edit(editor)
    assert exported(editor).notices == notices


def test_what_is_made_of_half_finished_annotation(editor):
    _cross(editor)
    _unlink(editor)
    editor.add(uima.CONNECTIVE, "which")
    editor.add(uima.RELATION, "which", sense="Expansion.Conjunction")
    document = exported(editor)
    assert [edu[:2] for edu in document.edus] == [(0, 7), (3, 7), (7, 12)]
    assert [relation[1:5] for relation in document.relations] == [
        ((3,), (), (), ("Expansion.Conjunction",)),
        ((8,), tuple(range(8)), (), ("Temporal.Synchronous",)),
    ]


def test_a_relation_stays_where_a_person_put_it():
    editor = Editor(xmi_of(tokenised("It rained. We left.")))
    relation = editor.add(uima.RELATION, ".", relationType="EntRel")
    editor.link(relation, "arg1", editor.add(uima.ARG1, "It rained."))
    editor.link(relation, "arg2", editor.add(uima.ARG2, "We left."))
    document = exported(editor)
    assert (document.notices, document.relations[0].senses) == ([], ("EntRel",))
    document.relations = [document.relations[0]._replace(senses=("Other",))]
    expected = layers(document)
    assert [fs.get_covered_text() for fs in document.cas.select(uima.RELATION)] == ["."]
    assert layers(document) == expected


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), max_size=8))
def test_any_edus_become_well_nested_and_cover_the_same_tokens(spans):
    edus = well_nested(Edu(*span) for span in spans)
    assert not any(a.start < b.start < a.stop < b.stop for a in edus for b in edus)
    assert len(set(edus)) == len(edus)
    covered = {token for edu in edus for token in range(*edu[:2])}
    assert covered == {token for span in spans for token in range(*span)}


def _unindex(editor):
    editor.cas.remove(editor.find(uima.ARG2, "trucks pass."))


def _untag(editor):
    token = editor.find(uima.TOKEN, "old")
    editor.cas.remove(token.pos)
    token.pos = None


def _shorten_sentence(editor):
    editor.resize(editor.cas.select(uima.SENTENCE)[0], (0, 49))


@pytest.mark.parametrize(
    ("edit", "rule"),
    [
        (lambda e: e.add(NOTE, "when "), "starts or ends with white space"),
        (lambda e: e.add(NOTE, (5, 4)), "ends before it begins"),
        (lambda e: e.add(NOTE, (5, 99)), "outside the text"),
        (_shorten_sentence, "outside every sentence"),
        (lambda e: e.add(uima.TOKEN, "ridge"), "tokens overlap or are empty"),
        (lambda e: e.add(uima.SENTENCE, (50, 50)), "sentences overlap or are empty"),
        (lambda e: e.add(ARC, "old", Governor=e.find(uima.TOKEN, "old")), "lacks one of its ends"),
        (lambda e: e.resize(e.find(uima.DEPENDENCY, "old"), "is"), "not lie on its Dependent"),
        (lambda e: e.add(uima.LEMMA, "old"), "not pointed at by its token"),
        (_untag, "a dependency lacks one of its ends"),
        (_unindex, "in no index"),
        (lambda e: e.add("uima.tcas.DocumentAnnotation", (0, 1)), "several document annotations"),
    ],
)
def test_each_import_check_catches_its_fault_alone(editor, edit, rule):
    assert import_problems(editor.cas) == []
    edit(editor)
    (found,) = {problem.rule for problem in import_problems(editor.cas)}
    assert rule in found


@pytest.mark.parametrize(("text", "count"), [("", 1), (" \n\u200b", 1), ("Go.", 0)])
def test_a_text_without_tokens_cannot_be_imported(text, count):
    rules = [problem.rule for problem in import_problems(Document(text).cas)]
    assert rules == ["the text has no tokens"] * count
