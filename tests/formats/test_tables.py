"""Tables with a text in each row, and tables of metadata."""

import csv
import gzip
import logging
import zipfile
from datetime import datetime

import pytest
from document_support import read_all
from format_support import read, saved
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from discas.core.errors import ConfigurationError, InputError
from discas.core.reader_writer import ReadOptions
from discas.engine.config.descriptors import load_pipeline
from discas.engine.inputs.discovery import read_documents
from discas.formats.tables import grids
from discas.formats.tables.metadata import MetadataTable
from discas.formats.tables.values import ColumnType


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


def column(delimiter, cells):
    kind = ColumnType(delimiter)
    for cell in cells:
        kind.see(cell)
    return [kind.value(cell) for cell in cells]


@pytest.mark.parametrize(
    ("delimiter", "cells", "values"),
    [
        (",", "12 -0.5 1.234 1e+05 2.5e-04", [12, -0.5, 1.234, 100_000, 0.00025]),
        (",", "3.5 4.0", [3.5, 4]),
        (",", "0.850 1.200", [0.85, 1.2]),
        (";", "7,5 1,234 8 7,15E+01", [7.5, 1.234, 8, 71.5]),
        ("\t", "1.234 0.5", [1.234, 0.5]),
        (",", "TRUE false", [True, False]),
    ],
)
def test_a_column_of_plain_values_is_typed(delimiter, cells, values):
    assert list(map(repr, column(delimiter, cells.split()))) == list(map(repr, values))


@pytest.mark.parametrize(
    ("delimiter", "cells"),
    [
        *((",", each) for each in ("1.1 1.10", "1.10 1.11", "1.200", "1 1.0", "7 007", "7 NA")),
        *((",", each) for each in ("1,234", "1e5", "nan", "1" * 18, "0 -0", "true 1", "1E+17")),
        *(("\t", each) for each in ("1.200 950,5", "1.234 950", "1.5 2,5", "0." + "1234" * 5)),
        (";", "1,234"),
    ],
)
def test_a_column_that_would_lose_something_stays_text(delimiter, cells):
    assert column(delimiter, cells.split()) == cells.split()


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.from_regex(r"-?[01]{1,2}([.,][01]{1,3})?", fullmatch=True), unique=True),
    st.sampled_from(",;\t"),
)
def test_typing_never_merges_two_values(cells, delimiter):
    values = column(delimiter, cells)
    assert len(set(values)) == len(cells)
    assert len({isinstance(value, str) for value in values}) < 2


def test_a_column_is_typed_by_all_its_rows(tmp_path):
    path = table(tmp_path, "text,section\n" + "One.,1.1\n" * 500 + "Two.,1.10\n")
    assert {about["section"] for _, _, about in rows(path)} == {"1.1", "1.10"}


def test_a_column_without_a_name_is_kept(tmp_path):
    expected = [("t-1", "One.", {"column 1": 5, "column 3": "A"})]
    assert rows(table(tmp_path, ",text,\n5,One.,A\n")) == expected
    assert rows(workbook(tmp_path, Only=[[None, "text"], [5, "One.", "A"]])) == expected


@pytest.mark.parametrize("last", ["9,été".encode("cp1252"), b'9,"Open', b"9,One, two"])
def test_a_table_is_read_whole_or_refused(tmp_path, last):
    path = table(tmp_path, b"id,text\n" + b"1,One.\n" * 500 + last)
    with pytest.raises(InputError, match=r"t\.csv:502: "):
        next(read_documents([path], ReadOptions()))


STRAY = ['"Best phone ever', "I sent it back.", 'It says 6"', "Fine."]


def script_written(folder, texts, name="t.tsv"):
    lines = (f"{number}\t{text}\t5\n" for number, text in enumerate(texts))
    return table(folder, "id\ttext\tstars\n" + "".join(lines), name)


def test_stray_quotes_merge_no_rows_and_the_other_reading_is_named(tmp_path, caplog):
    path = script_written(tmp_path, STRAY)
    assert [text for _, text, _ in rows(path)] == STRAY
    assert "t.tsv:2: " in caplog.text and "reader.quotes=true" in caplog.text
    assert len(rows(path, "reader.quotes=true")) == 2


@pytest.mark.parametrize(
    "texts", [['"Open', "Two."], ['"Best phone ever"', "Two."], ['"Yes, no"', 'A 6" screen']]
)
def test_the_quotes_that_a_script_wrote_are_text(tmp_path, caplog, texts):
    assert [text for _, text, _ in rows(script_written(tmp_path, texts))] == texts
    assert not caplog.text


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
def test_the_quotes_that_a_spreadsheet_wrote_are_not(tmp_path, caplog, quoting):
    texts = ["One.\n\n\tIndented.", 'Say "no".', " Plain", "A\tB"]
    with (path := tmp_path / "t.tsv").open("w", newline="") as file:
        csv.writer(file, "excel-tab", quoting=quoting).writerows(
            [("id", "text"), *enumerate(texts)]
        )
    assert [text for _, text, _ in rows(path)] == texts
    assert not caplog.text


def test_a_long_cell_that_is_never_closed_is_not_torn_into_rows(tmp_path):
    with pytest.raises(InputError, match=r"t\.tsv:2: the quotation marks.*reader\.quotes"):
        rows(table(tmp_path, 'id\ttext\n1\t"One.\nTwo.\n2\tThree.\n', "t.tsv"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_table_that_excel_saved_as_text(tmp_path, encoding):
    content = 'id\ttext\tmark\r\n007\t"""Yes,"" I said; no."\t7,5\r\n8\tTwo.\t\r\n'.encode(encoding)
    assert rows(table(tmp_path, content, "t.txt")) == EXPECTED
    assert rows(table(tmp_path, gzip.compress(content), "u.txt.gz")) == EXPECTED


def test_a_table_saved_as_text_is_never_prose_for_want_of_the_column(tmp_path):
    path = table(tmp_path, "pupil\tessay\np1\tOne, two.\np2\tThree.\n", "t.txt")
    with pytest.raises(InputError, match=r"are: pupil, essay.*--from text"):
        rows(path)
    assert [text for _, text, _ in rows(path, "reader.text=essay")] == ["One, two.", "Three."]
    [prose] = read_documents([path], ReadOptions(), "text")
    assert "--from tsv" in prose.notices[0]


@pytest.mark.parametrize(
    "text",
    [
        "\tI left.\n\tIt rained.\n",
        "Anna:\tI left.\nBen:\tWhy?\n",
        "Anna\tWell\nBen\tWhy?\nAnna\tIt rained.\n",
        "1\tOne\n2\tTwo\n",
        "Name\tAnna\nClass\tSeven\n\nI left.\n",
        "A text, then.\nAnd one, too.\n",
    ],
)
def test_prose_may_have_tabs(tmp_path, text):
    assert rows(table(tmp_path, text, "t.txt")) == [("t", text, {})]


def rewritten(path, change):
    with zipfile.ZipFile(path) as old:
        parts = {name: change(old.read(name).decode()) for name in old.namelist()}
    with zipfile.ZipFile(path, "w") as new:
        for name, part in parts.items():
            new.writestr(name, part)
    return path


def as_strict(part):
    for name in ("spreadsheetml", "officeDocument", "drawingml"):
        old = f"http://schemas.openxmlformats.org/{name}/2006/"
        part = part.replace(old, f"http://purl.oclc.org/ooxml/{name}/")
    return part


@pytest.mark.parametrize("change", [str, as_strict])
def test_a_workbook_s_escapes_and_error_cells(tmp_path, caplog, change):
    escaped = "One_x000B_two_x000d_ _xD83C__xDF09_ _x005F_x0041_"
    sheet = [["text", "n"], [escaped, "#N/A"], ["#NAME?", 1], ["=A2", 2], ["Five.", 3]]
    assert rows(rewritten(workbook(tmp_path, Only=sheet), change)) == [
        ("t-1", "One\x0btwo\r 🌉 _x0041_", {}),
        ("t-4", "Five.", {"n": 3}),
    ]
    assert "left out 2 row(s) whose text is an error value (#NAME?; a formula" in caplog.text
    assert "empty cells in 1 row(s) (#N/A): row 2." in caplog.text


def test_a_long_table_says_how_far_it_is(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(grids, "_QUIET_SECONDS", 0)
    with caplog.at_level(logging.INFO, "discas"):
        next(read_documents([workbook(tmp_path, Only=[["text"], ["A."], ["B."]])], ReadOptions()))
    assert "Reading t.xlsx: 2 rows so far." in caplog.text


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


def test_a_row_of_units_or_totals_does_not_turn_numbers_into_text(tmp_path):
    path = saved(tmp_path / "t.csv", "id,text,score\n,,points\na,One.,1.5\nb,,2\nTotal,,3.50\n")
    assert [d.metadata["score"] for d in read(path)] == ["points", 1.5, 2, "3.50"]


@pytest.mark.parametrize("suffix", [".json", ".jsonl"])
@pytest.mark.parametrize("layout", ["{}\n{}\n", "[{}, {}]", "[\n  {},\n  {}\n]\n"])
def test_records_in_json_are_read_under_either_extension(tmp_path, layout, suffix):
    content = layout.format('{"id": "a", "text": "One."}', '{"id": "b", "text": "Two."}')
    documents = read(saved(tmp_path / f"t{suffix}", content))
    assert [(d.id, d.text) for d in documents] == [("a", "One."), ("b", "Two.")]


def test_a_hidden_sheet_of_texts_is_named_and_not_read(tmp_path, caplog):
    book = Workbook()
    for sheet, text in ((book.active, "Shown."), (book.create_sheet("Draft"), "Hidden.")):
        sheet.append(["text"])
        sheet.append([text])
    book["Draft"].sheet_state = "hidden"
    book.save(tmp_path / "t.xlsx")
    assert [document.text for document in read(tmp_path / "t.xlsx")] == ["Shown."]
    assert "hidden sheet(s) Draft" in caplog.text
