"""`discas serve`, over real HTTP on loopback."""

import http.client
import json
import re
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import cassis
import pytest
from hypothesis import given
from hypothesis import strategies as st
from inception_recommenders import request
from inception_stages import PIPELINE
from inception_support import NOTE, PREDICTED, Editor, project_types, run_java, types_xml, xmi_of
from support import tokenised

from discas.cli.main import execute
from discas.core.cas import uima
from discas.core.cas.discourse import well_nested
from discas.core.values import Edu, Relation, Span
from discas.server.merging import Given, Rejected, merge_edus, merge_relations

TEXT = "😀 We left because it rained. They stayed when we called. Nobody came."


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    path = tmp_path_factory.mktemp("serve") / "pipeline.yaml"
    path.write_text(PIPELINE)
    return path


@pytest.fixture(scope="module")
def url(pipeline):
    program = "from discas.cli.main import main; main()"
    command = [sys.executable, "-c", program, "serve", pipeline, "--port=0", "--max-request-mb=1"]
    tests = Path(__file__).parents[1]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=tests) as server:
        try:
            line = server.stderr.readline()
            assert re.fullmatch(r"Listening on http://127\.0\.0\.1:\d+\n", line), line
            yield line.split()[-1]
        finally:
            server.terminate()
            assert "Traceback" not in server.stderr.read()


@pytest.fixture
def editor():
    return Editor(xmi_of(tokenised(TEXT)), for_prediction=True)


def post(url, body, path="/predict", method="POST"):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
    connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body)
    with connection.getresponse() as response:
        answer = response.status, json.loads(response.read() or "null")
    connection.close()
    return answer


def flagged(answer, layer, feature):
    """The suggestions in an answer, which must load strictly with the request's own types."""
    cas = cassis.load_cas_from_xmi(answer["document"], project_types(for_prediction=True))

    def value(fs):
        links = getattr(fs[feature], "elements", None)
        return [link.target.get_covered_text() for link in links] if links else fs[feature]

    return [
        (fs.get_covered_text(), value(fs), fs[feature + "_score"])
        for fs in uima.select(cas, layer)
        if fs[PREDICTED]
    ]


@pytest.fixture
def suggest(url, editor):
    def suggest(layer, feature="label", **metadata):
        status, answer = post(url, request(editor, layer, feature, **metadata))
        assert status == 200, answer
        return flagged(answer, layer, feature)

    return suggest


def texts(suggestions):
    return [text for text, _, _ in suggestions]


def test_an_untouched_document_gets_every_layer_with_scores(suggest):
    assert suggest(uima.EDU)[:2] == [("😀 We left", None, 0.9), ("because it rained.", None, 0.9)]
    assert suggest(uima.CONNECTIVE) == [("because", None, 0.8), ("when", None, 0.8)]
    assert texts(suggest(uima.ARG1)) == ["😀 We left", "They stayed", "when we called."]
    assert suggest(uima.ARG2)[0] == ("it rained.", None, 0.56)
    assert suggest(uima.RELATION, "sense")[0] == ("because", "before.left", 0.4)
    assert suggest(uima.RELATION, "relationType")[2] == ("Nobody", "Implicit", 0.6)
    assert suggest(uima.RELATION, "arg1") == []


def test_the_range_counts_utf16_units(suggest):
    assert texts(suggest(uima.EDU, range={"begin": 0, "end": 11})) == ["😀 We left"]
    assert texts(suggest(uima.EDU, range={"begin": 10, "end": 12})) == ["because it rained."]


def test_the_user_s_annotation_comes_back_unflagged(url, editor):
    editor.add(NOTE, "rained", value="weather")
    editor.add(uima.EDU, "Nobody came.")
    _, answer = post(url, request(editor))
    cas = cassis.load_cas_from_xmi(answer["document"], editor.types)
    assert cas.select(NOTE)[0].get_covered_text() == "rained"
    assert [edu.get_covered_text() for edu in cas.select(uima.EDU) if not edu[PREDICTED]] == [
        "Nobody came."
    ]


def test_edus_and_arguments_build_on_a_partly_segmented_document(suggest, editor):
    editor.add(uima.EDU, "We left")
    editor.add(uima.EDU, "They stayed when we called.")
    assert texts(suggest(uima.EDU)) == ["😀", "because it rained.", "Nobody came."]
    assert texts(suggest(uima.ARG1))[0] == "We left"


def test_a_connective_that_the_model_misses_gets_arguments_and_a_sense(suggest, editor):
    editor.add(uima.CONNECTIVE, "Nobody")
    assert texts(suggest(uima.CONNECTIVE)) == ["because", "when"]
    assert "came." in texts(suggest(uima.ARG2))
    assert ("Nobody", "before..", 0.5) in suggest(uima.RELATION, "sense")


def test_a_relation_is_built_up_one_accepted_suggestion_at_a_time(suggest, editor):
    connective = editor.add(uima.CONNECTIVE, "because")
    relation = editor.add(uima.RELATION, "because", relationType="Explicit")
    assert suggest(uima.RELATION, "connective") == [("because", ["because"], 0.8)]
    editor.link(relation, "connective", connective)
    assert suggest(uima.RELATION, "connective") == []
    own = editor.add(uima.ARG1, "😀 We lef")
    assert "😀 We left" not in texts(suggest(uima.ARG1))
    assert suggest(uima.RELATION, "arg1") == [("because", ["😀 We lef"], 0.7)]
    editor.resize(own, "We")
    editor.link(relation, "arg1", own)
    assert suggest(uima.RELATION, "arg1") == []
    assert suggest(uima.RELATION, "sense")[0] == ("because", "before.We", 0.5)
    relation.sense = "Mine"
    assert texts(suggest(uima.RELATION, "sense")) == ["when", "Nobody"]


def test_an_accepted_implicit_relation_gets_its_links(suggest, editor):
    editor.add(uima.RELATION, "Nobody", sense="Mine")
    editor.add(uima.ARG2, "Nobody came.")
    assert suggest(uima.RELATION, "arg2") == [("Nobody", ["Nobody came."], 0.7)]


def test_the_parts_of_a_discontinuous_connective_stay_one_relation():
    predicted = [Relation("Explicit", (0, 4), (5, 6), (1, 2), ("Condition",))]
    first, second = (Given(Relation("", (token,)), None) for token in (0, 4))
    assert merge_relations(predicted, [first], Rejected()) == [(predicted[0], 0)]
    assert merge_relations(predicted, [first, second], Rejected()) == [(predicted[0], 0)]
    longer = Given(Relation("AltLex", (0, 1)), Span(0, 2))
    assert merge_relations(predicted, [longer], Rejected()) == [(longer.relation, 0)]


def test_an_embedded_edu_is_still_suggested_inside_an_accepted_one():
    assert merge_edus([Edu(0, 8), Edu(3, 7)], [Edu(0, 8)]) == [Edu(0, 8), Edu(3, 7)]
    assert merge_edus([Edu(0, 3), Edu(3, 7), Edu(7, 8)], [Edu(0, 8)]) == [Edu(0, 8)]


SPANS = st.tuples(st.integers(0, 9), st.integers(0, 9), st.none(), st.just(""))
EDUS = st.lists(SPANS.map(Edu._make), max_size=5).map(well_nested)


@given(EDUS, EDUS)
def test_the_user_s_edus_always_stand(predicted, given):
    predicted, given = (sorted(e, key=lambda e: (e.start, -e.stop)) for e in (predicted, given))
    assert set(given) <= set(merge_edus(predicted, given))


@pytest.mark.parametrize(
    ("old", "new", "status", "cause"),
    [
        ('{"typeSystem"', "{typeSystem", 400, "Invalid JSON"),
        ('"metadata"', '"meta"', 400, "metadata: Field required"),
        (
            '"layer": "discas.type.EDU"',
            '"layer": "os:system"',
            422,
            "Valid choices: discas.type.Arg1",
        ),
        ('"feature": "label"', '"feature": "confidence"', 422, "Valid choices: label"),
        (PREDICTED, "flag", 422, f"typeSystem lacks discas.type.EDU:{PREDICTED}"),
        ("</xmi:XMI>", "", 422, "document.xmi:2: not well-formed"),
        ("</types>", "", 422, "tag mismatch: types"),
        ("Nobody came.", "", 422, "is not at a character"),
    ],
)
def test_a_bad_request_gets_a_4xx_and_the_cause(url, editor, old, new, status, cause):
    answer = post(url, json.dumps(request(editor)).replace(old, new))
    assert (answer[0], cause in answer[1]["error"]) == (status, True), answer


def test_nothing_that_a_request_names_is_loaded(url, editor, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    (tmp_path / "types.xml").write_text(types_xml(editor.types))
    body = request(editor)
    imports = f'<imports><import location="{tmp_path}/types.xml"/></imports>'
    entity = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{tmp_path}/private.txt">]><a>&e;</a>'
    for changed, cause in (
        ({"typeSystem": f"<typeSystemDescription>{imports}</typeSystemDescription>"}, "lacks"),
        ({"document": {"xmi": entity}}, "never read"),
    ):
        status, answer = post(url, body | changed)
        assert (status, cause in answer["error"]) == (422, True)


def test_the_size_of_a_request_is_limited_with_or_without_a_stated_length(url):
    assert post(url, b" " * 1_000_000)[0] == 400
    for body in b" " * 1_000_001, iter([b" " * 500_000] * 3):
        status, answer = post(url, body)
        assert (status, "limit of 1,000,000 bytes" in answer["error"]) == (413, True)


def test_other_addresses_say_what_there_is(url):
    assert post(url, None, "/", "GET")[1]["suggests"][uima.EDU] == ["label"]
    assert [post(url, None, path, "GET")[0] for path in ("/predict", "/other")] == [405, 404]


def test_java_s_own_client(url, editor, tmp_path):
    body = request(editor, uima.CONNECTIVE)
    bodies = {"predict": body, "train": body | {"documents": [body["document"]]}}
    arguments = []
    for name, content in bodies.items():
        (tmp_path / name).write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")
        arguments += [f"{url}/{name}", tmp_path / name]
    assert run_java("Post.java", *arguments).split() == ["200", "204"]
    answer = json.loads((tmp_path / "predict.answer").read_bytes())
    assert texts(flagged(answer, uima.CONNECTIVE, "label")) == ["because", "when"]


def test_a_port_in_use_is_named(pipeline, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert execute(["serve", str(pipeline), "--port", str(taken.getsockname()[1])]) == 2
    assert "Choose another with --host or --port" in capsys.readouterr().err
