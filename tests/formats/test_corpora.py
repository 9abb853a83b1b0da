"""The published corpora: their counts, round trips, and GUM's formats against each other."""

from collections import Counter

import pytest
from format_support import bare_edus, bare_relations, read, saved, table, words, write
from support import layers

from discas.core.errors import ConfigurationError, InputError
from discas.core.spans import edu_parents, flat_segments, runs
from discas.core.values import ROOT
from discas.formats.gold import is_complete

DEV = {
    "gum": "gum",
    "annodis": "disrpt/fra.sdrt.annodis",
    "nldt": "disrpt/nld.rst.nldt",
    "tedm": "disrpt/eng.pdtb.tedm",
    "gdtb": "disrpt/eng.pdtb.gum",
}


@pytest.fixture(scope="module")
def dev(corpora):
    return {name: read(corpora / folder, split="dev") for name, folder in DEV.items()}


@pytest.fixture
def through(dev, tmp_path):
    """Each dev document beside what comes back from the formats."""

    def pairs(*formats, **parameters):
        for name, documents in dev.items():
            write(documents, tmp_path / name, *formats, **parameters)
            back = {document.id: document for document in read(tmp_path / name)}
            assert len(back) == len(documents) > 0
            yield from ((document, back[document.id]) for document in documents)

    return pairs


def finished(document):
    twin = document.copy()
    twin.relations = filter(is_complete, document.relations)
    return twin


def finished_or_bare(document):
    return [r for r in document.relations if is_complete(r) or not (r.arg1 or r.arg2)]


def share_in_common(ours, theirs):
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


@pytest.mark.parametrize(
    ("name", "counts"), [("gum", (30, 3634, 3436, 240)), ("annodis", (11, 556, 508, 55))]
)
def test_edu_counts(dev, name, counts):
    documents = dev[name]
    assert counts == (
        len(documents),
        sum(len(flat_segments(d.edus, len(d.tokens))) for d in documents),
        sum(len(d.edus) for d in documents),
        sum(parent is not None for d in documents for parent in edu_parents(d.edus)),
    )


def test_gum_has_its_relations_and_a_tree_for_each_sentence(dev):
    assert Counter(r.type for d in dev["gum"] for r in d.relations) == {
        "Explicit": 905,
        "Implicit": 556,
        "EntRel": 77,
        "Hypophora": 63,
        "AltLex": 35,
    }
    for document in dev["gum"]:
        tops = tuple(node[:2] for node in document.constituents if node.parent == ROOT)
        assert (tops, document.notices) == (document.sentences, [])


def test_rs4_agrees_with_rsd(dev, corpora):
    trees = {document.id: document for document in read(corpora / "gum" / "rst" / "rstweb")}
    for document in dev["gum"]:
        other = trees[document.id]
        assert bare_edus(other) == bare_edus(document)
        assert [edu.label for edu in other.edus] == [edu.label for edu in document.edus]
        assert len(document.links) == len(document.edus) - 1
        assert other.links == document.links
        assert [node[2:] for node in other.tree] == [node[2:] for node in document.tree]


def test_pipes_on_their_own_agree_with_the_checkout(dev, corpora):
    for document in dev["gum"]:
        [other] = read(corpora / "gum/rst/gdtb/pdtb/gold/00" / document.id, reader="pdtb")
        assert bare_relations(other) == bare_relations(document)


def test_disrpt_nearly_agrees_with_the_checkout(dev):
    """DISRPT's files come from another release, and their rows do not name the connective."""

    def connectives(name):
        spans = ((d.id, s) for d in dev[name] for r in d.relations for s in runs(r.connective))
        return Counter(set(spans))

    def relations(name):
        return Counter((d.id, *r[:4]) for d in dev[name] for r in d.relations if r.type != "EntRel")

    assert [len(d.tokens) for d in dev["gdtb"]] == [len(d.tokens) for d in dev["gum"]]
    assert share_in_common(connectives("gdtb"), connectives("gum")) > 0.95
    assert share_in_common(relations("gdtb"), relations("gum")) > 0.9


def test_tok_agrees_with_conllu(dev, corpora):
    others = read(corpora / DEV["annodis"] / "fra.sdrt.annodis_dev.tok")
    assert [(d.id, d.text, d.edus) for d in others] == [
        (d.id, d.text, d.edus) for d in dev["annodis"]
    ]


@pytest.mark.parametrize("name", ["json", "jsonl"])
def test_round_trip_json(through, name):
    for document, back in through(name):
        assert layers(back) == layers(document)


@pytest.mark.parametrize("name", ["conllu", "tok"])
def test_round_trip_disrpt(through, name):
    for document, back in through(name, "rels"):
        assert (back.text, bare_edus(back)) == (document.text, bare_edus(document))
        for layer in ("tokens", "sentences", "constituents") if name == "conllu" else ():
            assert getattr(back, layer) == getattr(document, layer)
        assert [r[:5] for r in back.relations] == [r[:5] for r in finished_or_bare(document)]


def test_round_trip_conll(through):
    for document, back in through("conll", senses="pdtb3"):
        for layer in ("text", "sentences", "constituents"):
            assert getattr(back, layer) == getattr(document, layer)
        assert [(*t[:3], t.head, t.deprel) for t in back.tokens] == [
            (*t[:3], t.head, t.deprel) for t in document.tokens
        ]
        assert back.relations == finished(document).relations


def test_round_trip_pipes(through):
    for document, back in through("pdtb"):
        assert back.text == document.text
        assert bare_relations(back) == bare_relations(finished(document))


def test_round_trip_brackets(through):
    for document, back in through("brackets"):
        assert (back.text, bare_edus(back)) == (document.text, bare_edus(document))


def test_round_trip_rs3(through):
    for document, back in through("rs3"):
        segments = flat_segments(document.edus or document.sentences, len(document.tokens))
        if document.tree:
            assert [node[2:] for node in back.tree] == [node[2:] for node in document.tree]
            segments = [edu[:2] for edu in document.edus]
        assert bare_edus(back) == ["".join(document.covered_text(*s).split()) for s in segments]


@pytest.fixture
def checkout(tmp_path):
    saved(tmp_path / "splits.md", "## dev\n  * GUM_a\n  * GUM_reddit_b\n## test\n  * GUM_c\n")
    saved(tmp_path / "dep/GUM_a.conllu", table("1 Go | SpaceAfter=No\n2 !"))
    saved(tmp_path / "dep/GUM_reddit_b.conllu", table("1 __"))
    saved(tmp_path / "rst/dependencies/GUM_a.rsd", "1\tGo !\t0\t_\t_\t_\t0\tROOT\t_\t_\n")
    return tmp_path


def test_a_checkout_leaves_out_reddit_and_gives_gold_on_request(checkout, caplog):
    assert list(map(bare_edus, read(checkout, split="dev"))) == [["Go!"]]
    assert "masked by underscores" in caplog.text
    assert read(checkout, gold=False)[0].edus == ()
    with pytest.raises(ConfigurationError, match=r"unknown split 'test'\. Valid choices: dev"):
        read(checkout, split="test")


def test_layers_from_different_releases_are_refused(checkout):
    saved(checkout / "rst/dependencies/GUM_a.rsd", "1\tStop !\t0\t_\t_\t_\t0\tROOT\t_\t_\n")
    with pytest.raises(InputError, match=r"GUM_a\.rsd:1: the text has 'Stop !'"):
        read(checkout)


def test_ted_mdb_has_its_connectives_on_words_in_all_seven_languages(corpora):
    if not (corpora / "ted-mdb").is_dir():
        pytest.skip("needs TED-MDB")
    last = {}
    for document in read(corpora / "ted-mdb"):
        assert not any("span edges" in notice for notice in document.notices)
        if "1927" in document.id:
            explicit = [r for r in document.relations if r.type == "Explicit"]
            last[document.id.split("_")[2]] = words(document, explicit[-1].connective)
    assert last == {
        "en": "because",
        "de": "denn",
        "lt": "nes",
        "pl": "ponieważ",
        "pt": "porque",
        "ru": "ибо",
        "tr": "çünkü",
    }
