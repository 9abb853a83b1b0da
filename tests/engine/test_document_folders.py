"""Which files of a folder are texts, and the metadata that they are given."""

import shutil
from pathlib import Path

from document_support import docx, paragraph, read_all

import discas

EXAMPLES = Path(__file__).parents[2] / "examples"


def folder_of(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def test_only_texts_are_read_and_each_knows_its_place(tmp_path, caplog):
    files = {
        "README.md": "About.",
        "a/b/one.docx": docx(paragraph("One.")),
        "a/b/~$one.docx": "lock",
        "grades.csv": "id,grade\none,très bien\n".encode("cp1252"),
        "grades.xls": "old",
        "page.html": "<p>Two.",
        "page_files/advert.html": "<p>Buy.",
        "three.txt": "Three.",
    }
    assert [document.metadata for document in read_all(folder_of(tmp_path, files))] == [
        {"path": "a/b/one.docx", "folder": "a/b"},
        {"path": "page.html"},
        {"path": "three.txt"},
    ]
    assert "README.md" in caplog.text and "Its columns are: id, grade" in caplog.text
    assert [document.text for document in read_all(tmp_path / "README.md")] == ["About."]


def test_our_own_pages_and_tables_are_no_texts(tmp_path):
    out = tmp_path / "out"
    discas.convert(EXAMPLES / "corpus", out, to=["json", "html", "csv", "edus-csv"])
    copy = shutil.copytree(out, tmp_path / "copy", ignore=shutil.ignore_patterns(".*"))
    for folder in (out, copy):
        assert [each.id for each in read_all(folder)] == ["bakery", "bridge", "library", "orchard"]


def test_a_stored_path_is_kept(tmp_path):
    discas.convert(folder_of(tmp_path / "in", {"one.txt": "One."}), tmp_path / "out/x", to="json")
    assert read_all(tmp_path / "out")[0].metadata == {"path": "one.txt"}


def test_notes_can_be_left_out(tmp_path):
    texts = folder_of(tmp_path / "in", {"one.md": "One.[^a]\n\n[^a]: A note."})
    discas.convert(texts, tmp_path / "out", to="json", overrides="reader.notes=false")
    assert read_all(tmp_path / "out")[0].text == "One."


def test_a_table_is_joined_and_an_edit_redoes_its_own_documents(tmp_path, caplog):
    files = {"1.txt": "One.", "2.txt": "Two.", "3.txt": "Three."}
    texts, out = folder_of(tmp_path / "in", files), tmp_path / "out"
    for grade, written in (("B", 3), ("C", 1)):
        (texts / "grades.csv").write_text(f"ID;grade;text\n1;A;\n2;{grade};\n4;A;\n")
        summary = discas.convert(texts, out, to="json", metadata=texts / "grades.csv", resume=True)
        assert summary.written == written
        assert [each.metadata.get("grade") for each in read_all(out)] == ["A", grade, None]
    assert "have no row: 3." in caplog.text and "match no document: 4." in caplog.text


def test_every_example_essay_has_its_grade(tmp_path):
    discas.convert(EXAMPLES / "essays", tmp_path, to="json", metadata=EXAMPLES / "grades.csv")
    assert sorted(each.metadata["grade"] for each in read_all(tmp_path)) == sorted("ABC" * 4)
