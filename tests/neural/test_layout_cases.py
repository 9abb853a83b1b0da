"""The bundled `en` and `fr` on lists, chats, broken words, footnote marks and URLs."""

import logging
import textwrap
from pathlib import Path

import pytest

import discas

CASES = Path(__file__).parents[1] / "cases"
languages = pytest.mark.parametrize("language", ["en", "fr"])


def case(name):
    return (CASES / name).read_text("utf-8")


LINES = {
    "en": case("lists.txt") + "\n# Minutes\nAna: did you push it\nBen: not yet\n[09:14] kit: ok\n",
    "fr": "Avant la visite\n- dégager le quai\n- fermer la grille\n\n1. Chauffer l'huile\n"
    "2. Ajouter les oignons\n\nZoé : tu viens\nLéo : oui\n",
}
BROKEN = {
    "en": (
        case("hyphenated.txt"),
        "The plan was postponed because the surveyors, who were travelling, had not finished their "
        "long-term study.",
    ),
    "fr": (
        "Le projet a été repor-\nté par-\nce que les géo-\nmètres n'avaient peut-\nêtre pas fini.",
        "Le projet a été reporté parce que les géomètres n'avaient peut-être pas fini.",
    ),
}
FOOTNOTED = {
    "en": [
        "Sales rose.[3]",
        "They fell later.[4][5]",
        "Nobody knew why.",
        "The risk doubles.12",
        "However, few care.",
    ],
    "fr": [
        "Les ventes ont monté.[3]",
        "Le risque double.12",
        "Il a dit : « Je pars ! »²",
        "Pourtant, peu s'en soucient.",
    ],
}
PROSE = {
    "en": "In March the Harbour Board met its new engineer to ask why Pier 4 had sunk. She said "
    "that the piles were rotten, and that Norwegian Steel had sent 12 beams instead of 20.",
    "fr": "En mars, le conseil du Havre a reçu Inès Varga pour savoir pourquoi le quai 4 avait "
    "cédé. Elle a répondu que les pieux étaient pourris et que la Norvège avait livré 12 poutres.",
}


@pytest.fixture(scope="module")
def parsers():
    return {language: discas.load(language) for language in ("en", "fr")}


def texts(document, spans):
    return [document.covered_text(span.start, span.stop) for span in spans]


def analysis(document):
    return len(document.tokens), document.sentences, document.edus, document.relations


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@languages
def test_each_item_heading_and_turn_is_a_sentence_and_starts_an_edu(language, newline, parsers):
    document = parsers[language].document(LINES[language].replace("\n", newline))
    assert texts(document, document.sentences) == list(filter(None, LINES[language].splitlines()))
    assert {each.start for each in document.sentences} <= {edu.start for edu in document.edus}
    markers = {"-", "•", "1.", "2.", "3.", "(a)", "(b)", "#", "Ana:", "Ben:", "Zoé :", "Léo :"}
    assert markers.isdisjoint(texts(document, document.edus))


@languages
def test_broken_words_get_the_analysis_of_whole_ones(language, parsers):
    broken, whole = map(parsers[language].document, BROKEN[language])
    assert analysis(broken) == analysis(whole)
    assert broken.text == BROKEN[language][0]
    assert all(broken.text[token.begin : token.end] == token.form for token in broken.tokens)


def test_a_broken_connective_is_found_whole(parsers):
    document = parsers["en"].document(case("hyphenated.txt"))
    forms = [[document.tokens[i].form for i in r.connective] for r in document.relations]
    assert ["be-\ncause"] in forms


@languages
def test_a_full_stop_and_its_marks_stay_with_their_sentence(language, parsers):
    text = case("footnotes.txt") if language == "en" else " ".join(FOOTNOTED["fr"])
    document = parsers[language].document(text)
    assert texts(document, document.sentences) == FOOTNOTED[language]
    assert all(edu[0].isalpha() or edu[0] in "[«" for edu in texts(document, document.edus))


@pytest.mark.parametrize(
    ("text", "opening"),
    [
        (case("footnotes.txt"), "few"),
        ("The risk doubles. However,[2] few care.", "few"),
        ("The plan is cheap. However, (as we know) it is slow.", "("),
    ],
    ids=["comma", "mark", "opening bracket"],
)
def test_no_argument_opens_with_closing_punctuation(text, opening, parsers):
    document = parsers["en"].document(text)
    forms = [token.form for token in document.tokens]
    [however] = [r for r in document.relations if r.connective == (forms.index("However"),)]
    assert forms[however.arg2[0]] == opening
    firsts = {forms[part[0]] for r in document.relations for part in (r.arg1, r.arg2) if part}
    assert firsts.isdisjoint(",.)]")


@languages
def test_a_url_keeps_its_brackets(language, parsers):
    forms = [token.form for token in parsers[language].document(case("url.txt")).tokens]
    assert forms[3:9] == [
        "https://example.org/wiki/Python_(genus)",
        "was",
        "changed",
        "(",
        "twice",
        ")",
    ]


@languages
def test_wrapping_changes_nothing(language, parsers):
    whole = analysis(parsers[language].document(PROSE[language]))
    for width in (24, 41, 66):
        assert analysis(parsers[language].document(textwrap.fill(PROSE[language], width))) == whole


@languages
def test_german_gets_one_warning(language, parsers, caplog):
    with caplog.at_level(logging.WARNING, "discas"):
        document = parsers[language].document(case("german.txt"))
        parsers[language].document(PROSE[language])
    [warning] = caplog.messages
    assert f"seems to be in German, but the pipeline '{language}'" in warning
    assert document.edus


def test_the_pipeline_of_release_0_1_heeds_no_layout():
    document = discas.load("en-0.1").document(
        case("hyphenated.txt") + "\nIt is cheap. However, it is slow."
    )
    forms = [token.form for token in document.tokens]
    firsts = {forms[r.connective[0]]: forms[r.arg2[0]] for r in document.relations if r.connective}
    assert firsts.keys() == {"be", "cause", "However"}
    assert firsts["However"] == ","
