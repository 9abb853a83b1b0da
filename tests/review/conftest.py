import pytest
from support import tokenised

from discas.core.values import Analysis, Edu, Relation
from discas.formats.native.json_output import json_line, to_json
from discas.storage.files import write_atomically


@pytest.fixture(autouse=True)
def own_state(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


@pytest.fixture
def story():
    """The model missed "If … then" and "so", and made up a relation at "Then"."""
    document = tokenised(
        "The bridge, which is old, shakes when trucks pass. "
        "If it falls, then we swim. Nobody minds so we stay. Then what?",
        id="story",
    )
    document.analysis = Analysis("0.3.0", "en", "9c1f")
    edges = [(0, 8), (3, 7), (8, 12), (12, 16), (16, 20), (20, 26), (26, 29)]
    document.edus = [Edu(*own, 0.9) for own in edges]
    sure = ("", 0.9, 0.8, 0.7)
    document.relations = [
        Relation("Explicit", (8,), (0, 1, 7), (9, 10), ("Temporal.Synchronous",), *sure),
        Relation("Implicit", (), (17, 18), (20, 21), ("Contingency.Cause.Reason",), *sure),
        Relation("Explicit", (26,), (23, 24), (27,), ("Temporal.Asynchronous.Precedence",), *sure),
    ]
    return document


@pytest.fixture
def store(tmp_path):
    def write(*documents):
        for document in documents:
            path = tmp_path / "analysed" / f"{document.id}.json"
            write_atomically(path, json_line(to_json(document)))
        return tmp_path / "analysed"

    return write


@pytest.fixture
def folder(store, story):
    return store(story)


@pytest.fixture
def sample(store, story):
    """Each of the story's sentences as a drawn one."""
    documents = []
    for number, (start, stop) in enumerate(story.sentences, 1):
        drawn = story.copy()
        drawn.id = f"sample-{number}"
        begin, end = story.tokens[start].begin, story.tokens[stop - 1].end
        drawn.metadata = {"sample_of": "story", "check_begin": begin, "check_end": end}
        documents.append(drawn)
    return store(*documents)
