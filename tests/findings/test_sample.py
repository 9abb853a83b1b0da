"""`discas sample`: which sentences it draws, and what it writes of them."""

import json
from collections import Counter

import pytest
from findings_support import essay, stored
from format_support import EXAMPLES, read
from scipy.stats import chisquare

from discas.core.values import Analysis
from discas.findings.samples.drawing import lot
from discas.findings.samples.excerpts import excerpt


def places(folder):
    fields = (json.loads(path.read_text())["metadata"] for path in sorted(folder.glob("*.json")))
    return [(own["sample_of"], own["sample_offset"] + own["check_begin"]) for own in fields]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.json")}


@pytest.fixture
def corpus(tmp_path):
    documents = [essay(f"e{n}", *["but", "so", None] * 2, grade="AAB"[n % 3]) for n in range(9)]
    return stored(tmp_path / "corpus", *documents)


def test_a_drawn_sentence_is_a_document_that_points_into_its_source(command, tmp_path):
    out = tmp_path / "sample"
    command("sample", EXAMPLES / "corpus", "-n", 1000, "-o", out)
    sources = {document.id: document for document in read(EXAMPLES / "corpus")}
    found = Counter()
    for document in read(out):
        own, source = document.metadata, sources[document.metadata["sample_of"]]
        assert source.text[own["sample_offset"] :].startswith(document.text)
        sentences = [document.covered_text(*sentence) for sentence in document.sentences]
        assert document.text[own["check_begin"] : own["check_end"]] in sentences
        assert len(sentences) > 1 and own["checked"] is False and document.edus
        assert not [f for own in document.layers for f in own.faults(document.get(own), document)]
        found.update((source.id, *map(document.text_of, r[1:4])) for r in document.relations)
    assert len(places(out)) == sum(len(source.sentences) for source in sources.values())
    assert found == Counter(
        (source.id, *map(source.text_of, relation[1:4]))
        for source in sources.values()
        for relation in source.relations
    )


def test_the_context_reaches_a_far_argument():
    source = essay("one", *["so"] * 7)
    source.relations = [source.relations[4]._replace(arg1=(6, 7))]
    document, origin = excerpt(source, 4)
    assert (len(document.sentences), origin.sample_offset) == (5, source.tokens[6].begin)
    assert document.relations[0].arg1 == (0, 1)
    assert excerpt(source, 0)[0].is_annotated("Connective")


def test_the_seed_alone_decides_and_not_the_order_of_the_files(command, corpus, tmp_path):
    printed = command("sample", corpus, "-n", 10, "-o", tmp_path / "a")
    assert "10 of 54 sentences" in printed and "all explicit relations" in printed
    command("sample", *sorted(corpus.iterdir(), reverse=True), "-n", 10, "-o", tmp_path / "b")
    command("sample", corpus, "-n", 10, "--seed=1", "-o", tmp_path / "c")
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert set(places(tmp_path / "a")) != set(places(tmp_path / "c"))


def test_every_sentence_has_the_same_chance():
    lowest = (min(range(20), key=lambda n: lot(seed, "a", n, "Same.")) for seed in range(2000))
    assert chisquare(list(Counter(lowest).values())).pvalue > 0.01


def test_groups_get_as_many_each_and_take_turns(command, corpus, tmp_path):
    command("sample", corpus, "-n", 4, "--by=grade", "-o", tmp_path / "s")
    fields = [document.metadata for document in read(tmp_path / "s")]
    assert Counter((own["grade"], own["sample_sentences"]) for own in fields) == {
        ("A", 36): 4,
        ("B", 18): 4,
    }
    assert Counter(own["grade"] for own in fields[:4]) == {"A": 2, "B": 2}


def test_enlarging_keeps_edits_and_gives_the_larger_sample(command, corpus, tmp_path):
    small, large = tmp_path / "small", tmp_path / "large"
    command("sample", corpus, "-n", 5, "--seed=3", "-o", small)
    edited = small / "sample-0002.json"
    edited.write_text(edited.read_text().replace('"checked":false', '"checked":true'))
    before = contents(small)
    assert "7 are new" in command("sample", corpus, "-n", 12, "-o", small)
    command("sample", corpus, "-n", 12, "--seed=3", "-o", large)
    assert places(small) == places(large)
    assert contents(small).items() >= before.items()
    assert "0 are new" in command("sample", corpus, "-n", 2, "-o", small)


def test_documents_that_come_later_get_the_same_chance(command, corpus, tmp_path):
    command("sample", *sorted(corpus.iterdir())[:3], "-n", 9, "-o", tmp_path / "grown")
    command("sample", corpus, "-n", 9, "-o", tmp_path / "grown")
    grown = places(tmp_path / "grown")
    command("sample", corpus, "-n", len(grown), "-o", tmp_path / "fresh")
    assert len(grown) > 9 and set(grown) == set(places(tmp_path / "fresh"))


def test_a_sample_is_not_mixed_with_another(command, corpus, folder, tmp_path):
    out = tmp_path / "s"
    command("sample", corpus, "-n", 5, "-o", out)
    before, again = contents(out), read(corpus)
    for document in again:
        document.analysis = Analysis("0.3.0", "fast-en", "abc")
    for source, options, message in [
        (corpus, ["--seed=1", "-o", out], "--seed 0 and no --by"),
        (corpus, ["--by=grade", "-o", out], "--seed 0 and no --by"),
        (stored(tmp_path / "again", *again), ["-o", out], "another analysis"),
        (folder, ["-o", out], "other documents"),
        (corpus, ["-o", corpus / "s"], "a folder outside it"),
        (corpus, ["-o", folder], "new or empty folder"),
        (out, ["-o", tmp_path / "t"], "this is a sample"),
    ]:
        command("sample", source, "-n", 9, *options, status=2)
        assert message in command.messages
    assert contents(out) == before
