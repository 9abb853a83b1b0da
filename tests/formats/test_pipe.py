import pytest
from format_support import bare_relations, read, saved

from discas.core.errors import InputError

TEXT = "We left\nbecause it rained. It poured."


def line(kind="Explicit", connective="8..15", sense="Contingency.Cause.Reason", arg2="16..25"):
    row = [""] * 34
    row[0], row[1], row[7], row[8], row[14], row[20] = (
        kind,
        connective,
        "because",
        sense,
        "0..7",
        arg2,
    )
    return "|".join(row) + "\n"


def parse(tmp_path, pipes, text=TEXT, **options):
    saved(tmp_path / "note.txt", text)
    saved(tmp_path / "note.pipe", pipes)
    [document] = read(tmp_path, **options)
    return document


def test_senses_are_merged_and_norel_is_dropped(tmp_path):
    pipes = line() + line(sense="temporal.synchronous ") + "\r\n" + line("NoRel", "", "")
    senses = ("Contingency.Cause.Reason", "Temporal.Synchronous")
    assert bare_relations(parse(tmp_path, pipes + line("Implicit", "", "NoRel"))) == [
        ("Explicit", "because", "Weleft", "itrained", senses, "")
    ]


def test_a_relation_that_lacks_a_part_is_left_out_with_a_notice(tmp_path):
    document = parse(tmp_path, line() + line(connective="") + line(arg2=""))
    assert len(document.relations) == 1
    assert "left out 2 of the relations" in document.notices[0]


def test_without_gold_there_is_only_the_text(tmp_path):
    document = parse(tmp_path, line(), gold=False)
    assert (document.text, document.tokens, document.relations) == (TEXT, (), ())


def test_the_treebanks_folders(tmp_path):
    saved(tmp_path / "gold" / "00" / "note_1", line())
    saved(tmp_path / "raw" / "00" / "note_1", TEXT)
    assert [(d.id, len(d.relations)) for d in read(tmp_path)] == [("note_1", 1)]


def test_a_missing_text_is_named(tmp_path):
    with pytest.raises(InputError, match=r"beside the file as note\.txt"):
        read(saved(tmp_path / "note.pipe", line()))


def test_a_text_whose_offsets_have_moved_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"note\.txt: most connectives are not where"):
        parse(tmp_path, line() + line(arg2="27..36"), TEXT.replace("\n", "\r\n"))


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ("Explicit|8..15\n", "34 columns"),
        (line("Explict"), "Did you mean 'Explicit'"),
        (line(arg2="16-25"), "'16-25' is not a span"),
        (line(arg2="16..99"), "ends past the raw text"),
    ],
)
def test_a_malformed_line_is_named(tmp_path, bad, message):
    with pytest.raises(InputError, match=f"note.pipe:2: .*{message}"):
        parse(tmp_path, line() + bad)
