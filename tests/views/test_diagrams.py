"""The tree and the graph of links in Chromium."""

from itertools import pairwise

from support import tokenised

from discas.core.values import ROOT, Edu, Link, SecondaryEdge, Signal, Span, TreeNode
from discas.trees import reduced
from discas.views.html import analysis
from discas.views.notebook import show
from discas.views.text import render_text


def rows(page):
    read = """rows => rows.map(row => [
        [...row.querySelectorAll('.labels > span')].map(label => label.firstChild.data).join(),
        row.querySelector('p').textContent.trim()])"""
    return [tuple(row) for row in page.locator(".row").evaluate_all(read)]


def crosses(page, row, kind, x, y):
    """Whether a line of this kind passes a point of a row."""
    test = "(paths, [x, y]) => paths.some(path => path.isPointInStroke(new DOMPoint(x, y)))"
    return page.locator(".row").nth(row).locator(f"path.{kind}").evaluate_all(test, [x, y])


def test_a_row_for_each_segment_and_a_line_from_each_satellite(page, story_with_tree):
    page.set_content(analysis(story_with_tree).html)
    assert rows(page) == [
        ("root", "The bridge,"),
        ("attribute", "which is old,"),
        ("same-unit", "shakes"),
        ("circumstance", "when trucks pass."),
        ("condition", "If it falls,"),
        ("comment", "then we swim."),
        ("list", "Nobody minds."),
    ]
    x = page.get_by_title("Segments 1–7").evaluate("dot => parseInt(dot.style.left)")
    leaving = [crosses(page, row, "satellite", x, 27) for row in range(7)]
    assert leaving == [True] * 5 + [False] * 2
    page.locator(".labels").get_by_text("comment").hover()
    assert page.locator(".row.lit .place").all_text_contents() == ["5", "6", "7"]


def test_a_span_folds_to_its_nuclei_and_keeps_the_keyboard(page, story_with_tree):
    page.set_content(analysis(story_with_tree).html)
    whole = rows(page)
    page.get_by_title("Segments 5–7").press("Enter")
    assert rows(page)[4:] == [("comment", "then we swim. Nobody minds.1 more")]
    page.keyboard.press("Enter")
    assert rows(page) == whole
    page.get_by_role("button", name="Fold all", exact=True).click()
    assert [label for label, _ in rows(page)] == ["root", "comment"]
    page.get_by_role("button", name="Unfold all").click()
    assert rows(page) == whole


def test_the_nuclei_make_a_summary_in_a_notebook_too(page, story_with_tree):
    page.set_content(show(story_with_tree)._repr_html_())
    frame = page.frame_locator("iframe")
    frame.get_by_role("link", name="Tree").click()
    frame.get_by_role("button", name="Reduce to nuclei").click()
    summary = frame.locator(".reduced p").inner_text().strip()
    assert summary == "The bridge, which is old, shakes when trucks pass."
    kept = [story_with_tree.covered_text(*span) for span in reduced(story_with_tree.tree)]
    assert [text for _, text in rows(frame)] == kept
    frame.get_by_label("Levels of satellites").fill("1")
    kept = [story_with_tree.covered_text(*span) for span in reduced(story_with_tree.tree, 1)]
    assert [text for _, text in rows(frame)] == kept
    assert frame.locator(".reduced").is_hidden()


def test_a_tree_as_deep_as_its_text_is_long_is_drawn_in_pages_and_printed_whole(page):
    count = 1200
    document = tokenised("word " * count)
    nodes = [TreeNode(0, count, ROOT, "root", "")]
    for at in range(count - 1):
        nodes += [
            TreeNode(at, at + 1, 2 * at, "nucleus", "sequence"),
            TreeNode(at + 1, count, 2 * at, "nucleus", "sequence"),
        ]
    document.tree = nodes
    page.set_content(analysis(document).html)
    assert page.locator(".row").count() == 400
    assert page.locator(".row svg").first.bounding_box()["width"] < 400
    page.locator("[name=more]").click()
    assert page.locator(".row").count() == 800
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".row").count() == count


def test_links_with_two_heads_and_a_circle_are_drawn(page, story):
    story.links = [Link(0, 3, "result"), Link(4, 3, "conditional"), Link(3, 0, "comment", 0.5)]
    page.set_content(analysis(story).html)
    assert rows(page)[:4] == [
        ("comment", "The bridge, … shakes"),
        ("", "which is old,"),
        ("", "when trucks pass."),
        ("result,conditional", "If it falls,"),
    ]
    assert page.locator(".labels small").first.text_content() == "from 4 · 0.50"
    assert [row.locator("path").count() for row in page.locator(".row").all()] == [1] * 5 + [0]
    page.locator(".row").nth(3).hover()
    assert page.locator(".row.partner .place").all_text_contents() == ["1", "5"]


def test_a_summary_keeps_paragraphs_and_the_direction_of_most_of_its_text(page):
    document = tokenised("שלום\n\nIt opens so. It ends so. Birds sing.")
    document.edus = [Edu(0, 1), Edu(1, 5), Edu(5, 9), Edu(9, 12)]
    document.tree = [
        TreeNode(0, 12, ROOT, "root", ""),
        TreeNode(0, 9, 0, "nucleus", "span"),
        *(TreeNode(*span, 1, "nucleus", "list") for span in ((0, 1), (1, 5), (5, 9))),
        TreeNode(9, 12, 0, "satellite", "comment"),
    ]
    page.set_content(analysis(document).html)
    page.get_by_role("button", name="Reduce to nuclei").click()
    summary = page.locator(".reduced p")
    assert summary.inner_text().strip() == "שלום\nIt opens so. It ends so."
    assert summary.get_attribute("dir") == "ltr"


def test_a_summary_keeps_a_denial_that_the_tree_calls_an_aside(page):
    document = tokenised("He denies that we left.")
    document.edus = [Edu(0, 2), Edu(2, 6)]
    document.tree = [
        TreeNode(0, 6, ROOT, "root", ""),
        TreeNode(0, 2, 0, "satellite", "comment"),
        TreeNode(2, 6, 0, "nucleus", "span"),
    ]
    page.set_content(analysis(document).html)
    page.get_by_role("button", name="Reduce to nuclei").click()
    assert page.locator(".reduced p").inner_text().strip() == document.text


def test_signals_and_secondary_edges_are_shown(page, story_with_tree):
    story, condition, bridge = story_with_tree, Span(12, 16), Span(0, 12)
    story.secondary_edges = [SecondaryEdge(condition, bridge, "result")]
    story.signals = [
        Signal("dm", "dm", (8,), Span(8, 12)),
        Signal("semantic", "lexical_chain", (7, 14), condition, bridge),
    ]
    page.set_content(analysis(story).html)
    assert page.locator(".labels .secondary").text_content() == "result5 → 1–4"
    dashed = [row.locator("path.secondary").count() for row in page.locator(".row").all()]
    assert dashed == [1] * 5 + [0] * 2
    assert "".join(page.locator(".row p").all_text_contents()) == story.text
    listed = page.locator(".cues > *").all_text_contents()
    assert listed == ["circumstance", "dm when", "result", "semantic: lexical chain shakes … falls"]
    page.get_by_text("lexical chain").hover()
    assert page.locator(".signal.signalling").all_text_contents() == ["shakes", "falls"]
    page.get_by_label("Signals").uncheck()
    assert page.locator(".signals:visible").count() == 0
    assert render_text(story).endswith(
        "Secondary edges\n5 → 1–4 result\n\nSignals\n4 circumstance (dm)  when\n"
        "5 → 1–4 result (semantic: lexical chain)  shakes … falls\n"
    )


def test_on_a_phone_each_span_has_a_button_and_none_overlap(page):
    document = tokenised("word " * 21)
    document.tree = [
        TreeNode(0, 21, ROOT, "root", ""),
        *(TreeNode(0, 20 - at, at, "nucleus", "span") for at in range(20)),
        *(TreeNode(at, at + 1, 20 - at, "satellite", "comment") for at in range(1, 21)),
    ]
    page.set_viewport_size({"width": 360, "height": 600})
    page.set_content(analysis(document).html)
    lefts = page.locator(".node").evaluate_all("dots => dots.map(dot => dot.offsetLeft)")
    assert len(lefts) > 1 and all(b - a >= 16 for a, b in pairwise(lefts))
    assert page.locator("[aria-expanded]").count() == 20
    page.locator("button.span").first.click()
    assert page.locator(":focus").get_attribute("aria-expanded") == "false"
