"""Tokens, sentences, trees and chunks: from the CAS to plain values and back."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress, count
from operator import attrgetter, itemgetter
from typing import Final

from discas.core.cas import uima
from discas.core.cas.columns import add, assign, column, made
from discas.core.cas.uima import Cas, FeatureStructure, TokenOffsets
from discas.core.values import ROOT, Chunk, Constituent, Span, Token, Word

# Token's feature, the type that it points at, and that type's features as fields of a Token value.
TAGS: Final = (
    ("lemma", uima.LEMMA, {"value": "lemma"}),
    ("pos", uima.POS, {"coarseValue": "upos", "PosValue": "xpos"}),
    ("morph", uima.MORPHOLOGY, {"value": "feats"}),
)


def _tags(
    cas: Cas, tokens: Sequence[FeatureStructure], feature: str, type_name: str
) -> list[FeatureStructure | None]:
    """Each token's tag. Some tools put it on the token's text without pointing at it."""
    pointed_at, tags = column(tokens, feature), uima.select(cas, type_name)
    if not tags or all(pointed_at):
        return pointed_at
    by_offsets = {(tag.begin, tag.end): tag for tag in tags}
    return [
        tag or by_offsets.get((token.begin, token.end))
        for token, tag in zip(tokens, pointed_at, strict=True)
    ]


def _attachments(cas: Cas, tokens: Sequence[FeatureStructure]) -> dict[int, tuple[int, str]]:
    """Each attached token's head and relation in the basic tree."""
    arcs = uima.select(cas, uima.DEPENDENCY)
    position = {id(token): index for index, token in enumerate(tokens)} if arcs else {}
    attachments = {}
    for arc in arcs:
        head, dependent = position.get(id(arc.Governor)), position.get(id(arc.Dependent))
        if arc.flavor != "enhanced" and head is not None and dependent is not None:
            attachments[dependent] = (ROOT if head == dependent else head, arc.DependencyType or "")
    # An editor lets people draw a circle of arcs, which no stage could climb out of.
    reached_from: dict[int, int] = {}
    for first in attachments:
        index = first
        while index in attachments and index not in reached_from:
            reached_from[index] = first
            last, index = index, attachments[index][0]
            if reached_from.get(index) == first:
                attachments[last] = (ROOT, attachments[last][1])
    return attachments


def read_tokens(cas: Cas) -> list[Token]:
    annotations = uima.select(cas, uima.TOKEN)
    attachments = _attachments(cas, annotations)
    words: dict[int, list[Word]] = defaultdict(list)
    for word in sorted(uima.select(cas, uima.WORD), key=lambda word: word.position or 0):
        words[word.begin].append(Word(*(getattr(word, name) or "" for name in Word._fields)))
    tags = [_tags(cas, annotations, feature, type_name) for feature, type_name, _ in TAGS]
    text = cas.sofa_string
    return [
        Token(
            token.begin,
            token.end,
            text[token.begin : token.end],
            (lemma and lemma.value) or "",
            (pos and pos.coarseValue) or "",
            (pos and pos.PosValue) or "",
            (morph and morph.value) or "",
            attachments[index][0] if index in attachments else None,
            attachments[index][1] if index in attachments else "",
            tuple(words.get(token.begin, ())),
        )
        for index, (token, lemma, pos, morph) in enumerate(zip(annotations, *tags, strict=True))
    ]


def write_tokens(cas: Cas, tokens: Sequence[Token]) -> None:
    """Only what changed is touched: other tools' subtypes and features stay on the rest."""
    annotations = uima.place(cas, uima.TOKEN, map(itemgetter(0, 1), tokens))
    for tag in TAGS:
        _write_tags(cas, tokens, annotations, *tag)
    _write_dependencies(cas, tokens, annotations)
    words = [(token, *numbered) for token in tokens for numbered in enumerate(token.words)]
    placed = uima.place(cas, uima.WORD, (token[:2] for token, _, _ in words))
    for annotation, (_, position, word) in zip(placed, words, strict=True):
        annotation.position = position
        for name, value in word._asdict().items():
            setattr(annotation, name, value or None)


def _write_tags(
    cas: Cas,
    tokens: Sequence[Token],
    annotations: Sequence[FeatureStructure],
    feature: str,
    type_name: str,
    fields: Mapping[str, str],
) -> None:
    unused = {id(tag): tag for tag in cas.select(type_name)}
    tags = _tags(cas, annotations, feature, type_name)
    values = {name: column(tokens, field) for name, field in fields.items()}
    if not (unused or any(tags) or any(map(any, values.values()))):
        return
    is_new = list(map(any, zip(*values.values(), strict=True)))
    for index in compress(count(), tags):
        if all(
            (getattr(tags[index], name) or "") == (values[name][index] or "") for name in values
        ):
            unused.pop(id(tags[index]), None)
            is_new[index] = False
        else:
            tags[index] = None
    assign(annotations, feature, tags)
    tagged = list(compress(annotations, is_new))
    own = {name: [value or None for value in compress(values[name], is_new)] for name in values}
    new = add(cas, type_name, begin=column(tagged, "begin"), end=column(tagged, "end"), **own)
    assign(tagged, feature, new)
    uima.remove(cas, unused.values())


def _write_dependencies(
    cas: Cas, tokens: Sequence[Token], annotations: Sequence[FeatureStructure]
) -> None:
    before = _attachments(cas, annotations)
    changed = [
        index
        for index, token in enumerate(tokens)
        if before.get(index) != (None if token.head is None else (token.head, token.deprel))
    ]
    if arcs := uima.select(cas, uima.DEPENDENCY):
        present, stale = set(map(id, annotations)), {id(annotations[index]) for index in changed}
        for arc in arcs:
            outdated = arc.flavor != "enhanced" and id(arc.Dependent) in stale
            if outdated or not {id(arc.Governor), id(arc.Dependent)} <= present:
                cas.remove(arc)
    heads = {index: head for index in changed if (head := tokens[index].head) is not None}
    dependents = [annotations[index] for index in heads]
    add(
        cas,
        uima.DEPENDENCY,
        begin=column(dependents, "begin"),
        end=column(dependents, "end"),
        # DKPro Core marks the root with an arc to itself.
        Governor=[annotations[index if head == ROOT else head] for index, head in heads.items()],
        Dependent=dependents,
        DependencyType=[tokens[index].deprel or None for index in heads],
        flavor=["basic"] * len(heads),
    )


def located(cas: Cas, type_name: str, tokens: TokenOffsets) -> list[tuple[Span, FeatureStructure]]:
    """A type's annotations that touch a token, each with its token span."""
    annotations = uima.select(cas, type_name)
    spans = tokens.spans(column(annotations, "begin"), column(annotations, "end"))
    return [pair for pair in zip(spans, annotations, strict=True) if pair[0][0] < pair[0][1]]


def tiled(sentences: Iterable[Span], token_count: int) -> list[Span]:
    """Ordered sentences, if there are any, made to hold every token once."""
    tiles, covered = [], 0
    for start, stop in sentences:
        if start > covered:
            tiles.append(Span(covered, start))
        if stop > covered:
            tiles.append(Span(max(start, covered), stop))
            covered = stop
    return [*tiles, Span(covered, token_count)] if 0 < covered < token_count else tiles


def read_sentences(cas: Cas, tokens: TokenOffsets) -> list[Span]:
    return tiled((span for span, _ in located(cas, uima.SENTENCE, tokens)), len(tokens))


def write_sentences(cas: Cas, sentences: Sequence[Span], tokens: TokenOffsets) -> None:
    uima.place(cas, uima.SENTENCE, (tokens.offsets(*s) for s in tiled(sentences, len(tokens))))


def read_constituents(cas: Cas, tokens: TokenOffsets) -> list[Constituent]:
    nodes = located(cas, uima.CONSTITUENT, tokens)
    known = {id(node) for _, node in nodes}
    children: dict[int | None, list[tuple[Span, FeatureStructure]]] = defaultdict(list)
    for span, node in nodes:
        children[id(node.parent) if id(node.parent) in known else None].append((span, node))
    constituents: list[Constituent] = []
    pending = [(child, ROOT) for child in reversed(children[None])]
    while pending:
        (span, node), parent = pending.pop()
        pending += [(child, len(constituents)) for child in reversed(children[id(node)])]
        label, function = node.constituentType or "", node.syntacticFunction or ""
        constituents.append(Constituent(span.start, span.stop, label, parent, function))
    return constituents


def write_constituents(cas: Cas, constituents: Sequence[Constituent], tokens: TokenOffsets) -> None:
    # A subtype (DKPro Core's NP, VP and so on) would contradict a new label.
    uima.remove(cas, [n for n in cas.select(uima.CONSTITUENT) if n.type.name != uima.CONSTITUENT])
    nodes = uima.place(
        cas, uima.CONSTITUENT, (tokens.offsets(node.start, node.stop) for node in constituents)
    )
    leaves = uima.select(cas, uima.TOKEN)
    children: list[list[FeatureStructure]] = [[] for _ in nodes]
    owner = [ROOT] * len(leaves)
    for index, (node, constituent) in enumerate(zip(nodes, constituents, strict=True)):
        start, stop, label, parent, function = constituent
        node.constituentType, node.syntacticFunction = label, function or None
        node.parent = None if parent == ROOT else nodes[parent]
        if parent != ROOT:
            children[parent].append(node)
        owner[start:stop] = [index] * (stop - start)
    for leaf, index in zip(leaves, owner, strict=True):
        leaf.parent = None if index == ROOT else nodes[index]
        if index != ROOT:
            children[index].append(leaf)
    for own in children:
        own.sort(key=attrgetter("begin"))
    arrays = made(cas.typesystem.get_type("uima.cas.FSArray"), len(nodes), {"elements": children})
    assign(nodes, "children", arrays)


def read_chunks(cas: Cas, tokens: TokenOffsets) -> list[Chunk]:
    return [
        Chunk(span.start, span.stop, chunk.label or "", chunk.kind or "base")
        for span, chunk in located(cas, uima.NESTED_CHUNK, tokens)
    ]


def write_chunks(cas: Cas, chunks: Sequence[Chunk], tokens: TokenOffsets) -> None:
    mirrored = {(c.begin, c.end, c.label) for c in cas.select(uima.NESTED_CHUNK)}
    placed = uima.place(cas, uima.NESTED_CHUNK, (tokens.offsets(*chunk[:2]) for chunk in chunks))
    for annotation, chunk in zip(placed, chunks, strict=True):
        annotation.label, annotation.kind = chunk.label, chunk.kind
    if any((c.begin, c.end, c.chunkValue) not in mirrored for c in cas.select(uima.CHUNK)):
        return  # They are someone else's.
    # INCEpTION's built-in Chunk layer forbids overlap, so it shows the innermost ones alone.
    base = [chunk for chunk in chunks if chunk.kind == "base"]
    placed = uima.place(cas, uima.CHUNK, (tokens.offsets(*chunk[:2]) for chunk in base))
    for annotation, chunk in zip(placed, base, strict=True):
        annotation.chunkValue = chunk.label
