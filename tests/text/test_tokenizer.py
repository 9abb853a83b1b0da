import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import tokenised

from discas.decoding.arguments.edges import trim_punctuation
from discas.text.sentences import line_starts, punctuated_starts
from discas.text.tokenizer.rules import tokenize


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Dr. Li can’t e-mail O'Hara's son.", "Dr. Li ca n’t e-mail O'Hara 's son ."),
        ("en", "A well-known U.S. fee: $1,000.50...", "A well - known U.S. fee : $ 1,000.50 ..."),
        ("en", "See (https://example.org/a?b=1).", "See ( https://example.org/a?b=1 ) ."),
        ("en", "I cannot 👩‍👩‍👧👍🏽🇫🇷!?", "I can not 👩‍👩‍👧 👍🏽 🇫🇷 !?"),
        ("fr", "Aujourd'hui, l’été a-t-il fini ?", "Aujourd'hui , l’ été a -t-il fini ?"),
        ("fr", "M. Noël dit qu'il part peut-être.", "M. Noël dit qu' il part peut-être ."),
        ("nl", "\ufeffZo'n Noord-Hollands huis.", "Zo'n Noord-Hollands huis ."),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_tokens(language, text, expected, form):
    tokens = tokenize(unicodedata.normalize(form, text), language)
    assert [token.form for token in tokens] == unicodedata.normalize(form, expected).split()


@given(st.text("aeAÉ\u0301.-'’nt 1,\n\r\xa0@😀"), st.sampled_from(["en", "fr", "nl"]))
def test_tokens_cover_all_visible_text_in_order(text, language):
    tokens = tokenize(text, language)
    assert all(text[t.begin : t.end] == t.form == t.form.strip() for t in tokens)
    assert "".join("".join(token.form for token in tokens).split()) == "".join(text.split())


def test_sentence_starts_by_rule():
    text = 'Dr. Li said "Go." We went\nhome. it rained.'
    tokens = tokenize(text, "en")
    assert [tokens[index].form for index in punctuated_starts(tokens)] == ["We"]
    assert [tokens[index].form for index in line_starts(text, tokens)] == ["home"]


def test_trimming_takes_punctuation_off_each_part():
    tokens = tokenised('"Prices, however, rose 5%."').tokens
    kept = trim_punctuation([0, 1, 2, 4, 5, 6, 7, 8, 9], tokens)
    assert [tokens[index].form for index in kept] == ["Prices", "rose", "5", "%"]
