"""The multilingual model: French relations, other languages, and the styles of EDU."""

import csv
import io
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

import discas
from discas.core.document import Document
from discas.core.rst_relations import coarse_class
from discas.core.values import Edu, Span
from discas.neural.passage import Passage
from discas.neural.tasks.boundaries import NEXT, coarse_gaps
from discas.text.tokenizer.rules import tokenize

EXAMPLES = Path(__file__).parents[2] / "examples"
REASON = "Contingency.Cause.Reason"
CAUSES = {
    "de": ("Die Fähre bleibt im Hafen, weil der Sturm zu stark ist.", "weil"),
    "zh": ("渡轮停在港口，因为风暴太大了。", "因为"),
    "es": ("El barco se queda en el puerto porque la tormenta es muy fuerte.", "porque"),
    "pt": ("O barco fica no porto porque a tempestade está muito forte.", "porque"),
    "nl": ("De veerboot blijft in de haven, omdat de storm te hevig is.", "omdat"),
    "ru": ("Паром остаётся в порту, потому что шторм слишком сильный.", "потому что"),
    "fr": ("Le bac reste au port parce qu'il y a trop de vent.", "parce qu'"),
    "it": ("Il traghetto resta in porto perché la tempesta è troppo forte.", "perché"),
}


@cache
def parser(name, *overrides):
    return discas.load(name, overrides=overrides)


@pytest.fixture(autouse=True)
def few_parsers():
    """Each holds an encoder of its own."""
    yield
    if parser.cache_info().currsize > 3:
        parser.cache_clear()


def connectives(document):
    return [
        (document.text_of(r.connective), r.senses[0]) for r in document.relations if r.connective
    ]


@pytest.mark.parametrize("language", CAUSES)
def test_a_cause_is_found_in_each_language(language):
    text, connective = CAUSES[language]
    document = parser("multi" if language == "it" else language).document(text)
    assert document.language == language
    assert connectives(document) == [(connective, REASON)]
    assert len(document.edus) == 2 and document.links
    assert bool(document.tree) == (language != "fr")


@pytest.mark.parametrize("name", ["fr", "fast-fr"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Nous louons le grenier afin d'y ranger les décors.", ["afin d'"]),
        ("Elle a ri lorsqu’elle a vu la facture.", ["lorsqu’"]),
        ("Ce colis est pour le gardien.", []),
        ("La soupe est si chaude !", []),
    ],
)
def test_french_elided_forms_and_look_alikes(name, text, expected):
    assert [phrase for phrase, _ in connectives(parser(name).document(text))] == expected


@pytest.mark.parametrize("name", ["fr", "fast-fr"])
def test_a_marked_purpose_is_not_given_again_as_implicit(name):
    document = parser(name).document("Le port ferme cet hiver pour réparer ses quais.")
    assert [relation.type for relation in document.relations] == ["Explicit"]


def test_a_users_french_phrase_is_found_in_its_elided_form(tmp_path):
    (tmp_path / "own.tsv").write_text("au vu de ce que\tsubordinator\tReason\n", "utf-8")
    own = discas.load("fr", lexicon=tmp_path / "own.tsv")
    document = own.document("Nous partons au vu de ce qu'il est déjà tard.")
    assert connectives(document) == [("au vu de ce qu'", REASON)]


@pytest.mark.parametrize(
    ("style", "openings"),
    [("pcc", "En car"), ("gum", "En qui car"), ("annodis", "En les qui car")],
)
def test_the_style_decides_what_an_edu_is(style, openings):
    text = (
        "En mars 2031, les familles qui habitent près du port ont dû partir, car il était inondé."
    )
    document = parser("multi", f"boundary.style={style}").document(text)
    assert [document.tokens[edu.start].form for edu in document.edus] == openings.split()


@pytest.mark.parametrize(
    ("name", "message"), [("multi", "annodis"), ("en", "knows one style only")]
)
def test_a_style_that_the_model_lacks_is_refused(name, message):
    with pytest.raises(discas.ConfigurationError, match=message):
        discas.load(name, overrides="boundary.style=anodis")


def test_an_entity_elaboration_is_an_elaboration():
    assert coarse_class("e-elaboration") == coarse_class("elaboration-attribute") == "elaboration"


def test_a_tree_keeps_to_the_labels_of_its_style():
    text = (EXAMPLES / "languages" / "harbour.de.txt").read_text("utf-8")
    pcc, gum = (
        {node.relation for node in parser("de", *settings).document(text).tree} - {"", "span"}
        for settings in ((), ("tree.style=gum",))
    )
    assert pcc and not pcc & gum
    assert all("-" in relation for relation in gum)


def test_the_coarse_style_keeps_relative_clauses_and_attributions():
    document = Document("She said cats that purr sleep because they eat")
    document.tokens, document.sentences = tokenize(document.text, "en"), [Span(0, 9)]
    labelled = (0, 2, "attribution-positive"), (2, 6, ""), (3, 5, "elaboration-attribute")
    document.edus = [
        Edu(start, stop, label=label) for start, stop, label in (*labelled, (6, 9, ""))
    ]
    assert (coarse_gaps(Passage.of(document)) == NEXT).nonzero()[0].tolist() == [0, 6]


def test_three_languages_in_one_table_of_senses(tmp_path):
    discas.run("multi", EXAMPLES / "languages", tmp_path)
    command = [
        sys.executable,
        "-m",
        "discas",
        "stats",
        tmp_path,
        "--of=senses",
        "--by=language",
        "--to=csv",
    ]
    printed = subprocess.run(command, check=True, capture_output=True).stdout.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(printed)))
    for sense in ("Contingency.Cause", "Contingency.Condition"):
        found = {row["language"] for row in rows if row["item"] == sense and row["count"] != "0"}
        assert found == {"en", "fr", "de"}


def test_a_new_style_starts_from_the_known_ones(tmp_path):
    pytest.importorskip("torch", reason="needs the extra discas[train]")
    (corpus := tmp_path / "a.edus").write_text("[De boot zinkt] [omdat hij lekt.]")
    options = {"overrides": "boundary.style=mine", "stages": ["boundary"], "reader": "brackets"}
    trained = discas.train("nl", corpus, tmp_path / "mine", **options)
    document = discas.load(trained).document(CAUSES["nl"][0])
    assert [document.tokens[edu.start].form for edu in document.edus] == ["De", "omdat"]
