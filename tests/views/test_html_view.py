import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html as lxml_html
from support import bridge, tokenised

import discas
from discas.annotators.writers.html import HtmlWriter
from discas.core.document import Document
from discas.core.layers.built_in import DISCOURSE_LAYERS
from discas.core.values import Edu, Relation
from discas.evaluation.relation_metrics import comparable
from discas.views.corpus import index
from discas.views.differences import errors, pair_up
from discas.views.direction import Direction
from discas.views.html import analysis, comparison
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


def test_a_gap_a_cut_and_the_texts_own_ellipsis_differ():
    document = tokenised("Well … " + "and on " * 20)
    document.relations = [
        Relation("Explicit", (2,), (0, 1, 3), tuple(range(4, 34))),
        Relation("Explicit", (4,), (), (*range(5, 20), *range(21, 36))),
    ]
    tree = parsed(analysis(document)).find(".//aside")
    assert texts(tree, "arg1") == ["Well … … on"]
    assert len(tree.find_class("gap")) == 1
    assert texts(tree, "cut") == ["16 more tokens", "16 more tokens and a gap"]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "السلام عليكم is it.", "ltr"),
        ("en", "1. السلام عليكم.", "rtl"),
        ("he", "Microsoft Windows היא תוכנה.", "rtl"),
        ("", "IBM היא חברה גדולה מאוד.", "rtl"),
        ("ar", "An English line.", "ltr"),
        ("ar", "2024", "rtl"),
    ],
)
def test_the_direction_is_not_the_first_letters(language, text, expected):
    assert Direction(Document(text, language=language)).of(text) == expected


def test_punctuation_that_the_scores_ignore_is_no_error(story):
    predicted = story.copy()
    predicted.relations = [story.relations[0]._replace(arg2=(9, 10, 11)), *story.relations[1:]]
    page = comparison(story, predicted, as_scored=lambda side: comparable(side, "pdtb"))
    assert json.loads(page.entry)["counts"]["Relation errors"] == 0
    assert texts(parsed(page).find(".//aside"), "arg2")[:2] == ["trucks pass", "trucks pass."]
    assert json.loads(comparison(story, predicted).entry)["counts"]["Relation errors"] == 1


def test_a_page_in_a_sub_folder_leads_back_to_the_index_from_both_ends(tmp_path):
    for name in ("top.txt", "2020/may/deep.txt"):
        (file := tmp_path / "texts" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text("It says <!--index--> here.")
    discas.convert(tmp_path / "texts", tmp_path / "out", to="html")
    for name, back in (("top", "index.html"), ("2020/may/deep", "../../index.html")):
        tree = lxml_html.parse(tmp_path / "out" / f"{name}.html")
        links = [(link.getparent().tag, link.get("href")) for link in tree.xpath("//a")]
        assert links == [("header", back), ("footer", back)]
    assert not parsed(analysis(bridge())).find_class("back")


def test_a_layer_that_nobody_annotated_has_no_errors(story):
    gold = story.copy()
    gold.clear("EDU")
    page = comparison(gold, story)
    assert not parsed(page).find_class("edu")
    assert json.loads(page.entry)["counts"] == {"Gold relations": 3, "Relation errors": 0}
    gold.clear("Connective", "NonExplicit")
    assert json.loads(comparison(gold, story).entry)["counts"] == {}
    gold.mark_annotated("Connective")
    counts = json.loads(comparison(gold, story).entry)["counts"]
    assert counts == {"Gold relations": 0, "Relation errors": 2}


def test_both_trees_are_drawn_where_trees_are_scored(story_with_tree):
    def drawn(layers):
        page = comparison(story_with_tree, story_with_tree, layers)
        return [section.get("aria-label") for section in parsed(page).find_class("diagram")]

    assert drawn({"Tree"}) == ["Gold tree", "Predicted tree"]
    assert drawn({"Link"}) == ["Gold links", "Predicted links"]
    assert drawn({"EDU"}) == []


def test_only_long_metadata_is_folded(story):
    for summary, holder in (("Short.", "main"), ("Long. " * 60, "details")):
        story.metadata = {"year": 1999, "summary": summary}
        (listed,) = parsed(analysis(story)).find_class("metadata")
        assert listed.getparent().tag == holder
        assert listed.xpath(".//dd/text()") == ["1999", summary]
