import pytest
from format_support import edu_texts, read, saved, write
from support import bridge, tokenised

from discas.core.errors import InputError
from discas.core.values import Edu

RS3 = """<rst><header><relations>
<rel name="elaboration" type="rst"/><rel name="same-unit" type="multinuc"/></relations></header>
<body><segment id="1" parent="10" relname="span">The bridge ,</segment>
<segment id="2" parent="1" relname="elaboration">which is old ,</segment>
<segment id="3" parent="11" relname="same-unit">shakes &amp; sways</segment>
<segment id="4" parent="11" relname="circumstance">when trucks pass .</segment>
<group id="10" type="span" parent="11" relname="same-unit"/>
<group id="11" type="multinuc" parent="12" relname="span"/><group id="12" type="span"/>
</body></rst>"""
RSD = "".join(
    f"{number}\t{text}\t0\t_\t_\t_\t{head}\t{relation}\t_\t_\r\n"
    for number, text, head, relation in [
        (1, "The bridge ,", 0, "ROOT"),
        (2, "which is old ,", 1, "elaboration_r"),
        (3, "shakes & sways", 1, "same-unit_m"),
        (4, "when trucks pass .", 1, "circumstance_r"),
    ]
)


@pytest.mark.parametrize(("name", "content"), [("a.rs3", RS3), ("a.rs4", RS3), ("a.rsd", RSD)])
def test_same_unit_joins_segments(tmp_path, name, content):
    path = saved(tmp_path / name, "\ufeff" + content)
    [document] = read(path)
    assert edu_texts(document) == [
        "The bridge , which is old , shakes & sways",
        "which is old ,",
        "when trucks pass .",
    ]
    assert [edu.label for edu in document.edus] == ["ROOT", "elaboration", "circumstance"]
    assert read(path, gold=False)[0].tokens == ()


def test_parents_that_go_round_in_a_circle_end(tmp_path):
    circle = RS3.replace('id="12" type="span"', 'id="12" type="span" parent="10" relname="span"')
    assert len(read(saved(tmp_path / "a.rs3", circle))[0].edus) == 3


def test_rs3_has_flat_segments_and_says_so(tmp_path):
    assert "the nesting of EDUs (each part becomes a segment)" in write([bridge()], tmp_path, "rs3")
    parts = ["The bridge,", "which is old,", "shakes", "when trucks pass."]
    assert edu_texts(read(tmp_path)[0]) == parts


def test_rs3_of_sentences_with_markup_and_control_characters(tmp_path):
    write([tokenised("A <b> & c\x01. Next.")], tmp_path, "rs3")
    assert edu_texts(read(tmp_path)[0]) == ["A <b> & c\ufffd.", "Next."]


def test_brackets_nest_and_escape(tmp_path):
    document = tokenised("A [1], old, falls\\ down")
    document.edus = [Edu(0, 9), Edu(5, 7), Edu(9, 10)]
    write([document], tmp_path, "brackets")
    assert (tmp_path / "note.brackets").read_bytes() == rb"[A \[1\], [old,] falls\\] [down]"
    [back] = read(tmp_path)
    assert (back.text, edu_texts(back)) == (document.text, edu_texts(document))


def test_a_bracket_cuts_a_word(tmp_path):
    [document] = read(saved(tmp_path / "a.txt", "[ rain][fall ] []"), reader="brackets")
    assert edu_texts(document) == ["rain", "fall"]
    assert document.notices == ["left out the brackets that hold no word."]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.brackets", "[a]\n[b [c]", r":2: the \[ in column 1 is never closed"),
        ("a.brackets", "[a]\nb]", r":2: the \] in column 2 closes no EDU"),
        ("a.rsd", RSD + "5\tmore\n", ":5: a line needs 10 columns"),
        ("a.rsd", RSD.replace("1\tsame", "9\tsame"), ":3: the head .* is '9'"),
        ("a.rs3", RS3.replace('parent="1"', 'parent="9"'), ":4: the parent '9'"),
        ("a.rs3", RS3.replace("&amp;", "&"), ":5: not well-formed"),
        ("a.rs3", "<html/>", ": an RST file needs <body>"),
    ],
)
def test_faults_are_named(tmp_path, name, content, message):
    with pytest.raises(InputError, match=name + message):
        read(saved(tmp_path / name, content))
