import unicodedata

from hypothesis import given
from hypothesis import strategies as st
from support import bridge, tokenised

from discas.annotators.writers.text import TextWriter
from discas.core.document import Document
from discas.core.layers import Edu, Relation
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
    categories = {unicodedata.category(c) for c in render_text(document).replace("\n", "")}
    assert not categories & {"Cc", "Cf", "Cs"}
