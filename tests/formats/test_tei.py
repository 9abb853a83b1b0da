"""TEI is read as its guidelines mean it."""

import pytest
from document_support import outline, read_all, read_with

from discas.core.errors import InputError

HEADER = (
    "<teiHeader><fileDesc><titleStmt><title>The well</title></titleStmt><publicationStmt>"
    "<date>2020</date></publicationStmt><sourceDesc><bibl><date when='1851'>in 1851</date></bibl>"
    "</sourceDesc></fileDesc><profileDesc><particDesc><person xml:id='P1'><persName>Ana Ruiz"
    "</persName></person></particDesc></profileDesc></teiHeader>"
)


def tei(body, front="", back="", header="", id=""):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0" {id}>{header}<text><front>{front}</front>'
        f"<body>{body}</body><back>{back}</back></text></TEI>"
    )


def read(content, **parameters):
    return read_with("tei", "a.xml", content, **parameters)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<choice>\n<sic>teh</sic>\n<corr>the</corr>\n</choice>n", "then"),
        ("<choice><orig>vp</orig><reg>up</reg></choice> <sic>hier</sic>", "up hier"),
        ("<choice><abbr>Dr</abbr><expan>D<ex>octo</ex>r</expan></choice>", "Doctor"),
        ("<choice><unclear>wet</unclear><unclear>wit</unclear></choice>", "wet"),
        ("b<subst>\n<del>a</del>\n<add>u</add>\n</subst>t <del>no </del>so", "but so"),
        (
            "<app><rdg>though</rdg><lem>since</lem></app> <app><rdg>a</rdg><rdg>b</rdg></app>",
            "since a",
        ),
        (
            "<supplied>be</supplied>cause <surplus>it </surplus>it<gap><desc>x</desc></gap>is",
            "because it is",
        ),
        (
            "be-\n<lb break='no'/>cause be\n<pb break='no'/><fw>12</fw>\n<lb break='no'/>fore",
            "because before",
        ),
        (
            "be-<lb/>\ncause be¬<lb/>fore it<lb/>is Anglo-<lb/>Saxon",
            "because before it is Anglo-Saxon",
        ),
        (
            "<s><w>It</w>\n<w join='right'>is</w>\n<w>n't</w>\n<pc>.</pc></s>\n<s><w>No</w></s>",
            "It isn't. No",
        ),
        ("去公\n园 10<hi rend='sup'>3</hi><index><term>x</term></index>", "去公园 10³"),
        ("<lg>\n<l>It hums\n because</l>\n<l>it is hot.</l></lg>", "It hums because\nit is hot."),
    ],
    ids=range(12),
)
def test_the_reading_text(markup, text):
    assert read(tei(f"<p>{markup}</p>")).text == text


def test_the_original_spelling_can_be_asked_for():
    content = tei("<p><choice><reg>up</reg><orig>vp</orig></choice> D<ex>octo</ex>r</p>")
    assert read(content, spelling="original").text == "vp Dr"


def test_headings_items_and_notes_are_structure():
    content = tei(
        "<div><head>One</head><div><head>Two</head><p>It ran<note>In May.</note> dry"
        "<ref target='#n'>2</ref><figure><head>A well</head><figDesc>Ink</figDesc></figure>.</p>"
        "<list><label>1.</label><item>Rain</item></list></div></div>",
        front="<p>A preface.</p>",
        back="<div><note xml:id='n'><p>So they say.</p></note></div>",
        header=HEADER,
    )
    document = read(content)
    assert document.text.split("\n\n")[2:4] == ["It ran dry.", "A well"]
    assert outline(document) == [
        ("heading", 1, "One"),
        ("heading", 2, "Two"),
        ("item", 1, "Rain"),
        ("note", 0, "In May."),
        ("note", 0, "So they say."),
    ]
    assert document.metadata == {"title": "The well", "date": 1851}
    assert "1 paragraph(s) of <front>" in document.notices[0]
    assert read(content, notes=False).text.endswith("Rain")
    assert read(content, front_and_back=True).text.startswith("A preface.")


def test_speeches_are_turns_without_their_labels_and_stage_directions():
    play = tei(
        "<sp who='#m'><speaker>Miller.</speaker><p>Go<stage>He points.</stage> now.</p><p>Run.</p>"
        "</sp><sp><speaker>Boy:</speaker><l>No.</l></sp>"
        "<sp who='#m'><speaker>Mil.</speaker><p>Why?</p></sp>"
    )
    assert outline(read(play)) == [
        ("turn", "Miller", "Go now.\n\nRun."),
        ("turn", "Boy", "No."),
        ("turn", "Miller", "Why?"),
        ("note", 0, "He points."),
    ]


def test_a_recorded_speaker_is_named_only_on_request():
    talk = tei(
        "<u who='#P1'>so<pause/>we<vocal><desc>laughs</desc></vocal> left</u>", header=HEADER
    )
    assert outline(read(talk)) == [("turn", "P1", "so we left")]
    assert read(talk, personal=True).structure[0].speaker == "Ana Ruiz"


def test_a_folder_gives_its_tei_texts_and_no_other_xml(tmp_path):
    texts = tei("<p>One.</p>", id="xml:id='first'") + tei("<p>Two.</p>")
    corpus = f"<teiCorpus xmlns='http://www.tei-c.org/ns/1.0'>{HEADER}{texts}</teiCorpus>"
    (tmp_path / "all.xml").write_text(f"<!-- {'licence ' * 2000} -->{corpus}")
    (tmp_path / "b.XML").write_text(tei("<p>Été.</p>"), "utf-16")
    (tmp_path / "c.xml").write_text("<settings/>")
    found = {document.id: document.text for document in read_all(tmp_path)}
    assert found == {"first": "One.", "all-2": "Two.", "b": "Été."}
    for content, message in [(corpus, "corpus of 2 texts"), ("<settings/>", "not TEI")]:
        with pytest.raises(InputError, match=message):
            read(content)
