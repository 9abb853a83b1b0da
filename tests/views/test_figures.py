"""Figures for a paper."""

import pytest
from lxml import etree
from support import tokenised

from discas.cli.main import execute
from discas.core.errors import ConfigurationError
from discas.core.values import Edu, Link, Relation
from discas.figures.saving import figure
from discas.formats.native.json_output import json_line, to_json


@pytest.fixture
def texts(tmp_path):
    """Draws a document as SVG, and gives its text elements by their text."""

    def draw(document, **options):
        drawn = etree.parse(figure(document, tmp_path / "figure.svg", **options))
        return {own.text.strip("\u200f"): own for own in drawn.iter("{*}text")}

    return draw


def place(element):
    if element.get("x"):
        return float(element.get("x")), float(element.get("y"))
    x, y = element.get("transform").partition("(")[2].partition(")")[0].split()
    return float(x), float(y)


def test_a_small_tree_has_its_segments_side_by_side(texts, story_with_tree):
    shown = texts(story_with_tree)
    assert {"circumstance", "same-unit", "list", "condition", "1–7"} <= shown.keys()
    lefts = [place(shown[words])[0] for words in ("shakes", "If it falls,", "then we swim.")]
    assert lefts == sorted(set(lefts))


def test_a_tree_without_room_has_a_row_for_each_segment(texts, story_with_tree):
    shown = texts(story_with_tree, width=8)
    assert place(shown["shakes"])[0] == place(shown["If it falls,"])[0]
    assert place(shown["condition"])[1] == place(shown["If it falls,"])[1]


def test_a_passage_of_a_tree_folds_the_other_end_of_a_relation(texts, story_with_tree):
    assert "comment" not in texts(story_with_tree, sentences=2)
    shown = texts(story_with_tree, sentences=(1, 2))
    assert {"comment", "list", "…", "7"} <= shown.keys() and "Nobody minds." not in shown


def test_links_name_their_heads(texts, story):
    story.links = [Link(0, 3, "result"), Link(4, 3, "conditional")]
    assert "result (1), conditional (5)" in texts(story, sentences=2)


def test_a_passage_marks_one_relations_arguments_and_lists_several(texts, story):
    shown = texts(story, relation=1)
    assert "italic" in shown["The bridge"].get("style")
    assert "700" in shown["trucks pass"].get("style")
    assert "italic" not in shown["which is old,"].get("style")
    assert not any("swim" in words for words in shown)
    assert {"The bridge … shakes", "Implicit, Contingency.Cause.Reason"} <= texts(story).keys()


def test_any_text_stays_text_within_the_width_and_runs_its_own_way(texts):
    document = tokenised("<b>&amp; $x^2$ " + "long" * 40)
    document.edus = [Edu(0, len(document.tokens))]
    shown = texts(document, width=5)
    assert any("<b>&amp; $x^2$" in words for words in shown)
    assert max(map(len, shown)) < 40
    hebrew = tokenised("הגשר רועד כאשר עוברים", language="he")
    hebrew.relations = [Relation("Explicit", (2,), (0, 1), (3,))]
    shown = texts(hebrew)
    assert place(shown["הגשר רועד"])[0] > place(shown["עוברים"])[0]


def test_a_letter_that_no_font_has_is_not_drawn_as_a_box(tmp_path, monkeypatch):
    from matplotlib.font_manager import fontManager

    bundled = [own for own in fontManager.ttflist if "mpl-data" in own.fname]
    monkeypatch.setattr(fontManager, "ttflist", bundled)
    document = tokenised("下雨")
    document.edus = [Edu(0, len(document.tokens))]
    with pytest.raises(ConfigurationError, match="no installed font has 下 雨"):
        figure(document, tmp_path / "figure.pdf")
    assert "下雨" in figure(document, tmp_path / "figure.svg").read_text(encoding="utf-8")


def test_the_command_writes_each_format_alike_each_time(story_with_tree, tmp_path, capsys):
    import pypdfium2

    for id in ("story", "other"):
        story_with_tree.id = id
        (tmp_path / f"{id}.json").write_bytes(json_line(to_json(story_with_tree)))

    def status(output, *options, source="story.json"):
        return execute(["figure", str(tmp_path / source), "-o", str(tmp_path / output), *options])

    assert status("a.pdf") == status("b.PDF", "--document", "story", source="") == 0
    assert (tmp_path / "a.pdf").read_bytes() == (tmp_path / "b.PDF").read_bytes()
    page = pypdfium2.PdfDocument((tmp_path / "a.pdf").read_bytes())[0]
    assert page.get_width() == pytest.approx(16 / 2.54 * 72, abs=0.1)
    assert "circumstance" in page.get_textpage().get_text_range()
    assert status("a.png", "--of", "passage", "--sentences", "1-2") == 0
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    (tmp_path / "mine.svg").write_text("<svg/>")
    for call, source, message in (
        (["c.svg"], "", "--document other"),
        (["c.svg", "--sentences", "3-4"], "story.json", "sentences 1 to 3"),
        (["c.svg", "--sentences", "all"], "story.json", "a number or a range"),
        (["c.svg", "--relation", "9"], "story.json", "no relation 9"),
        (["c.jpg"], "story.json", ".pdf, .png, .svg"),
        (["mine.svg"], "story.json", "--overwrite"),
    ):
        assert status(*call, source=source) == 2
        assert message in capsys.readouterr().err
