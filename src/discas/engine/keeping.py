"""Which of a document's given layers stay, and what goes when one is replaced."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence, Set
from typing import Final

from discas.core.document import Document
from discas.core.errors import ConfigurationError, unknown_name
from discas.core.layers import DISCOURSE_LAYERS, LAYERS, Relation

KEEP_CHOICES: Final = {
    "tokens": ("Token",),
    "sentences": ("Sentence",),
    "edus": ("Boundary", "EDU"),
    "connectives": ("Connective",),
    "arguments": ("Connective", "Arg1", "Arg2", "NonExplicit"),
    "senses": ("Connective", "NonExplicit", "Relation:sense"),
    "relations": ("Connective", "Arg1", "Arg2", "NonExplicit", "Relation:sense"),
}
REPLACE_CHOICES: Final = {"tokens": ("Token", "Sentence"), "sentences": ("Sentence",)}
RELATION_LAYERS: Final = frozenset(KEEP_CHOICES["relations"])

_BUILT_ON: Final = {
    "Token": LAYERS,
    "Sentence": ("Dependency", "Constituent", "Chunk", "Boundary"),
    "Dependency": ("Chunk",),
    "Boundary": ("EDU",),
    "Connective": ("NonExplicit",),
    "Arg1": ("Relation:sense",),
    "Arg2": ("Relation:sense",),
}


def kept_layers(keep: Iterable[str], replace: Iterable[str] = ()) -> frozenset[str]:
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
    return frozenset(kept)


def needs_gold(kept: Set[str]) -> bool:
    return not kept.isdisjoint(DISCOURSE_LAYERS)


def given_layers(document: Document, kept: Set[str]) -> frozenset[str]:
    """The kept layers that this document has."""
    return frozenset(
        layer for layer in kept if document.has("EDU" if layer == "Boundary" else layer)
    ) | ({"Boundary"} if "Boundary" in kept and document.boundaries else frozenset())


def is_complete(document: Document, layer: str) -> bool:
    """Whether a given layer leaves a stage nothing to fill in."""
    if layer in ("Arg1", "Arg2"):
        return all(getattr(r, layer.lower()) for r in document.relations if r.connective)
    return layer != "Relation:sense" or all(relation.senses for relation in document.relations)


def stale_layers(document: Document, replaced: Iterable[str], kept: Set[str]) -> set[str]:
    """The layers to replace that are there, and those that were built on them."""
    stale: set[str] = set()
    pending = list(replaced)
    while pending:
        layer = pending.pop()
        if layer not in stale and layer not in kept and document.has(layer):
            stale.add(layer)
            pending += _BUILT_ON.get(layer, ())
    return stale


def clear(document: Document, layers: Set[str]) -> None:
    # Tokens go last: the other layers are found through them.
    for layer in [*sorted(layers - set(LAYERS)), *reversed(LAYERS)]:
        if layer == "Relation:sense" and layer in layers:
            # EntRel and Hypophora have their type as their sense, which no sense stage predicts.
            document.relations = [
                r if r.senses == (r.type,) else r._replace(senses=(), sense_confidence=None)
                for r in document.relations
            ]
        elif layer in layers and document.has(layer):
            document.clear(layer)


def restore_relations(
    before: Sequence[Relation], after: Sequence[Relation], given: Set[str]
) -> list[Relation]:
    """What a stage made of the relations, with every part that was given as it was."""

    def is_given(relation: Relation) -> bool:
        return ("Connective" if relation.connective else "NonExplicit") in given

    def identity(relation: Relation) -> object:
        return relation.connective or (relation.arg1, relation.arg2)

    successors: dict[object, deque[Relation]] = defaultdict(deque)
    for relation in after:
        successors[identity(relation)].append(relation)
    restored = [relation for relation in after if not is_given(relation)]
    for old in filter(is_given, before):
        candidates = successors[identity(old)]
        new = candidates.popleft() if candidates else old
        arg1 = old.arg1 if old.arg1 and "Arg1" in given else new.arg1
        arg2 = old.arg2 if old.arg2 and "Arg2" in given else new.arg2
        arguments_from = old if (arg1, arg2) == (old.arg1, old.arg2) else new
        sense_from = old if old.senses and "Relation:sense" in given else new
        restored.append(
            old._replace(
                arg1=arg1,
                arg2=arg2,
                argument_confidence=arguments_from.argument_confidence,
                senses=sense_from.senses,
                sense_confidence=sense_from.sense_confidence,
            )
        )
    return restored
