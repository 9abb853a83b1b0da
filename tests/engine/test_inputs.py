"""Every input is either read or named."""

import gzip
import json
import os
import zipfile

import pytest
from format_support import EXAMPLES, read, saved, table
from inception_support import xmi_of, zipped
from support import tokenised

from discas.cli.main import execute
from discas.core.errors import InputError
from discas.core.reader_writer import ReadOptions
from discas.engine.config.components import load_component
from discas.engine.config.specs import PipelineSpec
from discas.engine.inputs.discovery import read_documents

MARKUP = {
    "WebAnno TSV": "#FORMAT=WebAnno TSV 3.3\n\n\n#Text=Go.\n1-1\t0-2\tGo\n",
    "an RST tree": "( Root (span 1 2)\n  ( Nucleus (leaf 1) (rel2par span) (text _!Go._!) )",
    "XML": '\ufeff<TEI n="1">\r\n<text>Go.</text></TEI>',
    "HTML": "<!DOCTYPE html><p>Go.",
    "RTF": r"{\rtf1\ansi Go.}",
    "Penn trees": "(ROOT (S (VP (VB Go))))",
    "CoNLL-U": "# text = Go\n" + table("1 Go"),
    "JSON": '{"text": "Go."}',
    "a PDTB pipe file": "Explicit|3..6" + "|" * 32,
    "a binary file": bytes(range(40)).decode(),
}


def texts(documents):
    return {document.id: document.text for document in documents}


@pytest.mark.parametrize("name", MARKUP)
def test_markup_is_not_taken_for_prose_without_a_word(tmp_path, name):
    pipeline = PipelineSpec("", reader=load_component("text", "reader"))
    unknown, text = (saved(tmp_path / file, MARKUP[name]) for file in ("a.data", "a.txt"))
    with pytest.raises(InputError, match=f"a.data: it looks like {name}.*--from text"):
        read(unknown, reader=pipeline)
    for [document] in (read(text), read(unknown, reader="text")):
        assert document.text == MARKUP[name].removeprefix("\ufeff")
        assert f"it looks like {name}" in document.notices[0]


@pytest.mark.parametrize(
    "text", ["<Anna> I left.", "(Applause) Thanks.", "[1] See below.", "{sic}", "1\tOne\n", "PK"]
)
def test_prose_may_start_like_markup(tmp_path, text):
    assert read(saved(tmp_path / "a.txt", text))[0].notices == []


def test_a_binary_file_is_not_blamed_on_its_encoding(tmp_path):
    with pytest.raises(InputError, match="looks like a PDF"):
        read(saved(tmp_path / "a.txt", b"%PDF-1.7\n%\xe2\xe3\xcf\xd3"))


def test_a_zip_is_read_like_a_folder(tmp_path, caplog):
    members = {
        "a.txt": "One.",
        "annotation/x/b.txt.gz": gzip.compress(b"Two."),
        "c.xmi": xmi_of(tokenised("Three.", "c")),
        "d.json": json.dumps({"text": "Four."}),
        "../../e.conllu": table("1 Five"),
        "photo.png": b"\x89PNG",
        "inner.zip": zipped({"f.txt": "Six."}),
        "__MACOSX/._a.txt": b"\0",
    }
    documents = read(saved(tmp_path / "all.ZIP", zipped(members)))
    assert texts(documents) == {"a": "One.", "b": "Two.", "c": "Three.", "d": "Four.", "e": "Five"}
    assert "2 file(s) in no known format, such as all.ZIP!inner.zip, all.ZIP!photo" in caplog.text
    assert [path.name for path in tmp_path.iterdir()] == ["all.ZIP"]


def test_a_zip_of_our_own_json_is_not_taken_for_an_export(tmp_path):
    path = saved(tmp_path / "all.zip", zipped({"d.json": json.dumps({"text": "Four."})}))
    assert texts(read(path)) == {"d": "Four."}


def test_from_applies_to_the_files_in_a_zip(tmp_path):
    assert texts(read(saved(tmp_path / "a.zip", zipped({"b.txt": "[Go]"})), reader="brackets")) == {
        "b": "Go"
    }
    path = saved(tmp_path / "b.zip", zipped({"a.xmi": xmi_of(tokenised("Go.")), "b.txt": "Hi"}))
    [document] = read(path, reader="inception")
    assert document.notices == ["passed over 1 other file(s), such as b.txt."]


def test_a_bad_file_in_a_zip_costs_only_itself(tmp_path, capsys):
    members = {"a.txt": "One.", "b.txt": b"\xe9", "c": "A file", "c/d.txt": "and a folder."}
    saved(tmp_path / "in" / "all.zip", zipped(members))
    assert execute(["convert", f"{tmp_path}/in", "-o", f"{tmp_path}/out", "--to", "json"]) == 1
    errors = capsys.readouterr().err
    assert f"in{os.sep}all.zip{os.sep}b.txt:1: the text is not utf-8" in errors
    assert "all.zip!c/d.txt: cannot be unpacked" in errors
    assert json.loads((tmp_path / "out" / "all" / "a.json").read_bytes())["text"] == "One."


def test_a_zip_that_unpacks_to_far_more_than_its_size_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", " " * 11_000_000)
    with pytest.raises(InputError, match="more than the limit of 200 times its size"):
        read(tmp_path / "a.zip")


def test_other_files_in_a_corpus_folder_are_named(tmp_path, caplog):
    for name in ("eng.rst.toy_dev.conllu", "eng.rst.toy_dev.tok"):
        saved(tmp_path / name, table("# newdoc id = a\n1 Go"))
    for name in ("README.md", "notes.txt", "more/letter.txt"):
        saved(tmp_path / name, "Hello.")
    assert texts(read(tmp_path)) == {"a": "Go"}
    [notice] = caplog.messages
    assert (
        f"2 file(s) that are not among this corpus's documents, such as notes.txt, more{os.sep}l"
        in notice
    )


def test_a_file_without_documents_is_named(tmp_path, caplog):
    saved(tmp_path / "empty.jsonl", "\n")
    assert read(tmp_path) == []
    assert "Found no document in 1 file(s), such as empty.jsonl." in caplog.text


def test_a_table_and_its_words_give_each_document_once(tmp_path):
    rels = saved(tmp_path / "a.rels", "doc\tunit1_toks\tunit2_toks\tdir\torig_label\n")
    words = saved(tmp_path / "a.conllu", table("1 Go"))
    assert len(list(read_documents([rels, words], ReadOptions()))) == 1


@pytest.mark.parametrize(
    ("sense", "hint"),
    [
        ("Comparison.Consession", " The nearest is Comparison.Concession."),
        ("Reason", " The nearest is Contingency.Cause.Reason."),
        ("Expansion.List", " The nearest is Expansion.Conjunction."),
        ("Q/A", ""),
    ],
)
def test_a_sense_that_is_not_in_pdtb3_gets_a_warning(tmp_path, sense, hint):
    fields = json.loads((EXAMPLES / "corpus" / "bridge.json").read_bytes())
    fields["relations"][0]["senses"] = [sense]
    [document] = read(saved(tmp_path / "a.json", json.dumps(fields)))
    assert document.notices == [f"the sense '{sense}' is not in PDTB-3, and is kept.{hint}"]


def test_a_companion_in_capitals_is_no_document_of_its_own(tmp_path):
    saved(tmp_path / "a.TXT", "Go.")
    saved(tmp_path / "a.pipe", "")
    assert len(read(tmp_path)) == 1


def test_webanno_tsv_is_no_table_of_texts():
    with pytest.raises(InputError, match=r"WebAnno TSV.*Export it from INCEpTION as UIMA CAS XMI"):
        read(EXAMPLES.parent / "tests" / "cases" / "webanno.tsv")


def test_a_zip_of_word_files(tmp_path):
    essays = sorted((EXAMPLES / "essays").iterdir())[:2]
    path = saved(tmp_path / "all.zip", zipped({f"9a/{e.name}": e.read_bytes() for e in essays}))
    documents = read(path)
    assert texts(documents) == texts(read(essays[0]) + read(essays[1]))
    assert documents[0].metadata["path"] == f"9a/{essays[0].name}"


def test_offsets_that_miss_the_text_of_a_cas_get_a_warning(tmp_path):
    xmi = xmi_of(tokenised("Été est là")).replace("É".encode(), "E\u0301".encode())
    [document] = read(saved(tmp_path / "a.xmi", xmi))
    assert "begins or ends with a space" in document.notices[0]
