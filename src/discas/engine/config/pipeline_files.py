"""A pipeline's way back to YAML."""

import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Final

import yaml

from discas.core.secret import MASK
from discas.engine.config import bundled_paths
from discas.engine.config.python_files import file_of
from discas.engine.config.specs import ComponentSpec, PipelineSpec, portable
from discas.storage.files import write_atomically

_WIDTH: Final = 100


def component_entry(
    component: ComponentSpec, folder: Path | None = None, *, named: bool = True
) -> dict[str, Any]:
    """A component as a pipeline file has it, with the paths inside `folder` made relative.

    Its secrets are left out.
    """

    def spell_path(path: Path) -> str:
        if folder is not None and path.resolve().is_relative_to(folder):
            path = path.resolve().relative_to(folder)
        return bundled_paths.spelt(path)

    values = component.parameters.model_dump()
    stored = [name for name in component.customised if MASK not in str(values[name])]
    file = file_of(component.use)
    return {
        **({"id": component.id} if named else {}),
        "use": f"{spell_path(file)}:{component.use.partition(':')[2]}" if file else component.use,
        **{name: portable(values[name], spell_path) for name in stored},
    }


def write_pipeline(spec: PipelineSpec, path: Path, models: Mapping[str, Path] = {}) -> None:
    """Save a pipeline, with the `model` of the stages and resources in `models` changed.

    Paths inside the file's folder become relative, so the folder can be moved.
    """
    for component_id, model in models.items():
        spec = spec.with_parameters(component_id, model=model.resolve())
    folder = path.parent.resolve()
    content = {
        "description": spec.description,
        "language": spec.language,
        "reader": spec.reader and component_entry(spec.reader, folder, named=False),
        "resources": [component_entry(resource, folder) for resource in spec.resources],
        "stages": [component_entry(stage, folder) for stage in spec.stages],
        "writers": [component_entry(writer, folder, named=False) for writer in spec.writers],
    }
    given = {key: value for key, value in content.items() if value}
    write_atomically(path, yaml.safe_dump(given, sort_keys=False, allow_unicode=True, width=100))


def editable_yaml(spec: PipelineSpec) -> Iterator[str]:
    """The whole pipeline, with each parameter that it leaves at its default as a comment."""
    for key in ("description", "language"):
        if value := getattr(spec, key):
            yield _line(key, value)
    if spec.reader:
        yield from ("", "reader:", *(f"  {line}" for line in _editable(spec.reader, named=False)))
    for key in ("resources", "stages", "writers"):
        if components := getattr(spec, key):
            yield from ("", f"{key}:")
        for component in components:
            first, *rest = _editable(component, named=key != "writers")
            yield from (f"  - {first}", *(f"    {line}" for line in rest))


def _editable(component: ComponentSpec, named: bool) -> Iterator[str]:
    given = component_entry(component, named=named)
    yield from (_line(key, value) for key, value in given.items())
    values = portable(component.parameters.model_dump(), bundled_paths.spelt)
    for name, field in component.factory.Parameters.model_fields.items():
        if name not in given:
            about = textwrap.wrap(field.description or "", _WIDTH - 8)
            yield f"# {_line(name, values[name])}"
            yield from (f"#   {line}" for line in about)


def _line(key: str, value: Any) -> str:
    one_line = yaml.safe_dump(
        [value], default_flow_style=True, allow_unicode=True, sort_keys=False, width=float("inf")
    )
    return f"{key}: {one_line.strip()[1:-1]}"
