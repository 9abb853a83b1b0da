"""Who made a file is read only on request."""

import pytest
from document_support import column, docx, odt, paragraph, pdf, read_with

NAME = "Ana Ruiz"
CORE = f"<dc:title>{{}}</dc:title><dc:creator>{NAME}</dc:creator>"
FILES = {
    "docx": lambda title: docx(paragraph("One."), core=CORE.format(title)),
    "odt": lambda title: odt("<text:p>One.</text:p>", meta=CORE.format(title)),
    "pdf": lambda title: pdf(column("One."), about=f"/Title({title})/Author({NAME})"),
    "html": lambda title: f"<title>{title}</title><meta name=author content='{NAME}'><p>One.",
    "markdown": lambda title: f"---\ntitle: {title}\nauthor: {NAME}\nE-Mail: a@b.c\n---\nOne.",
    "tei": lambda title: (
        f"<TEI><teiHeader><fileDesc><titleStmt><title>{title}</title><author>"
        f"{NAME}</author></titleStmt></fileDesc></teiHeader><text><body><p>One.</p></body></text></TEI>"
    ),
}


@pytest.mark.parametrize("format", FILES)
def test_the_author_is_read_only_on_request(format):
    content = FILES[format]("Bridges")
    assert read_with(format, "a", content).metadata == {"title": "Bridges"}
    assert read_with(format, "a", content, personal=True).metadata["author"] == NAME


@pytest.mark.parametrize("format", FILES)
@pytest.mark.parametrize("title", ["ruiz_essay_2", "Microsoft Word - Ben Lee.docx"])
def test_a_title_gives_no_name_away(format, title):
    assert read_with(format, "a", FILES[format](title)).metadata == {}
    assert read_with(format, "a", FILES[format](title), personal=True).metadata["title"] == title
