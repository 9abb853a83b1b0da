"""Whatever a writer does not report as lost comes back, for any text."""

from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from format_support import bare_edus, bare_relations, read, write
from hypothesis import given
from hypothesis import strategies as st
from support import layers

from discas.core.document import Document
from discas.core.pdtb_senses import PDTB3_SENSES
from discas.core.values import ROOT, Constituent, Edu, Relation, Span, Token, Word

FORMS = st.text('aé#|[]()\\"<=-🌉', min_size=1, max_size=3)
GAPS = st.sampled_from(["", " ", " ", "  ", "\n", "\r\n\r\n", "\n\n", "\t", "\xa0", "\u2028"])
CONFIDENCES = st.sampled_from([None, 0.0, 0.25, 1.0])
WORDS = (Word("de", "de", "ADP", "P"), Word("le", "le", "DET", "D"))


@st.composite
def documents(draw):
    count = draw(st.integers(3, 9))
    edges = sorted({0, count, *draw(st.sets(st.integers(1, count - 1), max_size=2))})
    sentences = [Span(*pair) for pair in pairwise(edges)]
    text, tokens = draw(st.sampled_from(["", " ", "\ufeff", "\n"])), []
    for start, stop in sentences:
        for index in range(start, stop):
            form = draw(FORMS)
            head = draw(st.integers(start, index - 1)) if index > start else ROOT
            tags = (*WORDS[0][1:], head, "obl:arg", draw(st.sampled_from([(), (), WORDS])))
            tokens.append(Token(len(text), len(text) + len(form), form, *tags))
            text += form + draw(GAPS)
    document = Document(text, "note", "en")
    document.tokens, document.sentences = tokens, sentences
    start, stop = draw(st.sampled_from(sentences))
    document.constituents = [
        Constituent(start, stop, "S"),
        Constituent(start, start + 1, "NP", 0, "SBJ"),
    ]

    hulls = set()
    for pair in draw(st.lists(st.sets(st.integers(0, count), min_size=2, max_size=2), max_size=4)):
        start, stop = sorted(pair)
        if not any(a < start < b < stop or start < a < stop < b for a, b in hulls):
            hulls.add((start, stop))
    document.edus = [Edu(*hull, draw(CONFIDENCES), "label") for hull in sorted(hulls)]

    order = draw(st.permutations(range(count)))
    middle = draw(st.integers(2, count - 1))
    arguments = tuple(sorted(order[1:middle])), tuple(sorted(order[middle:]))
    senses = tuple(
        draw(st.lists(st.sampled_from(PDTB3_SENSES), min_size=1, max_size=3, unique=True))
    )
    document.relations = [
        Relation("Explicit", (order[0],), *arguments, senses, "", draw(CONFIDENCES), 0.5, 0.125),
        Relation("Implicit", (), *arguments, senses, "so"),
    ]
    return document


def through(document, *formats, **parameters):
    with TemporaryDirectory() as folder:
        write([document], Path(folder), *formats, **parameters)
        [back] = read(Path(folder))
    return back


def hulls(document):
    return [edu[:2] for edu in document.edus]


@given(documents(), st.sampled_from(["json", "jsonl"]))
def test_json(document, name):
    back = through(document, name)
    assert (back.id, back.language, layers(back)) == ("note", "en", layers(document))


@given(documents())
def test_conllu_with_rels(document):
    back = through(document, "conllu", "rels")
    for layer in ("language", "text", "tokens", "sentences", "constituents"):
        assert getattr(back, layer) == getattr(document, layer)
    assert hulls(back) == hulls(document)
    assert {r[:5] for r in back.relations} == {r[:5] for r in document.relations}


@given(documents())
def test_tok_with_rels(document):
    back = through(document, "tok", "rels")
    assert (back.text, hulls(back)) == (document.text, hulls(document))
    assert [token[:3] for token in back.tokens] == [token[:3] for token in document.tokens]
    assert {r[:5] for r in back.relations} == {r[:5] for r in document.relations}


@given(documents())
def test_conll_folder(document):
    back = through(document, "conll", senses="pdtb3")
    document.clear("Token:lemma")
    assert back.tokens == tuple(token._replace(upos="", words=()) for token in document.tokens)
    for layer in ("text", "sentences", "constituents"):
        assert getattr(back, layer) == getattr(document, layer)
    assert [r[:6] for r in back.relations] == [r[:6] for r in document.relations]


@given(documents())
def test_pipes(document):
    back = through(document, "pdtb")
    assert (back.text, bare_relations(back)) == (document.text, bare_relations(document))


@given(documents())
def test_brackets(document):
    back = through(document, "brackets")
    assert (back.text, bare_edus(back)) == (document.text, bare_edus(document))
