"""The real library, with miniature models that know these sentences by heart."""

import shlex
import shutil
import sys
import unicodedata
from unittest import mock

import pytest
import stanza_miniatures
from support import bridge, tokenised

import discas
from discas.annotators.syntax_stanza import StanzaParameters, StanzaSyntax
from discas.core.document import Document
from discas.core.errors import ConfigurationError
from discas.core.reader_writer import ReadOptions, Source
from discas.core.validity import faults
from discas.core.values import ROOT, Span
from discas.engine.config.descriptors import load_pipeline
from discas.engine.fingerprints import components_digest
from discas.formats.treebanks.conllu import parse_conllu
from discas.testing import check_annotator

TEXT = " ".join(stanza_miniatures.TREEBANK)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    pytest.importorskip("stanza")
    folder = tmp_path_factory.mktemp("stanza")
    stanza_miniatures.train(folder)
    return folder


@pytest.fixture(scope="module")
def annotator(folder):
    annotator = StanzaSyntax(StanzaParameters(folder=folder, trees=True))
    annotator.load()
    return annotator


@pytest.fixture
def expected(tmp_path):
    """What the CoNLL-U reader makes of the sentences that the models learnt."""
    content = stanza_miniatures.conllu(stanza_miniatures.TREEBANK).encode()
    return parse_conllu(Source("note", tmp_path, content=content), ReadOptions()).document


def parsed(annotator, document):
    annotator.process(document)
    assert [*faults(document), *document.notices] == []
    roots = [Span(*node[:2]) for node in document.constituents if node.parent == ROOT]
    assert roots == list(document.sentences)
    return document


def test_raw_text_gives_what_the_conllu_reader_gives(annotator, expected):
    document = parsed(annotator, Document(TEXT))
    assert (document.tokens, document.sentences) == (expected.tokens, expected.sentences)
    assert [t.form for t in document.tokens[5:7]] == ["do", "n't"]
    assert [word.form for word in document.tokens[11].words] == ["de", "le"]


def test_text_as_people_save_it_gives_the_same_analysis(annotator, expected):
    saved = "\ufeff" + TEXT.replace(" ", "\r\n", 2).replace(" ", "\xa0 ")
    document = parsed(annotator, Document(unicodedata.normalize("NFD", saved)))
    assert [t[3:] for t in document.tokens] == [t[3:] for t in expected.tokens]


@pytest.mark.parametrize("with_words", [True, False])
def test_given_tokens_get_their_words_and_sentences(annotator, expected, with_words):
    document = Document(TEXT)
    document.tokens = [t._replace(words=t.words if with_words else ()) for t in expected.tokens]
    document.clear("Token:lemma", "Token:pos", "Dependency")
    parsed(annotator, document)
    assert (document.tokens, document.sentences) == (expected.tokens, expected.sentences)


def test_a_long_given_sentence_with_brackets_has_one_tree(annotator, monkeypatch):
    monkeypatch.setattr("discas.annotators.syntax_stanza._WORDS_AT_ONCE", 10)
    document = parsed(annotator, tokenised("the (bridge) shakes, " * 4))
    assert document.sentences == (Span(0, 24),)
    assert [t.head for t in document.tokens].count(ROOT) == 1


def test_one_sentence_a_line(folder):
    annotator = StanzaSyntax(StanzaParameters(folder=folder, one_per_line=True))
    annotator.load()
    annotator.process(document := Document(TEXT.replace(" parle", "\nparle")))
    assert document.sentences == (Span(0, 10), Span(10, 14))


def test_it_keeps_the_contract(folder):
    check_annotator(StanzaSyntax(StanzaParameters(folder=folder)), [bridge()])


@pytest.mark.parametrize("name", ["stanza-en", "stanza-fr"])
def test_the_bundled_pipelines_run(folder, name):
    document = discas.load(name, overrides=[f"syntax.folder={folder}"]).document(TEXT)
    assert [Span(*edu[:2]) for edu in document.edus] == [Span(0, 4), Span(4, 9), Span(9, 14)]


def failure(**parameters):
    with pytest.raises(ConfigurationError) as raised:
        StanzaSyntax(StanzaParameters(**parameters)).load()
    return str(raised.value)


@pytest.mark.parametrize("lost", ["resources.json", "en", "en/depparse/tiny.pt", None])
def test_a_missing_or_damaged_model_gets_the_command_that_mends_it(folder, tmp_path, lost):
    copy = shutil.copytree(folder, tmp_path / "Léa's models", symlinks=True)
    if lost:
        (copy / lost).rename(tmp_path / "lost")
    else:
        (copy / "en/pos/tiny.pt").write_bytes(b"half a download")
    with mock.patch("stanza.pipeline.core.download_resources_json") as fetch_list:
        message = failure(folder=copy)
    fetch_list.assert_not_called()
    python, flag, program = shlex.split(message.partition("Run: ")[2])
    with mock.patch("stanza.download", autospec=True) as download:
        exec(program)
    assert (python, flag) == ("python", "-c")
    download.assert_called_once_with(lang="en", package="default", model_dir=str(copy))
    assert message.endswith(f'-c "{program}"'), "Windows takes double quotes alone"


def test_a_package_over_a_transformer_gets_advice_that_fetches_it(folder):
    offline = OSError("We couldn't connect to 'https://huggingface.co' to load the files")
    with mock.patch("stanza.Pipeline", side_effect=offline):
        program = shlex.split(failure(package="default_accurate").partition("Run: ")[2])[2]
    with mock.patch("stanza.download"), mock.patch("stanza.Pipeline", autospec=True) as pipeline:
        exec(program)
    pipeline.assert_called_once_with(
        lang="en", package="default_accurate", processors="tokenize,pos,lemma,depparse"
    )
    with mock.patch("stanza.Pipeline", side_effect=ImportError("No module named 'peft'")):
        assert 'pip install "stanza[transformers]"' in failure(package="default_accurate")


def test_the_models_in_stanzas_cache_count_for_resume(folder, tmp_path, monkeypatch):
    cache = shutil.copytree(folder, tmp_path / "cache")
    monkeypatch.setattr("stanza.resources.common.DEFAULT_MODEL_DIR", str(cache))
    stage = load_pipeline("stanza-en").stages[:1]
    before = components_digest(stage)
    (cache / "en/pos/tiny.pt").write_bytes(b"a newer model")
    assert components_digest(stage) != before


def test_a_language_without_trees_says_so(folder):
    assert "Set `trees` to false" in failure(folder=folder, language="fr", trees=True)


def test_a_missing_extra_gets_its_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    assert 'pip install ".[stanza]"' in failure()
