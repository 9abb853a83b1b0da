import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import bridge, tokenised

import discas
from discas.annotators.writers.text import TextWriter
from discas.core.document import Document
from discas.core.values import ROOT, Edu, Link, Relation, TreeNode
from discas.views.text import render_text


def test_edus_then_relations():
    document = bridge()
    document.relations = [document.relations[0]._replace(detection_confidence=0.912)]
    files = TextWriter(TextWriter.Parameters()).render(document).files
    assert files["{name}.analysis.txt"].decode() == (
        "# note\n"
        "[The bridge, [which is old,] shakes] [when trucks pass.]\n"
        "\n"
        "Explicit  Temporal.Synchronous  0.91\n"
        "  Conn  when\n"
        "  Arg1  The bridge, which is old, shakes\n"
        "  Arg2  trucks pass.\n"
    )


def test_gaps_implied_connectives_and_unfinished_relations():
    document = tokenised("If it rains then stay. It is cold.")
    first, second = tuple(range(6)), (6, 7, 8, 9)
    document.relations = [
        Relation(connective=(0, 3)),
        Relation("EntRel", (), first, second, ("EntRel",)),
        Relation("Implicit", (), (1, 2, 4), second, ("A.B", "C.D"), "because"),
    ]
    assert render_text(document).split("\n\n")[1:] == [
        "Explicit\n  Conn  If … then",
        "EntRel\n  Arg1  If it rains then stay.\n  Arg2  It is cold.",
        "Implicit  A.B, C.D\n  Conn  (because)\n  Arg1  it rains … stay\n  Arg2  It is cold.\n",
    ]


def test_a_line_ends_with_its_sentence_unless_an_edu_goes_on():
    document = tokenised("Ask Dr. Roe\r\nnow.\n\nGo  [1].")
    document.edus = [Edu(0, 6), Edu(6, 11)]
    assert render_text(document) == "# note\n[Ask Dr. Roe now.]\n[Go \\[1\\].]\n"


def test_documents_without_tokens():
    assert render_text(Document("", "empty")) == "# empty\n"
    assert render_text(Document("Not\ncut [yet].\n", "raw")) == "# raw\nNot cut [yet].\n"


@given(st.text(st.sampled_from("a .\n\r\x00\x07\x1b\x7f\x9b\u202e\ud800"), min_size=1))
def test_nothing_that_a_terminal_obeys_gets_through(noise):
    document = tokenised(f"a{noise}b", id=noise)
    every = tuple(range(len(document.tokens)))
    document.edus = [Edu(0, len(every))]
    document.relations = [Relation(noise, (), every, every, (noise + "x",), noise)]
    document.links = [Link(0, 0, noise)]
    categories = {unicodedata.category(c) for c in render_text(document).replace("\n", "")}
    assert not categories & {"Cc", "Cf", "Cs"}


def test_the_texts_own_ellipsis_is_not_taken_for_a_gap():
    document = tokenised("Well … no, wait… yes")
    document.relations = [Relation(arg1=(0, 1, 2, 4, 5, 6))]
    assert "Arg1  Well \\… no … wait… yes\n" in render_text(document)


def test_the_tree_follows_the_relations(story_with_tree):
    assert render_text(story_with_tree).split("\n\n")[-1].splitlines() == [
        "Tree",
        "┬─┬─╥─┬── root ───────── The bridge,",
        "│ │ ║ ╰── attribute ──── which is old,",
        "│ │ ╙──── same-unit ──── shakes",
        "│ ╰────── circumstance ─ when trucks pass.",
        "│     ╭── condition ──── If it falls,",
        "╰───╥─┴── comment ────── then we swim.",
        "    ╙──── list ───────── Nobody minds.",
    ]


def test_a_deep_tree_comes_in_parts_so_that_no_line_grows():
    count = 1500
    document = tokenised(" ".join(f"w{number}" for number in range(count)))
    nodes = [TreeNode(0, count, ROOT, "root", "")]
    for at in range(count - 1):
        nodes += [
            TreeNode(at, at + 1, 2 * at, "nucleus", "span"),
            TreeNode(at + 1, count, 2 * at, "satellite", "then"),
        ]
    document.tree = nodes
    first, *_ = parts = [part.splitlines() for part in render_text(document).split("\n\n")[1:]]
    assert (first[0], first[-1][-8:]) == ("Tree, part 1", "(part 2)")
    lines = [line for part in parts for line in part[1:]]
    assert max(map(len, lines)) < 50
    assert [line.split()[-1] for line in lines if "part" not in line] == document.text.split()


def test_links_without_a_tree_are_listed(story):
    story.links = [Link(0, 1, "e-elab"), Link(0, 3, "result"), Link(4, 3, "conditional")]
    assert render_text(story).split("\n\n")[-1].splitlines()[:5] == [
        "Links",
        "1                               The bridge, … shakes",
        "2  e-elab ← 1                   which is old,",
        "3                               when trucks pass.",
        "4  result ← 1, conditional ← 5  If it falls,",
    ]


def test_a_wrapped_segment_leaves_the_trees_lines_joined():
    document = tokenised(
        "When the heavy trucks pass at night, the old bridge over the river shakes, "
        "and nobody in the town sleeps."
    )
    document.tree = [
        TreeNode(0, 23, ROOT, "root", ""),
        TreeNode(0, 8, 0, "satellite", "when"),
        TreeNode(8, 23, 0, "nucleus", "span"),
        TreeNode(8, 16, 2, "nucleus", "list"),
        TreeNode(16, 23, 2, "nucleus", "list"),
    ]
    assert render_text(document, 40).split("\n\n")[-1].splitlines() == [
        "Tree",
        "╭──── when ─ When the heavy trucks pass",
        "│            at night,",
        "┴─╥── root ─ the old bridge over the",
        "  ║          river shakes,",
        "  ╙── list ─ and nobody in the town",
        "             sleeps.",
    ]


def test_wide_characters_take_two_columns():
    assert render_text(Document("桥" * 25, "zh"), 32).splitlines()[1:] == [
        "桥" * 15,
        "  " + "桥" * 10,
    ]


@pytest.mark.parametrize(
    ("is_terminal", "overrides", "is_wrapped"),
    [(True, [], True), (False, [], False), (True, ["text.width=0"], False)],
)
def test_a_terminal_gives_its_width(
    tmp_path, monkeypatch, capsys, is_terminal, overrides, is_wrapped
):
    (file := tmp_path / "long.txt").write_text("word " * 20)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    monkeypatch.setenv("COLUMNS", "40")
    discas.convert(file, to="text", overrides=overrides)
    printed = capsys.readouterr().out
    assert printed.split()[2:] == ["word"] * 20
    assert (max(map(len, printed.splitlines())) <= 40) == is_wrapped
