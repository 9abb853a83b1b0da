import sys
import textwrap
import unicodedata

import pytest
from support import bridge, tokenised

from discas.annotators.syntax_spacy import SpacyParameters, SpacySyntax
from discas.core.document import Document
from discas.core.errors import ConfigurationError
from discas.core.validity import faults
from discas.core.values import ROOT, Span
from discas.engine.config.descriptors import load_pipeline
from discas.engine.fingerprints import components_digest
from discas.testing import check_annotator


@pytest.fixture
def english(spacy_syntax):
    return spacy_syntax("en_core_web_sm")


def parsed(annotator, document):
    document = Document(document) if isinstance(document, str) else document
    annotator.process(document)
    assert list(faults(document)) == []
    return document


def test_raw_english_comes_out_as_universal_dependencies(english):
    document = parsed(english, "The bridge is old. We don’t live in the town.\n\nA heading")
    assert document.sentences == (Span(0, 5), Span(5, 13), Span(13, 15))
    assert [(t.form, t.lemma, t.upos, t.head, t.deprel) for t in document.tokens[1:12]] == [
        ("bridge", "bridge", "NOUN", 3, "nsubj"),
        ("is", "be", "AUX", 3, "cop"),
        ("old", "old", "ADJ", ROOT, "root"),
        (".", ".", "PUNCT", 3, "punct"),
        ("We", "we", "PRON", 8, "nsubj"),
        ("do", "do", "AUX", 8, "aux"),
        ("n’t", "not", "PART", 8, "advmod"),
        ("live", "live", "VERB", ROOT, "root"),
        ("in", "in", "ADP", 11, "case"),
        ("the", "the", "DET", 11, "det"),
        ("town", "town", "NOUN", 8, "obl"),
    ]


def test_french_is_left_as_it_is_parsed(spacy_syntax):
    document = parsed(spacy_syntax("fr_core_news_md"), "L'élève parle du pont.")
    assert [(t.form, t.xpos, t.head) for t in document.tokens] == [
        ("L'", "DET", 1),
        ("élève", "NOUN", 2),
        ("parle", "VERB", ROOT),
        ("du", "ADP", 4),
        ("pont", "NOUN", 2),
        (".", "PUNCT", 2),
    ]


def test_text_as_people_save_it_gives_the_same_analysis(english):
    clean = "The café's well-known owner, who is Zoë, left. She won't come back."
    wrapped = "\ufeff" + "\r\n".join(textwrap.wrap(clean, 16)).replace(" ", "\xa0 ")
    first, second = (parsed(english, t) for t in (clean, unicodedata.normalize("NFD", wrapped)))
    assert [t[3:] for t in first.tokens] == [t[3:] for t in second.tokens]
    assert first.sentences == second.sentences


def test_given_tokens_and_sentences_are_kept(english):
    document = tokenised("It doesn't rain. We stay. We read.")
    offsets, document.sentences = [t[:3] for t in document.tokens], [Span(0, 6), Span(6, 12)]
    parsed(english, document)
    assert [t[:3] for t in document.tokens] == offsets
    assert document.sentences == (Span(0, 6), Span(6, 12))
    assert [t.deprel for t in document.tokens].count("root") == 2
    document.clear("Sentence", "Dependency")
    assert len(parsed(english, document).sentences) == 3


def test_one_sentence_a_line(english, monkeypatch):
    monkeypatch.setattr(english, "parameters", SpacyParameters(one_per_line=True))
    assert parsed(english, "We stay. We\nread.").sentences == (Span(0, 4), Span(4, 6))


def test_a_sentence_of_two_thousand_words_has_one_tree(english):
    document = parsed(english, tokenised("we stay when it rains, " * 400))
    assert document.sentences == (Span(0, 2400),)
    assert [t.head for t in document.tokens].count(ROOT) == 1


@pytest.mark.usefixtures("english")
def test_it_keeps_the_contract():
    check_annotator("syntax-spacy-en", [bridge()])


def test_what_is_missing_comes_with_its_fix(english, tmp_path, monkeypatch):
    import spacy

    def failure(**parameters):
        with pytest.raises(ConfigurationError) as raised:
            SpacySyntax(SpacyParameters(**parameters)).load()
        return str(raised.value)

    assert "python -m spacy download xx_none_sm" in failure(package="xx_none_sm")
    assert "cannot load" in failure(folder=tmp_path)
    spacy.blank("en").to_disk(tmp_path)
    assert "has no parser" in failure(folder=tmp_path)
    monkeypatch.setitem(sys.modules, "spacy", None)
    assert 'pip install ".[spacy]"' in failure()


@pytest.mark.parametrize("package", ["en_core_web_sm", "fr_core_news_md"])
def test_the_vocabulary_does_not_grow_and_no_document_affects_another(spacy_syntax, package):
    annotator = spacy_syntax(package)
    text = "She said they'd've left. Elles étaient parties, l'an dernier."
    first = parsed(annotator, text).tokens
    strings = len(annotator._nlp.vocab.strings)
    for start in range(0, 300, 100):
        parsed(annotator, " ".join(f"zq{n}ing" for n in range(start, start + 100)))
    assert len(annotator._nlp.vocab.strings) < strings + 50
    assert parsed(annotator, text).tokens == first


def test_the_installed_model_counts_for_resume(tmp_path, monkeypatch):
    model = tmp_path / "xx_own_sm" / "parser" / "model"
    model.parent.mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path)
    stage = load_pipeline("spacy-en", ["syntax.package=xx_own_sm"]).stages[:1]
    digests = []
    for weights in (b"old", b"old", b"new"):
        model.write_bytes(weights)
        digests.append(components_digest(stage))
    assert digests[0] == digests[1] != digests[2]
