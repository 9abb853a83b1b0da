from functools import cache
from pathlib import Path

import pytest

from discas.core.reader_writer import ReadOptions
from discas.engine.config.components import load_component
from discas.engine.inputs.discovery import read_documents

EXAMPLES = Path(__file__).parents[2] / "examples"


@cache
def _stage(name, **parameters):
    bundled = load_component(name, "annotator").create()
    given = bundled.parameters.model_dump(exclude_unset=True) | parameters
    annotator = type(bundled)(bundled.Parameters(**given))
    annotator.load()
    return annotator


@pytest.fixture
def run():
    """Applies a bundled stage, with other parameters if given, and returns the relations."""

    def apply(name, document, **parameters):
        _stage(name, **parameters).process(document)
        return document.relations

    return apply


@pytest.fixture
def town():
    """Eight sentences with dependencies and trees."""
    return next(iter(read_documents([EXAMPLES / "bridge.conllu"], ReadOptions())))


@pytest.fixture
def said():
    """The words of a relation's connective, Arg1 and Arg2."""

    def words(document, relation):
        parts = relation.connective, relation.arg1, relation.arg2
        return tuple(" ".join(document.tokens[index].form for index in part) for part in parts)

    return words
