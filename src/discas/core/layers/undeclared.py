"""Layers that come with a file while their plug-in is absent. They are written on and scored."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from discas.core.cas import uima
from discas.core.cas.type_system import Declarations
from discas.core.cas.uima import Cas, TokenOffsets
from discas.core.document_view import DocumentView
from discas.core.layers import plain_spans
from discas.core.layers.layer import Json, Layer
from discas.core.values import Span


class Stored(NamedTuple):
    start: int
    stop: int
    fields: tuple[tuple[str, str | int | float | bool], ...] = ()


class StoredLayer(Layer[Stored]):
    def _check(self) -> None:
        pass

    def _fields(self, value: Stored) -> Json:
        return dict(value.fields)

    def _made(self, span: Span, fields: Mapping[str, Any]) -> Stored:
        own = (pair for pair in fields.items() if pair[0] not in ("begin", "end"))
        return Stored(*span, tuple(pair for pair in own if plain_spans.is_plain(pair[1])))

    def _kinds(self, values: Sequence[Stored]) -> dict[str, type]:
        kinds: dict[str, type] = {}
        for name, field in (pair for value in values for pair in value.fields):
            seen = {kinds.setdefault(name, type(field)), type(field)}
            if seen == {int, float}:
                kinds[name] = float
            elif len(seen) > 1:
                raise ValueError(f"{self.name}: `{name[:80]}` must have one type in all entries.")
        return kinds

    def types(self, values: Sequence[Stored]) -> Declarations:
        return plain_spans.declaration(self.name, self._kinds(values))

    def entry_type(self) -> Any:
        return dict[str, bool | int | float | str | None]

    def character_spans(self, entries: Sequence[Any]) -> Iterator[tuple[int, int]]:
        for index, entry in enumerate(entries):
            if {type(entry.get("begin")), type(entry.get("end"))} != {int}:
                raise ValueError(f"{self.name}[{index}] needs the integers `begin` and `end`.")
            yield entry["begin"], entry["end"]

    def from_json(self, entries: Sequence[Any], document: DocumentView) -> list[Stored]:
        values = [
            self._made(self.span_at(document, index, *span), entries[index])
            for index, span in enumerate(self.character_spans(entries))
        ]
        plain_spans.check_names(
            self.name, (plain_spans.Field(*pair) for pair in self._kinds(values).items())
        )
        return values


def stored_layer(name: str) -> StoredLayer:
    return StoredLayer(name, Stored)


def foreign_types(cas: Cas) -> Iterator[str]:
    """The types of the annotations that none of discas's layers reads."""
    for name, index in sorted(cas.views[0].type_index.items()):
        if index and uima.is_annotation(index[0]) and is_foreign(index[0]):
            yield name


def is_foreign(fs: uima.FeatureStructure) -> bool:
    """Whether its type is neither UIMA's nor discas's, nor derived from one of discas's."""
    kind = fs.type
    while kind is not None and kind.name not in _our_types():
        kind = kind.supertype
    return kind is None and not fs.type.name.startswith(uima.BOOKKEEPING)


@cache
def _our_types() -> frozenset[str]:
    return frozenset(kind.name for kind in uima.declarations())


def is_flat(cas: Cas, name: str, tokens: TokenOffsets) -> bool:
    """Whether a type's annotations are whole tokens with plain features, and so make a layer."""
    system = cas.typesystem
    kind = system.get_type(name)
    if kind.supertype.name != plain_spans.ANNOTATION:
        return False
    try:
        plain_spans.check_names(name, (plain_spans.Field(f.name, str) for f in kind.features))
    except ValueError:
        return False
    return all(system.is_primitive(feature.rangeType) for feature in kind.features) and all(
        fs.type.name == name and tokens.fits(fs.begin, fs.end) for fs in cas.select(name)
    )
