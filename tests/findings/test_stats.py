"""`discas stats`: what it counts, in which groups, and how sure it is."""

import json
import re
import weakref
from xml.etree import ElementTree

import pytest
from findings_support import CONCESSION, REASON, RESULT, essay, essays, stored
from tree_support import tower

from discas.core.values import Relation
from discas.findings.corpus.outline import Outline
from discas.findings.counts.items import Question
from discas.findings.counts.plot import draw
from discas.findings.counts.stats import Statistics


def test_the_table_has_the_promised_columns(command, folder):
    assert command("stats", folder, "--top=2", "--to=csv").splitlines() == [
        "item,count,per_1000_words",
        "because,3,66.6667",
        "but,3,66.6667",
    ]
    rows = json.loads(command("stats", folder, "--by=grade", "--connective=but", "--to=json"))
    assert list(rows[0])[:4] == ["grade", "item", "count", "per_1000_words"]
    wanted = "grade", "count", "per_1000_words", "difference", "documents", "words"
    assert [[row[name] for name in wanted] for row in rows] == [
        ["A", 2, 80, None, 2, 25],
        ["B", 1, 50, -30, 2, 20],
    ]
    assert "fewer than 10 documents" in command.messages


@pytest.mark.parametrize(
    ("options", "counts"),
    [
        ("", {"but": 3, "because": 3, "so": 1, "yet": 1}),
        ("--of=types", {"Explicit": 8, "Implicit": 1}),
        ("--of=senses", {"Contingency.Cause": 5, "Comparison.Concession": 4}),
        ("--of=senses --level=1", {"Contingency": 5, "Comparison": 4}),
        ("--of=senses --level=3", {CONCESSION: 4, REASON: 3, RESULT: 2}),
        ("--of=senses --type=implicit", {"Contingency.Cause": 1}),
        ("--sense=concession", {"but": 3, "yet": 1}),
        ("--sense=Cause.Result --sense=Comparison", {"but": 3, "yet": 1, "so": 1}),
        ("--min-confidence=0.9", {"but": 3, "because": 3, "so": 1}),
        ("--min-confidence=0.95", {"because": 1, "so": 1}),
        ("--of=types --where=GRADE=A", {"Explicit": 4, "Implicit": 1}),
        ("--of=types --where=score>=55 --where=score<80", {"Explicit": 3, "Implicit": 1}),
        ("--of=types --where=id=one --where=id=four", {"Explicit": 5}),
        ("--of=types --where=score!=80.0", {"Explicit": 5, "Implicit": 1}),
    ],
)
def test_counts(command, folder, options, counts):
    assert command.counts(folder, *options.split()) == counts


def test_a_relation_counts_once_for_each_of_its_senses(command, tmp_path):
    document = essay("one", "so")
    document.relations = [document.relations[0]._replace(senses=(REASON, RESULT, CONCESSION))]
    counts = command.counts(stored(tmp_path, document), "--of=senses")
    assert counts == {"Contingency.Cause": 1, "Comparison.Concession": 1}


def test_links_and_the_length_and_nesting_of_edus(command, tmp_path):
    folder = stored(tmp_path, tower(confidence=0.5))
    links = {"causal-cause": 1, "elaboration-attribute": 1, "joint-other": 1}
    assert command.counts(folder, "--of=links") == links
    assert set(command.counts(folder, "--of=links", "--level=1")) == {
        n.split("-")[0] for n in links
    }
    assert command.counts(folder, "--of=links", "--min-confidence=0.6") == {}
    rows = [row for row in command.rows("stats", folder, "--of=edus") if row["count"] != "0"]
    assert {row["item"]: (int(row["count"]), float(row["mean_words"])) for row in rows} == {
        "all": (4, 2.75),
        "interrupted": (1, 4),
        "embedded": (1, 2),
        "depth 0": (3, 3),
        "depth 1": (1, 2),
        "under 5 words": (4, 2.75),
    }


def test_groups_are_in_order_and_numbers_fall_into_bands(command, folder):
    def groups(*keys):
        rows = command.rows("stats", folder, "--top=1", *(f"--by={key}" for key in keys))
        return [(*list(row.values())[: len(keys)], row["documents"]) for row in rows]

    stored(folder, essay("five", "so"))
    assert [score for score, _ in groups("score")] == ["9", "55", "70.5", "80", ""]
    assert groups("score:55,80", "language") == [
        ("under 55", "en", "1"),
        ("55 to under 80", "en", "2"),
        ("80 and over", "en", "1"),
        ("", "en", "1"),
    ]


@pytest.mark.parametrize(
    ("value", "bound"), [("n/a", "1"), ("1,200", "1"), ("1.200", "1"), ("unknown", "1999-01")]
)
def test_a_value_that_has_no_order_is_reported(command, tmp_path, value, bound):
    good = essay("good", "so", key=2 if bound == "1" else "1999-12-31")
    folder = stored(tmp_path, good, essay("odd", "but", key=value))
    assert command.counts(folder, f"--where=key>={bound}") == {"so": 1}
    assert f"'{value}' of odd" in command.messages
    assert command.counts(folder, f"--where=key={value}") == {"but": 1}
    command("stats", folder, "--where=id=odd", "--by=key:5", status=2)
    assert f"its key is '{value}'" in command.messages


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--by=grad", "Did you mean 'grade'?"),
        ("--where=grad=A", "Did you mean 'grade'?"),
        ("--where=grade", "write KEY=VALUE"),
        ("--sense=concesion", "Did you mean 'Concession'?"),
        ("--type=explict", "Did you mean 'Explicit'?"),
        ("--level=1", "--level needs"),
        ("--plot=a.jpg", ".png"),
        ("-oa.xlsx", ".csv"),
    ],
)
def test_a_wrong_call_names_the_fix(command, folder, option, message):
    assert command("stats", folder, option, status=2) == ""
    assert message in command.messages


def test_a_key_is_not_called_unknown_because_no_document_was_chosen(command, folder):
    assert command.rows("stats", folder, "--where=grade=Z", "--by=score") == []
    assert "None of the 4 documents meets --where" in command.messages


def test_documents_are_the_units_and_not_relations(command, tmp_path):
    """Both groups have the same rate, but in one a single writer accounts for all of it."""
    even = [essay(f"a{n}", "but", *["so"] * 9, kind="even") for n in range(10)]
    skewed = [essay(f"b{n}", *["so" if n else "but"] * 10, kind="skewed") for n in range(10)]
    folder = stored(tmp_path, *even, *skewed)
    first, second = command.rows("stats", folder, "--by=kind", "--connective=but")
    assert first["per_1000_words"] == second["per_1000_words"] == "20.0"
    assert 7 < float(first["low"]) < 10 and 35 < float(first["high"]) < 45
    assert float(second["low"]) < 1 and float(second["high"]) > 100
    assert float(second["difference_low"]) < -20 and float(second["difference_high"]) > 80
    assert command.messages == ""


def test_an_unseen_item_has_an_interval_above_zero(command, tmp_path):
    folder = stored(tmp_path, *(essay(f"e{n}", *["so"] * 20, kind="a") for n in range(10)))
    for asked, item in (
        ("--connective=However", "however"),
        ("--of=senses --sense=concession", "Comparison.Concession"),
        ("--of=types --type=altlex", "AltLex"),
    ):
        (row,) = command.rows("stats", folder, "--by=kind", *asked.split())
        assert (row["item"], row["count"], row["low"]) == (item, "0", "0.0")
        assert 3 < float(row["high"]) < 5
        assert f"[0.00, {float(row['high']):.2f}]" in command("stats", folder, *asked.split())


def test_a_writer_s_texts_are_one_unit(command, tmp_path):
    texts = [("but" if writer < 3 else "so", writer) for writer in range(10) for _ in range(6)]
    apart = [essay(f"e{n}", word, word, writer=w) for n, (word, w) in enumerate(texts)]
    joined = [essay(f"w{w}", *[word] * 12) for word, w in dict.fromkeys(texts)]
    apart, joined = stored(tmp_path / "apart", *apart), stored(tmp_path / "joined", *joined)

    def interval(*options):
        (row,) = command.rows("stats", *options, "--by=language", "--connective=but")
        return float(row["low"]), float(row["high"])

    by_writer, by_text = interval(apart, "--cluster=writer"), interval(apart)
    assert by_writer == interval(joined)
    assert by_writer[0] < by_text[0] < by_text[1] < by_writer[1]


def test_explicit_and_other_relations_are_counted_apart(command, folder):
    cause = command.rows("stats", folder, "--of=senses")[0]
    names = "item", "count", "explicit_count", "non_explicit_count"
    assert [cause[name] for name in names] == ["Contingency.Cause", "5", "4", "1"]
    explicit, others = command("stats", folder, "--of=senses").split("Non-explicit relations")
    assert re.search(r"Explicit relations\n.*\n(.*\n)?Contingency.Cause +4 ", explicit)
    assert re.search(r"Contingency.Cause +1 ", others) and "Concession" not in others


def test_a_number_gives_a_trend(command, tmp_path):
    documents = [
        essay(f"e{n}{copy}", *["but"] * 2**n, *["so"] * (16 - 2**n), score=n)
        for n in range(4)
        for copy in "abc"
    ]
    folder = stored(tmp_path, *documents)
    for key in ("score", "score:2"):
        row = command.rows("stats", folder, "--by", key, "--connective=but")[0]
        assert float(row["trend_low"]) < float(row["trend"]) == 2 < float(row["trend_high"])
        assert float(row["trend_p_adjusted"]) < 0.01
    assert "Trend" in command("stats", folder, "--by=score")
    assert "trend" not in command.rows("stats", folder, "--by=id")[0]


def test_a_difference_is_starred_only_if_it_survives_the_correction(command, tmp_path):
    words = {"A": ["but"] * 4 + ["so"] * 4, "B": ["but", *["so"] * 7]}
    documents = [essay(f"{g}{n}", *words[g], grade=g) for g in words for n in range(10)]
    folder = stored(tmp_path, *documents)
    so, but = command.rows("stats", folder, "--by=grade")[2:]
    assert (so["ratio"], but["ratio"]) == ("1.75", "0.25")
    assert float(but["ratio_low"]) < 0.25 < float(but["ratio_high"]) < 1
    assert float(but["p_adjusted"]) == pytest.approx(2 * float(but["p"]), rel=0.01)
    text = command("stats", folder, "--by=grade")
    assert text.startswith("Connectives in 20 document(s) of 800 words")
    assert re.search(r"^but +B +-75.00 .* 0.25 .*\*$", text, re.M)
    assert "Holm's correction for 2 comparison(s)" in text


def test_no_document_is_held_while_counting():
    class Watched(list):
        pass

    watched = []

    def outlines():
        for number in range(20):
            assert sum(reference() is not None for reference in watched) <= 2
            outline = Outline.of(essay(str(number), "but"))
            outline.relations = Watched(outline.relations)
            watched.append(weakref.ref(outline.relations))
            yield [outline]

    assert Statistics(outlines(), Question("connectives")).groups[0].documents == 20


def test_a_connective_is_one_item_however_it_is_set(command, tmp_path):
    document = essay("one", "so", "so")
    document.relations = [Relation("Explicit", (0, 2)), Relation("Explicit", (6, 8))]
    assert command.counts(stored(tmp_path, document), "--connective=It … so") == {"it so": 2}


def test_the_chart_shows_the_table_s_figures():
    statistics = Statistics(([Outline.of(e)] for e in essays()), Question("senses"), ["grade"])
    panels = dict(zip(("explicit", "non_explicit"), draw(statistics).axes, strict=True))
    assert [label.get_text() for label in panels["explicit"].get_yticklabels()] == statistics.items
    expected = {"explicit": [[40, 120], [150, 50]], "non_explicit": [[40, 0], [0, 0]]}
    for kind, axes in panels.items():
        dots = [list(line.get_xdata()) for line in axes.lines if line.get_marker() != "None"]
        bars = [tuple(line.get_xdata()) for line in axes.lines if line.get_marker() == "None"]
        assert dots == expected[kind]
        assert bars == [(f.numbers["low"], f.numbers["high"]) for f in statistics.figures(kind)]


def test_a_chart_keeps_labels_as_text_and_replaces_no_file_of_the_user_s(command, tmp_path):
    name = "$x_1$ <b>"
    folder = stored(tmp_path / "in", essay("a", "so", kind=name), essay("b", "so", kind="_other"))
    chart = tmp_path / "chart.svg"
    command("stats", folder, "--by=kind", "--plot", chart)
    assert {f"{name} (n = 1)", "_other (n = 1)"} < set(
        ElementTree.parse(chart).getroot().itertext()
    )
    chart.write_text("mine")
    command("stats", folder, "--plot", chart, status=2)
    assert chart.read_text() == "mine"
