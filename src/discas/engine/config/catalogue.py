"""Plain-text descriptions of what is installed. Nothing here loads a model."""

import json
import textwrap
from collections.abc import Iterator, Mapping, Sequence, Set
from pathlib import Path
from typing import Final

from discas.core.errors import ConfigurationError
from discas.core.layers.built_in import LAYERS
from discas.engine.config import registry
from discas.engine.config.components import follow
from discas.engine.config.descriptors import load_pipeline
from discas.engine.config.pipeline_files import editable_yaml
from discas.engine.config.registry import Kind
from discas.engine.config.specs import ComponentSpec, portable
from discas.engine.config.yaml_values import Origin, read_yaml
from discas.engine.pipeline import Pipeline

_WIDTH: Final = 100
_TITLES: Final[dict[Kind, str]] = {
    "annotator": "Annotators (use:)",
    "resource": "Resources (use:)",
    "reader": "Input formats (--from)",
    "writer": "Output formats (--to)",
}
_FOLDERS: Final[tuple[Kind, ...]] = ("annotator", "reader", "writer")


def _table(rows: Mapping[str, str], indent: str) -> Iterator[str]:
    width = min(max(map(len, rows), default=0), 36)
    for name, text in rows.items():
        first = f"{indent}{name:<{width}}  "
        rest = " " * (len(indent) + width + 2)
        yield from textwrap.wrap(
            text, _WIDTH, initial_indent=first, subsequent_indent=rest, break_long_words=False
        ) or [first.rstrip()]


def _names(folder: Kind) -> list[str]:
    return [
        *registry.bundled_descriptors(folder),
        *(registry.plugins() if folder == "annotator" else ()),
    ]


def listing() -> Iterator[str]:
    pipelines = registry.bundled_pipelines().items()
    yield "Pipelines"
    yield from _table({name: read_yaml(p).text("description", "") for name, p in pipelines}, "  ")
    rows: dict[Kind, dict[str, str]] = {kind: {} for kind in _TITLES}
    for folder in _FOLDERS:
        for name in _names(folder):
            try:
                recipe = follow(name, folder, Origin())
            except ConfigurationError as error:
                rows[folder][name] = f"Broken: {error}"
                continue
            rows[registry.kind_of(recipe.factory) or folder][name] = recipe.description
    for kind, title in _TITLES.items():
        if rows[kind]:
            yield from ("", title, *_table(rows[kind], "  "))


def description(name: str, overrides: Sequence[str]) -> Iterator[str]:
    """Of a pipeline, or else of every component of that name."""
    if name not in registry.bundled_pipelines() and not overrides:
        folders = [folder for folder in _FOLDERS if name in _names(folder)]
        if ":" in name and not Path(name).exists():
            folders = ["annotator"]
        if folders:
            for folder in folders:
                recipe = follow(name, folder, Origin())
                yield from _component(
                    registry.kind_of(recipe.factory) or "", recipe.configure(name)
                )
            return
    spec = load_pipeline(name, overrides)
    Pipeline(spec)
    yield from textwrap.wrap(f"{spec.name}: {spec.description}".rstrip(": "), _WIDTH)
    if spec.language:
        yield f"language: {spec.language}"
    for title, components in (
        ("reader", [spec.reader] if spec.reader else []),
        ("resource", spec.resources),
        ("stage", spec.stages),
        ("writer", spec.writers),
    ):
        for component in components:
            yield ""
            yield from _component(title, component)


def pipeline_file(name: str, overrides: Sequence[str]) -> Iterator[str]:
    spec = load_pipeline(name, overrides)
    Pipeline(spec)
    return editable_yaml(spec)


def _layers(layers: Set[str]) -> str:
    return ", ".join([*(name for name in LAYERS if name in layers), *sorted(layers - set(LAYERS))])


def _component(title: str, spec: ComponentSpec) -> Iterator[str]:
    yield f"{title} {spec.id}" + (f" (use: {spec.use})" if spec.use != spec.id else "")
    yield from textwrap.wrap(spec.description, _WIDTH, initial_indent="  ", subsequent_indent="  ")
    component = spec.create()
    for attribute in ("requires", "provides", "needs"):
        if layers := set(getattr(component, attribute, ())):
            yield f"  {attribute}: {_layers(layers)}"
    values = portable(spec.parameters.model_dump(), str)
    for name, field in spec.factory.Parameters.model_fields.items():
        value = values[name]
        shown = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        yield f"  {name} = {shown}"
        yield from textwrap.wrap(
            field.description or "", _WIDTH, initial_indent=" " * 6, subsequent_indent=" " * 6
        )
