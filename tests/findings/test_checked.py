"""`discas stats --checked` and `discas methods`."""

import json
import re
import shutil
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from findings_support import analysed, check, essay, stored
from format_support import EXAMPLES
from review_support import Person

from discas.core.version import __version__
from discas.findings.corpus.documents import Corpus
from discas.findings.counts import items, plot, stats
from discas.findings.counts.intervals import Rates
from discas.findings.samples.checked import CheckedSample
from discas.findings.samples.correction import CheckedGroup, Observation
from discas.storage.corrections import correction_path

MODEL = {"name": "toy", "data": "GUM (Zeldes 2017)", "licence": "CC BY 4.0"}


@pytest.fixture
def corpus(tmp_path):
    """Two grades of ten essays, each with `but` twice and `so` twice in 20 words."""
    documents = (
        essay(f"{grade}{n}", "but", "so", "but", "so", grade=grade, confidence=0.9)
        for grade in "AB"
        for n in range(10)
    )
    return stored(tmp_path / "corpus", *(analysed(own, models=[MODEL]) for own in documents))


@pytest.fixture
def draw(command, corpus, tmp_path):
    def drawn(*options):
        command("sample", corpus, "-o", tmp_path / "sample", *options)
        return tmp_path / "sample"

    return drawn


def without_but_in_b(fields):
    if fields["metadata"]["grade"] == "B":
        fields["relations"] = [r for r in fields["relations"] if r["connective"]["text"] != "but"]


def numbers(row, *names):
    return [float(row[name]) if row[name] else None for name in names]


def test_a_bias_between_groups_is_shown_and_corrected(command, corpus, draw):
    sample = check(draw("-n20", "--by=grade"), without_but_in_b)
    a, b = command.rows("stats", corpus, "--checked", sample, "--by=grade", "--connective=but")
    assert numbers(a, "per_1000_words", "corrected", "precision", "recall") == [100, 100, 1, 1]
    assert numbers(b, "per_1000_words", "corrected", "precision", "recall") == [100, 0, 0, None]
    assert (
        float(a["corrected_low"]) < float(a["low"]) < float(a["high"]) < float(a["corrected_high"])
    )
    assert float(b["corrected_difference_low"]) < -100 < float(b["corrected_difference_high"]) < 0
    assert float(b["difference"]) == 0 and "40 checked sentence(s)" in command.messages


def test_a_group_that_was_checked_more_does_not_weigh_more(command, corpus, draw):
    """All of B's sentences are checked, and only ten of A's."""
    sample = check(draw("-n40", "--by=grade"), without_but_in_b)
    of_a = [p for p in sorted(sample.glob("*.json")) if '"grade": "A"' in p.read_text()]
    for path in of_a[10:]:
        path.unlink()
    (row,) = command.rows("stats", corpus, "--checked", sample, "--connective=but")
    assert float(row["corrected"]) == pytest.approx(50, abs=10)


def test_a_miss_needs_only_a_type_a_sense_and_a_place(command, corpus, draw):
    def add(fields):
        begin = fields["metadata"]["check_begin"]
        missed = {"type": "Explicit", "senses": ["Expansion.Manner"], "arg1": None, "arg2": None}
        fields["relations"].append(missed | {"connective": {"spans": [[begin, begin + 2]]}})

    rows = command.rows("stats", corpus, "--checked", check(draw("-n20"), add), "--of=senses")
    assert rows[-1]["item"] == "Expansion.Manner"
    assert numbers(rows[-1], "count", "corrected", "explicit_corrected", "recall") == [
        0,
        200,
        200,
        0,
    ]


def test_sentences_that_nobody_checked_do_not_count(command, corpus, draw):
    sample = draw("-n30")
    command("stats", corpus, "--checked", sample, status=2)
    assert "no drawn sentence whose relations have been checked" in command.messages
    rows = command.rows("stats", corpus, "--checked", check(sample, most=3))
    assert sum(int(row["checked_count"]) for row in rows) == 3
    assert {row["too_few_checked"].lower() for row in rows} == {"true"}
    assert "in 3 checked sentence(s)" in command.messages
    assert "The sample is too small for but, so" in command.messages


def test_the_editor_s_corrections_count_and_not_the_analyses_beside_them(command, corpus, draw):
    sample = draw("-n20", "--by=grade")
    kept = shutil.copytree(sample, sample.parent / "copy")
    for path in check(kept, without_but_in_b).glob("*.json"):
        correction = correction_path(sample, "kim", path.stem)
        correction.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, correction)
    assert command("stats", corpus, "--checked", sample) == command(
        "stats", corpus, "--checked", kept
    )


def test_a_sample_of_another_analysis_or_of_other_texts_is_refused(command, corpus, draw, tmp_path):
    sample = check(draw("-n10", "--where=grade=A"))
    command("stats", corpus, "--checked", sample, "--where=grade=A")
    command("stats", corpus, "--checked", sample, status=2)
    assert "drawn from 40 sentences, and cannot speak for the 80" in command.messages
    command("stats", corpus, "--checked", sample, "--where=grade=B", status=2)
    assert "none of the checked sentences" in command.messages
    for path in corpus.iterdir():
        path.write_text(path.read_text().replace("aaaaaaaa", "bbbbbbbb"))
    for name in ("stats", "methods"):
        command(name, corpus, "--checked", sample, "--where=grade=A", status=2)
        assert "from another analysis" in command.messages


def test_the_plot_shows_the_corrected_rates(command, corpus, draw, tmp_path):
    question = items.Question("connectives")
    sample = CheckedSample.read(check(draw("-n20", "--by=grade"), without_but_in_b), question)
    documents = (entry.passages for entry in Corpus([corpus], question.needs))
    (axes,) = plot.draw(stats.Statistics(documents, question, ["grade"], sample=sample)).axes
    dots = [list(line.get_xdata()) for line in axes.lines if line.get_marker() in ("o", "s")]
    assert dots == [pytest.approx([100, 100]), pytest.approx([0, 100])]


def test_methods_states_the_record_the_filters_and_the_sample(command, corpus, draw):
    sample = check(draw("-n40", "--by=grade"), without_but_in_b)
    options = "--checked", sample, "--by=grade", "--min-confidence=0.5", "--where=id!=A0"
    paragraph, *entries = command("methods", corpus, *options).split("\n\n")
    for claim in (
        "19 English documents (380 words) with discas 0.3.0, using the pipeline toy",
        "was trained on GUM (Zeldes 2017) and is under the licence CC BY 4.0",
        "the filter id!=A0",
        "was at least 0.5, which kept 100% (100% in A, 100% in B)",
        "76 of the 76 sentences, drawn at random within the groups of grade (seed 0)",
        "for the counted connectives, a precision of 74% [",
        "a recall of 100% [",
    ):
        assert claim in paragraph
    years = re.findall(r"[a-z.] (\d{4})[;)]", paragraph)
    assert sorted(years) == sorted(re.findall(r"year = \{(\d+)\}", "".join(entries)))
    assert all(entry.count("{") == entry.count("}") for entry in entries)


def test_methods_claims_nothing_that_the_record_lacks(command, corpus):
    plain = command("methods", corpus)
    assert not re.search("precision|checked|confidence|interval|corrected", plain)
    gold = command("methods", EXAMPLES / "corpus")
    assert "discas" not in gold and "do not record what annotated them" in command.messages


def test_methods_names_what_was_changed_in_a_bundled_pipeline(command, tmp_path):
    text = EXAMPLES / "bridge.conllu"
    command("run", "paper-edu-en", text, "-o", tmp_path, "--to=json")
    assert "It ran" not in command("methods", tmp_path)
    path = tmp_path / "bridge.json"
    fields = json.loads(path.read_text())
    first, *_, last = fields["analysis"]["details"]["stages"]
    last |= {"use": "mine:Repair", "parameters": {"depth": 2}}
    fields["analysis"]["details"]["stages"].remove(first)
    path.write_text(json.dumps(fields))
    paragraph = command("methods", tmp_path)
    assert f"discas {__version__}" in paragraph and f"without {first['id']}." in paragraph
    assert "with mine:Repair as its stage repair and repair.depth=2." in paragraph


def test_the_correction_of_a_rare_item_is_unbiased_over_all_possible_samples():
    """The model finds only a false one. A weight fitted to the whole sample would be biased."""
    pairs = [(1, 0), *[(0, 1)] * 6, *[(0, 0)] * 2]
    sentences = [Observation(*(Counter({("x", ""): n}) for n in (*pair, 0))) for pair in pairs]
    raw = Rates(np.ones(1), 1000, 1, np.ones(1), np.ones(1))
    rates = [
        CheckedGroup(drawn, [1] * 5, 9).corrected(["x"], {"": raw.counts}, raw).value[0]
        for drawn in combinations(sentences, 5)
    ]
    assert np.mean(rates) == pytest.approx(6)


def test_what_a_person_confirms_in_the_editor_counts(command, corpus, draw):
    sample = draw("-n10")
    Person(sample).do("confirm")
    rows = command.rows("stats", corpus, "--checked", sample)
    assert sum(int(row["checked_count"]) for row in rows) == 1
    assert {row["corrected"] for row in rows} == {"100.0"}
