from dataclasses import replace
from pathlib import Path

import cassis
import pytest
from support import layers

import discas
from discas.core.cas import uima
from discas.core.reader_writer import ReadOptions
from discas.engine.config.components import load_component
from discas.engine.config.descriptors import load_pipeline
from discas.engine.inputs.discovery import read_documents
from discas.engine.pipeline import Pipeline

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_every_public_name_exists():
    assert all(getattr(discas, name).__name__ == name for name in discas.__all__)
    assert not hasattr(discas, "parse")


def test_a_pipeline_returns_a_cas():
    cas = discas.load("paper-clac")(EXAMPLES / "bridge.conllu")
    assert isinstance(cas, cassis.Cas)
    assert "because" in [each.get_covered_text() for each in cas.select("discas.type.Connective")]


def test_texts_files_documents_and_cases_give_the_same(corpus):
    parser = discas.load(corpus.pipeline, threshold=0.25)
    text = "It shakes. It is old."
    sources = text, corpus.add("a.txt", text), discas.Document(text), parser(text)
    for source in sources:
        assert parser.document(source).edus == ((0, 3, 0.25, "first"), (3, 7, 0.25, "first"))


def test_several_documents(corpus):
    parser = discas.load(corpus.pipeline)
    corpus.fill(2)
    assert [document.id for document in parser.documents("texts")] == ["d000", "d001"]
    with pytest.raises(discas.InputError, match="several documents"):
        parser(corpus.texts)
    with pytest.raises(TypeError, match="not list"):
        parser(["One.", "Two."])


def test_run_counts_failures_and_does_not_raise(corpus):
    corpus.fill(3, d001="RAISE")
    summary = discas.run(corpus.pipeline, "texts", "out", to="csv")
    assert (summary.total, summary.written, summary.failed) == (3, 2, 1)
    assert "d001" in summary.report.read_text()


def through_xmi(document, folder):
    writer = load_component("xmi", "writer").create()
    (folder / "stage.xmi").write_bytes(writer.render(document).files["{name}.xmi"])
    cas = cassis.load_cas_from_xmi(folder / "stage.xmi", typesystem=uima.typesystem())
    return discas.Document.from_cas(cas)


@pytest.mark.parametrize(
    "name", ["paper-edu-fr", "paper-edu-en", "paper-clac", "classic-en", "classic-fr"]
)
def test_the_cas_is_the_only_channel_between_stages(name, tmp_path):
    spec = load_pipeline(name)
    example = EXAMPLES / ("musee.conllu" if spec.language == "fr" else "bridge.conllu")
    direct = discas.load(name).document(example)
    (document,) = read_documents([example], ReadOptions(language=spec.language))
    for stage in spec.stages:
        alone = Pipeline(replace(spec, stages=(stage,)), given=stage.create().requires)
        alone.load()
        document = through_xmi(document, tmp_path)
        alone.process(document)
    assert direct.edus or direct.relations
    assert layers(through_xmi(document, tmp_path)) == layers(direct)
