"""What the Stanza and spaCy stages rely on, tested without either."""

import unicodedata
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from discas.core.dependency_cycles import first_in_cycle
from discas.core.values import ROOT, Span, Token
from discas.engine.config.descriptors import load_pipeline
from discas.formats.treebanks import multiwords
from discas.syntax.clearnlp import to_universal
from discas.syntax.long_sentences import parts
from discas.syntax.parser_input import paragraphs

UPOS = {"VB": "VERB", "NN": "NOUN", "PR": "PRON", "IN": "ADP", "JJ": "ADJ"}
LEMMAS = {"is": "be", "said": "say"}


@pytest.mark.parametrize(
    ("clearnlp", "universal"),
    [
        (
            "We/PRP/1/nsubj sat/VBD/-1/root in/IN/1/prep rooms/NNS/2/pobj of/IN/3/prep "
            "stone/NN/4/pobj",
            "sat:nsubj root rooms:case sat:obl stone:case rooms:nmod",
        ),
        (
            "Left/VBD/-1/root after/IN/0/prep eating/VBG/1/pcomp fish/NN/2/dobj",
            "root eating:mark Left:advcl eating:obj",
        ),
        (
            "Left/VBD/-1/root because/IN/0/prep of/IN/1/pcomp rain/NN/1/pobj",
            "root rain:case because:fixed Left:obl",
        ),
        (
            "It/PRP/1/nsubj is/VBZ/-1/root not/RB/1/neg old/JJ/1/acomp ././1/punct",
            "old:nsubj old:cop old:advmod root old:punct",
        ),
        (
            "He/PRP/1/nsubj is/VBZ/-1/root in/IN/1/prep bed/NN/2/pobj",
            "bed:nsubj bed:cop bed:case root",
        ),
        (
            "Run/VB/-1/root in/IN/0/prep order/NN/1/pobj to/TO/4/aux win/VB/2/acl",
            "root win:mark in:fixed win:mark Run:advcl",
        ),
        (
            "Ask/VB/-1/root about/IN/0/prep what/WP/4/dobj it/PRP/4/nsubj costs/VBZ/1/pcomp",
            "root what:case Ask:obl costs:nsubj what:acl:relcl",
        ),
        (
            "it/PRP/1/nsubj is/VBZ/-1/root clear/JJ/1/acomp we/PRP/4/nsubj won/VBD/1/ccomp",
            "clear:expl clear:cop root won:nsubj clear:csubj",
        ),
        ("There/EX/1/expl is/VBZ/-1/root hope/NN/1/attr", "is:expl root is:nsubj"),
        (
            "Red/JJ/-1/root ,/,/0/punct green/JJ/0/conj and/CC/2/cc blue/JJ/2/conj",
            "root green:punct Red:conj blue:cc Red:conj",
        ),
        (
            "Let/VB/-1/root it/PRP/2/nsubj sit/VB/0/ccomp to/TO/4/aux cool/VB/2/advcl",
            "root Let:obj Let:xcomp cool:mark sit:advcl",
        ),
        (
            "It/PRP/1/nsubj rained/VBD/4/ccomp ;/:/4/punct we/PRP/4/nsubj left/VBD/-1/root",
            "rained:nsubj root left:punct left:nsubj rained:parataxis",
        ),
        (
            "It/PRP/1/nsubj rained/VBD/4/ccomp ,/,/4/punct we/PRP/4/nsubj said/VBD/-1/root",
            "rained:nsubj said:ccomp rained:punct said:nsubj root",
        ),
        (
            "Cars/NNS/4/nsubj (/-LRB-/0/punct taxis/NNS/0/appos )/-RRB-/0/punct stop/VBP/-1/root",
            "stop:nsubj taxis:punct Cars:appos taxis:punct root",
        ),
    ],
)
def test_clearnlp_becomes_universal_dependencies(clearnlp, universal):
    tokens = [
        Token(0, 1, form, LEMMAS.get(form, form), UPOS.get(tag[:2], "X"), tag, "", int(head), label)
        for form, tag, head, label in (word.split("/") for word in clearnlp.split())
    ]
    assert universal.split() == [
        token.deprel if token.head == ROOT else f"{tokens[token.head].form}:{token.deprel}"
        for token in to_universal(tokens)
    ]


@given(st.integers(), st.integers(1, 14))
def test_any_tree_stays_a_tree(seed, size):
    random = Random(seed)
    forms = "as well such of in order be say it".split()  # noqa: SIM905
    labels = "prep pobj pcomp conj cc attr acomp ccomp nsubj punct expl dative fixed".split()  # noqa: SIM905
    tags = ["VB", "IN", "NN", "TO", "WP", "-LRB-", "-RRB-"]
    for _ in range(40):
        order = random.sample(range(size), size)
        tokens = [None] * size
        for placed, word in enumerate(order):
            arc = (
                (random.choice(order[:placed]), random.choice(labels)) if placed else (ROOT, "root")
            )
            form, tag = random.choice(forms), random.choice(tags)
            tokens[word] = Token(0, 1, form, form, UPOS.get(tag, "X"), tag, "", *arc)
        converted = to_universal(tokens)
        assert first_in_cycle([token.head for token in converted]) is None
        assert [token.deprel for token in converted if token.head == ROOT] == ["root"]


def test_clean_paragraphs():
    text = "\ufeffA  well-\r\nknown\xa0cafe\u0301\x00 - \nshut.\r\n \r\nNext"
    assert [p.text for p in paragraphs(text)] == ["A well-known café - shut.", "Next"]
    assert [len(word) for word in next(paragraphs("!" * 1200)).text.split()] == [500, 500, 200]


@given(st.text(st.sampled_from("ae- \r\n\x00\u0301\u0323\u0958😀\ufe0f")))
def test_every_clean_character_leads_back_to_its_own_place(text):
    end = 0
    for paragraph in paragraphs(text):
        for index, character in enumerate(paragraph.text):
            begin, after = paragraph.offsets(index, index + 1)
            assert end <= begin < after
            end = after
            if character.isalpha():
                assert unicodedata.normalize("NFD", character)[0] in unicodedata.normalize(
                    "NFD", text[begin]
                )


def test_long_sentences_are_cut_after_the_strongest_mark():
    forms = list("ab,de.gh,jklmnopqrstu")
    assert list(parts(Span(0, 21), forms, 9)) == [Span(0, 6), Span(6, 15), Span(15, 21)]


def test_a_multiword_token_is_never_its_own_ancestor():
    # de hangs from pont, which hangs from le.
    assert multiwords.cut("du", ["de", "le"], 0, [2, ROOT, 1])[0].leader == 1
    assert multiwords.cut("du", ["de", "le"], 0, [2, 2, ROOT])[0].leader == 0


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("parser", ["stanza", "spacy"])
def test_the_parser_pipelines_go_on_as_the_classic_ones(parser, language):
    own, classic = load_pipeline(f"{parser}-{language}"), load_pipeline(f"classic-{language}")
    assert own.stages[0].use == f"syntax-{parser}-{language}"
    assert own.stages[1:] == classic.stages
    assert (own.language, own.writers) == (classic.language, classic.writers)
