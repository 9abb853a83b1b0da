import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from learning_support import (
    CORPUS,
    EVENTS,
    Segmenter,
    Spy,
    annotated,
    component,
    fits,
    write_corpus,
    write_yaml,
)
from support import bridge, layers, tokenised

from discas import Layer
from discas.cli.main import execute
from discas.core.errors import ConfigurationError
from discas.core.reader_writer import ReadOptions
from discas.core.values import ROOT, Edu, Relation, Span
from discas.engine.inputs.discovery import read_documents
from discas.evaluation.crossvalidation import cross_validate
from discas.evaluation.folds import assign_folds, excerpt, sentence_units
from discas.evaluation.metrics import Counts


@pytest.fixture
def pipeline(tmp_path):
    EVENTS.clear()
    return write_yaml(tmp_path / "toy.yaml", component("boundary", Segmenter))


@pytest.fixture
def corpus(tmp_path):
    words = "because", "because", "since", "after", "when"
    return write_corpus(tmp_path / "corpus", *map(annotated, "abcde", words))


@given(st.integers(2, 40), st.integers(2, 10), st.integers(0, 5))
def test_folds_are_even_and_follow_the_seed(count, folds, seed):
    assigned = assign_folds(count, folds, seed)
    sizes = Counter(assigned).values()
    assert (len(sizes), max(sizes) - min(sizes) <= 1) == (min(count, folds), True)
    assert assigned == assign_folds(count, folds, seed)


def test_each_document_is_scored_once_by_a_model_that_never_saw_it(pipeline, corpus):
    [result] = cross_validate(pipeline, corpus, folds=5)[5].results
    assert [d.counts["segment"].correct for d in result.documents] == [3, 3, 2, 2, 2]
    assert fits() == {"fit Segmenter": 5}


def test_folds_by_sentence_cover_all_of_the_gold(pipeline, corpus, caplog):
    [result] = cross_validate(pipeline, corpus, folds=10, unit="sentence")[5].results
    assert result.metrics["segment"] == Counts(12, 12, 15)
    assert [document.id for document in result.documents] == list("abcde")
    assert "5 relation(s) reach across sentences" in caplog.text


def test_variants_share_a_training_unless_it_would_differ(pipeline, corpus, tmp_path):
    stages = component("boundary", Segmenter), component("spy", Spy)
    longer = write_yaml(tmp_path / "longer.yaml", *stages)
    assert len(cross_validate([pipeline, longer], corpus, folds=2)[5].results) == 2
    assert EVENTS.count("fit Segmenter") == 2
    EVENTS.clear()
    cross_validate(pipeline, corpus, folds=2, overrides=["boundary.note=a", "boundary.note=b"])
    assert fits() == {"fit Segmenter": 4}


def test_a_learning_curve_as_numbers_and_a_plot(pipeline, corpus, tmp_path, capsys):
    plot = tmp_path / "curve.svg"
    command = ["evaluate", str(pipeline), str(corpus), "--folds=3", "--curve=2"]
    assert execute([*command, "--json", f"--plot={plot}"]) == 0
    curve = json.loads(capsys.readouterr().out)["curve"]
    assert [point["systems"][0]["metrics"]["segment"]["gold"] for point in curve] == [6, 12, 15]
    assert "Nested EDU" in plot.read_text()
    assert execute(command) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()[-3:]] == list("245")


def test_too_many_folds(pipeline, corpus):
    with pytest.raises(ConfigurationError, match="there are 5"):
        cross_validate(pipeline, corpus, folds=6)


def test_one_sentence_is_its_own_document():
    assert layers(excerpt(bridge(), sentence_units(bridge()))) == layers(bridge())


def test_sentences_that_an_edu_joins_stay_together():
    document = tokenised("Mr. Li left. We stayed.")
    document.edus = [Edu(0, 5), Edu(5, 8)]
    parts = [excerpt(document, [unit]) for unit in sentence_units(document)]
    assert [(p.text, len(p.sentences), p.edus) for p in parts] == [
        ("Mr. Li left.", 2, (Edu(0, 5),)),
        ("We stayed.", 1, (Edu(0, 3),)),
    ]


def test_sentences_keep_their_syntax():
    def syntax(d):
        heads = [(t.form, t.head != ROOT and d.tokens[t.head].form) for t in d.tokens]
        nodes = [
            (d.covered_text(n.start, n.stop), n.parent != ROOT and d.constituents[n.parent].label)
            for n in d.constituents
        ]
        return Counter(heads + nodes)

    [document] = read_documents([CORPUS / "bridge.json"], ReadOptions(gold=True))
    units = sentence_units(document)
    parts = excerpt(document, units[::2]), excerpt(document, units[1::2])
    assert len(units) > 2 and document.constituents
    assert all(p.text[t.begin : t.end] == t.form for p in parts for t in p.tokens)
    assert sum(map(syntax, parts), Counter()) == syntax(document)


def test_an_excerpt_is_annotated_for_what_its_document_is():
    document, marks = tokenised("It rains. So we stay."), Layer("org.example.Mark", Span)
    document.relations = [Relation(connective=(3,))]
    document.set(marks, [Span(1, 4), Span(4, 6)])
    first, second = (excerpt(document, [unit]) for unit in document.sentences)
    assert (first.relations, first.get(marks), second.get(marks)) == ((), (), (Span(1, 3),))
    assert first.is_annotated("Connective") and first.is_annotated(marks.name)
    assert not first.is_annotated("NonExplicit")
