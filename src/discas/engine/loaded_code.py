"""Digests of the code that this process runs, which may no longer be what is on disk.

Each is taken once for an import, since a Dask worker or a notebook outlives edits and upgrades.
"""

import ast
import hashlib
import inspect
import sys
import sysconfig
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Final

# Those of discas's libraries that have a say in what is read, predicted or written.
_LIBRARIES: Final = """
    beautifulsoup4 dkpro-cassis lxml mammoth markdown-it-py numpy odfdo onnx onnxruntime openpyxl
    py3langid pypdfium2 regex scikit-learn scipy selectolax tokenizers trafilatura
""".split()  # noqa: SIM905
_INSTALLED: Final = ("site-packages", "dist-packages")

# By the identity of a module's spec, which a reload renews. The spec is kept so that it stays so.
_seen: dict[tuple[str, int], tuple[Any, str]] = {}


@cache
def library_version(name: str) -> str | None:
    try:
        return version(name)
    except PackageNotFoundError:
        return None


@cache
def own_code() -> list[Any]:
    """discas itself, and its libraries."""
    packages = map(import_module, ("discas", "discas.annotators"))
    folders = (Path(package.__path__[0]) for package in packages)
    # In a clone, the one folder has a link to the other; in an installation, it holds it.
    sources = {_sum(path.read_bytes()) for folder in folders for path in folder.rglob("*.py")}
    versions = map(library_version, _LIBRARIES)
    return [_sum("".join(sorted(sources)).encode()), unicodedata.unidata_version, *versions]


def plugin_code(factory: type, libraries: bool = True) -> dict[str, str]:
    """Its module and the modules that this draws on. An installed library counts by its version."""
    found: dict[str, str] = {}
    home = factory.__module__.partition(".")[0]
    waiting = [base.__module__ for base in factory.__mro__]
    while waiting:
        name = waiting.pop()
        package, module = name.partition(".")[0], sys.modules.get(name)
        file = getattr(module, "__file__", None)
        if name in found or package == "discas" or not (module and file):
            continue
        if package == home or not _is_library(Path(file)):
            found[name] = _module_digest(module, Path(file))
            waiting += _drawn_on(module)
        elif libraries and package not in sys.stdlib_module_names:
            found[package] = str(getattr(sys.modules.get(package), "__version__", ""))
    return found


def _is_library(path: Path) -> bool:
    return path.is_relative_to(sysconfig.get_path("stdlib")) or any(
        part in _INSTALLED for part in path.parts
    )


def _drawn_on(module: ModuleType) -> Iterator[str]:
    """The modules that its top-level statements import."""
    with suppress(OSError, TypeError, ValueError, SyntaxError, ImportError):
        for node in ast.parse(inspect.getsource(module)).body:
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                name = resolve_name("." * node.level + (node.module or ""), module.__package__)
                yield from (name, *(f"{name}.{alias.name}" for alias in node.names))


def _module_digest(module: ModuleType, path: Path) -> str:
    key = module.__name__, id(module.__spec__)
    if key not in _seen:
        try:
            # Git may check it out with other line ends on another machine.
            source = path.read_bytes().replace(b"\r\n", b"\n")
        except OSError:
            source = b""
        # It may have been edited between the import and now.
        is_stale = path.suffix == ".py" and not _is_source_of(source, module)
        _seen[key] = module.__spec__, _sum(source + b"stale" * is_stale)
    return _seen[key][1]


def _is_source_of(source: bytes, module: ModuleType) -> bool:
    try:
        compiled = set(_nested([compile(source, "", "exec", dont_inherit=True)]))
    except (SyntaxError, ValueError):
        return False
    values = list(vars(module).values())
    values += [
        member for each in values if isinstance(each, type) for member in vars(each).values()
    ]
    loaded = (value.__code__ for value in values if inspect.isfunction(value))
    return all(code in compiled for code in loaded if code.co_filename == module.__file__)


def _nested(values: Iterable[object]) -> Iterator[CodeType]:
    for value in values:
        if isinstance(value, CodeType):
            yield value
            yield from _nested(value.co_consts)


def _sum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
