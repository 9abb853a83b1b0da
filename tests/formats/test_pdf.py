"""From the lines of a PDF file back to its prose."""

import re
from pathlib import Path
from random import Random

import pytest
from document_support import at, column, outline, pdf, read, read_all, read_with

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


LONG = [f"{a} {b}" for a, b in zip(FIRST, SECOND, strict=True)]
PROSE = " ".join(LONG)


@pytest.mark.parametrize(
    ("x", "step"), [(50, 1), (420, 1), (50, 5)], ids=["left", "right", "fifth"]
)
def test_line_numbers_are_left_out(tmp_path, x, step):
    lines = [f"the bridge shook on the {n}th day of the cold month and so" for n in range(10, 25)]
    page = "".join(
        (at(x, 700 - 12 * row, str(row + 1)) if (row + 1) % step == 0 else "")
        + at(72, 700 - 12 * row, line)
        for row, line in enumerate(lines)
    )
    assert text(tmp_path, page) == " ".join(lines)


def test_years_and_figures_beside_the_text_are_no_line_numbers(tmp_path):
    page = "".join(
        at(30, 700 - 12 * row, str(2001 + row))
        + at(72, 700 - 12 * row, line)
        + at(450, 700 - 12 * row, figure)
        for row, (line, figure) in enumerate(zip(LONG, ["14", "9", "30"], strict=True))
    )
    assert re.findall(r"\d+", text(tmp_path, page)) == ["2001", "14", "2002", "9", "2003", "30"]


@pytest.mark.parametrize("start", ["14 Welsh", "3. Mai", "- or so", "(2) more"])
def test_a_number_or_dash_at_a_line_start_stays(tmp_path, start):
    lines = ["They closed it for good and all on the", f"{start} builders said, and went home."]
    small = at(72, 112, lines[0], 8) + at(72, 102, lines[1], 8)
    assert text(tmp_path, column(*LONG) + small) == f"{PROSE}\n\n{' '.join(lines)}"


def test_a_margin_has_headings_and_notes(tmp_path):
    page = at(20, 700, "Damage") + column(*LONG) + at(440, 688, "Seen in May.", 8)
    document = read(tmp_path, "a.pdf", pdf(page))
    assert document.text == f"Damage\n\n{PROSE}\n\nSeen in May."
    assert outline(document) == [("note", 0, "Seen in May.")]


def test_headings_items_and_notes_are_the_structure(tmp_path):
    page = at(72, 760, "Bridges", 18) + at(72, 725, "The old one", 14) + column(*LONG)
    page += at(402, 680, "1", 6) + column("• paint", "• time", y=650) + at(96, 626, "• a week")
    page += at(72, 100, "1 Said in May, when", 8) + at(72, 90, "2 men came.", 8)
    assert outline(read(tmp_path, "a.pdf", pdf(page))) == [
        ("heading", 1, "Bridges"),
        ("heading", 2, "The old one"),
        *[("item", 1, "paint"), ("item", 1, "time"), ("item", 2, "a week")],
        ("note", 0, "Said in May, when 2 men came."),
    ]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("It has 40 m", " of deck.", "It has 40 m² of deck."),
        ("It bears 10", " tons.", "It bears 10² tons."),
        ("It fell.", " We left.", "It fell. We left."),
        ("It fell ", ", so we left.", "It fell, so we left."),
        ("We used ", "H for it.", "We used ²H for it."),
    ],
)
def test_a_raised_number_is_a_mark_or_text(tmp_path, before, after, expected):
    x = 72 + 6 * len(before)
    page = at(72, 700, before) + at(x, 704, "2", 6) + at(x + 3.6, 700, after)
    assert text(tmp_path, page) == expected


@pytest.mark.parametrize(
    ("initial", "rest", "expected"),
    [("I", "t was", "It was"), ("A", "small", "A small"), ("W", "e saw", "We saw")],
)
def test_a_drop_capital_drawn_last_joins_its_line(tmp_path, initial, rest, expected):
    lines = ["thing that the wind took and", "carried to the river that day."]
    page = column(f"{rest} {lines[0]}", lines[1], x=92) + at(72, 688, initial, 30)
    assert text(tmp_path, page) == f"{expected} {' '.join(lines)}"


def test_accents_find_their_letters_and_others_stay(tmp_path):
    page = at(72, 700, "Wahrend Francois ^ lit `ici`") + at(78, 700, "¨") + at(144, 700, "¸")
    assert text(tmp_path, page) == "Während François ^ lit `ici`"


def test_a_sentence_runs_past_a_table_and_a_figure(tmp_path):
    first = column(*FIRST) + at(72, 600, "Figure 1: The bridge.")
    second = column("oak   3", "elm   4", "", "Table 1: Beams", x=100) + column(*SECOND, y=600)
    found = text(tmp_path, first, second)
    assert found == f"{BOTH}\n\nFigure 1: The bridge.\n\noak 3 elm 4\n\nTable 1: Beams"


def test_a_table_of_contents_is_left_out(tmp_path):
    contents = column(*(f"{name} . . . . . . . . 2" for name in ("Oak", "Elm", "Ash")))
    assert text(tmp_path, contents, column(*LONG)) == PROSE


def test_text_at_an_angle_is_reported(tmp_path):
    sideways = f"BT /F 10 Tf 0 1 -1 0 500 100 Tm ({LONG[0]} {LONG[1]}) Tj ET"
    (notice,) = read(tmp_path, "a.pdf", pdf(column(*LONG) + sideways)).notices
    assert "at an angle" in notice


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("tex-bitmap-fonts.pdf", "Dvořák a fini l’œuvre, même si l’office était fermé à Noël."),
        ("tex-accents.pdf", "Dvořák a fini l’œuvre, même si l’office était fermé à Noël."),
        ("browser-arabic.pdf", "لا أحد جاء في عام 2019 (كما قال المعلم) لأن برنامج Word مغلق."),
    ],
)
def test_files_that_real_programs_made(name, expected):
    (document,) = read_all(Path(__file__).with_name("documents") / name)
    assert (document.text, document.notices) == (expected, [])


def test_no_layout_crashes_the_reader_or_leaves_a_trace_of_it():
    random = Random(0)
    pieces = [*LONG, *"123*AI´•-²x", "a)", "2.", "be-", "...", "Table 1:", "It fell."]
    for _ in range(150):
        pages = [
            "".join(
                at(
                    random.choice([20, 72, 78, 120, 402, 450]),
                    y + random.choice([0, 0, 4]),
                    random.choice(pieces),
                    random.choice([6, 8, 10, 10, 30]),
                )
                for y in sorted(random.choices([760, 700, 688, 676, 100, 90], k=10), reverse=True)
            )
            for _ in range(2)
        ]
        found = read_with("pdf", "a.pdf", pdf(*pages)).text
        assert found and not re.search("[\0\ue000\ue001]", found)
