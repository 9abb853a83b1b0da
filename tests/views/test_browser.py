"""The pages in a real browser."""

import shutil

import pytest
from support import bridge, tokenised

from discas.annotators.writers.html import HtmlWriter
from discas.core.files import write_atomically
from discas.core.layers import Edu, Relation
from discas.views.html import analysis, comparison
from discas.views.notebook import show

MARKUP = (
    "</script><script>window.ran=1</script> <img src=x onerror='window.ran=1'> "
    '&amp; <!-- {{ 7*7 }} $x$ " \\ 😀'
)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("there is no chromium on PATH (on Debian: apt-get install chromium)")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A tab that must see no error and ask the network for nothing."""
    tab = browser.new_page(offline=True)
    faults = []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda message: faults.append(message.text))
    tab.on("request", lambda r: r.url.startswith("file:") or faults.append(r.url))
    yield tab
    tab.close()
    assert faults == []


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
    for _ in ("type", "sense", "when"):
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
    page.get_by_label("Sense").press("Tab")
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


def test_markup_stays_text_from_the_index_to_the_page(page, tmp_path):
    document = tokenised(MARKUP, id=MARKUP, language=MARKUP)
    rest = tuple(range(1, len(document.tokens)))
    document.edus = [Edu(0, len(document.tokens), label=MARKUP)]
    document.relations = [Relation(MARKUP, (0,), rest, rest, (MARKUP + "!",))]
    writer = HtmlWriter(HtmlWriter.Parameters())
    rendered, name = writer.render(document), "a b/é #1 & 100%"
    write_atomically(tmp_path / f"{name}.html", rendered.files["{name}.html"])
    for file, content in writer.collect([(name, rendered.part)]):
        write_atomically(tmp_path / file, b"".join(content))
    page.goto((tmp_path / "index.html").as_uri())
    assert MARKUP.startswith(page.locator("td.opening").inner_text())
    page.get_by_role("link", name=name).click()
    assert page.locator("h1").inner_text() == page.locator(".edu").inner_text() == MARKUP
    page.get_by_label("Type").first.select_option(index=1)
    page.get_by_role("button").hover()
    assert page.locator(".active .sense").inner_text() == MARKUP + "!"
    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [
        None,
        0,
        1,
    ]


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
