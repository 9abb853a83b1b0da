"""Metadata, the record of annotated layers, copies, and edits to the CAS."""

import copy
import json
import pickle

import pytest
from format_support import read, saved
from hypothesis import given
from hypothesis import strategies as st
from support import bridge, layers, tokenised

import discas
from discas import Edu
from discas.core.cas import uima
from discas.core.layers.relations import RELATIONS
from discas.formats.native.json_output import json_line, to_json
from discas.formats.treebanks.conllu_metadata import metadata_comments, read_metadata
from discas.formats.uima.xmi_output import to_xmi

METADATA = {"path": "a/b.txt", "year": 1999, "code": "007", "mark": 2.0, "ok": True, "é =\n": " \0"}
AWKWARD = st.text('1.0é ="\\\n\u2028', max_size=5) | st.sampled_from(["true", "null", "NaN", '"a"'])
ARC = """<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier"><types>
<typeDescription><name>my.Arc</name><supertypeName>uima.tcas.Annotation</supertypeName><features>
<featureDescription><name>to</name><rangeTypeName>uima.tcas.Annotation</rangeTypeName>
</featureDescription></features></typeDescription></types></typeSystemDescription>"""


def stored(path, document):
    path.parent.mkdir(exist_ok=True)
    return saved(path, json_line(to_json(document)).decode())


def with_arc():
    document = bridge()
    document.declare_types(ARC)
    with document.edit_cas() as cas:
        cas.add(uima.create(cas, "my.Arc", begin=0, end=3, to=uima.select(cas, uima.TOKEN)[1]))
    return document


@pytest.mark.parametrize(
    ("writer", "name"),
    [
        ("json", "note.json"),
        ("jsonl", "output.jsonl"),
        ("xmi", "note.xmi"),
        ("cas-json", "note.cas.json"),
        ("conllu", "note.conllu"),
        ("tok", "note.tok"),
    ],
)
def test_metadata_and_the_record_survive(tmp_path, writer, name):
    document = tokenised("It rains.")
    document.metadata = METADATA
    document.mark_annotated("Connective")
    discas.convert(stored(tmp_path / "note.json", document), tmp_path / "out", to=writer)
    (back,) = read(tmp_path / "out" / name)
    assert json.dumps(back.metadata) == json.dumps(METADATA)
    assert (back.is_annotated("Connective"), back.is_annotated("NonExplicit")) == (True, False)


@given(
    st.dictionaries(
        AWKWARD, AWKWARD | st.integers() | st.booleans() | st.floats(-1e30, 1e30), max_size=4
    )
)
def test_any_metadata_survives_conllu_comments(metadata):
    lines = "\n".join(metadata_comments(metadata)).splitlines()
    back = read_metadata(line.removeprefix("# meta::") for line in lines)
    assert json.dumps(back) == json.dumps(metadata)


def test_unknown_plain_fields_of_a_json_line_are_metadata(tmp_path):
    line = (
        '{"id": 1, "text": "So.", "year": 1999, "tags": ["a"], "mean": NaN, "none": null, '
        '"tree": "oak", "links": [{"url": "u"}], "layers": 12, "annotated": true, '
        '"metadata": {"year": 2000, "deep": {}}}'
    )
    (document,) = read(saved(tmp_path / "a.jsonl", line))
    document.metadata.pop("path", None)
    assert document.metadata == {"year": 2000, "tree": "oak", "layers": 12, "annotated": True}


def test_a_pipeline_records_what_it_looked_for_and_clearing_forgets_it():
    document = bridge().without_discourse()
    assert not document.is_annotated("Connective")
    discas.load("classic-en", overrides="connective.threshold=1").document(document)
    assert document.relations == ()
    assert all(map(document.is_annotated, RELATIONS.names))
    document.clear("Connective")
    assert list(filter(document.is_annotated, RELATIONS.names)) == ["NonExplicit"]


def test_keeping_none_is_not_the_same_as_having_none():
    parser = discas.load("classic-en", keep="connectives")
    none = bridge().without_discourse()
    none.mark_annotated("Connective")
    assert not parser.document(none).has("Connective")
    assert parser.document(bridge().without_discourse()).has("Connective")


@pytest.mark.parametrize(("marks", "predicted"), [((), 1), (("Connective",), 2)])
def test_only_an_annotated_document_counts_against_a_prediction(tmp_path, marks, predicted):
    for name in ("a", "b"):
        document = bridge()
        document.id = name
        stored(tmp_path / "guess" / f"{name}.json", document)
        if name == "b":
            document.relations = ()
            document.mark_annotated(*marks)
        stored(tmp_path / "gold" / f"{name}.json", document)
    counts = discas.evaluate(tmp_path / "guess", tmp_path / "gold").results[0].metrics["connective"]
    assert (counts.correct, counts.predicted) == (1, predicted)


@pytest.mark.parametrize(
    "twin_of",
    [discas.Document.copy, copy.copy, copy.deepcopy, lambda d: pickle.loads(pickle.dumps(d))],
)
def test_a_copy_is_whole_and_its_own(twin_of):
    document = with_arc()
    document.metadata, document.notices = dict(METADATA), ["odd"]
    document.mark_annotated("NonExplicit")
    document.edus = [Edu(0, 12)]
    twin = twin_of(document)
    assert (layers(twin), twin.notices) == (layers(document), ["odd"])
    assert to_xmi(twin.cas) == (expected := to_xmi(document.cas))
    assert twin.cas.select("my.Arc")[0].to is uima.select(twin.cas, uima.TOKEN)[1]
    twin.clear("my.Arc", "EDU", "NonExplicit")
    twin.metadata.clear()
    assert to_xmi(twin.cas) != to_xmi(document.cas) == expected


def test_a_format_that_cannot_hold_a_type_says_so(tmp_path):
    document = with_arc()
    saved(tmp_path / "note.xmi", to_xmi(document.cas).decode())
    saved(tmp_path / "TypeSystem.xml", ARC)
    summary = discas.convert(tmp_path / "note.xmi", tmp_path / "out", to=["json", "xmi"])
    assert summary.losses == {"json": {"the type my.Arc": 1}}


def test_every_edit_in_edit_cas_shows():
    document = bridge()
    with document.edit_cas() as cas:
        assert len(document.edus) == 3
        outer, inner, last = uima.select(cas, uima.EDU)
        cas.remove(inner)
        outer.end, last.begin = 11, 12
        cas.select(uima.METADATA)[0].language = "fr"
        with pytest.raises(RuntimeError, match="before or after"):
            document.edus = ()
    assert (document.edus, document.language) == ((Edu(0, 3), Edu(3, 12)), "fr")
    document.edus = [Edu(0, 12)]
    assert len(document.cas.select(uima.EDU)) == 1


def test_edit_cas_refuses_a_new_text():
    document = bridge()
    with pytest.raises(ValueError, match="text cannot change"), document.edit_cas() as cas:
        cas.sofa_string = "other"
    assert document.cas.sofa_string == document.text
