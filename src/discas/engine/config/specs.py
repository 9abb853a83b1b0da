"""A pipeline as checked, picklable values, and its way back to YAML."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import yaml
from pydantic_core import to_jsonable_python

from discas.core.annotator import Component, Parameters
from discas.core.errors import ConfigurationError, unknown_name
from discas.core.secret import MASK
from discas.storage.files import write_atomically


@dataclass(frozen=True)
class ComponentSpec:
    """A configured annotator, resource, reader or writer."""

    id: str
    use: str
    """The bundled descriptor, entry point or `module:Class` that it comes down to."""
    factory: type[Component[Any]]
    parameters: Parameters
    customised: tuple[str, ...] = ()
    """The parameters that were set on top of `use`."""
    description: str = ""

    def create(self) -> Any:
        return self.factory(self.parameters)

    def with_parameters(self, **values: Any) -> Self:
        given = {name: getattr(self.parameters, name) for name in self.parameters.model_fields_set}
        return replace(
            self,
            parameters=type(self.parameters).model_validate(given | values),
            customised=tuple(dict.fromkeys([*self.customised, *values])),
        )


@dataclass(frozen=True)
class PipelineSpec:
    name: str
    description: str = ""
    language: str = ""
    reader: ComponentSpec | None = None
    """For standard input and unknown extensions, and first choice for the files that it claims."""
    resources: tuple[ComponentSpec, ...] = ()
    stages: tuple[ComponentSpec, ...] = ()
    writers: tuple[ComponentSpec, ...] = ()
    other_readers: tuple[ComponentSpec, ...] | None = None
    """The readers to try next. None is every bundled one as it comes, and () is `--from`."""

    @property
    def components(self) -> tuple[ComponentSpec, ...]:
        return self.resources + self.stages

    def with_parameters(self, component_id: str, **values: Any) -> Self:
        """A copy with some parameters of one stage or resource changed."""
        ids = [component.id for component in self.components]
        if component_id not in ids:
            raise ConfigurationError(unknown_name("stage", component_id, ids))

        def changed(components: tuple[ComponentSpec, ...]) -> tuple[ComponentSpec, ...]:
            return tuple(
                each.with_parameters(**values) if each.id == component_id else each
                for each in components
            )

        return replace(self, resources=changed(self.resources), stages=changed(self.stages))


def portable(value: Any, spell_path: Callable[[Path], Any]) -> Any:
    """Dumped parameters as JSON values in a stable order."""
    if isinstance(value, Path):
        return spell_path(value)
    if isinstance(value, dict):
        return {key: portable(item, spell_path) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted((portable(item, spell_path) for item in value), key=str)
    if isinstance(value, list | tuple):
        return [portable(item, spell_path) for item in value]
    return to_jsonable_python(value, fallback=str)


def component_entry(
    component: ComponentSpec, folder: Path | None = None, *, named: bool = True
) -> dict[str, Any]:
    """A component as a pipeline file has it, with the paths inside `folder` made relative.

    Its secrets are left out.
    """

    def spell_path(path: Path) -> str:
        if folder is not None and path.resolve().is_relative_to(folder):
            path = path.resolve().relative_to(folder)
        return path.as_posix()

    values = component.parameters.model_dump()
    stored = [name for name in component.customised if MASK not in str(values[name])]
    return {
        **({"id": component.id} if named else {}),
        "use": component.use,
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
