"""Cutting a corpus into the units and folds of a cross-validation."""

import random
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import TypeVar

from discas.core.document import Document
from discas.core.layers import ROOT, Constituent, Span

Item = TypeVar("Item")


def shuffled(items: Iterable[Item], seed: int) -> list[Item]:
    order = list(items)
    random.Random(seed).shuffle(order)
    return order


def assign_folds(count: int, folds: int, seed: int) -> list[int]:
    """Each unit's fold. Their sizes differ by one at most."""
    return shuffled((index % folds for index in range(count)), seed)


def sentence_documents(document: Document) -> list[Document]:
    """A document for each sentence. Those that an EDU joins stay together.

    A relation that reaches into another sentence is left out.
    """
    size = len(document.tokens)
    if not size:
        return []
    changes = [0] * (size + 1)
    for edu in document.edus:
        changes[edu.start + 1] += 1
        changes[edu.stop] -= 1
    inside_edu = list(accumulate(changes))
    starts = sorted({0, *(start for start, _ in document.sentences if not inside_edu[start])})

    def shares(items: Iterable[tuple[int, Item]]) -> list[list[Item]]:
        groups: list[list[Item]] = [[] for _ in starts]
        for token, item in items:
            groups[bisect_right(starts, token) - 1].append(item)
        return groups

    sentences = shares((span.start, span) for span in document.sentences)
    nodes = shares((node.start, (at, node)) for at, node in enumerate(document.constituents))
    edus = shares((edu.start, edu) for edu in document.edus)
    relations = shares((relation.anchor, relation) for relation in document.relations)
    parts = []
    for unit, (start, stop) in enumerate(pairwise([*starts, size])):
        part = _excerpt(document, Span(start, stop))
        part.sentences = [Span(s.start - start, s.stop - start) for s in sentences[unit]]
        part.constituents = _moved_tree(nodes[unit], start)
        part.edus = [e._replace(start=e.start - start, stop=e.stop - start) for e in edus[unit]]
        part.relations = [
            r._replace(
                connective=tuple(token - start for token in r.connective),
                arg1=tuple(token - start for token in r.arg1),
                arg2=tuple(token - start for token in r.arg2),
            )
            for r in relations[unit]
            if all(start <= token < stop for token in (*r.connective, *r.arg1, *r.arg2))
        ]
        parts.append(part)
    return parts


def _excerpt(document: Document, span: Span) -> Document:
    part = Document(document.covered_text(*span), document.id, document.language)
    part.notices = document.notices
    begin = document.tokens[span.start].begin
    part.tokens = [
        token._replace(
            begin=token.begin - begin,
            end=token.end - begin,
            head=token.head
            if token.head is None or token.head == ROOT
            else token.head - span.start,
        )
        for token in document.tokens[span.start : span.stop]
    ]
    return part


def _moved_tree(nodes: Sequence[tuple[int, Constituent]], start: int) -> list[Constituent]:
    renumbered = {old: new for new, (old, _) in enumerate(nodes)}
    return [
        node._replace(
            start=node.start - start,
            stop=node.stop - start,
            parent=renumbered.get(node.parent, ROOT),
        )
        for _, node in nodes
    ]
