"""The bundled models keep their scores on the dev splits."""

import pytest

from discas.evaluation.run import evaluate

GUM, ANNODIS = "gum", "disrpt/fra.sdrt.annodis"
FLOORS = [
    ("paper-edu-fr", ANNODIS, {"segment": 85, "nested_edu": 60.2}),
    ("paper-edu-en", GUM, {"segment": 93.7, "nested_edu": 80.6}),
    ("paper-clac", GUM, {"connective": 87.8, "arg1": 54.3, "arg2": 69.7, "explicit": 35.2}),
    ("classic-fr", ANNODIS, {"segment": 87.5, "nested_edu": 65.9}),
    (
        "classic-en",
        GUM,
        {"segment": 95.1, "nested_edu": 85.7, "connective": 90.6, "explicit": 51.1, "parser": 39},
    ),
    # Half a point or more under the measured figures, since int8 results vary with the CPU.
    (
        "fr",
        ANNODIS,
        {"segment": 90.5, "nested_edu": 75, "link_attachment": 55, "link_labelled": 32},
    ),
    ("fast-fr", ANNODIS, {"segment": 89, "nested_edu": 70, "link_attachment": 52}),
    (
        "fast-en",
        GUM,
        {"segment": 94, "nested_edu": 83.5, "connective": 87.6, "parser": 38.5, "tree_full": 38},
    ),
    (
        "open-en",
        GUM,
        {"segment": 94.7, "nested_edu": 85.2, "connective": 88, "parser": 42.8, "tree_full": 41},
    ),
    ("de", "pcc", {"segment": 94.5, "connective": 82.5, "parser": 38.5, "tree_full": 23}),
    ("zh", "gcdt", {"segment": 90.5, "tree_full": 41}),
    ("nl", "disrpt/nld.rst.nldt", {"segment": 93.5}),
    (
        "en",
        GUM,
        {"segment": 95.5, "nested_edu": 87.5, "connective": 89.2, "explicit": 55, "parser": 46.2}
        | {"tree_span": 66.2, "tree_full": 43.3},
    ),
]


@pytest.mark.parametrize(("pipeline", "corpus", "floors"), FLOORS, ids=[row[0] for row in FLOORS])
def test_dev_scores(pipeline, corpus, floors, corpora):
    metrics = evaluate([pipeline], corpora / corpus).results[0].metrics
    assert {m: metrics[m].f1 for m, least in floors.items() if metrics[m].f1 < least} == {}
