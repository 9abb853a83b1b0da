"""What names stand for: bundled YAML files, plug-ins' entry points, and `module:Class`."""

import pkgutil
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.resources import files
from inspect import isabstract
from pathlib import Path
from typing import Any, Final, Literal

from discas.core.annotator import Annotator, Component, Resource
from discas.core.errors import unknown_name
from discas.core.reader_writer import Reader, Writer
from discas.engine.config.yaml_values import Origin
from discas.engine.failures import no_exit

Kind = Literal["annotator", "resource", "reader", "writer"]

ENTRY_POINT_GROUP: Final = "discas.annotators"
BASES: Final[dict[Kind, type]] = {
    "annotator": Annotator,
    "resource": Resource,
    "reader": Reader,
    "writer": Writer,
}
_SUBFOLDERS: Final = {"reader": "readers", "writer": "writers"}


def _yaml_files(package: str, subfolder: str = "") -> dict[str, Path]:
    folder = Path(str(files(package))).resolve() / subfolder
    return {path.stem: path for path in sorted(folder.glob("*.yaml"), key=lambda path: path.stem)}


def bundled_pipelines() -> dict[str, Path]:
    return _yaml_files("discas.pipelines")


def bundled_descriptors(kind: Kind) -> dict[str, Path]:
    """Annotators and resources share one folder."""
    return _yaml_files("discas.descriptors", _SUBFOLDERS.get(kind, ""))


@cache
def plugins() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=ENTRY_POINT_GROUP)}


def is_file_name(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml")) or "/" in name or "\\" in name


def find_pipeline(name: str | Path) -> Path:
    """The file of a bundled pipeline, a YAML file, or the folder that `train` wrote."""
    bundled = bundled_pipelines()
    if isinstance(name, str) and name in bundled:
        return bundled[name]
    path = Path(name).expanduser()
    if (path / "pipeline.yaml").is_file():
        return path / "pipeline.yaml"
    if path.is_file():
        return path
    if isinstance(name, Path) or is_file_name(name):
        raise Origin(path).error("there is no such pipeline file.")
    raise Origin().error(unknown_name("pipeline", name, bundled))


def find_component(name: str, kind: Kind, origin: Origin) -> Path | type[Component[Any]]:
    """The descriptor file or the class that a `use` names."""
    if is_file_name(name):
        path = origin.folder / Path(name).expanduser()
        if not path.is_file():
            raise origin.error(f"there is no descriptor file {path}.")
        return path
    if ":" in name:
        return import_class(name, origin)
    bundled = bundled_descriptors(kind)
    if name in bundled:
        return bundled[name]
    if name in plugins():
        point = plugins()[name]
        return import_class(f"{point.module}:{point.attr}", origin)
    choices = [*bundled, *(plugins() if kind == "annotator" else ())]
    raise origin.error(unknown_name(kind, name, choices))


def import_class(name: str, origin: Origin) -> type[Component[Any]]:
    try:
        with no_exit():
            found = pkgutil.resolve_name(name)
    except ImportError as error:
        raise origin.error(
            f"cannot import {name}: {error}. Install its package, or put its folder on PYTHONPATH."
        ) from None
    except Exception as error:  # Importing runs someone else's code.
        raise origin.error(f"cannot import {name}: {type(error).__name__}: {error}") from None
    if not (isinstance(found, type) and issubclass(found, Component)):
        raise origin.error(f"{name} is not a subclass of discas.Annotator.")
    if isabstract(found):
        missing = ", ".join(sorted(found.__abstractmethods__))
        raise origin.error(f"{name} must define {missing}.")
    return found


def kind_of(factory: type) -> Kind | None:
    return next((kind for kind, base in BASES.items() if issubclass(factory, base)), None)
