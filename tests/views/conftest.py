import pytest
from browser_support import browser  # noqa: F401
from support import tokenised

from discas.annotators.writers.html import HtmlWriter
from discas.core.values import ROOT, Edu, Relation, TreeNode
from discas.storage.files import write_atomically
from discas.trees import links_of


@pytest.fixture
def story():
    """An embedded EDU, a discontinuous connective and argument, and an implicit relation."""
    document = tokenised(
        "The bridge, which is old, shakes when trucks pass. "
        "If it falls, then we swim. Nobody minds."
    )
    document.edus = [Edu(0, 8), Edu(3, 7), Edu(8, 12), Edu(12, 16), Edu(16, 20), Edu(20, 23)]
    document.relations = [
        Relation("Explicit", (8,), (0, 1, 7), (9, 10), ("Temporal.Synchronous",), "", 0.91),
        Relation("Explicit", (12, 16), (17, 18), (13, 14), ("Contingency.Condition.Arg2-as-cond",)),
        Relation("Implicit", (), (17, 18), (20, 21), ("Contingency.Cause.Reason",), "because"),
    ]
    return document


@pytest.fixture
def story_with_tree(story):
    story.tree = [
        TreeNode(0, 23, ROOT, "root", ""),
        TreeNode(0, 12, 0, "nucleus", "span"),
        TreeNode(0, 8, 1, "nucleus", "span"),
        TreeNode(0, 7, 2, "nucleus", "same-unit"),
        TreeNode(0, 3, 3, "nucleus", "span"),
        TreeNode(3, 7, 3, "satellite", "attribute"),
        TreeNode(7, 8, 2, "nucleus", "same-unit"),
        TreeNode(8, 12, 1, "satellite", "circumstance", 0.8),
        TreeNode(12, 23, 0, "satellite", "comment"),
        TreeNode(12, 20, 8, "nucleus", "list"),
        TreeNode(12, 16, 9, "satellite", "condition"),
        TreeNode(16, 20, 9, "nucleus", "span"),
        TreeNode(20, 23, 8, "nucleus", "list"),
    ]
    story.links = links_of(story.tree, story.edus)
    return story


@pytest.fixture
def publish(tmp_path):
    """Writes documents' pages under their names, and gives the address of their index."""

    def write(documents, earlier=()):
        writer, parts = HtmlWriter(HtmlWriter.Parameters()), list(earlier)
        writer.batch_size = len(documents)
        for name, document in documents.items():
            rendered = writer.render(document)
            content = writer.placed(rendered.files["{name}.html"], name)
            write_atomically(tmp_path / f"{name}.html", content)
            parts.append((name, rendered.part))
        for file, content in writer.collect(parts):
            write_atomically(tmp_path / file, b"".join(content))
        return (tmp_path / "index.html").as_uri()

    return write


@pytest.fixture
def page(browser):  # noqa: F811
    """A tab that must see no error and ask the network for nothing."""
    tab = browser.new_page(offline=True)
    faults = []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda message: faults.append(message.text))
    tab.on("request", lambda r: r.url.startswith("file:") or faults.append(r.url))
    yield tab
    tab.close()
    assert faults == []
