"""`discas review` as a process, and its page in Chromium."""

import http.client
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from browser_support import browser  # noqa: F401
from support import tokenised

from discas.cli.main import execute
from discas.core.values import Block, Relation
from discas.review.checks import read_correction
from discas.storage.corrections import correction_path


@pytest.fixture
def start():
    """Starts a server, and gives its process and its address."""
    started = []

    def run(folder, *options):
        command = [sys.executable, "-m", "discas", "review", folder, "--no-browser", *options]
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return started[-1], started[-1].stdout.readline().strip()

    yield run
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def page(browser):  # noqa: F811
    tab, faults = browser.new_page(), []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda own: "net::ERR" in own.text or faults.append(own.text))
    tab.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))
    yield tab
    tab.close()
    assert faults == []


def settled(page):
    page.locator("main[aria-busy=false]").wait_for()
    return page


def keys(page, *pressed):
    """As fast as they come, with no wait for the server between them."""
    for key in pressed:
        page.keyboard.type(key[1:]) if key.startswith(":") else page.keyboard.press(key)
    settled(page)


def word(page, token):
    return settled(page).locator(f'[data-token="{token}"]')


def select(page, token):
    box = word(page, token).bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def click(page, name):
    settled(page).get_by_role("button", name=name).first.click()


def drag(page, source, target):
    source.hover()
    page.mouse.down()
    target.hover()
    page.mouse.up()


def work(folder, name="checker"):
    """The relations in words, and the EDUs, as the disk has them."""
    document = read_correction(correction_path(folder, name, "story"))[0].corrected
    relations = [(r.type, *map(document.text_of, r[1:4]), *r.senses) for r in document.relations]
    return relations, [edu[:2] for edu in document.edus], document.metadata["checked"]


CONDITION, RESULT = "Contingency.Condition.Arg2-as-cond", "Contingency.Cause.Result"
CORRECTED = (
    [
        ("Explicit", "when", "The bridge shakes", "trucks pass.", CONDITION),
        ("Explicit", "If then", "we swim", "it falls", CONDITION),
        ("EntRel", "", "we swim", "Nobody minds", "EntRel"),
        ("Explicit", "so", "", "", RESULT),
        ("Implicit", "", "Nobody minds so we stay.", "Then what?", "Comparison.Contrast"),
    ],
    [(0, 8), (3, 7), (8, 12), (12, 20), (20, 22), (22, 26), (23, 24), (26, 29)],
    True,
)
RIGHT, MORE = "ArrowRight", "Shift+ArrowRight"


def test_every_edit_by_keyboard_outlives_a_killed_server(page, start, folder):
    server, address = start(folder)
    page.goto(address)
    keys(settled(page), "s", ":cond arg2", "Enter", "ArrowLeft", "w", "Enter")
    keys(page, RIGHT, "Space", *[RIGHT] * 4, "c", "Enter")
    keys(page, *[RIGHT] * 6, MORE, "1", RIGHT, RIGHT, MORE, "2", *[RIGHT] * 5, "j", "Enter")
    assert page.locator("#saved").inner_text() == "✓ Saved"
    assert page.locator("#progress").inner_text() == "2 of 4 sentences checked"
    keys(page, "t", ":ent", "Enter", *[RIGHT] * 3, "b", *[RIGHT] * 4, "e")
    so_far = work(folder)

    server.kill()
    server.wait()
    assert work(folder) == so_far
    for key in [RIGHT] * 3 + ["c"]:
        page.keyboard.press(key)
    page.locator("#saved", has_text="Not saved").wait_for()
    assert start(folder)[1] == address
    page.locator("dialog").wait_for()
    keys(page, "Enter", "Enter", "a", "x", "z", "z", "y", "y", RIGHT, "n", ":contrast", "Enter")
    page.reload()
    assert settled(page).locator(".rejected b").inner_text() == "Then"
    keys(page, "Enter")
    assert page.locator("#finished").is_visible()
    assert work(folder) == CORRECTED


def test_every_edit_by_mouse_and_a_closed_tab(page, start, folder):
    address = start(folder, "--name", "bo")[1]
    page.goto(address)
    click(page, "Sense S")
    page.get_by_role("option", name=CONDITION).click()
    drag(page, settled(page).get_by_title("Drag the end of Arg2"), word(page, 11))
    click(page, "Confirm and go on")
    select(page, 12)
    word(page, 16).click(modifiers=["Control"])
    click(page, "Add with this connective")
    assert "Arg2 is the condition for Arg1" in page.get_by_role("option").first.inner_text()
    page.get_by_role("option").first.click()
    for first, last, button in ((17, 19, "Is Arg1"), (13, 14, "Is Arg2"), (19, 19, "no argument")):
        drag(page, word(page, first), word(page, last))
        click(page, button)
    select(page, 17)
    click(page, "Join to the one before")
    click(page, "Confirm and go on")
    settled(page).goto("about:blank")

    page.goto(address)
    assert settled(page).locator(".current").text_content().strip() == "Nobody minds so we stay."
    assert page.get_by_label("EDUs").is_checked()
    click(page, "Type T")
    page.get_by_role("option", name="EntRel").click()
    for token, button in ((22, "Split before"), (23, "Nest the"), (22, "Add with this")):
        select(page, token)
        click(page, button)
    page.get_by_role("option", name=RESULT).first.click()
    for button in ("Confirm and go on", "Accept", "Reject", "Restore", "Undo", "Undo", "Redo"):
        click(page, button)
    select(page, 26)
    click(page, "Add without a connective")
    page.get_by_role("option", name="Comparison.Contrast").click()
    click(page, "Confirm and go on")
    settled(page)
    assert work(folder, "bo") == CORRECTED


def test_text_stays_text_and_only_the_page_is_answered(page, start, store, capsys):
    markup = "<img src=x onerror='ran=1'> </script> {{ 7*7 }} &amp; 😀"
    document = tokenised(markup, id="story")
    document.structure = [Block(0, len(markup), "turn", speaker=markup)]
    document.relations = [Relation("Explicit", (0, 1), (2, 3), (4, 5), (markup,))]
    folder = store(document)
    address = start(folder)[1]
    page.set_viewport_size({"width": 320, "height": 600})
    page.goto(address)
    keys(settled(page), "s")
    for place in (".current", ".speaker", ".card .sense"):
        assert page.locator(place).text_content().strip() == markup
    overflow = "document.documentElement.scrollWidth - innerWidth"
    assert page.evaluate(f"[window.ran, document.images.length, {overflow}]") == [None, 0, 0]

    parts, as_json = urlsplit(address), {"Content-Type": "application/json"}

    def status(path, headers, body='{"action": "show"}'):
        connection = http.client.HTTPConnection(parts.hostname, parts.port)
        connection.request("POST" if body else "GET", path, body, headers)
        with connection.getresponse() as response:
            return response.status

    edit = f"{parts.path}edit"
    assert (parts.hostname, status(edit, as_json)) == ("127.0.0.1", 200)
    assert status("/", {}, None) == status("/guess/edit", as_json) == 403
    assert status(parts.path, {"Host": f"other.example:{parts.port}"}, None) == 403
    assert status(edit, as_json | {"Origin": "http://other.example"}) == 403
    assert status(edit, {"Content-Type": "text/plain"}) == 415
    assert status(edit, as_json, '{"action": "show", "position": -1}') == 400
    assert execute(["review", str(folder), "--no-browser"]) == 2
    assert address in capsys.readouterr().err


def test_wrong_calls_say_what_to_do(folder, tmp_path, capsys):
    mine = correction_path(folder, "anna", "story")
    mine.parent.mkdir(parents=True)
    mine.write_bytes((folder / "story.json").read_bytes())
    (tmp_path / "empty").mkdir()
    for arguments, message in (
        ([tmp_path / "none"], "no such folder"),
        ([tmp_path / "empty"], "no analysed documents"),
        ([folder], "anna began to check this folder"),
        ([folder, "--name", "../x"], "becomes a folder's name"),
        ([mine.parent], "these are corrections"),
    ):
        assert execute(["review", *map(str, arguments)]) == 2
        assert message in capsys.readouterr().err
