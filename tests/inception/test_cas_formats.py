"""XMI and CAS JSON, against cassis, Java UIMA and files that other tools wrote."""

import json
import re

import cassis
import pytest
from cas_support import SYSTEM, cases, content, emoji, full
from hypothesis import given
from hypothesis import strategies as st
from inception_support import NOTE, Editor, rendered, run_java, types_xml, xmi_of
from support import bridge, layers, tokenised

from discas.cli.main import execute
from discas.core.cas import graph as cas_graph
from discas.core.cas import uima
from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.reader_writer import ReadOptions
from discas.core.values import Edu, Span, Token
from discas.engine.inputs.discovery import read_documents
from discas.formats.inception.checks import import_problems
from discas.formats.uima.cas_json import load_cas_json, read_cas_json, to_cas_json
from discas.formats.uima.xmi_input import load_xmi, read_xmi
from discas.formats.uima.xmi_output import to_xmi
from discas.formats.xml import xml_safe


@given(cases(max_views=2))
def test_cassis_reads_back_exactly_the_same_cas_from_xmi(cas):
    xmi = to_xmi(cas)
    assert content(cassis.load_cas_from_xmi(xmi.decode(), SYSTEM)) == content(cas)
    assert to_xmi(load_xmi(xmi, SYSTEM, "a.xmi")) == xmi


@given(cases())
def test_cassis_reads_back_exactly_the_same_cas_from_json(cas):
    text = to_cas_json(cas).decode()
    assert content(cassis.load_cas_from_json(text, SYSTEM, merge_typesystem=False)) == content(cas)


@given(cases(max_views=2))
def test_cas_json_and_copying_keep_everything(cas):
    assert content(load_cas_json(to_cas_json(cas).decode(), "a.json")) == content(cas)
    assert content(cas_graph.copy_cas(cas, SYSTEM)) == content(cas)


@pytest.mark.parametrize("make", [full, emoji, lambda: Document("")])
def test_every_layer_survives_both_formats(make):
    expected = layers(make())
    assert layers(read_xmi(xmi_of(make()), (), "", "a.xmi")) == expected
    assert layers(read_cas_json(to_cas_json(make().cas).decode(), "", "a.json")) == expected
    assert ["no tokens" in loss for loss in rendered(make()).losses] == [True] * (not make().tokens)


def test_cassis_reads_the_types_in_our_cas_json_and_we_read_its():
    loaded = cassis.load_cas_from_json(to_cas_json(full().cas).decode())
    assert layers(Document.from_cas(loaded)) == layers(full())
    # As in Java's, an empty array has no %ELEMENTS here, which cassis itself cannot read.
    assert layers(read_cas_json(full().cas.to_json(), "", "a.json")) == layers(full())


def test_the_bytes_do_not_depend_on_the_order_of_the_work():
    finished, stepwise = full(), tokenised(full().text)
    for name in "edus", "tokens", "relations", "boundaries", "chunks", "constituents":
        assert stepwise.cas
        setattr(stepwise, name, getattr(finished, name))
    assert xmi_of(stepwise) == xmi_of(finished)


@given(
    st.text(st.sampled_from(list("a. \n\r\x00\x0c\x1b\x1f😀\ud800\uffff\u200d\u200e\ufeff\xa0")))
)
def test_any_text_keeps_its_offsets_and_passes_the_import_checks(text):
    document = Document(text, "a\x00")
    document.tokens = [Token(*m.span(), m[0]) for m in re.finditer(r"[^ \n.]+|\.", text)]
    spans = [token[:2] for token in document.tokens]
    document.sentences = [Span(0, 1)] if spans else []
    document.edus = [Edu(index, index + 1) for index in range(len(spans))]
    result = rendered(document)
    loaded = read_xmi(result.files["{name}.xmi"], (), "", "a.xmi")
    assert [token[:2] for token in loaded.tokens] == spans
    assert (len(loaded.text), loaded.edus) == (len(text), document.edus)
    assert all(new == old for new, old in zip(loaded.text, text, strict=True) if old in "a. \n😀")
    problems = [problem.rule for problem in import_problems(loaded.cas)]
    assert problems == ([] if spans else ["the text has no tokens"])
    assert len(result.losses) == (loaded.text != text) + len(problems)


def test_offsets_are_written_in_utf16():
    assert re.search(rb'EDU [^>]*begin="14" end="34"', xmi_of(emoji()))


def test_an_annotation_in_no_index_gets_its_offsets_converted():
    xmi = xmi_of(emoji()).decode()
    id = re.search(r'Arg2 xmi:id="(\d+)"', xmi)[1]
    xmi = re.sub(rf'(members="[^"]*) {id} ', r"\1 ", xmi)
    assert read_xmi(xmi.encode(), (), "", "a.xmi").relations == emoji().relations


def test_xml_1_1_with_control_characters_is_read():
    xmi = xmi_of(bridge()).replace(b'version="1.0"', b'version="1.1"').replace(b"The ", b"The&#12;")
    assert layers(read_xmi(xmi, (), "", "a.xmi")) == layers(bridge())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (":EDU ", ":Unit ", "type discas.type.Unit is not declared. Put the TypeSystem.xml"),
        (" sense=", " meaning=", "feature discas.type.Relation:meaning is not declared"),
        ('end="50"', 'end="51"', "offset 51 is not at a character"),
        ('begin="4"', 'begin="four"', "offset four is not"),
        (' target="', ' target="99', "nothing has the id 99"),
        ('xmi:id="3"', 'xmi:id="2"', "has no id of its own"),
        ("<cas:View", "<cas:View <", "not well-formed"),
    ],
)
def test_a_fault_in_xmi_is_named_with_its_line(old, new, message):
    xmi = xmi_of(bridge()).decode()
    line = xmi.count("\n", 0, xmi.index(old)) + 1
    with pytest.raises(InputError, match=rf"^a.xmi:{line}: .*{message}"):
        read_xmi(xmi.replace(old, new, 1).encode(), (), "", "a.xmi")


@given(st.data())
def test_damaged_files_give_a_document_or_a_message(data):
    as_xmi = data.draw(st.booleans())
    text = (to_xmi if as_xmi else to_cas_json)(emoji().cas).decode()
    values = list(re.finditer(r'"[^"]*"|\d+', text))
    start, stop = data.draw(st.sampled_from(values[-150:])).span()
    other = data.draw(st.sampled_from([*(v[0] for v in values[-150:]), "null", "[]", '""', "-1"]))
    damaged = text[:start] + other + text[stop:]
    try:
        document = (
            read_xmi(damaged.encode(), (), "", "a") if as_xmi else read_cas_json(damaged, "", "a")
        )
    except InputError as error:
        assert str(error).startswith("a:")
    else:
        assert layers(read_xmi(xmi_of(document), (), "", "a"))["edus"] == document.edus


@pytest.mark.parametrize(
    ("text", "message"),
    [("{\n,", "a:2: not valid JSON"), ("[]", "not valid CAS JSON"), ("[" * 10**5, "too deeply")],
    ids=["syntax", "shape", "depth"],
)
def test_a_fault_in_cas_json_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read_cas_json(text, "", "a")


def test_overlapping_tokens_are_refused_with_their_text():
    editor = Editor(xmi_of(bridge()))
    editor.add(uima.TOKEN, "ridge")
    with pytest.raises(InputError, match="Token 'ridge' at character 5 is empty or overlaps"):
        read_xmi(editor.xmi(), (), "", "a.xmi")


def test_one_type_system_covers_all_documents_and_is_found_above_them(tmp_path):
    for name in "plain", "noted":
        (tmp_path / "in" / name).mkdir(parents=True)
    (tmp_path / "in/plain/a.xmi").write_bytes(xmi_of(emoji()))
    editor = Editor(xmi_of(bridge()), "b.txt")
    editor.add(NOTE, "trucks", value="heavy")
    (tmp_path / "in/noted/anna.xmi").write_bytes(editor.xmi())
    (tmp_path / "in/noted/TypeSystem.xml").write_text(types_xml())
    out = tmp_path / "out"
    assert execute(["convert", f"{tmp_path}/in", "-o", str(out), "--to", "xmi"]) == 0
    assert (out / "TypeSystem.xml").read_bytes().startswith(b"<?xml")
    system = cassis.load_typesystem(out / "TypeSystem.xml")
    assert cassis.load_cas_from_xmi(out / "noted/b.xmi", system).select(NOTE)[0].value == "heavy"
    assert [d.id for d in read_documents([out], ReadOptions())] == ["b", "emoji"]


def test_cas_json_is_told_from_our_json_by_name_or_content(tmp_path):
    (tmp_path / "a.cas.json").write_bytes(b"\xef\xbb\xbf" + to_cas_json(emoji().cas))
    (tmp_path / "b.json").write_text(json.dumps(json.loads(to_cas_json(full().cas)), indent=2))
    documents = read_documents([tmp_path], ReadOptions())
    assert [layers(d) for d in documents] == [layers(emoji()), layers(full())]


@pytest.mark.parametrize(
    "name",
    [
        "frames/admin.xmi",
        "obama/Wikipedia-Obama.xmi",
        "relation/relation_test.xmi",
        "slot/slot.xmi",
    ],
)
def test_real_exports_come_out_as_they_went_in(format_samples, tmp_path, name):
    path = format_samples / "inception" / name
    assert execute(["convert", str(path), "-o", str(tmp_path), "--to", "xmi"]) == 0

    def without_metadata(xmi, folder):
        cas = cassis.load_cas_from_xmi(xmi, cassis.load_typesystem(folder / "TypeSystem.xml"))
        cas.remove(cas.get_document_annotation())
        return content(cas)

    (written,) = tmp_path.glob("*.xmi")
    assert without_metadata(written, tmp_path) == without_metadata(path, path.parent)
    assert import_problems(next(read_documents([written], ReadOptions())).cas) == []


def test_java_s_cas_json_equals_its_xmi(format_samples):
    paths = [format_samples / "inception/slot" / name for name in ("slot.cas.json", "slot.xmi")]
    from_json, from_xmi = (
        content(document.cas, only="LinkHost") for document in read_documents(paths, ReadOptions())
    )
    assert from_json == from_xmi
    assert ("webanno.custom.LinkType", {"role": "p2", "target": "#5"}) in from_json[1]


def test_java_uima_loads_our_xmi_strictly_and_we_read_its_output(tmp_path):
    ours, java = tmp_path / "ours", tmp_path / "java"
    for folder in ours, java, tmp_path / "in":
        folder.mkdir()
    control = tokenised("A\x00 page\x0cends.", "control")
    control.edus = [Edu(0, 5)]
    documents = [control, emoji(), full()]
    for document in documents:
        (tmp_path / "in" / f"{document.id}.cas.json").write_bytes(to_cas_json(document.cas))
    assert execute(["convert", f"{tmp_path}/in", "-o", str(ours), "--to", "xmi"]) == 0
    seen = run_java("RoundTrip.java", ours, java, needs_uima=True).splitlines()
    assert 'emoji.xmi\t& 🎉 they "cheered".' in seen
    assert "control.xmi\tA\ufffd page ends." in seen
    returned = list(read_documents([java], ReadOptions()))
    assert [layers(d) for d in returned[1:]] == [layers(d) for d in documents[1:]]
    assert (returned[0].text, returned[0].edus) == (xml_safe(control.text), control.edus)
