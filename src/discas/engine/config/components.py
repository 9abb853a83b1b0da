"""Following a `use` through descriptors down to a class, and configuring that class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from inspect import getdoc
from pathlib import Path
from typing import Any

from discas.core.annotator import Component
from discas.engine.config import registry
from discas.engine.config.python_files import importable_name
from discas.engine.config.registry import Kind
from discas.engine.config.settings import Setting, build_parameters, settings_of
from discas.engine.config.specs import ComponentSpec
from discas.engine.config.yaml_values import Entries, Origin, read_yaml


@dataclass(frozen=True)
class Recipe:
    """A class, and all that descriptors say about it."""

    use: str
    factory: type[Component[Any]]
    description: str
    bundled: tuple[Setting, ...] = ()
    custom: tuple[Setting, ...] = ()
    resources: tuple[Entries, ...] = ()
    origin: Origin = Origin()  # noqa: RUF009

    def extended(self, settings: Sequence[Setting]) -> "Recipe":
        return replace(self, custom=(*self.custom, *settings))

    def configure(self, component_id: str) -> ComponentSpec:
        settings = self.bundled + self.custom
        owner = component_id if component_id == self.use else f"{component_id} ({self.use})"
        return ComponentSpec(
            component_id,
            self.use,
            self.factory,
            build_parameters(self.factory.Parameters, settings, owner, self.origin),
            tuple(dict.fromkeys(setting.keys[0] for setting in self.custom)),
            self.description,
        )


def follow(name: str, kind: Kind, origin: Origin, trail: tuple[Path, ...] = ()) -> Recipe:
    """The recipe for a name, whichever kind of component it turns out to be."""
    if ":" in name and not name.lower().endswith((".yaml", ".yml")):
        name = importable_name(name, origin)
    found = registry.find_component(name, kind, origin)
    if not isinstance(found, Path):
        return Recipe(name, found, (getdoc(found) or "").partition("\n")[0])
    if found.resolve() in trail:
        raise origin.error(f"the descriptor {name} ends up using itself.")
    entries = read_yaml(found)
    entries.allow_only("description", "use", "parameters", "resources")
    base = follow(entries.text("use"), kind, entries.origins["use"], (*trail, found.resolve()))
    base = replace(
        base,
        description=entries.text("description", base.description),
        resources=(*entries.mappings("resources"), *base.resources),
    )
    settings = settings_of(entries.mapping("parameters"))
    if name in registry.bundled_descriptors(kind):
        return replace(base, use=name, bundled=(*base.bundled, *settings))
    return base.extended(settings)


def recipe_for(name: str, kind: Kind, origin: Origin) -> Recipe:
    recipe = follow(name, kind, origin)
    if (actual := registry.kind_of(recipe.factory)) != kind:
        raise origin.error(f"'{name}' cannot be used as {kind}: it is of the kind {actual}.")
    return replace(recipe, origin=origin)


def load_component(name: str, kind: Kind, *overrides: Setting) -> ComponentSpec:
    """One component by the name that `use`, `--from` or `--to` takes."""
    return recipe_for(name, kind, Origin()).extended(overrides).configure(name)


def create_alone(name: str) -> Any:
    """An annotator outside any pipeline, with the resources of its descriptor loaded."""
    recipe = recipe_for(name, "annotator", Origin())
    annotator = recipe.configure(name).create()
    resources = {}
    for id, entry in {entry.text("id"): entry for entry in reversed(recipe.resources)}.items():
        shared = recipe_for(entry.text("use"), "resource", entry.origins["use"])
        shared = shared.extended(settings_of(entry, skip=("id", "use")))
        resources[id] = shared.configure(id).create()
        resources[id].load()
    if resources:
        annotator.resources = resources
    return annotator


@cache
def bundled_readers() -> tuple[ComponentSpec, ...]:
    return tuple(load_component(name, "reader") for name in registry.bundled_descriptors("reader"))
