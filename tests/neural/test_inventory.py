"""Lexicons of connectives, and the training examples that are made from them."""

import re
import unicodedata
from pathlib import Path
from random import Random

import pytest

from discas.core.document import Document
from discas.core.errors import ConfigurationError
from discas.core.values import Edu, Relation, Span
from discas.formats.pdtb.inventories import read_inventory, read_marked_texts
from discas.lexicons.inventory import Inventory, Use
from discas.neural.passage import Passage
from discas.neural.training.connective_substitution import Substitution
from discas.text.tokenizer.rules import tokenize

ROOT = Path(__file__).parents[2]
WORDLISTS = ROOT / "descriptors" / "wordlists"
RESULT = "Contingency.Cause.Result"
LEXICON = "# Mine\nergo\tadverbial\tResult\n\n-also\nvoilà\nthen\t-\n"
HABITS = {
    "clean": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "BOM": lambda text: "\ufeff" + text,
    "capitals": str.upper,
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "empty cells": lambda text: text.replace("\n", "\t\t\n"),
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_lexicon_as_people_save_it(habit, tmp_path):
    (path := tmp_path / "mine.tsv").write_bytes(HABITS[habit](LEXICON).encode())
    added, forbidden = read_inventory(path)
    assert [(use.entry, use.kind, list(use.senses)) for use in added] == [
        ("ergo", "adverbial", [RESULT]),
        (Use("voilà").entry, "", []),
    ]
    assert [use.entry for use in forbidden] == ["also", "then"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("so\nergo\tResalt\n", r"mine.tsv.*2.*Result"),
        ("ergo;Result\n", "put tabs"),
        ("ergo,Result\n", "put tabs"),
        ("# nothing\n", "no connectives"),
    ],
)
def test_a_bad_lexicon_gets_its_cause(content, message, tmp_path):
    (path := tmp_path / "mine.tsv").write_text(content)
    with pytest.raises(ConfigurationError, match=message):
        read_inventory(path)


def runs_of_seven_words(path):
    for marked in read_marked_texts(path):
        words = re.findall(r"\w+", marked.text.lower())
        yield from (tuple(words[at : at + 7]) for at in range(max(len(words) - 6, 1)))


@pytest.mark.parametrize("folder", ["benchmarks/probes", "tests/cases"])
def test_no_probe_sentence_is_trained_on(folder):
    asked = set(runs_of_seven_words(ROOT / folder / "connectives-en.tsv"))
    assert asked
    assert not asked.intersection(runs_of_seven_words(WORDLISTS / "connective-uses-en.tsv"))


@pytest.mark.parametrize(
    ("text", "connective"),
    [("It rained. So we left early.", (3,)), ("It rained. We were all wet.", ())],
)
def test_a_rare_connective_takes_the_place_of_a_common_one_or_of_none(text, connective):
    document = Document(text, language="en")
    document.tokens = tokenize(text, "en")
    document.sentences, document.edus = [Span(0, 3), Span(3, 8)], [Edu(0, 3), Edu(3, 8)]
    arg2 = tuple(index for index in range(3, 8) if index not in connective)
    kind = "Explicit" if connective else "Implicit"
    document.relations = [Relation(kind, connective, (0, 1, 2), arg2, (RESULT,))]
    uses = [Use(phrase, "adverbial", [RESULT], "if") for phrase in ("so", "as a consequence")]
    substitute, seen = Substitution(Inventory(uses)), set()
    for seed in range(200):
        passage = substitute(Passage.of(document), Random(seed))
        [relation] = passage.relations
        seen.add("".join(passage.words[i] for i in relation.connective).strip().lower())
        assert [edu[:2] for edu in passage.edus] == [(0, 3), (3, len(passage))]
        assert (relation.arg1, relation.senses) == ((0, 1, 2), (RESULT,))
        said = [passage.words[index].strip().lower() for index in relation.arg2]
        assert [word for word in said if word != ","] == [
            document.tokens[index].form.lower() for index in arg2
        ]
    assert "as a consequence" in seen
