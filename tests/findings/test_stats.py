"""`discas stats`: what it counts, in which groups, and how sure it is."""

import json
import weakref
from xml.etree import ElementTree

import numpy as np
import pytest
from findings_support import CONCESSION, REASON, RESULT, essay, essays, stored
from scipy import sparse, stats
from tree_support import tower

from discas.core.values import Relation
from discas.findings.corpus.outline import Outline
from discas.findings.counts.intervals import intervals, resampled_rates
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


def test_intervals_are_those_of_scipy_s_bootstrap():
    random = np.random.default_rng(1)
    words = random.integers(50, 900, size=40).astype(float)
    counts = random.poisson(words * random.gamma(2, 0.01, size=40))
    samples = resampled_rates(sparse.csr_array(counts[:, None]), words, random)
    expected = stats.bootstrap(
        (counts, words),
        lambda counts, words, axis: 1000 * counts.sum(axis) / words.sum(axis),
        paired=True,
        method="percentile",
        random_state=random,
    )
    assert intervals(samples)[0] == pytest.approx(expected.confidence_interval, rel=0.03)


def test_documents_are_resampled_and_not_relations(command, tmp_path):
    """Both groups have the same rate, but in one a single writer accounts for all of it."""
    even = [essay(f"a{n}", "but", *["so"] * 9, kind="even") for n in range(10)]
    skewed = [essay(f"b{n}", *["so" if n else "but"] * 10, kind="skewed") for n in range(10)]
    folder = stored(tmp_path, *even, *skewed)
    first, second = command.rows("stats", folder, "--by=kind", "--connective=but")
    assert first["low"] == first["high"] == first["per_1000_words"] == second["per_1000_words"]
    assert (second["low"], second["high"]) == ("0.0", "60.0")
    assert (second["difference_low"], second["difference_high"]) == ("-20.0", "40.0")
    assert command.messages == ""


def test_a_clear_difference_is_starred(command, tmp_path):
    documents = [
        essay(f"{word}{n}", word, "so", grade=word) for word in ("but", "so") for n in "12"
    ]
    lines = command("stats", stored(tmp_path, *documents), "--by=grade").splitlines()
    assert lines[0] == "Connectives in 4 document(s) of 40 words"
    assert lines[3].split()[:5] == ["so", "so", "2", "4", "200.00"] and "+100.00*" in lines[3]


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
            yield outline

    assert Statistics(outlines(), "connectives").groups[0].documents == 20


def test_a_connective_is_one_item_however_it_is_set(command, tmp_path):
    document = essay("one", "so", "so")
    document.relations = [Relation("Explicit", (0, 2)), Relation("Explicit", (6, 8))]
    assert command.counts(stored(tmp_path, document), "--connective=It … so") == {"it so": 2}


def test_the_chart_shows_the_table_s_figures():
    statistics = Statistics(map(Outline.of, essays()), "senses", ["grade"])
    (axes,) = draw(statistics).axes
    assert [label.get_text() for label in axes.get_yticklabels()] == statistics.items
    dots = [list(line.get_xdata()) for line in axes.lines if line.get_marker() != "None"]
    bars = [tuple(line.get_xdata()) for line in axes.lines if line.get_marker() == "None"]
    assert dots == [[80, 120], [150, 50]]
    assert bars == [figure.rate[1:] for figure in statistics.figures()]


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
