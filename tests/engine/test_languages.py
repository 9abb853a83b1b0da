import unicodedata
from pathlib import Path

import pytest

from discas.core.document import Document
from discas.engine.config.descriptors import load_pipeline
from discas.engine.language_detection import check_language
from discas.engine.pipeline import Pipeline

GERMAN = (Path(__file__).parents[1] / "cases" / "german.txt").read_text("utf-8")
FRENCH = (
    "La route est restée fermée parce qu'un arbre était tombé, et tous sont arrivés très tard. "
)
ENGLISH = "The road stayed closed because a tree had fallen, and so everyone was late for work. "


def notices(text, language):
    document = Document(text)
    check_language(document, language, "mine")
    return document.notices


def test_a_pipeline_warns_once_and_still_analyses(tmp_path):
    path = tmp_path / "rules.yaml"
    path.write_text("language: en\nreader: {use: text}\nstages: [{id: tokens, use: tokenizer}]\n")
    pipeline, document = Pipeline(load_pipeline(str(path))), Document(GERMAN)
    pipeline.process(document)
    pipeline.process(document)
    [notice] = document.notices
    assert "seems to be in German" in notice
    assert "is for English" in notice
    assert document.tokens


@pytest.mark.parametrize(
    ("text", "language", "better"),
    [
        (FRENCH, "en-GB", "fr"),
        (unicodedata.normalize("NFD", FRENCH), "en", "fr"),
        ("\x00\x7f\ufffe\ud800" + ENGLISH, "fr", "en"),
        (ENGLISH * 5 + FRENCH * 500, "en", "fr"),
    ],
    ids=["region", "decomposed", "control characters", "preface"],
)
def test_the_warning_names_a_bundled_pipeline(text, language, better):
    [notice] = notices(text, language)
    assert notice.endswith(f"Use the pipeline '{better}'.")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (ENGLISH, "en"),
        (FRENCH, "fr"),
        ("Guten Morgen, Anna!", "en"),
        ("12 345 6.7 " * 50, "en"),
        (ENGLISH * 3 + GERMAN + ENGLISH * 3, "en"),
        (ENGLISH + GERMAN, "en"),
        ("Αθήνα is the capital. " + ENGLISH, "en"),
        ("Giulia Rossi, Marco Bianchi, Francesca Romano, Luca Ferrari, Paolo Esposito", "en"),
        ("la la li " * 50, "en"),
        (GERMAN, ""),
        (GERMAN, "mul"),
    ],
    ids=[
        "en",
        "fr",
        "short",
        "figures",
        "quotation",
        "mixed",
        "a Greek word",
        "names",
        "repeats",
        "no language",
        "any language",
    ],
)
def test_no_warning(text, language):
    assert notices(text, language) == []
