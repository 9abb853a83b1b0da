"""The bundled lexicon of English connectives, and the sentences that show its phrases in use."""

import re
import xml.etree.ElementTree as ET
from importlib.resources import files

import pytest

from discas.core.pdtb_senses import PDTB3_SENSES

CLASSES = {"adverbial", "subordinator", "coordinator", "preposition", "infinitive", "paired"}
BRACED = re.compile(r"\{([^{}]+)\}")


def rows(name):
    lines = (files("discas.descriptors") / "wordlists" / name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


@pytest.fixture(scope="module")
def senses_of():
    senses = {}
    for phrase, _, listed, *_ in rows("connectives-en.tsv"):
        senses.setdefault(phrase, set()).update(listed.split("|"))
    return senses


def test_the_lexicon_is_well_formed():
    entries = rows("connectives-en.tsv")
    assert len({(phrase, kind) for phrase, kind, *_ in entries}) == len(entries) > 500
    for phrase, kind, senses, places, *altlex in entries:
        assert altlex in ([], ["AltLex"]), phrase
        assert phrase == " ".join(phrase.lower().split())
        assert kind in CLASSES, phrase
        assert (" … " in phrase) == (kind == "paired"), phrase
        assert set(senses.split("|")) <= {sense for sense in PDTB3_SENSES if "+" not in sense}
        assert re.fullmatch("(?=.)i?m?f?" if kind == "adverbial" else "-", places), phrase


def test_each_use_braces_a_listed_phrase_in_one_of_its_senses(senses_of):
    uses = rows("connective-uses-en.tsv")
    assert len({text for _, text in uses}) == len(uses) > 1000
    for sense, text in uses:
        phrase = " … ".join(BRACED.findall(text)).lower()
        assert phrase in senses_of, text
        assert sense == "-" or sense in senses_of[phrase], text
        assert not {"{", "}"} & set(BRACED.sub("", text)), text


def test_the_lexicon_covers_dimlex(corpora, senses_of):
    path = corpora.parent / "lexicons" / "en_dimlex.xml"
    if not path.is_file():
        pytest.skip("there is no lexicons/en_dimlex.xml beside DISCAS_CORPORA")
    listed = {phrase.replace(" … ", " ") for phrase in senses_of}
    entries = list(ET.parse(path).iter("entry"))
    assert len(entries) > 100
    for entry in entries:
        spellings = {
            " ".join(part.text for part in orth).lower().replace("/", " ")
            for orth in entry.iter("orth")
        }
        assert spellings & listed, entry.get("word")
