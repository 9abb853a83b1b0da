import textwrap
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from discas.annotators.sentences_rules import RuleParameters, RuleSentences
from discas.core.document import Document
from discas.core.values import Relation
from discas.neural.encoders.spelling import laid_out_layers
from discas.text.hyphenation import Unbroken
from discas.text.layout import closes, layout_of, well_opened
from discas.text.tokenizer.rules import tokenize

CASES = Path(__file__).parents[1] / "cases"
SAVED_AS = {
    "plain": str,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "trailing spaces": lambda text: text.replace("\n", " \n"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
}
saved = pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)


def case(name):
    return (CASES / name).read_text("utf-8")


def read(text, language="en"):
    document = Document(text, language=language)
    document.tokens = tokenize(text, language, layout=True)
    return document


def tidy(text):
    return unicodedata.normalize("NFC", " ".join(text.split()))


def sentences(text, language="en"):
    document = read(text, language)
    RuleSentences(RuleParameters(layout=True)).process(document)
    return [tidy(document.covered_text(*sentence)) for sentence in document.sentences]


@saved
def test_each_line_of_the_lists_is_a_sentence(save):
    text = case("lists.txt")
    assert sentences(save(text)) == list(filter(None, text.splitlines()))


@saved
@pytest.mark.parametrize(
    "marked",
    [
        "Bring:\n|* a torch\n|* a rope\n|  - ten metres\n|  - dry\n|Nothing else is needed.",
        "Terms\n|i) pay on time;\n|ii) keep the peace; and\n|iii) leave by noon.",
        "A. Oak\n|B. Ash\n|C. Elm",
        "Steps:\n|1) Mix the flour and butter until it looks like\n   Scottish oatmeal\n|2) Chill",
        "- a long first item that is wrapped just before the name of\nMaria Lopez\n|- a short one",
        "To do\n|- [x] wash up\n|- [ ] dry",
        "Sources\n|[1] Li 2004\n|[2] Roy 2010",
        "Il faut :\n|– fermer l’été\n|– ouvrir l’hiver",
        "Sont exclus :\n|1° les mineurs ;\n|2° les élus.",
        "— Tu viens ?\n|— Non, je reste",
        "Results\n|The drug worked in most patients, but a few of them got\nworse.\n|Discussion\n|"
        "We were surprised.",
        "2.1 Data and methods\n|We counted birds.",
        "# Why bees dance\n|bees are social.",
        "Harbour fees\n============\n|They rose.",
        "Résumé\n|Nous étudions les abeilles.",
        "Ana: are you there\n|Ben: yes\n|Ana: good",
        "Zoé : tu viens\n|Léo : oui",
        "[09:14] ana: lunch\n|[09:15] Ben Ode: at 12",
        "03/04/2021, 18:02 - Mum: call me\n|03/04/2021, 18:40 - Kit: ok",
        "<kit> it builds\n|<mo> ship it",
        "hey are you still coming tonight\n|yes\n|ok see you there",
        "The plan was dropped in the spring, or so we were told in\n1984. Nobody believed it.",
        "The whole of the argument is set out at length in section\n3. It is short.",
        "The committee had wanted a new bridge over the river\n- or so it said, in its last and "
        "longest report of all\n- but it built a tunnel.",
        "The letter was found in a drawer and had been signed by\nJ. Okafor himself.",
        "Late on Friday evening the board finally agreed to meet\nSamira Haddad.",
        "Talks with\nFrance broke down.",
        "There were two causes, and both of them were quite\nsimple: rain fell, and drains were "
        "left badly\nblocked: nobody had cleared them.",
    ],
)
def test_blocks_start_at_the_bars(marked, save):
    document = read(save(marked.replace("|", "")))
    starts = layout_of(document).blocks
    found = map(document.covered_text, starts, [*starts[1:], len(document.tokens)])
    assert list(map(tidy, found)) == list(map(tidy, marked.split("|")))


def test_each_row_of_a_table_is_a_sentence():
    rows = ["| Year | Sales |", "|---|---|", "| 2019 | up |", "| 2020 | down |"]
    assert sentences("\n".join(rows)) == rows


@pytest.mark.parametrize("width", range(20, 100, 3))
def test_wrapping_prose_makes_no_blocks(width):
    prose = (
        "In March the Harbour Board met Dr Ines Varga - its new engineer - to ask why Pier 4 had "
        "sunk in 2019. She gave two reasons: the piles were rotten, and Norwegian Steel Ltd had "
        "sent 12 beams instead of 20. The Board, led by A. Moss, thanked her. Work began on Monday."
    )
    assert layout_of(read(textwrap.fill(prose, width))).blocks == [0]


@saved
@pytest.mark.parametrize(
    ("language", "broken", "whole"),
    [
        (
            "en",
            case("hyphenated.txt"),
            "The plan was postponed because the surveyors, who were travelling, had not finished "
            "their long-term study.",
        ),
        ("en", "How-\n   ever, its col-\nour does-\nn't", "However, its colour doesn't"),
        ("en", "a state-of-\nthe-art e-\nmail", "a state-of-the-art e-mail"),
        ("en", "Anglo-\nSaxon COVID-\n19 3-\nyear DAN-\nGER", "Anglo-Saxon COVID-19 3-year DANGER"),
        ("en", "pre-\nand post-war, a thou-\nsand", "pre- and post-war, a thousand"),
        ("en", "re-cover it, re-\ncover it", "re-cover it, re-cover it"),
        ("en", "Zorb-\nlat data\xad\nset", "Zorblat dataset"),
        ("fr", "par-\nce que la vil-\nle est fer-\nmée", "parce que la ville est fermée"),
        (
            "fr",
            "peut-\nêtre, dit-\nil, a-\nt-il lors-\nqu'il",
            "peut-être, dit-il, a-t-il lorsqu'il",
        ),
        ("de", "die Stra-\nße", "die Straße"),
    ],
)
def test_broken_words_read_as_if_whole(language, broken, whole, save):
    document = read(save(broken), language)
    assert tidy(Unbroken(document.text, language).text) == whole
    assert laid_out_layers(document)[0] == laid_out_layers(read(whole, language))[0]
    assert all(document.text[begin:end] == form for begin, end, form, *_ in document.tokens)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("at https://a.org/P_(genus) (twice)", "at https://a.org/P_(genus) ( twice )"),
        ("(see https://a.org/P_(a_(b))).", "( see https://a.org/P_(a_(b)) ) ."),
        ("(www.a.org/x), then", "( www.a.org/x ) , then"),
        ("[it](http://a.org/?q[]=1&r[0]=2)", "[ it ] ( http://a.org/?q[]=1&r[0]=2 )"),
        ("http://a.org/x.[3] So", "http://a.org/x . [ 3 ] So"),
        ("However¹², 5 km² in 2019³", "However ¹² , 5 km² in 2019 ³"),
    ],
)
def test_urls_and_raised_numbers(text, expected):
    assert [token.form for token in read(text).tokens] == expected.split()


def test_without_layout_tokens_stay_as_released():
    forms = [token.form for token in tokenize("be-\ncause http://a.org/(b)", "en")]
    assert forms == ["be", "-", "cause", "http://a.org/(b", ")"]


@saved
def test_footnote_marks_stay_with_the_sentence_before(save):
    assert sentences(save(case("footnotes.txt"))) == [
        "Sales rose.[3]",
        "They fell later.[4][5]",
        "Nobody knew why.",
        "The risk doubles.12",
        "However, few care.",
    ]
    assert sentences(save("Il dit « non ».² Puis il céda. [3] Voilà."), "fr") == [
        "Il dit « non ».²",
        "Puis il céda. [3]",
        "Voilà.",
    ]


@pytest.mark.parametrize(
    ("text", "trailing"),
    [
        (
            "It rose.[3] So,4 it fell.[a][note 2] Then¹ up.† End",
            ". [ 3 ] , . [ a ] [ note 2 ] ¹ . †",
        ),
        ("It failed,4 and sank.5–7 Sad", ", 4 . 5 – 7"),
        ("See Art.5 Now 3.12 Or fig.2 And", ". ."),
        ("It fell. [3] shows why", ". ]"),
        ('He said "go" and ’tis .NET (yes) « oui » ... so', '" ) »'),
        ("Wait...\n\n... and so", "..."),
    ],
)
def test_what_belongs_to_the_words_before(text, trailing):
    document = read(text)
    found = [token.form for index, token in enumerate(document.tokens) if closes(document, index)]
    assert found == trailing.split()


@pytest.mark.parametrize(
    ("text", "arg2"),
    [
        ("However,[2] few care.", "few care ."),
        ('"However," she said.', "she said ."),
        ('"However, few care."', 'few care . "'),
        ('However, "few" care', '" few " care'),
        ("Few, however, care", "Few , , care"),
        ("However .NET works", ". NET works"),
        ("However\n\n, few care", "few care"),
        ("However!", ""),
    ],
)
def test_an_argument_opens_after_the_closing_punctuation(text, arg2):
    document = read(text)
    forms = [token.form for token in document.tokens]
    at = [form.lower() for form in forms].index("however")
    rest = tuple(index for index in range(len(forms)) if index != at)
    relation = well_opened(Relation("Explicit", (at,), arg1=rest, arg2=rest), document)
    assert relation.arg1 == relation.arg2
    assert " ".join(forms[index] for index in relation.arg2) == arg2


def test_the_encoder_sees_marks_in_one_style():
    words, _ = laid_out_layers(read("It rose.[3] It fell.12 It sank.⁴ Why?"))
    assert "".join(words) == " It rose. [3] It fell. [12] It sank. [4] Why?"


PIECES = [*'aAé1²-.,:)([]•"\n\r\t \xad\u2029', "be", "cause", "-\n", "www.", "Ana: ", "1. "]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["en", "fr", "nl"]))
def test_any_text_is_covered_by_its_tokens_and_sentences(text, language):
    document = read(text, language)
    RuleSentences(RuleParameters(layout=True)).process(document)
    assert all(text[t.begin : t.end] == t.form == t.form.strip() for t in document.tokens)
    assert [c for t in document.tokens for c in t.form if c.isalnum()] == [
        *filter(str.isalnum, text)
    ]
    covered = [index for sentence in document.sentences for index in range(*sentence)]
    assert covered == list(range(len(document.tokens)))
    assert all(map(str.strip, laid_out_layers(document)[0]))
