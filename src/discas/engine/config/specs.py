"""A pipeline as checked, picklable values."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from pydantic_core import to_jsonable_python

from discas.core.annotator import Component, Parameters
from discas.core.errors import ConfigurationError, unknown_name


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
