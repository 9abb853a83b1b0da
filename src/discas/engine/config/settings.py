"""From the settings of descriptors and `--set` to a component's checked parameters."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError

from discas.core.annotator import Parameters
from discas.core.errors import ConfigurationError, unknown_name
from discas.core.secret import Secret
from discas.engine.config import bundled_paths
from discas.engine.config.yaml_values import Entries, Origin, parse_yaml, plain


@dataclass(frozen=True)
class Setting:
    """One value for a parameter or, with several keys, for a part of a nested one."""

    keys: tuple[str, ...]
    value: Any
    origin: Origin
    typed: str | None = None
    """The value as it was typed after `--set`, for parameters that take text."""


def settings_of(entries: Entries, *, skip: Iterable[str] = ()) -> list[Setting]:
    return [
        Setting(tuple(key.split(".")), plain(value), entries.origins[key])
        for key, value in entries.items()
        if key not in skip
    ]


def parse_override(override: str) -> Setting:
    """`STAGE.KEY=VALUE`, with the stage as the first key."""
    target, equals, typed = override.partition("=")
    # A longer value may be a secret, whose parameter is misspelt.
    is_shown = len(typed) < 6 or target.strip().endswith(".use")
    origin = Origin(f"--set {override if is_shown else target}")
    keys = tuple(target.strip().split("."))
    if not equals or not all(keys) or (len(keys) < 2 and keys != ("language",)):
        raise origin.error("write it as STAGE.KEY=VALUE, for example repair.use=repair.")
    try:
        value = plain(parse_yaml(typed, origin))
    except ConfigurationError:
        value = typed
    return Setting(keys, value, origin, typed)


def _alternatives(annotation: Any) -> Iterator[Any]:
    if get_origin(annotation) is Annotated:
        yield from _alternatives(get_args(annotation)[0])
    elif get_origin(annotation) in (Union, UnionType):
        for member in get_args(annotation):
            yield from _alternatives(member)
    else:
        yield annotation


def _nested_model(annotation: Any) -> type[BaseModel] | None:
    models = (kind for kind in _alternatives(annotation) if isinstance(kind, type))
    return next((kind for kind in models if issubclass(kind, BaseModel)), None)


def _annotation_at(annotation: Any, keys: Sequence[str | int]) -> Any:
    """The declared type of a nested value, as far as it is declared."""
    for key in keys:
        if (model := _nested_model(annotation)) and key in model.model_fields:
            annotation = model.model_fields[str(key)].annotation
            continue
        containers = [k for k in _alternatives(annotation) if get_origin(k) not in (None, Literal)]
        members = (
            [kind for kind in get_args(containers[0]) if kind is not ...] if containers else []
        )
        annotation = members[-1] if members else Any
    return annotation


def _anchor_paths(value: Any, annotation: Any, folder: Path) -> Any:
    """The value with each of its paths made absolute."""
    if isinstance(value, dict):
        return {
            key: _anchor_paths(item, _annotation_at(annotation, [key]), folder)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [_anchor_paths(item, _annotation_at(annotation, [0]), folder) for item in value]
    kinds = list(_alternatives(annotation))
    is_word = any(get_origin(kind) is Literal and value in get_args(kind) for kind in kinds)
    if not isinstance(value, str | Path) or Path not in kinds or is_word:
        return value
    path = Path(os.path.realpath(folder / bundled_paths.located(value)))
    # Where a name is allowed too, only what exists is a path.
    return path if str not in kinds or path.exists() else value


def _value(setting: Setting, model: type[Parameters]) -> Any:
    annotation = _annotation_at(model, setting.keys)
    kinds = set(_alternatives(annotation))
    words = [word for kind in kinds if get_origin(kind) is Literal for word in get_args(kind)]
    others = {kind for kind in kinds if get_origin(kind) is not Literal} - {
        str,
        Path,
        Secret,
        NoneType,
    }
    takes_text = not others and all(isinstance(word, str) for word in words)
    is_unset = setting.value is None and NoneType in kinds
    is_quoted = isinstance(setting.value, str) and (setting.typed or "").startswith(("'", '"'))
    is_variable = Secret in kinds and isinstance(setting.value, dict)
    as_typed = (
        takes_text and setting.typed is not None and not (is_unset or is_quoted or is_variable)
    )
    value = setting.typed if as_typed else setting.value
    return _anchor_paths(value, annotation, setting.origin.folder)


def _takes_use(model: type[Parameters], name: str) -> bool:
    nested = _nested_model(_annotation_at(model, [name]))
    return nested is not None and "use" in nested.model_fields


def _assign(container: Any, keys: Sequence[str], value: Any, setting: Setting) -> Any:
    if not keys:
        return value
    if isinstance(container, BaseModel):
        container = container.model_dump()
    if keys == ("use",) and len(setting.keys) > 1:
        # As with a stage, what was set for the old choice is not meant for the new one.
        same = isinstance(container, dict) and container.get("use") == value
        return container if same else {"use": value}
    if not isinstance(container, dict | None):
        parent = ".".join(setting.keys[: -len(keys)])
        raise setting.origin.error(f"`{parent}` has no parts. Set it as a whole.")
    container = container or {}
    return container | {keys[0]: _assign(container.get(keys[0]), keys[1:], value, setting)}


def build_parameters(
    model: type[Parameters], settings: Sequence[Setting], owner: str, origin: Origin
) -> Parameters:
    """Later settings win. Every fault is reported, each at the place that gave the value."""
    values: dict[str, Any] = {}
    for setting in settings:
        name = setting.keys[0]
        field = model.model_fields.get(name)
        if name not in values and setting.keys[1:] and field and not field.is_required():
            values[name] = field.get_default(call_default_factory=True)
        if setting.keys[1:] and isinstance(values.get(name), str) and _takes_use(model, name):
            values[name] = {"use": values[name]}
        values = _assign(values, setting.keys, _value(setting, model), setting)
    try:
        return model.model_validate(values)
    except ValidationError as error:
        faults = (_explain(fault, model, settings, owner, origin) for fault in error.errors())
        raise ConfigurationError("\n".join(dict.fromkeys(faults))) from None


def _explain(
    fault: Any, model: type[Parameters], settings: Sequence[Setting], owner: str, origin: Origin
) -> str:
    keys = tuple(map(str, fault["loc"]))
    for setting in settings:
        if setting.keys[: len(keys)] == keys[: len(setting.keys)]:
            origin = setting.origin
    if fault["type"] == "extra_forbidden":
        parent = _nested_model(_annotation_at(model, fault["loc"][:-1])) or model
        cause = unknown_name("parameter", keys[-1], parent.model_fields)
    else:
        # Some of pydantic's keys name the members of a union, and mean nothing to a user.
        name = ".".join(key for key in keys if key.isidentifier() or key.isdigit())
        message = fault["msg"].removeprefix("Value error, ").rstrip(".")
        is_secret = Secret in _alternatives(_annotation_at(model, fault["loc"]))
        given = (
            "" if is_secret or isinstance(fault["input"], dict) else f" (given: {fault['input']!r})"
        )
        cause = f"{f'`{name}`: ' if name else ''}{message}{given}."
    return str(origin.error(f"{owner}: {cause}"))
