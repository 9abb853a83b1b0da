"""The public surface of whichever discas is imported, as plain values.

At a release, store it with `python tests/promise_support.py > tests/promises/released/NAME.json`.
"""

import inspect
import json
import re
from importlib import import_module
from importlib.resources import files
from pathlib import Path

import typer

from discas.cli.main import app

PUBLIC_MODULES = ("discas", "discas.classifiers", "discas.testing", "discas.trees")
ROOT = Path(__file__).parent.parent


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


def _words_of_the_manual():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/**/*.py")]
    texts = ((page.suffix, page.read_text("utf-8")) for page in pages)
    code = (
        t if kind == ".py" else " ".join(re.findall(r"(?s)```.*?```|`[^`]+`", t))
        for kind, t in texts
    )
    return {"__call__", *re.findall(r"\w+", " ".join(code))}


def names():
    """The exported names, and those of their members and of the limits that the manual shows."""
    shown = _words_of_the_manual()
    paths = [f"{name}:{each}" for name in PUBLIC_MODULES for each in import_module(name).__all__]
    limits = vars(import_module("discas.core.limits"))
    paths += [f"discas.core.limits:{name}" for name in limits if name.isupper() and name in shown]
    members = {member for path in paths for member in _members(path, resolve(path))}
    pinned = {*paths, *(member for member in members if member.rpartition(".")[2] in shown)}
    return {path: describe(resolve(path)) for path in sorted(pinned)}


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
