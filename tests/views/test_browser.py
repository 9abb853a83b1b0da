"""A document's page in Chromium."""

import pytest
from support import bridge, tokenised

from discas.core.values import ROOT, Block, Edu, Relation, TreeNode
from discas.views.html import analysis, comparison
from discas.views.notebook import show

MARKUP = (
    "</script><script>window.ran=1</script> <img src=x onerror='window.ran=1'> "
    '&amp; <!-- {{ 7*7 }} $x$ " \\ 😀'
)


def lit(page, column=0):
    """The words that are lit in the text, by role."""
    return {
        role: " ".join(
            page.locator(f'[data-column="{column}"] .{role}').all_text_contents()
        ).split()
        for role in ("connective", "arg1", "arg2")
    }


WHEN = {"connective": ["when"], "arg1": ["The", "bridge", "shakes"], "arg2": ["trucks", "pass"]}
IF_THEN = {"connective": ["If", "then"], "arg1": ["we", "swim"], "arg2": ["it", "falls"]}
NOTHING = {"connective": [], "arg1": [], "arg2": []}


def test_pointing_lights_up_arguments_sense_and_confidence(page, story):
    page.set_content(analysis(story).html)
    outer, inner = (page.locator(".edu").nth(n).bounding_box() for n in (0, 1))
    assert outer["x"] < inner["x"] and outer["y"] < inner["y"]
    assert outer["y"] + outer["height"] > inner["y"] + inner["height"]
    when = page.get_by_role("button", name="when")
    before = when.bounding_box()
    when.hover()
    assert lit(page) == WHEN
    assert when.bounding_box() == before
    assert page.locator(".active .sense").inner_text() == "Temporal.Synchronous"
    assert page.locator(".active .confidence").inner_text() == "0.91"
    page.locator("article").get_by_text("then", exact=True).hover()
    assert lit(page) == IF_THEN
    page.locator("h1").hover()
    assert lit(page) == NOTHING
    page.locator(".card").first.click()
    page.locator("h1").hover()
    assert lit(page) == WHEN


def test_the_keyboard_reaches_every_relation(page, story):
    page.set_content(analysis(story).html)
    for _ in ("type", "sense", "doubtful", "confidence", "when"):
        page.keyboard.press("Tab")
    assert lit(page) == WHEN
    assert page.locator(":focus").get_attribute("aria-label") == (
        "Explicit, when, Temporal.Synchronous, 0.91"
    )
    page.keyboard.press("Tab")
    assert lit(page) == IF_THEN
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    assert lit(page)["arg2"] == ["Nobody", "minds"]
    page.get_by_label("Sense").focus()
    assert lit(page) == IF_THEN
    page.keyboard.press("Escape")
    assert lit(page) == NOTHING


def test_arguments_differ_without_colour(page, story):
    page.set_content(analysis(story).html)
    page.get_by_role("button", name="when").focus()
    look = "e => [getComputedStyle(e).textDecorationStyle, getComputedStyle(e, '::before').content]"
    assert page.locator(".piece.arg1").first.evaluate(look) == ["solid", '"Arg1"']
    assert page.locator(".piece.arg2").first.evaluate(look) == ["dotted", '"Arg2"']


def test_filters(page, story):
    page.set_content(analysis(story).html)
    listed = page.locator(".card:visible b")
    page.get_by_label("Sense").select_option("Contingency")
    assert listed.all_inner_texts() == ["If … then", "(because)"]
    page.get_by_label("Type").select_option("Explicit")
    assert listed.all_inner_texts() == ["If … then"]
    assert page.locator("output").inner_text() == "1 of 3"
    page.get_by_role("button", name="when").hover()
    assert lit(page) == NOTHING
    page.get_by_label("Least confidence").press("Tab")
    assert lit(page) == IF_THEN
    page.get_by_label("Sense").select_option("")
    assert listed.all_inner_texts() == ["when", "If … then"]


def test_a_far_relation_is_shown_without_moving_the_page(page):
    document = tokenised("So it goes. " * 80)
    document.relations = [Relation("Explicit", (at,), (), (at + 1,)) for at in range(0, 320, 4)]
    page.set_content(analysis(document).html)
    page.get_by_role("button").nth(60).hover()
    card = page.locator(".card.active")
    assert card.get_attribute("data-card") == "60"
    box = card.bounding_box()
    assert 0 < box["y"] < page.viewport_size["height"] - box["height"]


def test_markup_stays_text_from_the_index_to_the_page(page, publish):
    document = tokenised(MARKUP, id=MARKUP, language=MARKUP)
    document.metadata = {MARKUP: MARKUP, "__proto__": float("nan")}
    count = len(document.tokens)
    rest = tuple(range(1, count))
    document.edus = [Edu(0, 1, label=MARKUP), Edu(1, count)]
    document.relations = [Relation(MARKUP, (0,), rest, rest, (MARKUP + "!",))]
    document.tree = [
        TreeNode(0, count, ROOT, "root", ""),
        TreeNode(0, 1, 0, "nucleus", "span"),
        TreeNode(1, count, 0, "satellite", MARKUP),
    ]
    name = "a b/é #1 & 100%"
    harm = "[window.ran, document.images.length]"
    page.goto(publish({name: document}))
    assert MARKUP.startswith(page.locator("td.opening").inner_text())
    page.get_by_label("Group by").select_option(MARKUP)
    page.locator("#other .bar").click()
    assert page.locator("#groups tbody th").text_content() == MARKUP
    assert page.evaluate(harm) == [None, 0]
    page.locator(".hit").click()
    assert page.locator("h1").inner_text() == page.locator(".line").text_content().strip() == MARKUP
    assert page.locator(".active .sense").inner_text() == MARKUP + "!"
    assert page.locator(".labels .satellite").text_content() == MARKUP
    assert "".join(page.locator(".row p").all_text_contents()) == MARKUP
    assert page.evaluate(harm) == [None, 0]


def test_the_mouse_takes_nothing_from_the_keyboard(page, story):
    page.set_content(analysis(story).html)
    page.get_by_label("Least confidence").press("Tab")
    for passed in (page.get_by_role("button", name="If"), page.locator("h1")):
        passed.hover()
        assert lit(page) == WHEN
    page.keyboard.press("Escape")
    page.locator("article").hover(position={"x": 1, "y": 1})
    assert lit(page) == NOTHING
    page.get_by_role("button", name="If").hover()
    assert lit(page) == IF_THEN


@pytest.mark.parametrize("target", ["#r1", ".card"])
def test_a_second_click_lets_go(page, story, target):
    page.set_content(analysis(story).html)
    for expected in (WHEN, NOTHING):
        page.locator(target).first.click()
        assert lit(page) == expected
        page.locator("h1").hover()
        assert lit(page) == expected


def test_a_relation_has_an_anchor_which_a_filter_does_not_hide(page, story, publish):
    address = publish({"story": story}).replace("index.html", "story.html")
    page.goto(address + "#r2")
    assert lit(page) == IF_THEN
    page.get_by_label("Type").select_option("Implicit")
    page.goto(address + "#r1")
    page.locator("#r1.connective").wait_for()
    assert lit(page) == WHEN
    page.get_by_role("link", name="#2").click()
    assert page.url == address + "#r2"
    assert lit(page) == IF_THEN


def test_the_least_confidence_spares_relations_that_have_none(page, story):
    page.set_content(analysis(story).html)
    listed = page.locator(".card:visible b")
    page.get_by_label("Least confidence").fill("0.9")
    assert listed.all_inner_texts() == ["when", "If … then", "(because)"]
    page.get_by_label("Least confidence").fill("0.95")
    assert listed.all_inner_texts() == ["If … then", "(because)"]


def test_a_sentence_that_opens_in_hebrew_still_runs_left_to_right(page):
    document = tokenised("שלום means peace. שלום עליכם. Say \u2067שלום\u2069 twice.")
    document.edus = [Edu(0, 1), Edu(1, 4), Edu(4, 5), Edu(5, 7)]
    page.set_content(analysis(document).html)
    lefts = [box.bounding_box()["x"] for box in page.locator(".edu").all()]
    assert lefts[0] < lefts[1] and lefts[2] > lefts[3]
    assert "".join(page.locator(".piece").all_text_contents()) == document.text


def test_errors_only_isolates_each_kind(page, story):
    predicted = story.copy()
    when, *others = story.relations
    predicted.edus = [*story.edus[:3], Edu(12, 20), story.edus[-1]]
    predicted.relations = [when._replace(arg1=(7,)), *others]
    page.set_content(comparison(story, predicted).html)

    def left():
        lines = page.locator('[data-column="0"]:visible').all_text_contents()
        return [line.split()[0] for line in lines], page.locator(".card:visible").count()

    page.get_by_label("Errors only").check()
    assert left() == (["The", "If"], 1)
    border = "e => getComputedStyle(e).borderStyle"
    assert page.locator(".edu").first.evaluate(border) == "none"
    page.get_by_label("Kind of error").select_option("EDU")
    assert left() == (["If"], 0)
    page.get_by_label("Kind of error").select_option("wrong Arg1")
    assert left() == (["The"], 1)
    page.get_by_label("Errors only").uncheck()
    assert left() == (["The", "If", "Nobody"], 3)

    page.set_content(comparison(story, predicted, {"EDU"}).html)
    page.get_by_label("Errors only").check()
    assert left() == (["If"], 0)


def test_nothing_overflows_a_phone(page, story_with_tree, publish):
    story, long_word = story_with_tree, "Donaudampfschifffahrt" * 6
    story.id, story.metadata = long_word, {long_word: long_word}
    story.relations = [*story.relations, Relation(long_word, (2,), (0,), (3,), (long_word + "x",))]
    overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
    page.set_viewport_size({"width": 320, "height": 600})
    page.goto(publish({long_word: story}))
    page.get_by_label("Group by").select_option(long_word)
    page.locator("#type .bar", has_text=long_word).click()
    assert page.evaluate(overflow) == 0
    page.locator(".hit").click()
    page.locator(".row").first.wait_for()
    assert page.evaluate(overflow) == 0
    page.goto("about:blank")
    page.set_content(comparison(story, story).html)
    assert page.evaluate(overflow) == 0


def test_paper_has_every_relation_with_its_number(page):
    document = tokenised("So it goes. " * 80)
    document.relations = [Relation("Explicit", (at,), (), (at + 1,)) for at in range(0, 320, 4)]
    page.set_content(analysis(document).html)
    page.emulate_media(media="print", color_scheme="dark")
    assert page.locator("aside ol").evaluate("e => e.scrollHeight - e.clientHeight") == 0
    assert page.locator("#r80").evaluate("e => getComputedStyle(e, '::after').content") == '"80"'
    paper = page.locator("body").evaluate("e => getComputedStyle(e).backgroundColor")
    assert paper == "rgb(255, 255, 255)"


def test_gold_against_predicted(page, story):
    predicted = story.copy()
    when, if_then, _ = story.relations
    predicted.edus = [*story.edus[:3], Edu(12, 20), story.edus[-1]]
    predicted.relations = [when._replace(arg1=(7,)), if_then]
    page.set_content(comparison(story, predicted).html)
    assert page.get_by_title("Missed").all_inner_texts() == ["If it falls,", "then we swim."]
    assert page.get_by_title("Extra").all_inner_texts() == ["If it falls, then we swim."]
    assert page.get_by_title("Extra").evaluate("e => getComputedStyle(e).borderStyle") == "dashed"
    page.get_by_role("button", name="wrong Arg1").last.hover()
    assert (lit(page, 0), lit(page, 1)) == (WHEN, WHEN | {"arg1": ["shakes"]})
    page.get_by_label("Errors only").check()
    assert page.locator(".verdict:visible").all_inner_texts() == ["✗ wrong Arg1", "✗ missed"]


def test_views_in_one_notebook_keep_to_themselves(page, story):
    page.set_content("<style>span { display: none }</style><p class=card>cell</p>")
    # As JupyterLab does, put each output into a live page.
    for document in (story, bridge(), tokenised(MARKUP)):
        output = show(document)._repr_html_()
        page.evaluate("html => document.body.insertAdjacentHTML('beforeend', html)", output)
    first, second, third = (page.frame_locator("iframe").nth(n) for n in range(3))
    assert "</script><script>" in third.locator("article").inner_text()
    second.get_by_role("button").wait_for()
    first.get_by_label("Type").select_option("Implicit")
    assert second.locator(".card:visible").count() == 1
    second.get_by_role("button", name="when").click()
    assert lit(second)["connective"] == ["when"]
    assert lit(first) == NOTHING
    assert page.locator("p.card").evaluate("e => getComputedStyle(e).cursor") == "auto"
    assert page.locator("iframe").last.bounding_box()["height"] < 400


def test_a_long_page_opens_at_its_anchor(page, publish):
    document = tokenised("So it goes. " * 310)
    document.relations = [Relation("Explicit", (1200,), (), (1201,))]
    page.goto(publish({"book": document}).replace("index.html", "book.html#r1"))
    page.locator("#r1.connective").wait_for()
    assert 0 < page.locator("#r1").bounding_box()["y"] < page.viewport_size["height"]


def test_the_doubtful_relations_are_those_whose_label_is_below_the_slider(page, story):
    story.relations = [
        own._replace(detection_confidence=confidence)
        for own, confidence in zip(story.relations, (0.798, 0.794, None), strict=True)
    ]
    page.set_content(analysis(story).html)
    labels = page.locator(".card:visible .confidence")
    page.get_by_label("Least confidence").fill("0.8")
    assert labels.all_inner_texts() == ["0.80", ""]
    page.get_by_label("Doubtful only").check()
    assert labels.all_inner_texts() == ["0.79"]


def test_the_files_structure_is_shown_and_long_metadata_is_printed(page):
    document = tokenised("Rain.\n\nBuy milk.\n\nSee Smith.\n\nWe left.")
    document.metadata = {"prompt": "Describe your town. " * 60}
    document.structure = [
        Block(0, 5, "heading", 1),
        Block(7, 16, "item", 1),
        Block(18, 28, "note"),
        Block(30, 38, "turn", speaker="Ann"),
    ]
    page.set_content(analysis(document).html)
    assert page.get_by_role("heading", name="Rain.").is_visible()
    shown = page.locator(".in-item, .in-note, .speaker").all_text_contents()
    assert [own.strip() for own in shown] == ["Buy milk.", "See Smith.", "Ann"]
    page.emulate_media(media="print")
    assert page.locator(".metadata dd").is_visible()
    assert page.locator(".metadata div").evaluate("e => e.scrollHeight - e.clientHeight") == 0


def test_headings_stay_in_sight_and_tab_does_not_move_the_page(page):
    document = tokenised("So it goes. " * 80)
    document.relations = [Relation("Explicit", (at,), (), (at + 1,)) for at in range(0, 320, 4)]
    page.set_content(comparison(document, document).html)
    page.evaluate("scrollTo(0, 1500)")
    for _ in range(3):
        page.keyboard.press("Tab")
    assert page.evaluate("[scrollY, document.activeElement.matches('.cue')]") == [1500, True]
    header = page.locator("header").bounding_box()["height"]
    assert page.locator(".heads").bounding_box()["y"] == pytest.approx(header, abs=1)


def test_the_parts_of_a_right_to_left_quotation_are_in_order(page):
    document = tokenised("הגשר הישן רועד כאשר עוברים.", language="he")
    document.relations = [Relation("Explicit", (3,), (0, 2), (4,))]
    page.set_content(analysis(document).html)
    lefts = """dd => [...dd.childNodes].filter(node => node.textContent.trim()).map(node => {
        const range = new Range();
        range.selectNode(node);
        return range.getBoundingClientRect().left;
    })"""
    first, gap, second = page.locator("dd.arg1").evaluate(lefts)
    assert first > gap > second
