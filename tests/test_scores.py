"""The bundled models keep their scores on the dev splits."""

import pytest

from discas.evaluation.run import evaluate

GUM, ANNODIS = "gum", "disrpt/fra.sdrt.annodis"
FLOORS = [
    ("paper-edu-fr", ANNODIS, {"segment": 84, "nested_edu": 60}),
    ("paper-edu-en", GUM, {"segment": 93.5, "nested_edu": 80}),
    ("paper-clac", GUM, {"connective": 87, "arg1": 51, "arg2": 61, "explicit": 30}),
    ("classic-fr", ANNODIS, {"segment": 86.5, "nested_edu": 66}),
    (
        "classic-en",
        GUM,
        {"segment": 95, "nested_edu": 85, "connective": 90, "explicit": 45, "parser": 33},
    ),
    # Half a point or more under the measured figures, since int8 results vary with the CPU.
    ("fr", ANNODIS, {"segment": 89.8, "nested_edu": 74}),
    (
        "en",
        GUM,
        {"segment": 95.2, "nested_edu": 86.5, "connective": 90.5, "explicit": 55, "parser": 46},
    ),
]


@pytest.mark.parametrize(("pipeline", "corpus", "floors"), FLOORS, ids=[row[0] for row in FLOORS])
def test_dev_scores(pipeline, corpus, floors, corpora):
    metrics = evaluate([pipeline], corpora / corpus).results[0].metrics
    assert {m: metrics[m].f1 for m, least in floors.items() if metrics[m].f1 < least} == {}
