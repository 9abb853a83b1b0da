from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st
from support import bridge, tokenised

from discas.annotators.chunker import Chunker
from discas.core.annotator import Parameters


def parsed(rows, language):
    document = tokenised(" ".join(row[0] for row in rows), language=language)
    document.tokens = [
        token._replace(upos=upos, head=int(head) - 1, deprel=deprel)
        for token, (_, upos, head, deprel) in zip(document.tokens, rows, strict=True)
    ]
    return document


def chunks(document, kind):
    Chunker(Parameters()).process(document)
    return [f"{c.label} {document.covered_text(*c[:2])}" for c in document.chunks if c.kind == kind]


def test_english_chunks_leave_the_relative_clause_out_of_the_base_noun_phrase():
    assert chunks(bridge(), "base")[:2] == ["NP The bridge", "NP which"]
    assert chunks(bridge(), "projection")[:4] == [
        "VP The bridge, which is old, shakes when trucks pass",
        "NP The bridge, which is old",
        "VP which is old",
        "NP which",
    ]


def test_french_chunks_nest():
    words = (
        "Le/DET/2/det toit/NOUN/8/nsubj du/NOUN/4/dep musée/NOUN/2/nmod neuf/ADJ/4/amod "
        "a/AUX/8/aux déjà/ADV/8/advmod fui/VERB/0/root ./PUNCT/8/punct"
    )
    document = parsed([word.split("/") for word in words.split()], "fr")
    assert chunks(document, "base") == ["NP Le toit", "NP musée", "AP neuf", "VP a déjà fui"]
    assert chunks(document, "nested") == [
        "NP Le toit du musée neuf",
        "PP du musée neuf",
        "NP musée neuf",
    ]
    assert "PP du musée neuf" in chunks(document, "projection")


WORD = st.tuples(
    st.sampled_from(["w", "w", "-", ".", "du"]),
    st.sampled_from(["NOUN", "VERB", "ADJ", "ADV", "ADP", "PUNCT", "DET"]),
    st.integers(0, 8),
    st.sampled_from(["det", "amod", "nmod", "case", "flat", "aux", "cop", "punct"]),
)


@given(st.lists(WORD, max_size=8))
def test_on_any_parse_chunks_nest_within_sentences_and_base_chunks_never_overlap(rows):
    document = parsed(rows, "fr")
    Chunker(Parameters()).process(document)
    for chunk in document.chunks:
        assert any(start <= chunk.start < chunk.stop <= stop for start, stop in document.sentences)
    base = [chunk for chunk in document.chunks if chunk.kind == "base"]
    assert all(one.stop <= other.start for one, other in pairwise(base))
    spans = [chunk[:2] for chunk in document.chunks if chunk.kind != "projection"]
    assert not any(a < c < b < d for a, b in spans for c, d in spans)
