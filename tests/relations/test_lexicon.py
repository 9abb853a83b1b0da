import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import tokenised

from discas.core.document import Document
from discas.core.errors import ConfigurationError
from discas.core.values import Span, Token
from discas.lexicons.lexicon_files import read_lexicon
from discas.lexicons.matching import LONGEST_GAP, Lexicon, entry_at, lexicon_of, longest, spellings

LEXCONN = """<?xml version="1.0" encoding="{}"?>
<liste>
  <connecteur id="c1" relations="explanation">
    <forme>
      parce
      que
    </forme>
    <forme>parce qu'</forme>
    <exemple>Il part parce qu'il pleut.</exemple>
  </connecteur>
  <connecteur id="c2"><forme>dès que</forme></connecteur>
</liste>"""
DIMLEX = """<dimlex><entry word="either"><orths>
  <orth type="discont"><part type="single">Either</part><part type="single">or</part></orth>
  <orth type="cont"><part type="phrasal">so that</part></orth>
</orths><syn><sem><example>Not an entry</example></sem></syn></entry></dimlex>"""


def found(entries, text):
    return [match.entry for match in longest(Lexicon(entries).find(tokenised(text)))]


def test_the_longest_match_wins():
    assert found(["as", "as soon as", "soon"], "Come As soon as you can.") == ["as soon as"]


def test_a_discontinuous_entry_takes_the_nearest_second_part():
    document = tokenised("Either we go or we stay or we wait.")
    assert Lexicon(["either … or"]).find(document) == [("either … or", (0, 3))]


@pytest.mark.parametrize(
    "text", ["If so. We go then.", "If then we go.", f"If {'x ' * (LONGEST_GAP + 1)}then we go."]
)
def test_parts_are_in_one_sentence_apart_and_within_reach(text):
    assert found(["if … then"], text) == []


def test_an_entry_never_matches_part_of_a_word():
    assert found(["in to", "so"], "We also went into it.") == []


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_accents_apostrophes_and_tokenisation_do_not_matter(form):
    text = unicodedata.normalize(form, "DÈS QU’il pleut")
    document = Document(text)
    document.tokens = [Token(*m.span(), m[0]) for m in re.finditer(r"[^ ’]+’?", text)]
    document.sentences = [Span(0, 4)]
    assert lexicon_of([["dès qu'"]]).find(document) == [("dès qu '", (0, 1))]


@given(st.lists(st.sampled_from(["a", "b", "c", "."]), max_size=12))
def test_every_match_spells_its_entry_and_no_plain_one_is_missed(words):
    document = tokenised(" ".join(words))
    matches = Lexicon(["a", "a b", "b c a", "a … c", "b … b … c"]).find(document)
    assert all(entry_at(m.indices, spellings(document)) == m.entry for m in matches)
    starts = [i for i in range(len(words)) if words[i : i + 2] == ["a", "b"]]
    assert [m.indices[0] for m in matches if m.entry == "a b"] == starts


@pytest.mark.parametrize("encoding", ["utf-8", "iso-8859-1", "utf-16"])
def test_lexconn(tmp_path, encoding):
    path = tmp_path / "lexconn.XML"
    path.write_text(LEXCONN.format(encoding), encoding)
    assert read_lexicon(path) == [["parce que"], ["parce qu'"], ["dès que"]]


def test_dimlex(tmp_path):
    path = tmp_path / "dimlex.xml"
    path.write_text(DIMLEX)
    assert read_lexicon(path) == [["Either", "or"], ["so that"]]


def test_a_list_as_windows_saves_it(tmp_path):
    path = tmp_path / "list.txt"
    path.write_bytes("\ufeff# mine\r\n so\xa0 that \r\n\r\nif...then\r\nni … ni\r\n".encode())
    assert read_lexicon(path) == [["so that"], ["if", "then"], ["ni", "ni"]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"\n# none\n", "a.txt: the lexicon has no connectives"),
        ("a.xml", b"<words><word>so</word></words>", "a.xml: the lexicon has no connectives"),
        ("a.xml", b"<liste>\n<forme>car</liste>", "a.xml:2: not well-formed"),
        ("a.txt", b"<liste/>", "a.txt:1: this looks like XML"),
        ("a.txt", b"so\nbut\tcontrast\n", "a.txt:2: the line has several columns"),
        ("a.txt", b"so\nbut,contrast\n", "a.txt:2: the line has several columns"),
        ("a.txt", b"car\nd\xe8s que\n", "a.txt:2: the text is not utf-8. Save it as UTF-8.$"),
    ],
)
def test_a_bad_lexicon_is_named_with_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ConfigurationError, match=message):
        read_lexicon(tmp_path / name)


@pytest.mark.parametrize("name", ["absent.xml", "absent.txt"])
def test_a_missing_lexicon(tmp_path, name):
    with pytest.raises(ConfigurationError, match=f"{name}: cannot be read"):
        read_lexicon(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "entries"),
    [
        ("Lexconn_v2.1.xml", {"parce qu '", "c ' est - à - dire que", "par - dessus tout"}),
        ("en_dimlex.xml", {"either … or", "as soon as", "on the one hand … on the other hand"}),
    ],
)
def test_the_published_lexicons(corpora, name, entries):
    path = corpora.parent / "lexicons" / name
    if not path.exists():
        pytest.skip("there is no lexicons/ folder beside DISCAS_CORPORA")
    assert entries <= set(lexicon_of(read_lexicon(path)).entries)


def test_french_candidates(run, said, tmp_path):
    path = tmp_path / "lexconn.xml"
    path.write_text(LEXCONN.format("utf-8"), "utf-8")
    document = tokenised("Dès que tu veux. Il part parce qu’il pleut.", language="fr")
    relations = run("connective-lexicon", document, lexicon=path)
    assert [(said(document, r)[0], r.confidence) for r in relations] == [
        ("Dès que", 0.7),
        ("parce qu ’", 0.3),
    ]
    assert len(run("connective-lexicon", document, lexicon=path, threshold=0.5)) == 1


def test_the_untrained_stage_asks_for_its_lexicon(run):
    with pytest.raises(ConfigurationError, match=r"connective\.lexicon=FILE"):
        run("connective-lexicon", tokenised("So."))
