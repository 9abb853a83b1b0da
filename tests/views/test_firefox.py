"""One walk through the pages in Firefox, by WebDriver BiDi: Playwright needs its own build."""

import json
import re
import shutil
import subprocess

import pytest

TAB = "\ue004"


class Firefox:
    def __init__(self, socket):
        self.socket, self.messages = socket, []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.resize(1200)

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (answer := json.loads(self.socket.recv(timeout=120)))["type"] == "event":
            self.messages.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def resize(self, width):
        viewport = {"width": width, "height": 900}
        self.send("browsingContext.setViewport", context=self.context, viewport=viewport)

    def evaluate(self, expression):
        """Its value, once the page has done what was waiting."""
        later = f"new Promise(done => setTimeout(done)).then(() => JSON.stringify({expression}))"
        target = {"context": self.context}
        answer = self.send("script.evaluate", expression=later, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def texts(self, selector):
        found = f"[...document.querySelectorAll({selector!r})]"
        return self.evaluate(f"{found}.map(element => element.textContent.trim())")

    def act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])

    def point(self, selector, click=False):
        element = f"document.querySelector({selector!r})"
        box = self.evaluate(f"({element}.scrollIntoView(false), {element}.getBoundingClientRect())")
        move = {"type": "pointerMove", "x": int(box["x"] + 6), "y": int(box["y"] + 6)}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp") if click]
        self.act("pointer", [move, *presses])

    def type(self, keys):
        kinds = ("keyDown", "keyUp")
        self.act("key", [{"type": kind, "value": key} for key in keys for kind in kinds])


@pytest.fixture
def firefox(tmp_path_factory):
    client = pytest.importorskip("websockets.sync.client")
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("there is no firefox on PATH (on Debian: apt-get install firefox-esr)")
    profile = tmp_path_factory.mktemp("firefox")
    # Offline, so that the browser does not call on its makers' services.
    command = [
        program,
        "--headless",
        "--offline",
        "--profile",
        profile,
        "--remote-debugging-port=0",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(filter(None, (re.search(r"ws://\S+", line) for line in process.stderr)))
            with client.connect(address[0] + "/session", proxy=None, max_size=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_from_a_search_to_a_relation_and_a_summary(firefox, story_with_tree, publish):
    index = publish({"tales/story": story_with_tree})
    firefox.open(index)
    assert firefox.texts("#type .bar") == ["Explicit2", "Implicit1"]
    firefox.point("[type=search]", click=True)
    firefox.type("condition")
    assert firefox.texts(".hit b") == ["If"]

    firefox.open(firefox.evaluate("document.querySelector('.hit').href"))
    assert firefox.texts(".piece.connective") == ["If", "then"]
    firefox.type(TAB)
    firefox.point("#r1")
    assert firefox.texts(".active b") == ["(because)"]
    for expected in (["when"], []):
        firefox.point("#r1", click=True)
        assert firefox.texts(".piece.connective") == expected

    firefox.point('[title="Segments 5–7"]', click=True)
    assert firefox.texts(".place") == ["1", "2", "3", "4", "6"]
    firefox.point("[name=reduce]", click=True)
    assert firefox.texts(".reduced p") == ["The bridge, which is old, shakes when trucks pass."]
    assert firefox.evaluate("document.querySelector('footer a').href") == index

    firefox.resize(360)
    overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
    assert firefox.evaluate(overflow) == 0
    firefox.open(index)
    assert firefox.evaluate(overflow) == 0
    assert firefox.messages == []
