"""A CAS as a graph of feature structures: walking it in a fixed order, and copying it."""

from collections.abc import Container, Iterator, Sequence
from itertools import chain, count
from operator import attrgetter
from typing import Any, Final, NamedTuple

from discas.core.cas import type_system
from discas.core.cas.columns import begin_in_turn
from discas.core.cas.type_system import Declarations, TypeSystem
from discas.core.cas.uima import Cas, FeatureStructure, describe, is_annotation, paused_gc
from discas.core.errors import InputError

_NOT_STRUCTURES: Final = ("uima.cas.Sofa", "uima.cas.NULL")
FS_COLLECTIONS: Final = ("uima.cas.FSArray", "uima.cas.FSList")


def members(view: Any, types: Container[str] | None = None) -> list[FeatureStructure]:
    """What a view indexes, in an order that does not depend on when each type was written."""
    ordered: list[FeatureStructure] = []
    for name, index in sorted(view.type_index.items()):
        own = list(index) if types is None or name in types else []
        if own and is_annotation(own[0]) and not begin_in_turn(own):
            own.sort(key=lambda fs: (fs.begin, -fs.end))
        ordered += own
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

    def leading_out(self, cas: Cas, indexed: Container[int]) -> set[str]:
        """The types that may point beyond the structures with these ids. Most never do."""

        def leads_out(index: Sequence[FeatureStructure]) -> bool:
            for feature, inlined in self._pointers(index[0].type):
                targets: Iterator[Any] = filter(None, map(attrgetter(feature), index))
                if inlined:
                    targets = chain.from_iterable(map(items, targets))
                if not all(map(indexed.__contains__, map(id, targets))):
                    return True
            return False

        indexes = (pair for view in cas.views for pair in view.type_index.items() if pair[1])
        return {name for name, index in indexes if name == "uima.cas.FSArray" or leads_out(index)}


class Walk(NamedTuple):
    structures: list[FeatureStructure]
    """Every feature structure once: those in an index, then those that are only pointed at."""
    numbers: dict[int, int]
    """By `id`, the place of each sofa and then of each structure, from 1."""
    indexed: int
    """How many are in an index."""


def numbered(cas: Cas, inline: bool = False) -> Walk:
    structures = list(chain.from_iterable(map(members, cas.views)))
    numbers = dict(zip(map(id, chain(cas.sofas, structures)), count(1)))
    if len(numbers) < len(cas.sofas) + len(structures):
        structures = list({id(fs): fs for fs in structures}.values())
        numbers = dict(zip(map(id, chain(cas.sofas, structures)), count(1)))
    indexed, references = len(structures), References(cas.typesystem, inline)
    types = references.leading_out(cas, numbers)
    owners = [fs for view in cas.views for fs in members(view, types)]
    for fs in owners:
        for target in references(fs):
            if id(target) not in numbers:
                numbers[id(target)] = len(numbers) + 1
                structures.append(target)
                owners.append(target)
    return Walk(structures, numbers, indexed)


def walk(cas: Cas, inline: bool = False) -> list[FeatureStructure]:
    """Every feature structure once: those in an index, then those that are only pointed at."""
    return numbered(cas, inline).structures


def unindexed(cas: Cas) -> Iterator[tuple[FeatureStructure, FeatureStructure]]:
    """Each annotation that is in no index, after the indexed structure that leads to it."""
    seen = set(map(id, chain.from_iterable(view.get_all_fs() for view in cas.views)))
    references = References(cas.typesystem)
    types = references.leading_out(cas, seen)
    owners = [fs for view in cas.views for fs in members(view, types)]
    # Annotations first, so that a link is blamed on its host.
    for owner in sorted(owners, key=lambda fs: not is_annotation(fs)):
        pending = references(owner)
        while pending:
            if id(target := pending.pop()) not in seen:
                seen.add(id(target))
                pending += references(target)
                if is_annotation(target):
                    yield owner, target


def check_nothing_dangles(cas: Cas, before: Sequence[FeatureStructure]) -> None:
    """Refuse to have removed, of the annotations `before`, one that another points at."""
    removed = set(map(id, before)) - set(map(id, cas.select_all_annotations())) if before else ()
    for owner, target in unindexed(cas) if removed else ():
        if id(target) in removed:
            raise InputError(
                f"{describe(owner)} points at the {describe(target)}, which this run "
                "would replace. Keep that layer (see --keep), or delete what points at it."
            )


def reindex(cas: Cas) -> None:
    """cassis sorts its indexes by offsets, and does not notice when those change."""
    for view in cas.views:
        for index in view.type_index.values():
            indexed = list(index)
            index.clear()
            index.update(indexed)


class _Pointer(NamedTuple):
    target: int | None
    """An index into the sofas and structures, in that order."""


class PlainCas(NamedTuple):
    """A CAS as values that can be pickled, which cassis's objects cannot."""

    types: Declarations
    sofas: list[tuple[str, str | None, str | None, str | None]]
    structures: list[tuple[str, dict[str, Any]]]
    members: dict[str, list[int]]
    view: str


@paused_gc()
def flattened(cas: Cas) -> PlainCas:
    structures = walk(cas)
    numbers = {id(fs): number for number, fs in enumerate([*cas.sofas, *structures])}

    def plain(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(plain, value))
        return _Pointer(numbers.get(id(value))) if hasattr(value, "xmiID") else value

    return PlainCas(
        type_system.declarations(cas.typesystem),
        [(sofa.sofaID, sofa.sofaString, sofa.mimeType, sofa.sofaURI) for sofa in cas.sofas],
        [
            (fs.type.name, {f.name: plain(getattr(fs, f.name)) for f in fs.type.all_features})
            for fs in structures
        ],
        {view.sofa.sofaID: [numbers[id(fs)] for fs in members(view)] for view in cas.views},
        cas.get_sofa().sofaID,
    )


@paused_gc()
def rebuilt(plain: PlainCas, system: TypeSystem | None = None) -> Cas:
    import cassis

    system = system or type_system.build(plain.types)
    cas, made = cassis.Cas(system), []
    for name, text, mime_type, uri in plain.sofas:
        view = cas.get_view(name) if name == "_InitialView" else cas.create_view(name)
        view.sofa_string, view.sofa_mime, view.sofa_uri = text, mime_type, uri
        made.append(view.get_sofa())
    made += [system.get_type(name)() for name, _ in plain.structures]

    def real(value: Any) -> Any:
        if isinstance(value, _Pointer):
            return None if value.target is None else made[value.target]
        return list(map(real, value)) if isinstance(value, list) else value

    for fs, (_, features) in zip(made[len(plain.sofas) :], plain.structures, strict=True):
        for feature, value in features.items():
            setattr(fs, feature, real(value))
    for name, numbers in plain.members.items():
        cas.get_view(name).add_all(made[number] for number in numbers)
    return cas.get_view(plain.view)


def copy_cas(cas: Cas, system: TypeSystem) -> Cas:
    """The same content under a type system that has at least the same types and features."""
    return rebuilt(flattened(cas), system)


def with_types(cas: Cas, types: Declarations) -> Cas:
    """The CAS itself if it has these types, and else a copy that has."""
    declared = type_system.declarations(cas.typesystem)
    wanted = type_system.merge(declared, types)
    return cas if wanted == declared else copy_cas(cas, type_system.build(wanted))
