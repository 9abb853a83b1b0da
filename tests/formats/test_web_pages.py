"""A site's page gives its article, and a plain page all that it has."""

import pytest
from document_support import outline, read_with

from discas.core.errors import InputError

STORY = [
    "The ferry stopped on Monday because the harbour had silted up again.",
    "However, the dredger should arrive before the end of the month.",
]
COMMENT = "What a shame, because I had booked a trip for the whole family."
ARTICLES = {
    "article": "<article><h1>Ferry halts</h1>{}</article>",
    "main": "<main><header><h1>Ferry halts</h1></header><aside>More</aside>{}</main>",
    "bare": "<h1>Ferry halts</h1>{}",
    "headline apart": "<h1>Ferry halts</h1><div class='tag-cookies entry-content'>{}</div>",
    "in a form": "<form><div><h1>Ferry halts</h1>{}</div></form>",
    "in an open menu": "<nav><a href=/>Home</a><article><h1>Ferry halts</h1>{}</article>",
    "misnamed": "<div class='layout with-sidebar'><h2>Ferry halts</h2>{}</div>",
}
SITES = {
    "cookies": "<div id=cookie-law><p>We set cookies because they help us count you.</div>{}",
    "dialog": "{}<div role=dialog><p>We value your privacy, so please choose.<button>OK</div>",
    "comments": f"{{}}<section id=comments><h2>Replies</h2><div class=comment><p>{COMMENT}</div>",
    "menu": "<ul><li><a href=/>Home</a><li><a href=/n>News</a><li><a href=/c>Contact</a></ul>{}"
    "<div id=footer>All rights are reserved.</div>",
    "sidebar": "<div id=sidebar><p>I write about boats because I grew up by the sea.</div>{}",
}


def page(content, **options):
    return read_with("html", "a.html", content, **options)


def on_site(site, article="article"):
    return SITES[site].format(ARTICLES[article].format("".join(f"<p>{p}</p>" for p in STORY)))


@pytest.mark.parametrize("site", SITES)
@pytest.mark.parametrize("article", ARTICLES)
def test_the_article_comes_without_its_site(site, article):
    document = page(on_site(site, article))
    assert (document.text.split("\n\n"), document.notices) == (["Ferry halts", *STORY], [])


def test_the_comments_or_the_whole_page_can_be_asked_for():
    assert page(on_site("comments"), page="comments").text.endswith(COMMENT)
    assert STORY[0] not in page(on_site("comments"), page="comments").text
    whole = page(on_site("comments"), page="all").text
    assert whole.split("\n\n") == ["Ferry halts", *STORY, "Replies", COMMENT]


def test_an_article_keeps_its_order_its_structure_and_its_notes():
    later = "Until then, visitors must take the long road round the bay."
    article = (
        f"<h1>Ferry halts</h1><div class=entry-content><p>{STORY[0]}<sup><a href=#n1>1</a></sup>"
        f"<section id=social-effects><h3>Effects</h3><p>{later}</section>"
        f"<ul><li>Fares fell by <time>May</time> last year.<ul><li>Few noticed it.</ul></ul>"
        f"<p>{STORY[1]}</div><footer><ol><li id=n1>As in 1999.</ol></footer>"
    )
    document = page(SITES["menu"].format(article))
    assert f"{STORY[0]}\n\nEffects\n\n{later}" in document.text
    assert outline(document) == [
        ("heading", 1, "Ferry halts"),
        ("heading", 3, "Effects"),
        ("item", 1, "Fares fell by May last year."),
        ("item", 2, "Few noticed it."),
        ("note", 0, "As in 1999."),
    ]


def test_a_plain_page_stays_whole():
    texts = ["By Ana", "Print", "No.", "No.", "A picture", "https://example.org", "Yours,\nAna"]
    markup = (
        "<nav id=TOC><a href=#a>A</a></nav><p class=author>By Ana<p>Print<p>No.<p>No.<figure>"
        "<figcaption>A picture</figure><p><a href=//example.org>https://example.org</a>"
        "<address>Yours,<br>Ana"
    )
    assert page(markup).text.split("\n\n") == texts


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>我们今天<b>去公</b>\n  园玩。", "我们今天去公园玩。"),
        ("<p>1<sup>st</sup>, 10<sup>-3</sup> m<sup>2</sup>", "1st, 10⁻³ m²"),
        ("<p>If <math><mi>x</mi><mo>=</mo><mn>2</mn></math>, stop.", "If x=2, stop."),
        (
            "<div class=highlight><pre>x = 1</pre></div><pre>One\ntwo.\n\nThree.",
            "One\ntwo.\n\nThree.",
        ),
        ("<table>Before<tr><td>Cell</table>", "Before\n\nCell"),
        ("<div style='display:none'><p>All of it.</div>", "All of it."),
        ("<html xmlns='http://www.w3.org/1999/xhtml'><title/><script/><p>One.", "One."),
        (
            "<p>One.<a href=#_ftn1>[1]</a><div id=ftn1><p><a name=_ftn1></a>A.<p>B.",
            "One.\n\nA.\n\nB.",
        ),
    ],
)
def test_markup_reads_as_a_browser_shows_it(markup, text):
    assert page(markup).text == text


@pytest.mark.parametrize(
    ("head", "text", "codec"),
    [
        ("<meta charset=latin1>", "l’été", "utf-8"),
        ("<meta charset=utf-16>", "l’été", "utf-8"),
        ("<meta charset=utf-8>", "l’été", "utf-16"),
        ("<meta http-equiv=Content-Type content='text/html; charset=x-sjis'>", "①日本", "cp932"),
        ("<meta charset=ks_c_5601-1987>", "똠방각하", "cp949"),
        ("<meta charset=gb2312>", "𠮷祥", "gb18030"),
        ("<meta charset=iso-2022-jp>", "日本", "iso2022_jp"),
        ("<script>'<meta charset=koi8-r>'</script><meta charset=cp1251>", "лето", "cp1251"),
        ("<?xml version='1.0' encoding='iso-8859-2'?>", "łódź", "iso8859-2"),
    ],
)
def test_encodings_go_by_the_labels_of_the_web(head, text, codec):
    assert page(f"{head}<p>{text}".encode(codec)).text == text


def test_a_wrong_label_is_refused_and_a_damaged_letter_reported():
    content = "<meta charset=utf-8><p>été".encode("cp1252")
    with pytest.raises(InputError, match="--encoding"):
        page(content)
    assert page(content, encoding="cp1252").text == "été"
    damaged = page("<meta charset=utf-8><p>été caf".encode() + b"\xc3")
    assert (damaged.text, "1 damaged" in damaged.notices[0]) == ("été caf\ufffd", True)


def test_what_cannot_be_read_is_named():
    assert "scripts" in page("<div id=app></div><script src=a.js></script>").notices[0]
    assert "1 equation" in page("<p>So <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>").notices[0]
    with pytest.raises(InputError, match="cannot be read to its end"):
        page("<div>" * 200_000)


def test_an_unnamed_cookie_notice_and_a_heading_for_links_are_left_out():
    story = [f"{STORY[0]} That made {n} stops in all, and nobody was glad." for n in range(2, 7)]
    notice = "<div><div><p>Our website sets cookies because they help us to count you.</div></div>"
    article = f"<h1>Ferry halts</h1><p>{'<p>'.join(story)}<h2>More</h2><h3>Read on:</h3>"
    content = SITES["menu"].format(f"{notice}<div><div><div>{article}</div></div></div>")
    assert page(content).text.split("\n\n") == ["Ferry halts", *story]


def test_a_comment_needs_no_full_stop_and_its_form_is_none():
    thread = (
        "<div id=comments><li class=comment><div class=comment-content><p>so sad :(</div></li>"
        "<div class=comment-form><p>Please read our rules before you write here.</div></div>"
    )
    assert page(on_site("menu") + thread, page="comments").text == "so sad :("
