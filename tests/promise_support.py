"""The public surface of whichever discas is imported, as plain values.

At a release, store it with `python tests/promise_support.py > tests/promises/released/NAME.json`.
"""

import inspect
import json
import pkgutil
import re
from importlib import import_module
from importlib.resources import files

import typer

import discas
import discas.core
from discas.cli.main import app

# What the manual imports from outside the public modules.
TAUGHT = (
    "discas.evaluation.crossvalidation:cross_validate",
    "discas.evaluation.metrics:score",
    "discas.formats.inception_checks:import_problems",
    "discas.learners.model:Model",
    "discas.learners.parameters:Classifier",
    "discas.learners.rows:Rows",
)


def parameters(function):
    """Each parameter's name, whether it can be given by position, and its default if plain."""
    try:
        listed = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None

    def default(value):
        plain = value is None or isinstance(value, bool | int | float | str | tuple)
        return "required" if value is inspect.Parameter.empty else repr(value) if plain else "any"

    return [[p.name, p.kind.name, default(p.default)] for p in listed]


def describe(value):
    if inspect.isclass(value) and hasattr(value, "model_fields"):
        return [[name, "KEYWORD_ONLY", "any"] for name in value.model_fields]
    return parameters(value) if inspect.isclass(value) or inspect.isroutine(value) else None


def _members(path, value):
    yield path
    for owner in value.__mro__ if inspect.isclass(value) else ():
        if owner.__module__.startswith("discas") and not hasattr(owner, "model_fields"):
            names = (name for name in vars(owner) if name[0] != "_" or name == "__call__")
            yield from (f"{path}.{name}" for name in names)


def _defined_in(module):
    source = inspect.getsource(module)
    return re.findall(r"^(?:def |class )?([A-Za-z]\w*)(?=\(|:| =)", source, re.M)


def resolve(path):
    module, _, name = path.partition(":")
    first, _, member = name.partition(".")
    value = getattr(import_module(module), first)
    if not member:
        return value
    found = inspect.getattr_static(value, member)
    return getattr(value, member) if isinstance(found, classmethod | staticmethod) else found


def _descriptor_files():
    folder = files("discas.descriptors")
    for group in (folder, folder / "readers", folder / "writers"):
        yield from (file for file in group.iterdir() if file.name.endswith(".yaml"))


def names():
    paths = [f"discas:{name}" for name in discas.__all__]
    paths += ["discas.testing:check_annotator", *TAUGHT]
    for found in pkgutil.iter_modules(discas.core.__path__, "discas.core."):
        module = import_module(found.name)
        paths += [f"{found.name}:{name}" for name in _defined_in(module) if hasattr(module, name)]
    everything = {member for path in paths for member in _members(path, resolve(path))}
    return {path: describe(resolve(path)) for path in sorted(everything)}


def classes():
    """The `module:Class` behind each descriptor, with the names of its parameters."""
    texts = (file.read_text("utf-8") for file in _descriptor_files())
    paths = {path for text in texts for path in re.findall(r"use: (discas\S+:\w+)", text)}
    return {path: list(resolve(path).Parameters.model_fields) for path in sorted(paths)}


def bundled():
    pipelines = [file for file in files("discas.pipelines").iterdir() if file.name[-5:] == ".yaml"]
    return sorted(f"{file.parent.name}/{file.stem}" for file in [*pipelines, *_descriptor_files()])


def flags():
    return {
        name: sorted(flag for each in command.params for flag in each.opts if flag[0] == "-")
        for name, command in typer.main.get_command(app).commands.items()
    }


if __name__ == "__main__":
    surface = {"flags": flags(), "bundled": bundled(), "classes": classes(), "names": names()}
    text = json.dumps(surface, indent=1)
    print(re.sub(r"\n {3,}|\n  (?=\])", "", text))
