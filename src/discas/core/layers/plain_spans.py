"""Values that are a span with plain fields: their UIMA type and JSON form follow from those."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from keyword import iskeyword
from math import isfinite
from types import NoneType, UnionType
from typing import Any, Final, NamedTuple, NotRequired, TypeVar, Union, cast, get_args, get_origin

from typing_extensions import TypedDict, get_type_hints

from discas.core.cas import uima
from discas.core.cas.type_system import STRING, Declarations, Feature, Type
from discas.core.cas.uima import FeatureStructure
from discas.core.values import Span

Value = TypeVar("Value")

ANNOTATION: Final = "uima.tcas.Annotation"
# The four that INCEpTION takes.
_RANGES: Final = {
    str: STRING,
    int: "uima.cas.Integer",
    float: "uima.cas.Float",
    bool: "uima.cas.Boolean",
}
_PLACE: Final = ("begin", "end", "sofa")
_RESERVED: Final = (*_PLACE, "type", "self", "xmiID", "view", "address")
_NAME: Final = re.compile(r"[A-Za-z]\w*", re.ASCII)


class Field(NamedTuple):
    name: str
    kind: type
    optional: bool = False


def _cached_by_class(function: Callable[[Any], Value]) -> Callable[[Any], Value]:
    """mypy takes a class to be unhashable, and so refuses one to `cache` itself."""
    return cache(function)


@_cached_by_class
def fields(value: Any) -> tuple[Field, ...]:
    """The fields of a NamedTuple besides `start` and `stop`."""
    if not {"start", "stop"} <= set(getattr(value, "_fields", ())):
        raise TypeError(f"{value.__name__} must be a NamedTuple with the fields start and stop")
    found = []
    for name, hint in get_type_hints(value).items():
        origin: object = get_origin(hint)
        kinds = set(get_args(hint)) if origin in (Union, UnionType) else {hint}
        kind, *others = (kinds - {NoneType}) or kinds
        if others or kind not in _RANGES:
            raise TypeError(f"{value.__name__}.{name} must be a str, int, float or bool, or None")
        found.append(Field(name, kind, NoneType in kinds))
    return tuple(field for field in found if field.name not in Span._fields)


def check_names(type_name: str, features: Iterable[Field]) -> None:
    """Raise a ValueError for a name that UIMA, cassis or INCEpTION would refuse."""
    words = type_name.split(".")
    if len(words) < 2 or not all(map(_NAME.fullmatch, words)):
        raise ValueError(f"a layer's name must be like org.example.Doubt, not {type_name[:80]!r}.")
    if words[0] == "uima" or any(kind.name == type_name for kind in uima.declarations()):
        raise ValueError(f"{type_name} is taken. Give the layer a name of its own.")
    for name, *_ in features:
        if name in _RESERVED or iskeyword(name) or not _NAME.fullmatch(name):
            raise ValueError(f"{type_name} cannot have a field named {name[:80]!r}. Rename it.")


def declaration(type_name: str, kinds: Mapping[str, type]) -> Declarations:
    features = tuple(Feature(name, _RANGES[kind]) for name, kind in kinds.items())
    return (Type(type_name, ANNOTATION, features),)


@_cached_by_class
def entry_type(value: Any) -> Any:
    hints: dict[str, Any] = {"begin": int, "end": int}
    for name, kind, optional in fields(value):
        needed = not (optional or kind is str or name in value._field_defaults)
        hints[name] = kind if needed else NotRequired[kind | None]
    return cast(Any, TypedDict)(value.__name__, hints)


def features(annotation: FeatureStructure) -> dict[str, Any]:
    names = (feature.name for feature in annotation.type.all_features)
    return {name: getattr(annotation, name) for name in names if name not in _PLACE}


def of_value(value: Any) -> dict[str, Any]:
    """Its fields as their declared types, which a NumPy number is not."""
    pairs = ((field, getattr(value, field.name)) for field in fields(type(value)))
    return {field.name: None if own is None else field.kind(own) for field, own in pairs}


def value_of(value: type[Value], span: Span, given: Mapping[str, Any]) -> Value:
    """Neither format stores None or an empty string, so that is what a missing field is."""
    own = span._asdict()
    defaults = cast(Any, value)._field_defaults
    for name, kind, optional in fields(cast(Any, value)):
        missing = None if optional else "" if kind is str else defaults.get(name, kind())
        own[name] = missing if given.get(name) is None else given[name]
    return value(**own)


def labels(own: Mapping[str, Any]) -> frozenset[tuple[str, Any]]:
    return frozenset((k, v) for k, v in own.items() if v != "" and isinstance(v, str | int))


def is_plain(value: object) -> bool:
    """Whether JSON holds it as a string, a number or a boolean."""
    return isfinite(value) if isinstance(value, float) else isinstance(value, str | int)
