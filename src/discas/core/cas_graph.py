"""A CAS as a graph of feature structures: walking it in a fixed order, and copying it."""

from collections.abc import Iterator
from typing import Any, Final

from discas.core.type_system import TypeSystem
from discas.core.uima import Cas, FeatureStructure, is_annotation, paused_gc

_NOT_STRUCTURES: Final = ("uima.cas.Sofa", "uima.cas.NULL")
FS_COLLECTIONS: Final = ("uima.cas.FSArray", "uima.cas.FSList")


def members(view: Any) -> list[FeatureStructure]:
    """What a view indexes, in an order that does not depend on when each type was written."""
    ordered: list[FeatureStructure] = []
    for _, index in sorted(view.type_index.items()):
        if index and is_annotation(index[0]):
            ordered += sorted(index, key=lambda fs: (fs.begin, -fs.end))
        else:
            ordered.extend(index)  # `+=` would let cassis's sorted list take over.
    return ordered


def items(collection: FeatureStructure) -> list[Any]:
    """The values of an array or a linked list."""
    if hasattr(collection, "elements"):
        return list(collection.elements or ())
    nodes = {}
    while hasattr(collection, "head") and id(collection) not in nodes:
        nodes[id(collection)] = collection.head
        collection = collection.tail
    return list(nodes.values())


def is_inline(system: TypeSystem, feature: Any) -> bool:
    """Whether XMI writes a feature's array or list inside its owner."""
    kind = feature.rangeType
    return not feature.multipleReferencesAllowed and (system.is_array(kind) or system.is_list(kind))


class References:
    """Finds what a feature structure points at. With `inline`, it looks through the arrays and
    lists that XMI writes inside their owner."""

    def __init__(self, system: TypeSystem, inline: bool = False) -> None:
        self._system, self._inline = system, inline
        self._features: dict[str, list[tuple[str, bool]]] = {}

    def _pointers(self, kind: Any) -> list[tuple[str, bool]]:
        if self._system.is_array(kind):
            return []
        return [
            (feature.name, inlined)
            for feature in kind.all_features
            if feature.name != "sofa" and not self._system.is_primitive(feature.rangeType)
            for inlined in [self._inline and is_inline(self._system, feature)]
            if not inlined or feature.rangeType.name in FS_COLLECTIONS
        ]

    def __call__(self, fs: FeatureStructure) -> list[FeatureStructure]:
        name = fs.type.name
        if name not in self._features:
            self._features[name] = self._pointers(fs.type)
        targets = items(fs) if name == "uima.cas.FSArray" else []
        for feature, inlined in self._features[name]:
            if (value := getattr(fs, feature)) is not None:
                targets += items(value) if inlined else [value]
        return [t for t in targets if t is not None and t.type.name not in _NOT_STRUCTURES]


def walk(cas: Cas, inline: bool = False) -> list[FeatureStructure]:
    """Every feature structure once: those in an index, then those that are only pointed at."""
    found = {id(fs): fs for view in cas.views for fs in members(view)}
    ordered = list(found.values())
    references = References(cas.typesystem, inline)
    for fs in ordered:
        for target in references(fs):
            if id(target) not in found:
                found[id(target)] = target
                ordered.append(target)
    return ordered


def unindexed(cas: Cas) -> Iterator[tuple[FeatureStructure, FeatureStructure]]:
    """Each annotation that is in no index, after the indexed structure that leads to it."""
    owners = [fs for view in cas.views for fs in members(view)]
    seen = set(map(id, owners))
    references = References(cas.typesystem)
    # Annotations first, so that a link is blamed on its host.
    for owner in sorted(owners, key=lambda fs: not is_annotation(fs)):
        pending = references(owner)
        while pending:
            if id(target := pending.pop()) not in seen:
                seen.add(id(target))
                pending += references(target)
                if is_annotation(target):
                    yield owner, target


@paused_gc()
def copy_cas(cas: Cas, system: TypeSystem) -> Cas:
    """The same content under a type system that has at least the same types and features."""
    import cassis

    copy = cassis.Cas(system)
    twins: dict[int, Any] = {}
    for sofa in cas.sofas:
        name = sofa.sofaID
        view = copy.get_view(name) if name == "_InitialView" else copy.create_view(name)
        view.sofa_string, view.sofa_mime = sofa.sofaString, sofa.mimeType
        view.sofa_uri = sofa.sofaURI
        twins[id(sofa)] = view.get_sofa()
    structures = walk(cas)
    twins.update((id(fs), system.get_type(fs.type.name)()) for fs in structures)

    def twin_of(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(twin_of, value))
        return twins.get(id(value)) if hasattr(value, "xmiID") else value

    for fs in structures:
        twin = twins[id(fs)]
        for feature in fs.type.all_features:
            setattr(twin, feature.name, twin_of(getattr(fs, feature.name)))
    for view in cas.views:
        copy.get_view(view.sofa.sofaID).add_all(twins[id(fs)] for fs in members(view))
    return copy.get_view(cas.get_sofa().sofaID)
