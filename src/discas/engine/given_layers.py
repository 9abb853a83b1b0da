"""Which of a document's given layers stay, and what goes when one is replaced."""

from collections.abc import Iterable, Sequence, Set
from typing import Any, Final

from discas.core.document import Document
from discas.core.errors import ConfigurationError, unknown_name
from discas.core.layers.built_in import BUILT_IN, LAYERS
from discas.core.layers.layer import Layer
from discas.core.layers.relations import RELATIONS
from discas.core.layers.tokens import TOKENS

KEEP_CHOICES: Final = {
    choice: parts
    for layer in BUILT_IN
    for choice, parts in ({layer.key: layer.names} if layer.keeps is None else layer.keeps).items()
}
REPLACE_CHOICES: Final = {"tokens": ("Token", "Sentence"), "sentences": ("Sentence",)}
RELATION_LAYERS: Final = frozenset(RELATIONS.names)
_BUILT_IN_NAMES: Final = frozenset(LAYERS)
_SYNTAX: Final = frozenset(n for layer in BUILT_IN if not layer.is_discourse for n in layer.names)


def keep_choice(layer: str) -> str:
    """The first thing to put after `--keep` that keeps a layer."""
    return next((choice for choice, parts in KEEP_CHOICES.items() if layer in parts), layer)


def kept_layers(
    keep: Iterable[str], replace: Iterable[str] = (), own_layers: Iterable[Layer[Any]] = ()
) -> frozenset[str]:
    """The layers that `--keep` and `--replace` leave as they are given."""
    keep, replace = list(keep), list(replace)
    kept = {"Token", "Sentence"}
    for name in replace:
        if name not in REPLACE_CHOICES:
            raise ConfigurationError(unknown_name("layer to replace", name, REPLACE_CHOICES))
        if name in keep:
            raise ConfigurationError(f"{name} cannot be both kept and replaced.")
        kept.difference_update(REPLACE_CHOICES[name])
    for name in keep:
        if name not in KEEP_CHOICES and name not in LAYERS and "." not in name:
            raise ConfigurationError(unknown_name("layer to keep", name, KEEP_CHOICES))
        kept.update(KEEP_CHOICES.get(name, (name,)))
    for layer in reversed((*BUILT_IN, *own_layers)):
        for name in layer.depends_on if layer.name in kept else ():
            kept.update(KEEP_CHOICES.get(keep_choice(name), (name,)))
    return frozenset(kept)


def needs_gold(kept: Set[str]) -> bool:
    return not kept <= _SYNTAX


def given_layers(document: Document, kept: Set[str]) -> frozenset[str]:
    """The kept layers that this document is annotated for. EDUs stand for their boundaries."""
    given = set(filter(document.is_annotated, kept))
    return frozenset(given | ({"Boundary"} & kept if document.has("EDU") else set()))


def is_complete(document: Document, layer: str) -> bool:
    """Whether a given layer leaves a stage nothing to fill in."""
    known = document.layer(layer)
    return known is None or known.is_complete(document.get(known), layer)


def stale_layers(document: Document, replaced: Iterable[str], kept: Set[str]) -> set[str]:
    """The layers to replace that are annotated, and those that were built on them."""
    parts = [part for layer in document.layers for part in layer.parts]
    stale: set[str] = set()
    pending = list(replaced)
    while pending:
        layer = pending.pop()
        if layer not in stale and layer not in kept and document.is_annotated(layer):
            stale.add(layer)
            pending += LAYERS if layer == "Token" else ()
            pending += [part.name for part in parts if layer in part.derived_from]
    return stale


def clear(document: Document, layers: Set[str]) -> None:
    # Tokens go last: the other layers are found through them.
    for layer in [*sorted(layers - _BUILT_IN_NAMES), *filter(layers.__contains__, LAYERS[::-1])]:
        if layer == "Relation:sense":
            # EntRel and Hypophora have their type as their sense, which no sense stage predicts.
            document.relations = [
                r if r.senses == (r.type,) else r._replace(senses=(), sense_confidence=None)
                for r in document.relations
            ]
        elif document.has(layer):
            document.clear(layer)
        document.unmark(layer)


class Given:
    """Layers as they were before a stage ran, to be put back whatever it does to them."""

    def __init__(self, document: Document, names: Set[str], *, tokens: bool = False) -> None:
        self._document, self._names = document, set(filter(document.is_annotated, names))
        self._before: dict[Layer[Any], Sequence[Any]] = {
            layer: document.get(layer)
            for layer in document.layers
            if not self._names.isdisjoint(layer.names) and (tokens or layer is not TOKENS)
        }
        self._marked = self._names.intersection(document.marked_layers)

    def restore(self) -> None:
        for layer, before in self._before.items():
            after = self._document.get(layer)
            if after is not before and after != before:
                self._document.put_back(layer, layer.restored(before, after, self._names))
        self._document.mark_annotated(*self._marked)
