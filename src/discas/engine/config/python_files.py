"""Plug-ins that are a Python file beside the pipeline, and are not installed."""

import importlib
import importlib.util
import sys
from pathlib import Path

from discas.engine.config.yaml_values import Origin

_imported: dict[str, Path] = {}


def importable_name(use: str, origin: Origin) -> str:
    """`module:Class` for `file.py:Class`, or for a module that lies where `use` was given.

    The file's folder joins the module path, so that workers can import it too.
    """
    module, _, member = use.rpartition(":")
    if module.endswith(".py"):
        file = (origin.folder / Path(module).expanduser()).resolve()
        if not file.is_file():
            raise origin.error(f"there is no Python file {file}.")
    else:
        file = (origin.folder / f"{module}.py").resolve()
        if not (module.isidentifier() and file.is_file()) or _installed(module):
            return use
    name = file.stem
    if not name.isidentifier():
        raise origin.error(f"Python cannot import {file.name}. Use only letters, digits and _.")
    if (installed := _installed(name)) and installed != file:
        raise origin.error(f"Python already has a module named {name}. Rename {file.name}.")
    if not installed and (former := _imported.get(name)) != file:
        sys.modules.pop(name, None)
        folder = str(former.parent) if former else None
        sys.path.insert(
            sys.path.index(folder) if folder in sys.path else len(sys.path), str(file.parent)
        )
        importlib.invalidate_caches()
        _imported[name] = file
    return f"{name}:{member}"


def _installed(name: str) -> Path | None:
    if name in _imported:
        return None
    try:
        spec = importlib.util.find_spec(name)
    except ValueError:  # A script that is running has no spec.
        return Path(name)
    return Path(spec.origin).resolve() if spec and spec.origin else None


def file_of(use: str) -> Path | None:
    """The file behind a `module:Class` that was found by `importable_name`."""
    return _imported.get(use.partition(":")[0])
