"""What Word and OpenDocument files hold besides plain paragraphs."""

import pytest
from document_support import OFFICE, WORD, docx, odt, outline, paragraph, read_with, run, zipped

MATH = f'xmlns:m="{OFFICE}/officeDocument/2006/math"'
LINKS = f'xmlns:r="{OFFICE}/officeDocument/2006/relationships"'


def word(*blocks, **parts):
    return read_with("docx", "a.docx", docx(*blocks, **parts))


def styled(text, style):
    return paragraph(text, properties=f'<w:pStyle w:val="{style}"/>')


def style(id, name, content=""):
    return f'<w:style w:styleId="{id}"><w:name w:val="{name}"/>{content}</w:style>'


def lines(*texts):
    return paragraph("<w:r><w:br/></w:r>".join(map(run, texts)))


def embedding(pointer, name, content):
    return zipped(
        {
            "word/document.xml": f"<w:document {WORD} {LINKS}><w:body>{paragraph('Before.')}"
            f"{pointer}{paragraph('After.')}</w:body></w:document>",
            "word/_rels/document.xml.rels": f'<Rs><R Id="a" Type="x" Target="/{name}"/></Rs>',
            name: content,
        }
    )


def test_word_gives_headings_items_and_notes():
    listed = '<w:numPr><w:ilvl w:val="{}"/><w:numId w:val="{}"/></w:numPr>'
    long = "It goes on and on. " * 20
    document = word(
        styled("Bridges", "berschrift1"),
        styled("Old ones", "Own"),
        paragraph("Loose", properties='<w:outlineLvl w:val="2"/>'),
        styled(long, "berschrift1"),
        styled("Paint", "Bullet"),
        paragraph(
            "Red", '<w:r><w:footnoteReference w:id="2"/></w:r>', properties=listed.format(1, 4)
        ),
        paragraph("No item", properties='<w:pStyle w:val="Bullet"/>' + listed.format(0, 0)),
        footnotes=f'<w:footnote w:id="2">{paragraph("One.")}{paragraph("Two.")}</w:footnote>',
        styles=style("berschrift1", "heading 1")
        + style("H2", "heading 2")
        + style("Own", "Mine", '<w:basedOn w:val="H2"/>')
        + style("Bullet", "List Bullet", f"<w:pPr>{listed.format(0, 3)}</w:pPr>"),
    )
    assert long.strip() in document.text
    assert outline(document) == [
        ("heading", 1, "Bridges"),
        ("heading", 2, "Old ones"),
        ("heading", 3, "Loose"),
        ("item", 1, "Paint"),
        ("item", 2, "Red"),
        ("note", 0, "One.\n\nTwo."),
    ]


def test_hidden_text_follows_the_styles():
    document = word(
        styled("Gone", "Child"),
        paragraph(
            "Gone", run("Shown", '<w:vanish w:val="0"/>'), properties='<w:pStyle w:val="H"/>'
        ),
        paragraph("10", run("3", '<w:vertAlign w:val="superscript"/>')),
        "<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>"
        f"<w:sdtContent>{paragraph('Click here')}</w:sdtContent></w:sdt>",
        styles=style("H", "H", "<w:rPr><w:vanish/></w:rPr>")
        + style("Child", "C", '<w:basedOn w:val="H"/>')
        + style("Loop", "L", '<w:basedOn w:val="Loop"/>'),
    )
    assert document.text == "Shown\n\n10³"


def test_a_deleted_mark_joins_no_cells():
    last = paragraph("Left", properties="<w:rPr><w:del/></w:rPr>")
    merged = f"<w:tcPr><w:vMerge/></w:tcPr>{paragraph('Below')}"
    rows = f"<w:tr><w:tc>{last}</w:tc><w:tc>{paragraph('Right')}</w:tc></w:tr>"
    rows += f"<w:tr><w:tc>{merged}</w:tc></w:tr>"
    rows += f"<w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('Gone')}</w:tc></w:tr>"
    assert word(f"<w:tbl>{rows}</w:tbl>").text == "Left\n\nRight\n\nBelow"


def test_any_shape_gives_its_text_once():
    box = "<w:txbxContent>{}</w:txbxContent>".format
    inner = f"<w:r><w:pict><v:polyline>{box(paragraph('Inner'))}</v:polyline></w:pict></w:r>"
    modern = f"<w:drawing><shape>{box(paragraph('Outer', inner))}</shape></w:drawing>"
    document = word(
        paragraph(
            "One",
            f"<w:r><mc:AlternateContent><mc:Choice>{modern}</mc:Choice></mc:AlternateContent></w:r>",
            '<w:r><w:pict><v:shape><v:textpath string="Art"/></v:shape></w:pict></w:r>',
            " line.",
        )
    )
    assert document.text == "One line.\n\nOuter\n\nInner\n\nArt"


MHT = (
    "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n--b\nContent-Type: "
    "text/html; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n<p>Caf=C3=A9.\n--b--"
)
CHUNK = '<w:altChunk r:id="a"/>'


@pytest.mark.parametrize(
    ("pointer", "name", "content"),
    [
        (CHUNK, "word/a.mht", MHT),
        (CHUNK, "word/a.txt", "Café.".encode("utf-16")),
        (CHUNK, "afchunk.dat", docx(paragraph("Café."))),
        (
            '<w:p><w:r><w:drawing><relIds r:dm="a"/></w:drawing></w:r></w:p>',
            "word/d.xml",
            "<d><t><p><r><t>Café.</t></r></p></t></d>",
        ),
    ],
    ids=["web archive", "text", "Word", "SmartArt"],
)
def test_embedded_parts_are_read_in_their_place(pointer, name, content):
    document = read_with("docx", "a.docx", embedding(pointer, name, content))
    assert (document.text, document.notices) == ("Before.\n\nCafé.\n\nAfter.", [])


def test_what_word_shows_and_the_text_lacks_is_named():
    x = "<m:r><m:t>x</m:t></m:r>"
    document = word(
        paragraph("If ", f"<m:oMath {MATH}>{x}</m:oMath><m:oMath {MATH}><m:f>{x}</m:f></m:oMath>"),
        paragraph(f"<w:novelty>{run('Lost')}</w:novelty>", '<w:permStart w:id="1"/>'),
    )
    assert document.text == "If x"
    assert document.notices == [
        "left out, since they cannot be read: 1 equation(s), 1 passage(s) in <novelty>."
    ]
    (notice,) = read_with("docx", "a.docx", embedding(CHUNK, "a.rtf", r"{\rtf1 Lost}")).notices
    assert "1 embedded part" in notice


TALK = [
    ("Ana Ruiz", "We left"),
    ("Ana Ruiz", "because it rained."),
    ("Lee, Ben (Guest)", "Did it?"),
]
TRANSCRIPTS = {
    "old Teams": [lines(f"0:0:{n}.0 --> 0:0:{n}.9", *cue) for n, cue in enumerate(TALK)],
    "old Teams, in paragraphs": [
        paragraph(line) for cue in TALK for line in ("00:00:01.000 --> 00:00:02.000", *cue)
    ],
    "new Teams": [
        *map(paragraph, ["Weekly meeting", "May 3, 2024, 9:00AM", "12m 5s"]),
        paragraph("Ana Ruiz started transcription"),
        *(lines("", f"{name}   0:0{n}", text) for n, (name, text) in enumerate(TALK)),
        paragraph("Ana Ruiz stopped transcription"),
    ],
    "Zoom": [lines(f"[{name}] 09:00:0{n}", text) for n, (name, text) in enumerate(TALK)],
}


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_a_transcript_gives_turns(name):
    document = word(*TRANSCRIPTS[name])
    assert document.text == "We left because it rained.\n\nDid it?"
    assert [block.speaker for block in document.structure] == ["Ana Ruiz", "Lee, Ben (Guest)"]


def test_an_agenda_is_no_transcript():
    texts = ["Welcome\t9:00", "We meet in the hall.", "Lunch\t12:30", "Bring your own."]
    document = word(*map(paragraph, texts))
    assert (document.text, document.structure) == ("\n\n".join(texts).replace("\t", " "), ())


def test_a_typed_interview_keeps_its_names_and_gets_turns():
    texts = ["Date: 3 May", "I: Why?", "P1: It rained.", "So we left.", "I: And then?", "P1: Home."]
    assert outline(word(*map(paragraph, texts))) == [
        ("turn", "I", "I: Why?"),
        ("turn", "P1", "P1: It rained.\n\nSo we left."),
        ("turn", "I", "I: And then?"),
        ("turn", "P1", "P1: Home."),
    ]
    labels = ["Note: It rained.", "Example: We left.", "Note: It stopped.", "Example: We came."]
    assert word(*map(paragraph, labels)).structure == ()


def test_opendocument_gives_its_structure_and_no_indexes():
    item = "<text:list><text:list-item><text:p>{}</text:p>{}</text:list-item></text:list>".format
    note = "<text:note><text:note-body><text:p>A note.</text:p></text:note-body></text:note>"
    indexes = "".join(
        f"<text:{name}><text:index-body><text:p>Entry 3</text:p></text:index-body></text:{name}>"
        for name in ("alphabetical-index", "user-index", "object-index", "bibliography")
    )
    content = odt(
        f'<text:h text:outline-level="2">Paint</text:h>{item("Red" + note, item("Dark", ""))}'
        f'{indexes}<text:section text:display="none"><text:p>Hidden</text:p></text:section>'
        "<text:p><draw:frame><draw:object/></draw:frame></text:p>"
    )
    document = read_with("odt", "a.odt", content)
    assert document.text == "Paint\n\nRed\n\nDark\n\nA note."
    assert [block[:2] for block in outline(document)] == [
        ("heading", 2),
        ("item", 1),
        ("item", 2),
        ("note", 0),
    ]
    assert "1 equation" in document.notices[0]
