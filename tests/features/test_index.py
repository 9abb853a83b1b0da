from hypothesis import given
from hypothesis import strategies as st
from support import bridge, tokenised

from discas.core.values import ROOT, Span, Word
from discas.features.index import index_of, normal_form


def test_the_tree_is_indexed():
    index = index_of(bridge())
    assert index.children[1] == [0, 5]
    assert index.subtree(1) == Span(0, 7)
    assert (index.depths[3], index.relations[5]) == (3, "acl")


def test_forms_are_composed_and_have_straight_quotes():
    assert normal_form("l’e\u0301te\u0301") == "l'été"


def french(*analyses):
    document = tokenised("Il parle aux voisins", language="fr")
    start = [("il", "PRON", 1, "nsubj", ()), ("parler", "VERB", ROOT, "root", ())]
    document.tokens = [
        token._replace(lemma=lemma, upos=upos, head=head, deprel=deprel, words=words)
        for token, (lemma, upos, head, deprel, words) in zip(
            document.tokens, [*start, *analyses], strict=True
        )
    ]
    return vars(index_of(document))


def test_a_french_contraction_looks_the_same_whether_split_or_misparsed():
    words = (Word("à", "à", "ADP"), Word("les", "le", "DET"))
    split = french(("à", "ADP", 3, "case", words), ("voisin", "NOUN", 1, "obl", ()))
    misparsed = french(("al", "ADJ", 1, "amod", ()), ("voisin", "NOUN", 2, "obl", ()))
    assert split == misparsed
    assert (split["lemmas"][2], split["upos"][2], split["heads"][2]) == ("à", "ADP", 3)


@given(st.lists(st.tuples(st.sampled_from(["du", "au", "x", "."]), st.integers(-1, 9)), max_size=9))
def test_any_heads_become_a_forest_within_sentences(words):
    document = tokenised(" ".join(form for form, _ in words), language="fr")
    document.tokens = [
        token._replace(head=head, upos="NOUN")
        for token, (_, head) in zip(document.tokens, words, strict=True)
    ]
    index = index_of(document)
    assert sorted(index.top_down) == list(range(len(words)))
    for token, head in enumerate(index.heads):
        assert head == ROOT or index.sentence_of[head] == index.sentence_of[token]
