"""Cutting a corpus into the units and folds of a cross-validation."""

import random
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any, Final, TypeVar

from discas.core.document import Document
from discas.core.layers.built_in import BASIC
from discas.core.values import ROOT, Span

Item = TypeVar("Item")
_PARAGRAPH_BREAK: Final = "\n\n"


def shuffled(items: Iterable[Item], seed: int) -> list[Item]:
    order = list(items)
    random.Random(seed).shuffle(order)
    return order


def assign_folds(count: int, folds: int, seed: int) -> list[int]:
    """Each unit's fold. Their sizes differ by one at most."""
    return shuffled((index % folds for index in range(count)), seed)


def sentence_units(document: Document) -> list[Span]:
    """The sentences. Those that an EDU joins stay together."""
    size = len(document.tokens)
    changes = [0] * (size + 1)
    for edu in document.edus:
        changes[edu.start + 1] += 1
        changes[edu.stop] -= 1
    inside_edu = list(accumulate(changes))
    edges = {0, size, *(start for start, _ in document.sentences if not inside_edu[start])}
    return [Span(*pair) for pair in pairwise(sorted(edges))]


def excerpt(document: Document, units: Sequence[Span]) -> Document:
    """Some of the units, a paragraph each. A relation that reaches out of its unit is left out."""
    unit_of = {token: unit for unit in units for token in range(*unit)}
    moved = {old: new for new, old in enumerate(unit_of)}
    texts, tokens, length = [], [], 0
    for unit in units:
        shift = length - document.tokens[unit.start].begin
        tokens += [
            token._replace(
                begin=token.begin + shift,
                end=token.end + shift,
                head=token.head if token.head in (None, ROOT) else moved.get(token.head),
            )
            for token in document.tokens[unit.start : unit.stop]
        ]
        texts.append(document.covered_text(*unit))
        length += len(texts[-1]) + len(_PARAGRAPH_BREAK)

    def carried(layer: Iterable[Any]) -> list[Any]:
        return [
            item._replace(start=moved[item.start], stop=moved[item.start] + item.stop - item.start)
            for item in layer
            if item.start in moved
        ]

    part = Document(_PARAGRAPH_BREAK.join(texts), document.id, document.language)
    part.notices, part.metadata, part.tokens = document.notices, document.metadata, tokens
    part.sentences, part.edus = carried(document.sentences), carried(document.edus)
    kept = (index for index, node in enumerate(document.constituents) if node.start in moved)
    renumbered = {old: new for new, old in enumerate(kept)}
    part.constituents = [
        node._replace(parent=renumbered.get(node.parent, ROOT))
        for node in carried(document.constituents)
    ]
    part.relations = [
        r._replace(
            connective=tuple(moved[token] for token in r.connective),
            arg1=tuple(moved[token] for token in r.arg1),
            arg2=tuple(moved[token] for token in r.arg2),
        )
        for r in document.relations
        if r.anchor in moved and len(set(map(unit_of.get, r.connective + r.arg1 + r.arg2))) == 1
    ]
    own_layers = [layer for layer in document.layers if not (layer.key or layer.depends_on)]
    for layer in own_layers:
        inside = (v for v in document.get(layer) if unit_of.get(v.start) == unit_of.get(v.stop - 1))
        part.set(layer, carried(inside))
    # Units without a relation are still annotated for relations.
    names = (name for layer in (*BASIC, *own_layers) for name in layer.names)
    part.mark_annotated(*filter(document.is_annotated, names))
    return part
