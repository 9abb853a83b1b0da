"""Word, OpenDocument, HTML, Markdown and subtitles give their prose and nothing else."""

import pytest
from document_support import column, docx, odt, outline, paragraph, pdf, read, run, zipped

from discas.core import limits
from discas.core.errors import InputError

TEXT = "The bridge\n\nIt shakes because it is old, but the café stays open.\n\nslow trucks"
HEADING, SENTENCE, ITEM = TEXT.split("\n\n")
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
SAME = {
    "a.docx": docx(
        paragraph(HEADING),
        paragraph(),
        paragraph("It sha\u00ad", "kes  because it is old, but the cafe\u0301 stays open. "),
        paragraph(ITEM, properties='<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'),
    ),
    "a.odt": odt(
        f"<text:h>{HEADING}</text:h><text:p>It<text:s text:c='2'/>sha<text:span>kes</text:span>"
        f"{SENTENCE[9:]}</text:p><text:list><text:list-item><text:p>{ITEM}</text:p>"
        "</text:list-item></text:list>"
    ),
    "a.pdf": pdf(
        column(HEADING, "", SENTENCE[:28], SENTENCE[29:], "• " + ITEM),
    ),
    "a.HTM": f"\ufeff<h1>{HEADING}</h1><p>It <b>shakes</b>\r\n{SENTENCE[10:]}<ol><li>{ITEM}",
    "a.md": f"\ufeff# {HEADING}\r\nIt *shakes*\r\n{SENTENCE[10:]}\r\n\r\n1. [{ITEM}](a.html)",
}


@pytest.mark.parametrize("name", SAME)
def test_the_same_prose_gives_the_same_text(tmp_path, name):
    document = read(tmp_path, name, SAME[name])
    assert (document.id, document.text, document.metadata["path"]) == ("a", TEXT, name)


def test_word_reads_as_if_changes_were_accepted(tmp_path):
    content = docx(
        paragraph(
            "It shakes ",
            "<w:del><w:r><w:delText>although </w:delText></w:r></w:del>",
            f"<w:ins>{run('because ')}</w:ins><w:moveFrom>{run('Really. ')}</w:moveFrom>",
            run("hidden ", "<w:vanish/>"),
            properties="<w:rPr><w:del/></w:rPr>",
        ),
        paragraph(
            f"<w:fldSimple>{run('Figure 1')}</w:fldSimple>",
            '<w:r><w:commentReference w:id="1"/></w:r>',
            f"<w:moveTo>{run(' Really.')}</w:moveTo>",
        ),
        comments=f'<w:comment w:id="1">{paragraph("Check this.")}</w:comment>',
        core="<dc:title>Bridges</dc:title><dc:creator/><created>2020-03-04T10:00:00Z</created>",
    )
    document = read(tmp_path, "a.docx", content)
    assert document.text == "It shakes because Figure 1 Really."
    assert document.metadata == {"path": "a.docx", "title": "Bridges", "created": "2020-03-04"}


def test_word_boxes_and_notes_interrupt_no_sentence(tmp_path):
    box = f"<w:txbxContent>{paragraph('A box')}</w:txbxContent>"
    content = docx(
        paragraph("Contents 1", properties='<w:pStyle w:val="T"/>'),
        paragraph(
            "It shakes",
            '<w:r><w:footnoteReference w:id="2"/></w:r>',
            f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback><w:pict><v:shape>"
            f"<v:textbox>{box}</v:textbox></v:shape></w:pict></mc:Fallback></mc:AlternateContent>"
            "</w:r>",
            " when",
            '<w:r><w:br w:type="page"/></w:r>',
            "trucks pass.",
        ),
        f"<w:tbl><w:tr><w:tc>{paragraph('Left')}</w:tc><w:tc>{paragraph('Right')}</w:tc></w:tr>"
        "</w:tbl>",
        footnotes=f'<w:footnote w:id="2">{paragraph(" A little.")}</w:footnote>',
        styles='<w:style w:type="paragraph" w:styleId="T"><w:name w:val="toc 1"/></w:style>',
    )
    text = read(tmp_path, "a.docx", content).text
    assert text == "It shakes when\ntrucks pass.\n\nA box\n\nLeft\n\nRight\n\nA little."


def test_opendocument_leaves_out_deletions_and_comments(tmp_path):
    content = odt(
        "<text:tracked-changes><text:changed-region><text:deletion><text:p>Gone</text:p>"
        "</text:deletion></text:changed-region></text:tracked-changes>"
        "<text:p>It shakes<text:note><text:note-citation>1</text:note-citation><text:note-body>"
        "<text:p>A little.</text:p></text:note-body></text:note> when<office:annotation>"
        "<text:p>Check.</text:p></office:annotation><draw:frame><draw:text-box><text:p>A box"
        "</text:p></draw:text-box></draw:frame><text:tab/>trucks <text:a>pass</text:a>.</text:p>"
        '<text:p text:style-name="Preformatted_20_Text">x = 1</text:p>',
        meta="<dc:title>Bridges</dc:title>",
    )
    document = read(tmp_path, "a.odt", content)
    assert document.text == "It shakes when trucks pass.\n\nA box\n\nA little."
    assert document.metadata["title"] == "Bridges"


@pytest.mark.parametrize(
    "page",
    [
        "<title>T</title><style>p {}</style><script>b()</script><p>One.<pre><code>x</pre>Two.",
        "<header><a href=/>Site</a></header><nav>Home</nav><p>One.</p><p>Two.<footer>©</footer>",
        "<div class='x sidebar'>Links</div><p>One.<sup><a href=#n>[1]</a></sup><p>Two.",
        "<ul><li><a href=a>A<li><a href=b>B<li><a href=c>C</a></ul>"
        "<p>One.<br><br>T<del>ie</del>wo.",
        "<body class=menu><p hidden>No<p>One.<i style='display: none'>No</i></body></html><p>Two.",
        "<?xml version='1.0' encoding='utf-8'?><p>One.<?x y?></p>&nbsp;<p>Two.</p>",
        "<div>" * 500 + "One.<p>Two.",
    ],
    ids=range(7),
)
def test_a_page_gives_its_prose_alone(tmp_path, page):
    assert read(tmp_path, "a.html", page).text == "One.\n\nTwo."


def test_a_page_is_read_in_the_encoding_that_it_declares(tmp_path):
    page = '<meta charset="ISO-8859-1"><title>Café</title><meta name=Author content=X>l’été'
    document = read(tmp_path, "a.html", page.encode("cp1252"))
    assert document.text == "l’été"
    assert document.metadata == {"path": "a.html", "title": "Café"}


def test_markdown_has_front_matter_and_no_code(tmp_path):
    document = read(
        tmp_path,
        "a.md",
        "---\nyear: 1999\ncode: 007\nlang: no\ndraft: true\ntags: [a, b]\nnested: {a: 1}\n---\n"
        "Run `it`[^1] ~~never~~ ![alt](a.png)now.\n\n```\nx = 1\n```\n\n[^1]: Twice.\n\n"
        "| A | B |\n|---|---|\n\n- [x] Done",
    )
    assert document.text == "Run it now.\n\nA\n\nB\n\nDone\n\nTwice."
    values = {"year": 1999, "code": "007", "lang": "no", "draft": True, "tags": "a; b"}
    assert document.metadata == {"path": "a.md", **values}
    assert read(tmp_path, "b.md", "---\n\nOne.\n\n---\nTwo.").text == "One.\n\nTwo."


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<textarea> takes text.\n\nIt *grows*.", "<textarea> takes text.\n\nIt grows."),
        ("Use <b> or <del>.\n\nSo <b>it</b> is.", "Use <b> or <del>.\n\nSo it is."),
        ("<div>\n\nOne.<!-- no -->\n\n</div>\n\nA<br>b <name>.", "One.\n\nA\nb <name>."),
        ("# Aim {#aim .unnumbered}\n\n::: note\nOne.\n:::", "Aim\n\nOne."),
        ("One.\n\n[^lost]: Two.", "One.\n\nTwo."),
    ],
)
def test_markdown_loses_no_words_to_markup(tmp_path, markup, text):
    assert read(tmp_path, "a.md", markup).text == text


def test_markdown_gives_its_structure(tmp_path):
    markup = "## Paint\n\n- Red[^1]\n\n  Or not.\n    - Dark\n\n[^1]: One.\n[^2]: Two."
    assert outline(read(tmp_path, "a.md", markup)) == [
        ("heading", 2, "Paint"),
        ("item", 1, "Red\n\nOr not."),
        ("item", 2, "Dark"),
        ("note", 0, "One."),
        ("note", 0, "Two."),
    ]


def subtitles(format, *cues):
    mark, head = (",", "") if format == "srt" else (".", "WEBVTT\n\nNOTE not text\n\n")
    return head + "\n".join(
        f"{n}\n00:00:{n:02}{mark}000 --> 00:00:{n + 1:02}{mark}000\n{cue}\n"
        for n, cue in enumerate(cues, 1)
    )


@pytest.mark.parametrize("format", ["srt", "vtt"])
@pytest.mark.parametrize(
    ("cues", "text"),
    [
        (["{\\an8}It <i>shakes</i>\nwhen", "[music]", "1999\nends."], "It shakes when 1999 ends."),
        (["It shakes...", "...when a &lt; b.", "Note: no."], "It shakes when a < b. Note: no."),
        (["- Why?\n- Because", "it is old.", "MAN: Oh"], "Why?\n\nBecause it is old.\n\nOh"),
        (["<v A>It is", "<v A>old</v> <v.loud B C>Yes"], "It is old\n\nYes"),
        (["Speaker 1: It is", "Speaker 1: old", "Guest: Yes"], "It is old\n\nYes"),
        (
            ["it<00:00:01.500><c> is</c>", " \nit is", "it is\nold so", "old so\nso"],
            "it is old so so",
        ),
        (["No.", "No.", "Never."], "No. No. Never."),
        (
            ["One\n\ntwo --> three.", "\nA <List> of", "3\n\nmore."],
            "One two --> three. A <List> of 3 more.",
        ),
        (["a<00:00:01.500> b", "a<00:00:02.500> b", "a b", "a b\nc"], "a b a b c"),
    ],
)
def test_subtitles_become_running_text(tmp_path, format, cues, text):
    content = "\ufeff\n" + subtitles(format, *cues).replace("\n", " \r\n")
    assert read(tmp_path, f"a.{format}", content).text == text


@pytest.mark.parametrize(
    "label", ["<v {}>", "{}: ", "[{}]: ", "[{}] ", "({})\n"], ids=lambda label: label.strip()
)
def test_subtitles_give_their_speakers(tmp_path, label):
    cues = [("ana ruiz", "We left"), ("ana ruiz", "early."), ("Ben", "Why?")]
    content = subtitles("vtt", *(label.format(name) + text for name, text in cues))
    assert outline(read(tmp_path, "a.vtt", content)) == [
        ("turn", "ana ruiz", "We left early."),
        ("turn", "Ben", "Why?"),
    ]


def test_a_cue_with_faulty_times_keeps_its_words(tmp_path):
    document = read(tmp_path, "a.srt", subtitles("srt", "One.") + "\n2\n0:x --> 0:y\nTwo.\n")
    assert (document.text, document.notices) == ("One. Two.", [])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.doc", COMPOUND_FILE, "Office 97.*save it as .docx"),
        ("a.docx", COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        ("a.docx", SAME["a.docx"][:-30], "damaged.*save it again as .docx"),
        ("a.docx", SAME["a.odt"], "not a Word document"),
        ("a.docx", b"", "damaged"),
        ("a.docx", docx("<w:p>"), "document.xml:1: not well-formed"),
        ("a.docx", docx("<w:p>" * 200 + "</w:p>" * 200), "deeper than the limit"),
        ("a.docx", zipped({"word/document.xml": bytes(11_000_000)}), "200 times its size"),
        ("a.odt", odt("", manifest="<encryption-data/>"), "encrypted"),
        ("a.odt", SAME["a.docx"], "not an OpenDocument text"),
        ("a.odt", odt("<text:p>"), "content.xml:1: not well-formed"),
        ("a.html", "été".encode("cp1252"), "--encoding"),
        ("a.html", "<div>" * 5000 + "Lost", "cannot be read to its end"),
        ("a.md", "---\na: 1\ntitle: a: b\n---\n", "a.md:3: the front matter"),
        ("a.md", "> " * 200 + "Lost", "deeper than the limit"),
        ("a.srt", "Only prose.", "not SRT"),
        ("a.vtt", subtitles("srt", "One."), "not WebVTT"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_file_gets_advice(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, content)


@pytest.mark.parametrize("name", ["a.docx", "a.odt", "a.HTM", "a.md"])
def test_markup_has_a_limit(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_MARKUP_BYTES", 50)
    with pytest.raises(InputError, match="limit of 50 bytes"):
        read(tmp_path, name, SAME[name])


def test_from_text_reads_markup_as_it_is(tmp_path):
    assert read(tmp_path, "a.html", "<p>One.</p>", reader="text").text == "<p>One.</p>"
