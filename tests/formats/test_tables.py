"""Tables with a text in each row, and tables of metadata."""

import csv
from datetime import datetime

import pytest
from document_support import read_all
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from discas.core.errors import ConfigurationError, InputError
from discas.core.reader_writer import ReadOptions
from discas.engine.config.descriptors import load_pipeline
from discas.engine.inputs.discovery import read_documents
from discas.formats.tables.metadata import MetadataTable
from discas.formats.tables.values import typed


def table(folder, content, name="t.csv"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def workbook(folder, **sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "t.xlsx")
    return folder / "t.xlsx"


def rows(path, *overrides):
    documents = read_documents([path], ReadOptions(), load_pipeline(None, overrides))
    return [(d.id, d.text, {k: v for k, v in d.metadata.items() if k != "path"}) for d in documents]


EXPECTED = [("007", '"Yes," I said; no.', {"mark": 7.5}), ("8", "Two.", {})]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", 'id,text,mark\n007,"""Yes,"" I said; no.",7.5\n8,Two.'),
        (
            "t.csv",
            '\ufeffID; Text ;mark;\r\n007;"""Yes,"" I said; no.";7,5;\r\n;;;\r\n8;Two.;;\r\n',
        ),
        ("t.CSV", 'sep=;\nEssays, 2020;;\n\nid;TEXT;mark\n007;"""Yes,"" I said; no.";7.5\n8;Two.'),
        ("t.tsv", 'id\ttext\tmark\n007\t"Yes," I said; no.\t7.5\n8\tTwo.\t\n'),
        ("t.tsv", 'id\ttext\tmark\r007\t"""Yes,"" I said; no."\t7.5\r8\tTwo.\t\r'),
    ],
)
def test_tables_as_they_are_saved(tmp_path, name, content):
    assert rows(table(tmp_path, content, name)) == EXPECTED


def test_a_workbook_gives_what_its_csv_would(tmp_path):
    essays = [
        ["Essays"],
        [],
        ["Id", "Text", "mark"],
        ["007", EXPECTED[0][1], 7.5],
        [],
        [8.0, "Two."],
    ]
    assert rows(workbook(tmp_path, About=[["Notes"]], Essays=essays)) == EXPECTED


def test_sheets_dates_and_padded_numbers(tmp_path):
    book = Workbook()
    for sheet, id in ((book.active, 7), (book.create_sheet("Late"), 8)):
        sheet.append(["id", "text", "day"])
        sheet.append([id, "One.", datetime(2020, 3, 4)])
        sheet["A2"].number_format = "000"
    book.save(path := tmp_path / "t.xlsx")
    assert [(id, about["sheet"]) for id, _, about in rows(path)] == [
        ("007", "Sheet"),
        ("008", "Late"),
    ]
    assert rows(path, "reader.sheet=late") == [("008", "One.", {"day": "2020-03-04"})]


def test_other_columns_can_be_named(tmp_path):
    path = table(tmp_path, "Title\nPupil;Essay;kind\np1;One, two.;text\n")
    with pytest.raises(InputError, match=r"t.csv:2: .*are: Pupil, Essay, kind.*reader.text=COLUMN"):
        rows(path)
    assert rows(path, "reader.text=essay") == [
        ("t-1", "One, two.", {"Pupil": "p1", "kind": "text"})
    ]
    assert rows(path, "reader.text=essay", "reader.id=pupil")[0][0] == "p1"
    with pytest.raises(InputError, match="no column 'name'"):
        rows(path, "reader.text=essay", "reader.id=name")


def test_one_column_needs_no_quotes(tmp_path):
    assert rows(table(tmp_path, "text\nOne, two.\n")) == [("t-1", "One, two.", {})]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,text\n1,One, two.\n", "t.csv:2: the row has 3 cells"),
        ('id,text\n1,"One\n2,Two\n', "t.csv:2: the quotation marks"),
        ("id,text\n1,été\n".encode("cp1252"), "t.csv:2: .*--encoding"),
        ("text,text\na,b\n", "two columns"),
        ("", "It is empty"),
        ("#FORMAT=WebAnno TSV 3.3\n\n#Text=One.\n", "WebAnno"),
    ],
)
def test_a_bad_table_names_its_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        rows(table(tmp_path, content))


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text('a,;\t"\né \u2028').map("x{}".format), min_size=1), st.sampled_from(",;\t"))
def test_texts_survive_a_table(tmp_path_factory, texts, delimiter):
    path = tmp_path_factory.mktemp("table") / "t.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    assert [document.text for document in read_all(path, "csv")] == texts


def test_only_plain_numbers_are_numbers():
    texts = ["12", "12.0", "-0.5", "007", "1,234", "1e5", "nan", "1" * 18, "TRUE", "7,5"]
    values = [12, 12, -0.5, "007", "1,234", "1e5", "nan", "1" * 18, True, 7.5]
    texts += ["1e+05", "7,15E+01", "2.5e-04", "1E+17"]
    values += [100_000, 71.5, 0.00025, "1E+17"]
    assert [repr(typed(text, ";")) for text in texts] == list(map(repr, values))


@pytest.mark.parametrize(("delimiter", "value"), [(",", 1.2), ("\t", 1.2), (";", "1.200")])
def test_a_point_among_semicolons_may_mark_thousands(tmp_path, delimiter, value):
    grades = MetadataTable(table(tmp_path, "id|words\na|1.200\n".replace("|", delimiter)))
    assert grades.values_for("a") == {"words": value}


@pytest.mark.parametrize(
    ("cell", "id", "path"),
    [
        ("7", "007", "007.docx"),
        ("12.0", "12", ""),
        ("Essay1.DOCX ", "essay1", ""),
        ("cafe\u0301", "café", ""),
        ("a\\essay1.docx", "essay1", "a/essay1.docx"),
    ],
)
def test_ids_match_as_people_write_them(tmp_path, cell, id, path):
    grades = MetadataTable(table(tmp_path, f"File,grade\n{cell},A\n"))
    assert grades.values_for(id, path) == {"grade": "A"}
    assert list(grades.warnings()) == []


def test_what_finds_no_partner_or_several_is_reported(tmp_path):
    path = workbook(tmp_path, Marks=[["id", "n"], ["07", 1], ["7", 2], ["x", 3], [None, 4]])
    grades = MetadataTable(path)
    assert [grades.values_for(id).get("n") for id in ("07", "007", "x", "x")] == [1, None, 3, 3]
    assert [line.removeprefix(f"{path}: ") for line in grades.warnings()] == [
        "1 document(s) have no row: 007.",
        "2 row(s) match no document: 7, line 5.",
        "1 row(s) match several documents: x.",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [("id,n\na,1\na,2\n", "t.csv:3: the id 'a'"), ("pupil,n\na,1\n", "are: pupil, n")],
)
def test_a_doubtful_table_of_metadata_is_refused(tmp_path, content, message):
    with pytest.raises(ConfigurationError, match=message):
        MetadataTable(table(tmp_path, content))
