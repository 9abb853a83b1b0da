"""`extends:`, by which a pipeline file starts from another pipeline."""

import re
from collections.abc import Sequence
from pathlib import Path

from discas.core.errors import ConfigurationError, unknown_name
from discas.engine.config import registry
from discas.engine.config.yaml_values import Entries, Origin, read_yaml

_KEYS = ("extends", "description", "language", "reader", "resources", "stages", "writers")


def pipeline_entries(path: Path, trail: tuple[Path, ...] = ()) -> Entries:
    """A pipeline file laid over those that it extends. Each value still knows its own file."""
    own = read_yaml(path)
    own.allow_only(*_KEYS)
    if "extends" not in own:
        return own
    trail = (*trail, path.resolve())
    base_path = _base_path(own.text("extends"), own.origins["extends"])
    if base_path.resolve() in trail:
        raise own.origins["extends"].error(
            f"the pipeline {own['extends']} ends up extending itself."
        )
    base = pipeline_entries(base_path, trail)
    merged = _laid_over(base, own)
    if own.get("reader"):
        merged["reader"] = _changed(base.mapping("reader"), own.mapping("reader"))
    for key in ("resources", "stages"):
        merged[key] = _merged_by_id(base.mappings(key), by_id(own.mappings(key)))
    return merged


def _base_path(name: str, origin: Origin) -> Path:
    beside = origin.folder / Path(name).expanduser()
    is_file = registry.is_file_name(name) or beside.exists()
    try:
        return registry.find_pipeline(
            beside if is_file and name not in registry.bundled_pipelines() else name
        )
    except ConfigurationError as error:
        raise origin.error(str(error)) from None


def check_id(name: str, origin: Origin) -> None:
    if not re.fullmatch(r"[\w-]+", name) or name in ("reader", "language"):
        raise origin.error(
            f"'{name}' cannot be an id. Use letters, digits, - and _, "
            "and neither 'reader' nor 'language'."
        )


def by_id(listed: Sequence[Entries]) -> dict[str, Entries]:
    found: dict[str, Entries] = {}
    for entry in listed:
        name = entry.text("id")
        check_id(name, entry.origins["id"])
        if name in found:
            raise entry.origins["id"].error(f"the id '{name}' is used twice. Rename one.")
        found[name] = entry
    return found


def _laid_over(base: Entries, own: Entries) -> Entries:
    merged = Entries(own.origin)
    # A key that is given again moves to the end, since later settings win.
    merged.update({key: value for key, value in base.items() if key not in own} | own)
    merged.origins = base.origins | own.origins
    return merged


def _changed(base: Entries, own: Entries) -> Entries:
    """The parameters of a component that is swapped out are not meant for the new one."""
    return _laid_over(base, own) if own.get("use", base.get("use")) == base.get("use") else own


def _merged_by_id(base: Sequence[Entries], changes: dict[str, Entries]) -> list[Entries]:
    merged = by_id(base)
    for name, own in changes.items():
        is_removed = own.get("use") == "none"
        if name not in merged and (is_removed or "use" not in own):
            cause = unknown_name("id", name, merged)
            raise own.origins["id"].error(
                cause if is_removed else f"{cause} A new one needs `use`."
            )
        if is_removed:
            del merged[name]
            continue
        place = next((key for key in ("before", "after") if key in own), None)
        neighbour = own.text(place) if place else ""
        own.pop(place or "", None)
        merged[name] = _changed(merged[name], own) if name in merged else own
        if place:
            order = [other for other in merged if other != name]
            if neighbour not in order:
                raise own.origins[place].error(unknown_name("id", neighbour, order))
            order.insert(order.index(neighbour) + (place == "after"), name)
            merged = {each: merged[each] for each in order}
    return list(merged.values())
