"""Reading a pipeline's YAML file, with `--set`, `--from` and `--to` applied."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from discas.core.errors import ConfigurationError, unknown_name
from discas.engine.config import registry
from discas.engine.config.added_stages import PLACES, position_for
from discas.engine.config.components import Recipe, recipe_for
from discas.engine.config.extending import by_id, check_id, pipeline_entries
from discas.engine.config.model_matching import with_matching_models
from discas.engine.config.registry import Kind
from discas.engine.config.settings import Setting, parse_override, settings_of
from discas.engine.config.specs import ComponentSpec, PipelineSpec
from discas.engine.config.yaml_values import Entries, Origin


class _Overrides:
    """The `--set` options, by the component that they address."""

    def __init__(self, overrides: Iterable[str]) -> None:
        # A swap comes first, so that the order of the options does not matter.
        self.settings = sorted(map(parse_override, overrides), key=lambda s: s.keys[-1] != "use")
        self.targets: set[str] = set()

    def of(self, target: str) -> list[Setting]:
        self.targets.add(target)
        return [replace(s, keys=s.keys[1:]) for s in self.settings if s.keys[0] == target]

    def use(self, target: str) -> Setting | None:
        return next((s for s in reversed(self.of(target)) if s.keys == ("use",)), None)

    def parameters(self, target: str) -> list[Setting]:
        return [setting for setting in self.of(target) if setting.keys != ("use",)]

    def removes(self, target: str) -> bool:
        swap = self.use(target)
        return swap is not None and (swap.typed or "").strip().lower() == "none"

    def place(self, target: str) -> Setting | None:
        return next((s for s in reversed(self.of(target)) if s.keys in PLACES), None)

    def check_all_used(self) -> None:
        for setting in self.settings:
            if setting.keys[0] not in self.targets:
                choices = self.targets - {"language"}
                raise setting.origin.error(unknown_name("stage", setting.keys[0], choices))


def load_pipeline(
    name_or_path: str | Path | None,
    overrides: Iterable[str] = (),
    *,
    reader: str | None = None,
    writers: Sequence[str] = (),
    to_train: bool = False,
) -> PipelineSpec:
    """A bundled pipeline or a YAML file; None is the pipeline without stages.

    `overrides` are `STAGE.KEY=VALUE`. `reader` is used for every input, and `writers` take the
    place of the pipeline's own. No model is loaded.
    """
    path = None if name_or_path is None else registry.find_pipeline(name_or_path)
    entries = pipeline_entries(path) if path else Entries(Origin())
    changes = _Overrides(overrides)
    listed = by_id(entries.mappings("stages"))
    stages = {
        stage_id: _recipe(entry, "annotator", stage_id, changes)
        for stage_id, entry in listed.items()
        if not changes.removes(stage_id)
    }
    writer_recipes = _writers(entries, writers, changes)
    added = _added_stages(entries, stages, changes) if path else {}
    resources = _resources(entries, stages | added, changes)
    first_reader, other_readers = _readers(entries, reader, changes)
    languages = [entries.text("language", ""), *(s.typed or "" for s in changes.of("language"))]
    spec = PipelineSpec(
        name=str(name_or_path or "convert"),
        description=entries.text("description", ""),
        language=languages[-1],
        reader=first_reader,
        resources=_configure(resources),
        stages=_with_added(_configure(stages), added, changes),
        writers=_configure(writer_recipes),
        other_readers=other_readers,
    )
    changes.check_all_used()
    return with_matching_models(spec, to_train)


def _added_stages(
    entries: Entries, stages: dict[str, Recipe], changes: _Overrides
) -> dict[str, Recipe]:
    """`--set ID.use=NAME` with an id that the pipeline does not have."""
    resources = [*entries.mappings("resources"), *(e for s in stages.values() for e in s.resources)]
    taken = {"reader", "language", *changes.targets, *(entry.text("id") for entry in resources)}
    added: dict[str, Recipe] = {}
    for setting in changes.settings:
        name, origin = setting.keys[0], setting.origin
        if setting.keys[1:] != ("use",) or name in taken:
            continue
        if changes.removes(name):
            raise origin.error(unknown_name("stage", name, stages))
        check_id(name, origin)
        if (alike := get_close_matches(name, stages, 1, 0.8)) and not changes.place(name):
            raise origin.error(
                f"{unknown_name('stage', name, stages)} To add a stage of that name, say where: "
                f"--set {name}.after={alike[0]}"
            )
        recipe = recipe_for(setting.typed or "", "annotator", origin)
        added[name] = recipe.extended([s for s in changes.parameters(name) if s.keys not in PLACES])
        taken.update(entry.text("id") for entry in recipe.resources)
    return added


def _with_added(
    stages: Sequence[ComponentSpec], added: dict[str, Recipe], changes: _Overrides
) -> tuple[ComponentSpec, ...]:
    ordered = list(stages)
    for stage in _configure(added):
        ordered.insert(position_for(stage, ordered, changes.place(stage.id)), stage)
    return tuple(ordered)


def _recipe(entry: Entries, kind: Kind, target: str, changes: _Overrides) -> Recipe:
    swap = changes.use(target)
    if swap and swap.typed != entry.get("use"):
        # The pipeline's own parameters were meant for the component that is swapped out.
        recipe = recipe_for(swap.typed or "", kind, swap.origin)
    else:
        recipe = recipe_for(entry.text("use"), kind, entry.origins["use"])
        recipe = recipe.extended(settings_of(entry, skip=("id", "use")))
    return recipe.extended(changes.parameters(target))


def _configure(recipes: dict[str, Recipe]) -> tuple[ComponentSpec, ...]:
    configured, faults = [], []
    for component_id, recipe in recipes.items():
        try:
            configured.append(recipe.configure(component_id))
        except ConfigurationError as error:
            faults.append(str(error))
    if faults:
        raise ConfigurationError("\n".join(faults))
    return tuple(configured)


def _resources(
    entries: Entries, stages: dict[str, Recipe], changes: _Overrides
) -> dict[str, Recipe]:
    declared = by_id(entries.mappings("resources"))
    offered: dict[str, Entries] = {}
    for stage in stages.values():
        # A descriptor's own resources come before those of the one that it extends.
        own = {entry.text("id"): entry for entry in reversed(stage.resources)}
        for name, entry in own.items():
            if name not in declared and offered.setdefault(name, entry) != entry:
                raise entry.origin.error(
                    f"two stages bring different resources with the id '{name}'. "
                    "Declare the one to use under the pipeline's `resources`."
                )
    listed = declared | by_id(list(offered.values()))
    for name in listed.keys() & stages.keys():
        raise listed[name].origin.error(f"'{name}' is the id of both a stage and a resource.")
    return {name: _recipe(entry, "resource", name, changes) for name, entry in listed.items()}


def _readers(
    entries: Entries, forced: str | None, changes: _Overrides
) -> tuple[ComponentSpec | None, tuple[ComponentSpec, ...] | None]:
    entry = entries.mapping("reader")
    if swap := changes.use("reader"):
        forced = swap.typed
    recipes: dict[str, Recipe] = {}
    if entry and forced in (None, entry.text("use")):
        recipe = recipe_for(entry.text("use"), "reader", entry.origins["use"])
        recipes[entry["use"]] = recipe.extended(settings_of(entry, skip=("use",)))
    elif forced:
        recipes[forced] = recipe_for(forced, "reader", Origin())
    has_first = bool(recipes)
    settings = changes.parameters("reader")
    if settings and not forced:
        for name in registry.bundled_descriptors("reader"):
            recipes.setdefault(name, recipe_for(name, "reader", Origin()))
    # Each file's reader is not known yet, so a setting goes to every reader that takes it.
    for setting in settings:
        fields = {name: recipe.factory.Parameters.model_fields for name, recipe in recipes.items()}
        takers = [name for name in recipes if setting.keys[0] in fields[name]]
        if not takers:
            choices = set().union(*fields.values())
            raise setting.origin.error(unknown_name("reader parameter", setting.keys[0], choices))
        recipes |= {name: recipes[name].extended([setting]) for name in takers}
    readers = _configure(recipes)
    first, others = (readers[0], readers[1:]) if has_first else (None, readers)
    return first, others if forced or settings else None


def _writers(entries: Entries, wanted: Sequence[str], changes: _Overrides) -> dict[str, Recipe]:
    own = {entry.text("use"): entry for entry in entries.mappings("writers")}
    return {
        name: _recipe(own[name], "writer", name, changes)
        if name in own
        else recipe_for(name, "writer", Origin()).extended(changes.of(name))
        for name in wanted or own
    }
