"""Hashes of all that an output depends on: the input, the pipeline, its models and its code."""

import hashlib
import json
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, Final, get_args

from discas.core.limits import MAX_FILE_BYTES
from discas.core.reader_writer import Source
from discas.core.secret import Secret
from discas.engine.config.specs import ComponentSpec, portable
from discas.engine.loaded_code import library_version, own_code, plugin_code
from discas.storage.files import checksum

# A file as large as a base encoder is not read through on every run.
_LARGE_MODEL_BYTES: Final = 100_000_000
# Such a file, or another tool's model, counts by its size and both ends, the same on any machine.
_END_BYTES: Final = 4_000_000
_BESIDE_MODELS: Final = ("README.md", "__pycache__", "Thumbs.db", "desktop.ini")


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


@lru_cache(maxsize=256)
def _content_digest(path: Path, *version: int) -> str:
    return checksum(path)


def _path_digest(path: Path, largest: float = float("inf")) -> Any:
    try:
        if path.is_dir():
            return {
                child.name: _path_digest(child, largest)
                for child in path.iterdir()
                if not child.name.startswith(".") and child.name not in _BESIDE_MODELS
            }
        status = path.stat()
        if status.st_size > largest:
            return _ends(path)
        return _content_digest(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    except OSError:
        return None


def _ends(path: Path) -> list[str]:
    sums = []
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.is_file() and file.suffix != ".pyc":
            with file.open("rb") as content:
                size, ends = file.stat().st_size, hashlib.sha256(content.read(_END_BYTES))
                content.seek(max(size - _END_BYTES, content.tell()))
                ends.update(content.read())
            sums.append(f"{size}:{ends.hexdigest()}")
    return sums


def deciding_parameters(component: ComponentSpec) -> dict[str, Any]:
    """Its parameters, without secrets and those that are declared not to affect the analysis."""
    values = component.parameters.model_dump()
    for name, field in type(component.parameters).model_fields.items():
        extra = field.json_schema_extra
        is_secret = Secret in (field.annotation, *get_args(field.annotation))
        if is_secret or (isinstance(extra, dict) and extra.get("affects_analysis") is False):
            values.pop(name, None)
    return values


def _parameters_by_content(component: ComponentSpec) -> Any:
    values = deciding_parameters(component)
    return portable(values, lambda path: _path_digest(path, _LARGE_MODEL_BYTES))


def analysis_digest(components: Iterable[ComponentSpec]) -> str:
    """Of the stages, their parameters and their models, and of nothing that a machine decides."""

    def described(component: ComponentSpec) -> Any:
        return (
            component.factory.__module__,
            component.factory.__qualname__,
            plugin_code(component.factory, libraries=False),
            [_ends(each) for each in component.create().dependencies() if isinstance(each, Path)],
            _parameters_by_content(component),
        )

    return digest(list(map(described, components)))


def components_digest(components: Iterable[ComponentSpec]) -> str:
    """Of the loaded code, their parameters, and the files and libraries that they depend on."""

    def described(component: ComponentSpec) -> Any:
        outside = component.create().dependencies()
        return (
            component.id,
            component.factory.__qualname__,
            plugin_code(component.factory),
            [_ends(each) if isinstance(each, Path) else library_version(each) for each in outside],
            _parameters_by_content(component),
        )

    return digest([own_code(), *map(described, components)])


def source_digest(source: Source) -> str:
    own = (
        _path_digest(source.path, MAX_FILE_BYTES)
        if source.content is None
        else hashlib.sha256(source.content).hexdigest()
    )
    return digest([source.id, own, *map(_path_digest, source.companions)])
