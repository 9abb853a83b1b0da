import subprocess
import sys
import unicodedata

import pytest
from format_support import read
from hypothesis import given
from hypothesis import strategies as st

from discas.core.document import Document
from discas.text.layout import closes, layout_of
from discas.text.sentences import punctuated_starts, spans_from_starts
from discas.text.tokenizer.rules import tokenize


def forms(text, language, layout=False):
    return [token.form for token in tokenize(text, language, layout)]


def laid_out(text, language):
    document = Document(text, language=language)
    document.tokens = tokenize(text, language, layout=True)
    return document


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Am 3. Mai fährt z. B. kein Bus.", "Am 3. Mai fährt z. B. kein Bus ."),
        ("de", "Vom 3.–5. Juni, d.h. ca. 3 Tage.", "Vom 3. – 5. Juni , d.h. ca. 3 Tage ."),
        ("de", "Am 3.5. oder am 4. 5. 2031.", "Am 3.5. oder am 4. 5. 2031 ."),
        ("de", "„Ein- und Ausgang“, geht's?", "„ Ein- und Ausgang “ , geht 's ?"),
        ("de-AT", "Vgl. Abb. 2, Uferstr. 5.", "Vgl. Abb. 2 , Uferstr. 5 ."),
        ("es", "¿Vio la Sra. Gil EE.UU. ayer?", "¿ Vio la Sra. Gil EE.UU. ayer ?"),
        ("es", "«Mira la pág. 3, p. ej.»", "« Mira la pág. 3 , p. ej. »"),
        ("pt_BR", "O Sr. Reis deu-lhe R$ 1.200,50.", "O Sr. Reis deu-lhe R $ 1.200,50 ."),
        ("nl", "Dhr. Bos belt 's avonds o.a. kade.nl.", "Dhr. Bos belt 's avonds o.a. kade.nl ."),
        (
            "ru",
            "А.С. Котов жил на ул. Мира, т. е. тут.",
            "А.С. Котов жил на ул. Мира , т. е. тут .",
        ),
        ("it", "Il dott. Neri beve dell'acqua.", "Il dott. Neri beve dell' acqua ."),
        ("pl", "Prof. Lis zajął 2. miejsce.", "Prof. Lis zajął 2. miejsce ."),
        ("und", "Dr. Oko met J. Ade.", "Dr. Oko met J. Ade ."),
        ("", "Dr. Oko left.", "Dr. Oko left ."),
        ("zh", "我们2031年用Python工作……", "我们 2031年 用 Python 工作 ……"),
        ("zh-TW", "请看https://example.org/a，谢谢。", "请 看 https://example.org/a ， 谢谢 。"),
        ("und", "我们喜欢音乐。", "我们 喜欢 音乐 。"),
        ("ja", "私は東京のホテルにいる。", "私 は 東京 の ホテル に いる 。"),
        ("th", "แมวกินปลาเพราะหิว", "แมว กิน ปลา เพราะ หิว"),
    ],
)
@pytest.mark.parametrize("layout", [False, True])
def test_tokens(language, text, expected, layout):
    assert forms(text, language, layout) == expected.split()


def test_an_abbreviation_may_be_decomposed():
    text = unicodedata.normalize("NFD", "La pág. Tres")
    assert forms(text, "es") == text.split()


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("de", "Am 3. Mai kam Dr. Roth. |Sie blieb bis zum 12. Spieltag."),
        ("de", "Er wurde 42. |Peter nicht. |Das war 1990. |Bonn feierte."),
        ("de", "Ich nehme die 7. |Sie fährt z. B. Richtung Hafen."),
        ("de", "Es gab Äpfel, Birnen usw. |Dann kam Plan B. |Der kostete 5 Mio. Euro."),
        ("de", "So ist seine Art. |Kinder kennen Art. 5 nicht."),
        ("de", "Hier lebte Otto II. mit Karl IV. |Das ist lange her."),
        ("de", "„Komm her!“ |Sie kam. |„Warum?“, fragte sie. |‚Darum.‘ |Gut."),
        ("de", "Er ging. |»Bleib hier!« |Sie rief. |»Nein.«"),
        ("es", "Llegó tarde. |¿Por qué? |¡Nadie lo sabe! |«Mañana.» |Eso dijo."),
        ("es", "—¿Vienes? —preguntó la Dra. Paz. |—Sí."),
        ("es", "Trajo pan, sal, etc. |Luego voló a EE.UU. |Pero volvió."),
        ("pt", "Eu nunca a vi. |Maria falou com o Prof. Lima."),
        ("nl", "Mevr. De Wit koopt brood, kaas enz. |Daarna gaat ze weg."),
        ("ru", "В 2005 г. Анна жила в г. Туле. |Уехала в 2009 г. |Брат остался."),
        ("ru", "— Идём! — сказал он. |Взяли хлеб и т. д. |Дождь кончился."),
        ("zh", "下雨了。|他说：“我们回家吧！”|你去吗？|“不去。”"),
        ("zh", "桥修好了。[1]|他写了“加油！”的牌子。"),
        ("ja", "雨が降った。|「帰ろう。」と彼は言った。"),
        ("hi", "बारिश हुई। |हम घर गए।"),
        ("ar", "هل أنت هنا؟ |نعم. |شكرا."),
        ("ko", "비가 왔다. |우리는 집에 갔다."),
    ],
)
def test_sentences(language, marked):
    document = laid_out(marked.replace("|", ""), language)
    layout, tokens = layout_of(document), document.tokens
    starts = layout.sentence_starts(layout.punctuated_starts(tokens))
    found = [document.covered_text(*span) for span in spans_from_starts(starts, len(tokens))]
    assert found == [sentence.strip() for sentence in marked.split("|")]


def test_a_numbered_line_is_no_sentence_by_itself():
    assert punctuated_starts(tokenize("1. Die Kosten\n2. Der Nutzen", "de")) == []


@pytest.mark.parametrize(
    ("language", "text", "closing"),
    [
        ("de", "Er sagte „ja“, nicht »nein« dazu", "“ , «"),
        ("zh", "但是，他说：“好。”", "， ： 。 ”"),
        ("fr", "l'« affaire » finit", "»"),
    ],
)
def test_closing_marks(language, text, closing):
    document = laid_out(text, language)
    found = [token.form for index, token in enumerate(document.tokens) if closes(document, index)]
    assert found == closing.split()


def test_a_hyphen_at_a_line_end_may_wait_for_its_word():
    text = "Ein-\nund Ausgänge schlie-\nßen"
    assert forms(text, "de", layout=True) == ["Ein-", "und", "Ausgänge", "schlie-\nßen"]


def test_a_word_is_cut_by_what_follows_it_each_time():
    assert forms("J. Ade took J. away, J.\tAde J.", "en") == (
        ["J.", "Ade", "took", "J", ".", "away", ",", "J.", "Ade", "J", "."]
    )


@given(
    st.text("azB.-'’s13,„“ \n\xa0\u0301我们年。…のカ\u3099ก\u0e31𠮷\ufe00"),
    st.sampled_from(["de", "zh", "ja", "th", "nl", "it", "ru", "und"]),
    st.booleans(),
)
def test_tokens_cover_all_visible_text_in_order(text, language, layout):
    tokens = tokenize(text, language, layout)
    assert all(text[t.begin : t.end] == t.form == t.form.strip() != "" for t in tokens)
    assert "".join("".join(token.form for token in tokens).split()) == "".join(text.split())
    starts = punctuated_starts(tokens)
    assert starts == sorted(set(starts))


def test_a_language_loads_no_other_s_dictionary():
    code = (
        "import sys; from discas.text.tokenizer.rules import tokenize;"
        "tokenize('Dr. Roth kam.', 'de'); tokenize('Dr. Li came.', 'en');"
        "assert not {'rjieba', 'icu4py', 'sacremoses'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("language", "folder", "least"), [("de", "pcc/dev", 99.5), ("zh", "disrpt/zho.rst.gcdt", 85)]
)
def test_tokens_against_a_corpus(corpora, language, folder, least):
    if not (corpora / folder).is_dir():
        pytest.skip(f"there is no {folder} in DISCAS_CORPORA")
    shared = total = 0
    for document in read(corpora / folder, gold=False, split="dev"):
        # GCDT's text has its square brackets escaped.
        text = document.text.replace("-LSB-", "[    ").replace("-RSB-", "]    ")
        found = {(t.begin, t.form) for t in tokenize(text, language, layout=True)}
        shared += len(found & {(t.begin, text[t.begin : t.end].strip()) for t in document.tokens})
        total += len(found) + len(document.tokens)
    print(f"{language}: token F1 {200 * shared / total:.1f}")
    assert 200 * shared / total >= least
