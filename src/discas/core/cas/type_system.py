"""Type systems as plain values, which can be merged, compared and cached.

A cassis type cannot take a new feature once it has instances, and cassis's own merge fails on
features that differ in their description alone. So a cassis type system is only ever built whole.
"""

import re
import warnings
from collections.abc import Iterable
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import Any, Final, NamedTuple, TypeAlias

from discas.core.errors import InputError

TypeSystem: TypeAlias = Any

DOCUMENT_ANNOTATION: Final = "uima.tcas.DocumentAnnotation"
STRING: Final = "uima.cas.String"
_NAMESPACE: Final = "http://uima.apache.org/resourceSpecifier"
_NAME: Final = re.compile(r"[^\W\d_]\w*")


class Feature(NamedTuple):
    name: str
    range: str
    element: str | None = None
    shared: bool | None = None
    """UIMA's multipleReferencesAllowed."""
    description: str | None = None


class Type(NamedTuple):
    name: str
    supertype: str
    features: tuple[Feature, ...] = ()
    description: str | None = None


Declarations: TypeAlias = tuple[Type, ...]

_DOCUMENT: Final = Type(DOCUMENT_ANNOTATION, "uima.tcas.Annotation", (Feature("language", STRING),))


def uima_name(attribute: str) -> str:
    """A feature's real name; cassis renames two that it cannot use."""
    return attribute[:-1] if attribute in ("type_", "self_") else attribute


def from_xml(root: Any) -> Declarations:
    """The types of a parsed typeSystemDescription."""

    def text(element: Any, name: str) -> str | None:
        return (element.findtext("{*}" + name) or "").strip() or None

    def feature(element: Any) -> Feature:
        shared = text(element, "multipleReferencesAllowed")
        return Feature(
            text(element, "name") or "",
            text(element, "rangeTypeName") or "",
            text(element, "elementType"),
            shared == "true" if shared else None,
            text(element, "description"),
        )

    return tuple(
        Type(
            text(element, "name") or "",
            text(element, "supertypeName") or "",
            tuple(map(feature, element.iterfind("{*}features/{*}featureDescription"))),
            text(element, "description"),
        )
        for element in root.iter("{*}typeDescription")
    )


def to_xml(types: Declarations) -> bytes:
    from lxml import etree

    def add(parent: Any, tag: str, **fields: str | None) -> Any:
        element = etree.SubElement(parent, tag)
        for name, value in fields.items():
            if value:
                etree.SubElement(element, name).text = value
        return element

    root = etree.Element("typeSystemDescription", xmlns=_NAMESPACE)
    listing = add(root, "types")
    for kind in types:
        element = add(
            listing,
            "typeDescription",
            name=kind.name,
            description=kind.description,
            supertypeName=kind.supertype,
        )
        features = add(element, "features") if kind.features else None
        for feature in kind.features:
            add(
                features,
                "featureDescription",
                name=feature.name,
                description=feature.description,
                rangeTypeName=feature.range,
                elementType=feature.element,
                multipleReferencesAllowed=None
                if feature.shared is None
                else str(feature.shared).lower(),
            )
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def declarations(system: TypeSystem) -> Declarations:
    """What a cassis type system declares beyond UIMA's own types, in order of name."""
    types = (
        Type(
            kind.name,
            kind.supertype.name,
            tuple(
                Feature(
                    uima_name(feature.name),
                    feature.rangeType.name,
                    feature.elementType and feature.elementType.name,
                    feature.multipleReferencesAllowed,
                    feature.description,
                )
                for feature in kind.features
            ),
            kind.description,
        )
        for kind in system.get_types()
    )
    return merge(types)


def merge(*systems: Iterable[Type], same_layout: bool = False) -> Declarations:
    """Every type and feature, in order of name. The first to declare one decides its details.

    With `same_layout`, they must also agree on how XMI writes each array.
    """
    types = [kind for system in systems for kind in system]
    merged: dict[str, Type] = {}
    for kind in types:
        known = merged.get(kind.name, kind._replace(features=()))
        features = {feature.name: feature for feature in known.features}
        for feature in kind.features:
            first = features.setdefault(feature.name, feature)
            if first.range != feature.range:
                raise _conflict(f"{kind.name}:{feature.name}", first.range, feature.range)
            is_collection = feature.range.endswith(("Array", "List"))
            if same_layout and is_collection and bool(first.shared) != bool(feature.shared):
                raise _conflict(f"{kind.name}:{feature.name}", "shared", "not shared")
        merged[kind.name] = known._replace(features=tuple(features.values()))
    for kind in types:
        first_supertype = merged[kind.name].supertype
        if kind.supertype not in _lineage(first_supertype, merged):
            if first_supertype not in _lineage(kind.supertype, merged):
                raise _conflict(kind.name, first_supertype, kind.supertype)
            merged[kind.name] = merged[kind.name]._replace(supertype=kind.supertype)
    own = merged.get(DOCUMENT_ANNOTATION)
    if own and [feature.name for feature in own.features] in ([], ["language"]):
        del merged[DOCUMENT_ANNOTATION]
    return tuple(merged[name] for name in sorted(merged))


def _lineage(name: str, types: dict[str, Type]) -> Iterable[str]:
    for _ in range(len(types) + 1):
        yield name
        if name not in types:
            break
        name = types[name].supertype
    if name == DOCUMENT_ANNOTATION:
        yield _DOCUMENT.supertype


def _conflict(what: str, first: str, second: str) -> InputError:
    return InputError(
        f"{what} is declared both as {first} and as {second}. Make the type systems agree."
    )


@lru_cache(maxsize=16)
def build(types: Declarations) -> TypeSystem:
    """The cassis type system. It is shared between documents, so never change it."""
    import cassis

    system = cassis.TypeSystem()
    by_name = {kind.name: kind for kind in types}
    _check(by_name, system)
    try:
        order = TopologicalSorter({kind.name: [kind.supertype] for kind in types}).static_order()
        ordered = [by_name[name] for name in order if name in by_name]
        for kind in ordered:
            if not system.contains_type(kind.name, True):
                system.create_type(kind.name, kind.supertype, kind.description)
        for kind in ordered:
            for feature in kind.features:
                _create_feature(system, kind.name, feature)
    except CycleError as error:
        raise InputError(f"the type {error.args[1][0]} inherits from itself.") from None
    except ValueError as error:
        raise InputError(f"the type system is not valid: {error}") from None
    return system


def _check(types: dict[str, Type], built_in: TypeSystem) -> None:
    for kind in types.values():
        names = [*kind.name.split("."), *(feature.name for feature in kind.features)]
        if bad := [name for name in names if not _NAME.fullmatch(name)]:
            raise InputError(f"the type {kind.name!r} has a name that UIMA forbids: {bad[0]!r}.")
        used = [name for f in kind.features for name in (f.range, f.element) if name is not None]
        for name in (kind.supertype, *used):
            if name not in types and not built_in.contains_type(name, True):
                raise InputError(
                    f"the type {kind.name} uses {name!r}, which is not declared. A type system "
                    "must hold all of its types: imports are not followed."
                )


def _create_feature(system: TypeSystem, type_name: str, feature: Feature) -> None:
    if system.get_type(type_name).get_feature(feature.name):
        return
    # cassis cannot read the value of a subtype of String (a list of allowed values).
    range_name = STRING if system.subsumes(STRING, feature.range) else feature.range
    with warnings.catch_warnings(action="ignore"):  # About the two names that it changes.
        system.create_feature(
            type_name,
            feature.name,
            range_name,
            feature.element,
            feature.description,
            feature.shared,
        )
