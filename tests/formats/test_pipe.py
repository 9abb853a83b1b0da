import pytest
from format_support import bare_relations, read, saved

from discas.core.errors import InputError
from discas.core.layers.relations import RELATIONS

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


def test_a_document_without_relations_is_annotated_all_the_same(tmp_path):
    assert parse(tmp_path, "").marked_layers == list(RELATIONS.names)
    assert parse(tmp_path, "", gold=False).marked_layers == []


def test_the_treebanks_folders(tmp_path):
    saved(tmp_path / "gold" / "00" / "note_1", line())
    saved(tmp_path / "raw" / "00" / "note_1", TEXT)
    assert [(d.id, len(d.relations)) for d in read(tmp_path)] == [("note_1", 1)]


def test_a_missing_text_is_named(tmp_path):
    with pytest.raises(InputError, match=r"beside the file as note\.txt"):
        read(saved(tmp_path / "note.pipe", line()))


def marked(text, counted):
    """A line for the `because` of a text, with offsets into the text as a tool counted it."""
    row = [""] * 34
    row[0], row[8] = "Explicit", "Contingency.Cause.Reason"
    for column, part in zip((14, 1, 20), text, strict=True):
        row[column] = f"{counted.index(part)}..{counted.index(part) + len(part)}"
    return "|".join(row) + "\n"


ENGLISH = ("We left", "because", "it rained")
CHINESE = ("我们走了", "因为", "下雨了")
BODY = "We left\nbecause it rained."


@pytest.mark.parametrize(
    ("parts", "saved_as", "counted_as"),
    [
        (ENGLISH, "\ufeff" + BODY, "\ufeff" + BODY),
        (ENGLISH, "\ufeff" + BODY, BODY),
        (ENGLISH, BODY, "\ufeff" + BODY),
        (ENGLISH, "Rain\r\n\r\nWe left\r\nbecause it rained.", "Rain\n\n" + BODY),
        (ENGLISH, "Rain\r\n\r\n" + BODY, "Rain\r\n\r\n" + BODY),
        (ENGLISH, "Rain\n\n" + BODY, "Rain\r\n\r\nWe left\r\nbecause it rained."),
        (ENGLISH, "\ufeff\U0001f327\U0001f327\r\n" + BODY, "\ufeff____\n" + BODY),
        (ENGLISH, "E\u0301te\u0301. " + BODY, "Été. " + BODY),
        (CHINESE, "雨\r\n我们走了\uff0c因为下雨了。", "雨\n我们走了\uff0c因为下雨了。"),
    ],
)
def test_offsets_are_counted_so_that_spans_fall_on_words(tmp_path, parts, saved_as, counted_as):
    document = parse(tmp_path, marked(parts, counted_as), saved_as)
    arg1, connective, arg2 = (part.replace(" ", "") for part in parts)
    assert [found[1:4] for found in bare_relations(document)] == [(connective, arg1, arg2)]
    assert (document.text, document.notices) == (saved_as.removeprefix("\ufeff"), [])


def test_offsets_that_fit_in_no_way_are_refused(tmp_path):
    text = "Yesterday everybody departed because thunderstorms approached."
    with pytest.raises(InputError, match=r"note\.pipe:1: \d of the 6 span edges fall inside words"):
        parse(tmp_path, marked(ENGLISH, "... " + BODY), text)
    with pytest.raises(InputError, match=r"note\.pipe: most connectives are not where"):
        parse(tmp_path, line() + line(arg2="27..36"), TEXT.replace("because", "whereas"))


def test_a_connective_that_is_a_suffix_is_read_with_a_notice(tmp_path):
    text = "Eve gelince yemek yedik."
    document = parse(tmp_path, marked(("yemek yedik", "ince", "Eve gel"), text), text)
    assert bare_relations(document)[0][1:4] == ("ince", "yemekyedik", "Evegel")
    assert "2 of the 6 span edges fall inside words" in document.notices[0]


def test_the_folders_of_the_pdtb_annotator(tmp_path):
    rejected = line(arg2="27..36").split("|")
    rejected[27] = "Rejected"
    saved(tmp_path / "ann" / "adjudication_groups.xml", "<groups/>")
    saved(
        tmp_path / "ann" / "01" / "talk.txt", line().replace("\n", "|a|b|c\n") + "|".join(rejected)
    )
    saved(tmp_path / "raw" / "01" / "talk.txt", TEXT)
    [document] = read(tmp_path)
    assert [found[1:4] for found in bare_relations(document)] == [("because", "Weleft", "itrained")]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ("Explicit|8..15\n", "34 columns"),
        ("Explicit|00|03" + "|" * 45 + "\n", "PDTB-2"),
        (line("Explict"), "Did you mean 'Explicit'"),
        (line(arg2="16-25"), "'16-25' is not a span"),
        (line(arg2="16..99"), "ends past the raw text"),
    ],
)
def test_a_malformed_line_is_named(tmp_path, bad, message):
    with pytest.raises(InputError, match=f"note.pipe:2: .*{message}"):
        parse(tmp_path, line() + bad)
