"""From the lines of a PDF file back to its prose."""

import pytest
from document_support import at, column, pdf, read

from discas.core import limits
from discas.core.errors import InputError

PICTURE = "BI /W 1 /H 1 /CS /G /BPC 8 ID x EI"
FIRST = ["The old bridge shakes when", "trucks pass over it, so the", "council has closed it until"]
SECOND = [
    "the builders have come back",
    "from their holiday and have",
    "put in a new beam of steel.",
]
BOTH = " ".join(FIRST + SECOND)


def text(folder, *pages):
    return read(folder, "a.pdf", pdf(*pages)).text


def test_a_sentence_runs_past_heads_and_page_numbers(tmp_path):
    pages = [
        at(72, 740, f"Town news, part {n}") + column(*lines) + at(300, 60, f"Page {n} of 2")
        for n, lines in enumerate([FIRST, SECOND], 1)
    ]
    document = read(tmp_path, "a.pdf", pdf(*pages))
    assert document.text == BOTH
    assert document.metadata == {"path": "a.pdf", "title": "The bridge", "created": "2020-03-04"}


def test_a_head_may_touch_the_text(tmp_path):
    pages = [
        [f"it shook on {day} in {month} and" for day in "ABCDEFG"] for month in ("May", "June")
    ]
    found = text(tmp_path, *(column("The town's news", *lines) for lines in pages))
    assert found == " ".join(pages[0] + pages[1])


def test_a_refrain_is_no_head(tmp_path):
    pages = [
        column("Heave ho.", "", line, "", "Heave ho.", "", end)
        for line, end in zip(FIRST, SECOND, strict=True)
    ]
    assert text(tmp_path, *pages).count("Heave ho.") == 6


def test_lines_that_differ_in_a_number_are_no_heads(tmp_path):
    pages = [[f"It shook on day {n}{page} because it is old." for n in range(9)] for page in "123"]
    found = text(tmp_path, *(column(*lines, y=760) for lines in pages))
    assert found == " ".join(line for lines in pages for line in lines)


def test_columns_are_read_one_after_the_other(tmp_path):
    title = at(150, 730, "What became of the bridge", 16)
    by_column = column(*FIRST) + column(*SECOND, x=260)
    by_row = "".join(
        at(72, 700 - 12 * row, left) + at(260, 700 - 12 * row, right)
        for row, (left, right) in enumerate(zip(FIRST, SECOND, strict=True))
    )
    for page in (by_column, by_row):
        assert text(tmp_path, title + page) == f"What became of the bridge\n\n{BOTH}"


def test_broken_words_and_ligatures_are_mended(tmp_path):
    lines = ["The \x01rst beam bent be-", "cause a well-", "known, rust-red and rust-", "red bolt"]
    expected = "The first beam bent because a well-known, rust-red and rust-red bolt"
    assert text(tmp_path, column(*lines)) == expected


def test_paragraphs_show_by_space_indent_or_marker(tmp_path):
    page = column(*FIRST, *SECOND) + at(90, 628, "Nobody minds the closure")
    page += column("at all.", "Two things are still needed:", "1. paint", "2. time", y=616)
    page += column("A heading", "", "The end", y=556)
    assert text(tmp_path, page).split("\n\n") == [
        BOTH,
        "Nobody minds the closure at all.",
        "Two things are still needed:",
        *["paint", "time", "A heading", "The end"],
    ]


@pytest.mark.parametrize("size", [8, 10])
def test_footnotes_and_watermarks_interrupt_no_sentence(tmp_path, size):
    first = (
        column(*FIRST) + at(234, 680, "1", 6) + at(72, 103, "1", 5) + at(76, 100, "In May.", size)
    )
    first += "BT /F 40 Tf .7 .7 -.7 .7 200 300 Tm (DRAFT) Tj ET"
    assert text(tmp_path, first, column(*SECOND)) == f"{BOTH}\n\nIn May."


def test_a_scanned_page_among_others_is_reported(tmp_path):
    (notice,) = read(tmp_path, "a.pdf", pdf(column(*FIRST), PICTURE)).notices
    assert "page 2" in notice


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pdf(PICTURE + "\n" + at(300, 40, "1")), "a scan.*OCR"),
        (pdf(column(*FIRST), trailer=LOCK), "encrypted.*password"),
        (pdf(column(*FIRST))[:100], "damaged"),
        (pdf("", "", ""), "limit of 2 pages"),
    ],
    ids=["scan", "encrypted", "damaged", "long"],
)
def test_a_bad_file_gets_advice(tmp_path, monkeypatch, content, message):
    monkeypatch.setattr(limits, "MAX_PDF_PAGES", 2)
    with pytest.raises(InputError, match=message):
        read(tmp_path, "a.pdf", content)
