"""The arguments of the Python functions, as the engine takes them."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from discas.engine.config.descriptors import load_pipeline
from discas.engine.config.shorthands import shorthand_overrides
from discas.engine.config.specs import PipelineSpec

Names: TypeAlias = str | Iterable[str]
Location: TypeAlias = str | PathLike[str]
Locations: TypeAlias = Location | Iterable[Location]


def as_names(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def as_paths(inputs: Locations) -> list[Path]:
    return [Path(inputs)] if isinstance(inputs, str | PathLike) else list(map(Path, inputs))


def pipeline_spec(
    pipeline: Location,
    overrides: Names,
    reader: str | None,
    writers: tuple[str, ...],
    shorthands: tuple[bool, float | None, bool, Location | None],
) -> PipelineSpec:
    name, overrides = pipeline if isinstance(pipeline, str) else Path(pipeline), as_names(overrides)
    spec = load_pipeline(name, overrides, reader=reader, writers=writers)
    if implied := list(shorthand_overrides(spec, *shorthands)):
        return load_pipeline(name, [*implied, *overrides], reader=reader, writers=writers)
    return spec
