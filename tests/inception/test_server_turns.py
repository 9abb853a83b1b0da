"""`discas serve` does no work that nobody waits for."""

import http.client
import json
import signal
import subprocess
import sys

import pytest
from batch_support import ENVIRONMENT, Corpus, wait_for
from inception_support import Editor, types_xml, xmi_of
from support import tokenised

from discas.core.cas import uima


@pytest.fixture
def served(tmp_path):
    corpus = Corpus(tmp_path)
    cue = f"use: 'toy_stages:OnCue', folder: '{corpus.cues}'"
    corpus.pipeline.write_text(
        f"stages: [{{id: a, {cue}}}, {{id: b, {cue}}}, {{id: c, use: 'toy_stages:Segments'}}]"
    )
    command = [sys.executable, "-m", "discas", "serve", corpus.pipeline, "--port=0"]
    with subprocess.Popen(command, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield corpus, server, server.stderr.readline().split("//")[-1].strip()
        finally:
            corpus.release()
            server.kill()


def ask(address, text):
    xmi = Editor(xmi_of(tokenised(text)), for_prediction=True).xmi().decode()
    body = {
        "typeSystem": types_xml(for_prediction=True),
        "document": {"xmi": xmi, "documentId": 1, "userId": "anna"},
        "metadata": {"layer": uima.EDU, "feature": "label", "projectId": 1},
    }
    connection = http.client.HTTPConnection(address, timeout=120)
    connection.request("POST", "/predict", json.dumps(body))
    return connection


def test_the_requests_of_clients_that_left_are_dropped(served):
    corpus, server, address = served
    running = ask(address, "Please WAIT.")
    corpus.waiting_process()
    for connection in (ask(address, "This one is behind it."), running):
        connection.close()
        assert "/predict: the " in server.stderr.readline()
    corpus.release()
    assert ask(address, "This one stays.").getresponse().status == 200
    assert len(corpus.diary("processed")) == 1 + 2


def test_sigterm_does_not_wait_for_the_document_in_hand(served):
    corpus, server, address = served
    running = ask(address, "Please WAIT.")
    corpus.waiting_process()
    server.terminate()
    assert running.getresponse().status == 503
    assert wait_for(server.poll) == -signal.SIGTERM
    assert "Traceback" not in server.stderr.read()
