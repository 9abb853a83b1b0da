"""eRST's signals and secondary edges."""

import os
from collections import Counter
from pathlib import Path

import pytest
from format_support import read, saved
from lxml import etree

import discas
from discas.core.values import Token

RS4 = """<rst><header><relations>
<rel name="causal-cause" type="rst"/><rel name="joint-sequence" type="multinuc"/>
</relations></header><body>
<segment id="1" parent="4" relname="span">We left 🌉</segment>
<segment id="2" parent="1" relname="causal-cause">because it rained ,</segment>
<segment id="3" parent="5" relname="joint-sequence">and so then we didn't swim .</segment>
<group id="4" type="span" parent="5" relname="joint-sequence"/>
<group id="5" type="multinuc"/>
<secedges><secedge id="3-4" source="3" target="4" relname="causal-result"/></secedges>
<signals>
<signal source="2" type="dm" subtype="dm" tokens="4" status="gold"/>
<signal source="3" type="dm" subtype="dm" tokens="8,10"/>
<signal source="3" type="graphical" subtype="layout" tokens=""/>
<signal source="3-4" type="orphan" subtype="orphan" tokens="9"/>
</signals></body></rst>"""
LAST = "and so then we didn't swim ."
FIRST = "We left 🌉 because it rained ,"
SIGNALS = [
    ("dm", "because", "because it rained ,", None, "gold"),
    ("graphical", "", LAST, None, ""),
    ("dm", "and then", LAST, None, ""),
    ("orphan", "so", LAST, FIRST, ""),
]


def described(document):
    words = document.text_of
    edges = [(words(e.source), words(e.target), e.relation) for e in document.secondary_edges]
    return edges, [
        (s.type, words(s.tokens), words(s.source), s.target and words(s.target), s.status)
        for s in document.signals
    ]


EXPECTED = [(LAST, FIRST, "causal-result")], SIGNALS


@pytest.fixture
def path(tmp_path):
    return saved(tmp_path / "swim.rs4", RS4)


@pytest.mark.parametrize(
    ("format", "suffix"), [("json", ".json"), ("xmi", ".xmi"), ("cas-json", ".cas.json")]
)
def test_they_come_back_to_rs4(tmp_path, path, format, suffix):
    discas.convert(path, tmp_path / "stored", to=format)
    [stored] = read(tmp_path / "stored" / f"swim{suffix}")
    assert described(stored) == EXPECTED
    discas.convert(tmp_path / "stored", tmp_path / "back", to="rs4")
    [back] = read(tmp_path / "back" / "swim.rs4")
    assert (described(back), back.text, back.notices) == (EXPECTED, stored.text, [])


def test_a_format_without_them_says_so(tmp_path, path, caplog):
    discas.convert(path, tmp_path / "out", to="rs3")
    assert "secondary edges" in caplog.text and "signals" in caplog.text
    assert b"<signal" not in (tmp_path / "out" / "swim.rs3").read_bytes()


def test_they_follow_new_tokens(path):
    [document] = read(path)
    assert document.cas.select("discas.type.Signal")
    we = document.tokens[0]
    document.tokens = [Token(0, 1, "W"), Token(1, we.end, "e"), *document.tokens[1:]]
    assert described(document) == described(discas.Document.from_cas(document.cas)) == EXPECTED


def test_they_go_with_what_they_belong_to(path):
    [document] = read(path)
    assert document.cas.select("discas.type.SignalWords")
    document.secondary_edges = ()
    assert described(document) == ([], SIGNALS[:3])
    document.tree = ()
    assert described(document) == ([], [])
    assert not document.cas.select("discas.type.SignalWords")


def test_a_pipeline_keeps_them_only_with_the_tree(tmp_path, path):
    for name, keep, expected in (("kept", ["tree"], EXPECTED), ("new", ["edus"], ([], []))):
        discas.run("fast-en", path, tmp_path / name, to="json", keep=keep)
        assert described(read(tmp_path / name / "swim.json")[0]) == expected


@pytest.mark.parametrize(
    ("old", "new"), [('tokens="4"', 'tokens="99"'), ('source="2"', 'source="9"')]
)
def test_a_signal_of_nothing_is_named(tmp_path, old, new):
    [document] = read(saved(tmp_path / "a.rs4", RS4.replace(old, new)))
    assert described(document)[1] == SIGNALS[1:]
    assert "left out 1 signal(s)" in document.notices[0] and "line 11" in document.notices[0]


def test_gum_keeps_every_signal(tmp_path):
    gum = Path(os.environ.get("DISCAS_CORPORA", "none")) / "gum"
    if not gum.is_dir():
        pytest.skip("needs GUM in $DISCAS_CORPORA")

    def marks(file):
        root = etree.parse(file)
        signals = Counter(
            (s.get("subtype"), frozenset(s.get("tokens").split(","))) for s in root.iter("signal")
        )
        return signals, sorted(edge.get("relname") for edge in root.iter("secedge"))

    discas.convert(gum, tmp_path, to="rs4", split="dev")
    written = sorted(tmp_path.glob("*.rs4"))
    assert len(written) == 30
    for file in written:
        assert marks(file) == marks(gum / "rst" / "rstweb" / file.name)
