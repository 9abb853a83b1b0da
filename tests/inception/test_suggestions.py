"""The recommenders of a project, from the first suggestion to the finished document."""

import json
import zipfile

import pytest
from inception_recommenders import Recommenders, request
from inception_stages import PIPELINE, Clauses, Connectives
from inception_support import PREDICTED
from support import tokenised

from discas.core.cas import uima
from discas.engine.config.descriptors import load_pipeline
from discas.engine.pipeline import Pipeline
from discas.server import recommender as answering
from discas.server.protocol import PredictionRequest, TrainingRequest
from discas.server.recommender import Recommender

# An explicit and an implicit relation begin at the last `when`.
TEXT = "😀 We left because it rained. They stayed. when we called."
OPTIONS = "--recommender", "http://127.0.0.1:8765"


class Server:
    """What `discas serve` does with a request, without the HTTP."""

    def __init__(self, pipeline):
        self.recommender = Recommender(pipeline)

    def __call__(self, path, body):
        if path == "/train":
            return TrainingRequest.model_validate(body) and None
        return {"document": self.recommender.predict(PredictionRequest.model_validate(body))}


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    path = tmp_path_factory.mktemp("suggest") / "pipeline.yaml"
    path.write_text(PIPELINE.replace("LastSentence", "EveryLastSentence"))
    pipeline = Pipeline(load_pipeline(str(path)))
    pipeline.load()
    return pipeline


def text():
    document = tokenised(TEXT)
    document.sentences = [(0, 7), (7, 10), (10, 14)]
    return document


def analysed(pipeline):
    pipeline.process(document := text())
    return document


@pytest.fixture
def opened(imported, pipeline):
    def opened(document):
        project = imported(document, options=OPTIONS)
        editor = project.open("anna", "note.xmi")
        return project, editor, Recommenders(project.settings, editor, Server(pipeline))

    return opened


def test_accepting_every_suggestion_gives_the_analysis(opened, pipeline, documents_of, tmp_path):
    project, editor, recommenders = opened(text())
    for _ in range(3):
        found = recommenders.suggestions()
        for suggested in found:
            recommenders.accept(suggested)
    assert found == []
    places = [fs.get_covered_text() for fs in uima.select(editor.cas, uima.RELATION)]
    assert places == ["because", "when", "we"]
    (back,) = documents_of(project.export(tmp_path / "export.zip")).values()
    assert [r[:5] for r in back.relations] == [r[:5] for r in analysed(pipeline).relations]
    assert [notice for notice in back.notices if "not in PDTB-3" not in notice] == []


def test_arguments_are_no_surer_than_their_relation_until_it_is_marked(opened):
    _, editor, recommenders = opened(text())
    second = editor.offsets("when we called.")

    def score():
        found = recommenders.suggestions()
        return next(s.score for s in found if (s.layer, s.place) == (uima.ARG2, second))

    assert score() == 0.42
    answer = recommenders.post("/predict", request(editor, uima.ARG2))["document"]
    assert '"0.60 for the relation times 0.70 for the arguments"' in answer
    editor.add(uima.RELATION, "we", relationType="Implicit")
    assert score() == 0.7


@pytest.mark.parametrize(
    ("layer", "words"),
    [(uima.RELATION, "because"), (uima.CONNECTIVE, "because"), (uima.RELATION, "we")],
)
def test_a_rejected_relation_is_not_suggested_again(opened, pipeline, layer, words):
    _, editor, recommenders = opened(analysed(pipeline))
    editor.delete(editor.find(layer, words))
    assert recommenders.suggestions() == []


def test_a_sample_gets_suggestions_for_its_drawn_sentence_alone(opened):
    document = text()
    document.metadata = {"check_begin": 0, "check_end": TEXT.index(" They")}
    _, editor, recommenders = opened(document)
    found = {s.place for s in recommenders.suggestions() if s.layer == uima.RELATION}
    assert found == {editor.offsets("because")}


@pytest.fixture
def calls(monkeypatch):
    calls = []
    spied = (answering, "built"), (answering, "load_xmi"), (Clauses, "process")
    for owner, name in (*spied, (Connectives, "process")):

        def spy(*arguments, original=getattr(owner, name)):  # noqa: B008
            calls.append(original.__qualname__.removesuffix(".process"))
            return original(*arguments)

        monkeypatch.setattr(owner, name, spy)
    return calls


def test_an_edit_is_analysed_once_and_as_if_afresh(opened, pipeline, calls):
    project, editor, recommenders = opened(text())
    recommenders.suggestions()
    assert calls == ["built", "load_xmi", "Clauses", "Connectives"]
    for layer, words, stages in (
        (uima.CONNECTIVE, "stayed", ["Connectives"]),
        (uima.EDU, "We left", ["Clauses", "Connectives"]),
    ):
        calls.clear()
        editor.add(layer, words)
        found = recommenders.suggestions()
        assert calls == ["load_xmi", *stages]
        assert found == Recommenders(project.settings, editor, Server(pipeline)).suggestions()


def test_the_real_requests_share_their_types_and_analyses(real, pipeline, calls):
    server, counts = Server(pipeline), {}
    with zipfile.ZipFile(real / "requests.zip") as archive:
        for name in sorted(archive.namelist()):
            path = "/train" if "train" in name else "/predict"
            answer = server(path, json.loads(archive.read(name)))
            counts[name[:3]] = answer and answer["document"].count(f'{PREDICTED}="true"')
    assert [calls.count(name) for name in ("built", "Clauses", "Connectives")] == [1, 1, 2]
    # The links of the accepted relation: none before its parts were there, and Arg1 is linked.
    assert [counts[number] for number in ("004", "007", "096", "098", "099")] == [0, 0, 0, 1, 1]
