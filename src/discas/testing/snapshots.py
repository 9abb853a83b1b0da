"""A document's content by layer name, as plain values that can be compared."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, TypeAlias

from discas.core.cas import uima
from discas.core.document import Document
from discas.core.layers.built_in import BUILT_IN

Snapshot: TypeAlias = dict[str, list[Any]]


def snapshot(document: Document) -> Snapshot:
    """Only the layers that are there. A plug-in's own types come as TYPE and TYPE:FEATURE."""
    layers: Snapshot = defaultdict(list)
    for name, value in (*_own_types(document), *_tokens(document), *_relations(document)):
        layers[name].append(value)
    for values in layers.values():
        values.sort(key=repr)
    layers |= {layer.name: [*document.get(layer)] for layer in BUILT_IN if len(layer.parts) == 1}
    return {name: values for name, values in layers.items() if values}


def differing(one: Snapshot, other: Snapshot) -> set[str]:
    return {name for name in one.keys() | other.keys() if one.get(name) != other.get(name)}


def _tokens(document: Document) -> Iterator[tuple[str, Any]]:
    for token in document.tokens:
        yield "Token", token[:2]
        if token.lemma:
            yield "Token:lemma", (token.begin, token.lemma)
        if token.upos or token.xpos or token.feats:
            yield "Token:pos", (token.begin, token.upos, token.xpos, token.feats)
        if token.head is not None:
            yield "Dependency", (token.begin, token.head, token.deprel)


def _relations(document: Document) -> Iterator[tuple[str, Any]]:
    for r in document.relations:
        if r.connective:
            yield "Connective", (r.connective, r.type, r.detection_confidence)
            for name, argument in (("Arg1", r.arg1), ("Arg2", r.arg2)):
                if argument:
                    yield name, (r.connective, argument, r.argument_confidence)
        else:
            yield "NonExplicit", r._replace(senses=(), sense_confidence=None)
        # EntRel and Hypophora get their type as their sense from the stage that finds them.
        if r.senses not in ((), (r.type,)):
            yield "Relation:sense", (r.anchor, r.senses, r.sense_confidence)


def _own_types(document: Document) -> Iterator[tuple[str, Any]]:
    known = uima.typesystem()
    for annotation in document.cas_to_read().select_all_annotations():
        kind = annotation.type
        if known.contains_type(kind.name, True):
            continue
        place = (annotation.begin, annotation.end)
        yield kind.name, place
        for feature in kind.all_features:
            value = annotation.get(feature.name)
            if feature.name not in ("sofa", "begin", "end") and value is not None:
                yield f"{kind.name}:{feature.name}", (place, _plain(value))


def _plain(value: Any) -> Any:
    """A feature's value, with another annotation reduced to its place."""
    if isinstance(value, str | int | float | bytes | None):
        return value
    if hasattr(value, "elements"):
        return [_plain(element) for element in value.elements or ()]
    return value.type.name, getattr(value, "begin", None), getattr(value, "end", None)
