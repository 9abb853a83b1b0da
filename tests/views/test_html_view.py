import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html as lxml_html
from support import bridge, tokenised

from discas.annotators.writers.html import HtmlWriter
from discas.core.document import Document
from discas.core.layers import DISCOURSE_LAYERS, Edu, Relation
from discas.views.differences import errors, pair_up
from discas.views.html import analysis, comparison, index
from discas.views.notebook import show


def parsed(page):
    return lxml_html.fromstring(page.html)


def texts(tree, name):
    return [element.text_content() for element in tree.find_class(name)]


def test_edus_are_nested_boxes_around_the_exact_text():
    tree = parsed(analysis(bridge()))
    assert texts(tree, "edu") == [
        "The bridge, which is old, shakes",
        "which is old,",
        "when trucks pass.",
    ]
    outer, inner, _ = tree.find_class("edu")
    assert inner.getparent() is outer


WORDS = 12
spans = st.tuples(st.integers(0, WORDS - 1), st.integers(1, WORDS)).filter(lambda s: s[0] < s[1])
parts = st.sets(st.integers(0, WORDS - 1), max_size=5).map(lambda found: tuple(sorted(found)))


@given(st.lists(spans, max_size=6), st.lists(st.tuples(parts, parts, parts), max_size=5))
def test_any_annotation_keeps_the_text_and_points_at_the_right_words(edus, relations):
    document = tokenised("a b c . d e f g . h i j")
    document.edus = [Edu(*span) for span in edus]
    document.relations = [Relation("Explicit", *own) for own in relations]
    tree = parsed(analysis(document))
    pieces = texts(tree, "piece")
    assert "".join(pieces) == document.text
    assert len(tree.find_class("edu")) == len(edus)
    handles = [int(cue.get("data-card")) for cue in tree.xpath("//*[@role='button']")]
    assert sorted(handles) == list(range(len(relations)))
    for card, relation in zip(tree.find_class("card"), document.relations, strict=True):
        (ranges,) = json.loads(card.get("data-pieces"))
        for role in ("connective", "arg1", "arg2"):
            lit = " ".join("".join(pieces[a:b]) for name, a, b in ranges if name == role)
            assert lit == " ".join(document.tokens[i].form for i in getattr(relation, role))


def test_a_page_grows_with_the_text_however_much_arguments_overlap():
    def size(sentences):
        document = tokenised("So it goes. " * sentences)
        document.relations = [
            Relation("Explicit", (at,), tuple(range(at)), (at + 1, at + 2))
            for at in range(0, 4 * sentences, 4)
        ]
        return len(analysis(document).html) - len(analysis(Document("")).html)

    assert size(400) < 11 * size(40)


def test_documents_without_tokens_show_their_text():
    assert "Not <cut> yet" in parsed(analysis(Document("Not <cut>\nyet"))).text_content()
    assert parsed(analysis(Document("", "empty"))).findtext(".//h1") == "empty"


def test_the_index_never_takes_a_documents_name():
    writer = HtmlWriter(HtmlWriter.Parameters())
    part = writer.render(bridge()).part
    assert [name for name, _ in writer.collect([("note", part)])] == ["index.html"]
    name, content = index(iter([("Index", part), ("index-2", part)]))
    assert name == "index-3.html"
    assert lxml_html.fromstring(b"".join(content)).xpath("//a/@href") == [
        "./Index.html",
        "./index-2.html",
    ]
    assert b"no documents" in b"".join(index([])[1])


GOLD = Relation("Explicit", (4, 5), (0, 1), (6, 7), ("A.B.C", "D.E"))


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, [[]]),
        ({"senses": ("A.B.Z",)}, [[]]),
        ({"senses": ("D.E",)}, [[]]),
        ({"senses": ("A.Z", "D.E")}, [["wrong sense"]]),
        ({"arg1": (0,), "arg2": (6,)}, [["wrong Arg1", "wrong Arg2"]]),
        ({"connective": (5,), "arg1": (0,)}, [["wrong connective", "wrong Arg1"]]),
        ({"type": "Implicit", "connective": ()}, [["wrong type", "wrong connective"]]),
        ({"connective": (2,), "arg2": (3,)}, [["extra"], ["missed"]]),
    ],
)
def test_errors_are_named(change, expected):
    pairs = pair_up([GOLD], [GOLD._replace(**change)])
    assert [errors(pair, DISCOURSE_LAYERS, 2) for pair in pairs] == expected


def test_a_gold_relation_matches_once_and_its_best_counterpart():
    near = GOLD._replace(arg1=(0,))
    assert pair_up([GOLD], [near, GOLD]) == [(GOLD, GOLD), (None, near)]


def test_only_scored_layers_are_compared(story):
    predicted = story.copy()
    predicted.clear("EDU", "NonExplicit", "Arg1", "Relation:sense")
    page = comparison(story, predicted, {"Connective", "Arg2"})
    assert json.loads(page.entry)["counts"] == {"Gold relations": 2, "Relation errors": 0}
    assert json.loads(comparison(story, predicted).entry)["counts"] == {
        "Gold EDUs": 6,
        "Missed EDUs": 6,
        "Extra EDUs": 0,
        "Gold relations": 3,
        "Relation errors": 3,
    }
    with pytest.raises(ValueError, match="same tokens"):
        comparison(story, bridge())


def test_show_takes_a_cas_and_falls_back_to_text():
    view = show(bridge().cas)
    assert view._repr_html_() == show(bridge())._repr_html_()
    assert "[which is old,]" in repr(view)
    with pytest.raises(TypeError, match="Run a pipeline first"):
        show("The bridge shakes.")
