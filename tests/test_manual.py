"""The reference pages say all that the code has."""

import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest
from promise_support import PUBLIC_MODULES

from discas.core.sense_definitions import SENSE_DEFINITIONS, TYPE_DEFINITIONS

ROOT = Path(__file__).parents[1]
REFERENCE = (ROOT / "docs/api.md").read_text("utf-8")
PUBLIC = {
    f"{module}.{name}": getattr(import_module(module), name)
    for module in PUBLIC_MODULES
    for name in import_module(module).__all__
}


def test_the_reference_has_every_public_name():
    assert set(re.findall(r"^::: (\S+)", REFERENCE, re.M)) == set(PUBLIC)


def documented_functions():
    for path, value in PUBLIC.items():
        if inspect.isfunction(value):
            yield path, value
        elif inspect.isclass(value):
            listed = re.search(rf"::: {path}\n +options:\n +members: (.*)", REFERENCE)
            names = re.findall(r"\w+", listed[1]) if listed else vars(value)
            fields = getattr(value, "__dataclass_fields__", ())
            for name in (name for name in names if name[0] != "_" and name not in fields):
                if inspect.isfunction(member := getattr(value, name, None)) or inspect.ismethod(
                    member
                ):
                    yield f"{path}.{name}", member


def test_docstrings_give_every_parameter():
    missing = [
        f"{path}: {name}"
        for path, function in documented_functions()
        for name in inspect.signature(function).parameters
        if name != "self" and not re.search(rf"^ +\**{name}:", inspect.getdoc(function) or "", re.M)
    ]
    assert missing == []


def test_the_glossary_defines_the_senses_as_the_editors_do():
    glossary = (ROOT / "docs/glossary.md").read_text("utf-8")
    rows = [
        f"| `{name}` | {text} | {example} |" for name, (text, example) in SENSE_DEFINITIONS.items()
    ]
    rows += [f"| {name} | {text} |" for name, text in TYPE_DEFINITIONS.items()]
    assert [row for row in rows if row not in glossary] == []


@pytest.mark.parametrize("name", ["questions.py", "pipeline.yaml"])
def test_the_plug_in_page_shows_the_example_as_it_is(name):
    example = (ROOT / "examples/cas_stage" / name).read_text("utf-8")
    assert example in (ROOT / "docs/plugins.md").read_text("utf-8")
