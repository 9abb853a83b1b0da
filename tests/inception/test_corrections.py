"""From `inception-project` through annotators and a curator, and back."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from inception_support import CURATOR, Editor, xmi_of
from support import bridge, layers, tokenised
from tree_support import tower

from discas.core.cas import uima
from discas.core.errors import InputError
from discas.core.values import Analysis, Block, Edu, Relation, Word
from discas.formats.inception.checks import import_problems
from discas.formats.uima.xmi_input import read_xmi
from discas.review.coverage import checked_ranges


def rain(id="rain", is_predicted=True):
    """An explicit and an implicit relation begin at `When`."""
    document = tokenised("It rained. When we left, it stopped because it was late.", id)
    sure = (0.9, 0.8, 0.7) if is_predicted else ()
    document.edus = [Edu(*span, *sure[:1]) for span in ((0, 3), (3, 7), (7, 9), (9, 14))]
    document.relations = [
        Relation("Implicit", (), (0, 1), tuple(range(3, 9)), ("Comparison.Contrast",), "", *sure),
        Relation("Explicit", (3,), (7, 8), (4, 5), ("Temporal.Synchronous",), "", *sure),
        Relation("AltLex", (9,), (7, 8), (9, 10, 11, 12), ("Contingency.Cause",), "", *sure),
    ]
    document.mark_annotated("Connective", "Arg1", "Arg2", "NonExplicit", "Relation:sense")
    return document


def alone(editor, user="anna"):
    """As it reads from an export of the one document, which has no upload to compare with."""
    return read_xmi(editor.xmi(user), (), "rain", "rain.xmi")


def types(document):
    return [relation.type for relation in document.relations]


@pytest.mark.parametrize("is_predicted", [True, False])
@pytest.mark.parametrize("layer", [uima.RELATION, uima.CONNECTIVE])
def test_a_relation_stays_deleted_whichever_part_goes(
    imported, documents_of, tmp_path, layer, is_predicted
):
    project = imported(rain(is_predicted=is_predicted))
    editor = project.open("anna", "rain.xmi")
    editor.delete(editor.find(layer, "When"))
    assert types(alone(editor)) == ["Implicit", "AltLex"]
    editor.delete(editor.find(layer, "because"))
    project.open(CURATOR, "rain.xmi")
    export = project.export(tmp_path / "export.zip")
    for settings in (), ("annotator=anna",):
        document = documents_of(export, *settings)["rain"]
        assert (types(document), document.notices) == (["Implicit"], [])
        assert not document.relations[0].connective
        assert types(read_xmi(xmi_of(document), (), "", "")) == ["Implicit"]


def test_an_implicit_relation_does_not_take_a_rejected_connective_on_its_word():
    editor = Editor(xmi_of(rain()))
    editor.delete(editor.find(uima.RELATION, "When"))
    editor.resize(editor.find(uima.RELATION, "we"), "When")
    assert alone(editor).relations == (rain().relations[0], rain().relations[2])


def test_the_only_relation_can_be_rejected(imported, documents_of, tmp_path):
    project = imported(bridge())
    editor = project.open("anna", "note.xmi")
    editor.delete(editor.find(uima.RELATION, "when"))
    assert alone(editor).relations == ()
    uima.remove(editor.cas, [*editor.cas.select(uima.ARG1), *editor.cas.select(uima.ARG2)])
    assert documents_of(project.export(tmp_path / "export.zip"))["note"].relations == ()


def test_a_person_s_own_relation_stays_deleted_but_a_new_connective_counts():
    editor = Editor(xmi_of(rain()))
    editor.add(uima.CONNECTIVE, "rained")
    assert types(alone(editor)) == ["Explicit", *types(rain())]
    editor.add(uima.ARG2, "It")
    document = alone(editor)
    assert types(document) == types(rain())
    assert "belongs to no Relation, and is left out" in document.notices[0]


def test_a_project_may_mark_connectives_alone(imported, documents_of, tmp_path):
    project = imported(tokenised("We left because it rained.", "plain"), rain())
    for layer in project.settings["layers"]:
        layer["enabled"] = layer["name"] == uima.CONNECTIVE
    project.open("anna", "plain.xmi").add(uima.CONNECTIVE, "because")
    editor = project.open("anna", "rain.xmi")
    editor.delete(editor.find(uima.CONNECTIVE, "When"))
    editor.add(uima.CONNECTIVE, "rained")
    for name in project.names:
        project.open(CURATOR, name)
    export = project.export(tmp_path / "export.zip")
    for settings in (), ("annotator=anna",):
        plain, corrected = documents_of(export, *settings).values()
        assert plain.relations == (Relation(connective=(2,)),)
        assert not plain.is_annotated("NonExplicit")
        assert [r.connective for r in corrected.relations] == [(1,), (), (9,)]


PART = st.sets(st.integers(0, 7), max_size=4).map(lambda tokens: tuple(sorted(tokens)))
RELATIONS = st.tuples(st.sampled_from(["Explicit", "Implicit"]), PART, PART, PART.filter(bool))


@given(st.lists(RELATIONS, max_size=4, unique=True))
def test_each_relation_has_its_own_span_and_reads_back(relations):
    document = tokenised("a b c d e f g h i j k l m n o p q r s t u v w x y z")
    document.relations = [Relation(*parts) for parts in relations]
    expected = document.relations
    places = {(fs.begin, fs.end) for fs in document.cas_to_read().select(uima.RELATION)}
    assert len(places) == len(relations)
    assert read_xmi(xmi_of(document), (), "", "").relations == expected


def test_curation_loses_nothing(imported, documents_of, tmp_path):
    french = tokenised("Il vient du port.", "a/b#1: c", "fr")
    words = Word("de", upos="ADP"), Word("le", upos="DET")
    french.tokens = [t._replace(words=words) if t.form == "du" else t for t in french.tokens]
    documents = [rain(), bridge(), tower(), french]
    for document in documents:
        document.metadata = {"path": "a.txt", "grade": "B", "year": 1999}
        document.analysis = Analysis("0.3.0", "en", "9c1f", {"stages": ["tokens"]})
        document.structure = [Block(0, 9, "turn", speaker="Ana")]
    documents[2].id = "tower"
    project = imported(*documents)
    for user in "anna", "ben", CURATOR:
        for name in project.names:
            project.open(user, name)
    curated = documents_of(project.export(tmp_path / "export.zip"))
    for document in documents:
        back = curated[document.id]
        assert (layers(back), back.notices) == (layers(document), [])
        for name in "tree", "links", "metadata", "analysis", "structure", "language":
            assert getattr(back, name) == getattr(document, name)
        assert import_problems(back.cas_to_read()) == []
    assert curated["tower"].unchecked == {"Boundary", "EDU", "Tree", "Link"}


def test_what_a_curator_changed_has_no_confidence(imported, documents_of, tmp_path):
    project = imported(rain())
    project.open("anna", "rain.xmi")
    editor = project.open(CURATOR, "rain.xmi")
    changed = editor.find(uima.RELATION, "When")
    changed.sense, changed.confidence, changed.senseConfidence = "Contingency.Condition", 0.5, 0.7
    assert alone(editor, CURATOR).relations[1].confidences == (None, None, None)
    curated = documents_of(project.export(tmp_path / "export.zip"))["rain"]
    unchanged = rain().relations[0].confidences
    assert [r.confidences for r in curated.relations] == [unchanged, (None,) * 3, unchanged]


def test_one_task_starts_from_another_s_export(imported, documents_of, tmp_path):
    document = tower()
    document.analysis = Analysis("0.3.0", "en", "9c1f")
    document.relations = [Relation("Explicit", (1,), (0,), (2,), ("Comparison.Contrast",))]
    (name,) = (project := imported(document)).names
    project.open("anna", name).cas.select(uima.RELATION)[0].sense = "Comparison.Concession"
    (first,) = documents_of(project.export(tmp_path / "first.zip")).values()

    editor = (project := imported(first, options=["--task", "edus"])).open("anna", name)
    *_, last = uima.select(editor.cas, uima.EDU)
    editor.delete(last)
    editor.add(uima.EDU, (last.begin, last.end), label="mine")
    project.open(CURATOR, name)
    (second,) = documents_of(project.export(tmp_path / "second.zip")).values()
    assert (second.relations[0].senses, second.notices) == (("Comparison.Concession",), [])
    assert (second.edus[-1].label, second.tree, second.links) == ("mine", first.tree, first.links)
    assert second.unchecked == {"Boundary", "Tree", "Link"}


@pytest.mark.parametrize(
    ("work", "settings", "read", "notice"),
    [
        ("anna:a anna:b? ben:a?", (), "anna:a", "1 other document(s) of the project have not"),
        ("anna:a anna:b?", ("unfinished=true",), "anna:a anna:b", "not marked as finished"),
        ("anna:a anna:b cur:a?", (), "anna:a anna:b", None),
        ("anna:a anna:b cur:a cur:b?", (), "cur:a anna:b", None),
        ("anna:a ben:b", (), "anna:a ben:b", None),
        ("anna:a ben:a anna:b ben:b cur:a cur:b?", (), "cur:a", "have no curated version"),
        ("anna:a ben:a ben:b cur:a?", ("annotator=ben",), "ben:a ben:b", None),
        ("anna:a ben:a cur:a?", (), "", "several annotators: anna, ben"),
        ("anna:a ben:b?", ("annotator=ben",), "", "that ben has opened is marked as finished"),
    ],
)
def test_whose_work_is_read(imported, documents_of, tmp_path, work, settings, read, notice):
    project = imported(rain("a"), rain("b"), options=["--task", "edus"])
    for each in work.split():
        user, id = each.removesuffix("?").split(":")
        editor = project.open(CURATOR if user == "cur" else user, f"{id}.xmi", each[-1] != "?")
        # The merge has left it out where the annotators' labels differ.
        uima.remove(editor.cas, [edu for edu in editor.cas.select(uima.EDU) if edu.begin == 0])
        editor.add(uima.EDU, "It rained.", label=user)
    export = project.export(tmp_path / "export.zip")
    if not read:
        with pytest.raises(InputError, match=notice):
            documents_of(export, *settings)
        return
    documents = documents_of(export, *settings)
    assert " ".join(f"{own.edus[0].label}:{id}" for id, own in documents.items()) == read
    notices = [text for own in documents.values() for text in own.notices]
    assert [notice in text for text in notices] == [True] * bool(notice)


@pytest.mark.parametrize(("task", "other"), [("relations", "edus"), ("edus", "relations")])
def test_a_finished_sample_is_checked_for_its_task(imported, documents_of, tmp_path, task, other):
    documents = [rain("a"), rain("b")]
    for document in documents:
        document.metadata = {"sample_of": "x", "check_begin": 11, "check_end": 56, "checked": False}
    project = imported(*documents, options=["--task", task])
    (focus,) = project.open("anna", "a.xmi").cas.select(uima.FOCUS)
    assert focus.get_covered_text() == rain().text[11:]
    assert "check this sentence" in project.settings["description"]
    project.open(CURATOR, "a.xmi")
    project.open("anna", "b.xmi", finish=False)
    done, opened = documents_of(project.export(tmp_path / "p.zip"), "unfinished=true").values()
    assert (done.metadata["checked"], opened.metadata["checked"]) == (True, False)
    assert (checked_ranges(done, task), checked_ranges(done, other)) == ([(11, 56)], [])
    assert (checked_ranges(opened, task), done.cas_to_read().select(uima.FOCUS)) == ([], [])
