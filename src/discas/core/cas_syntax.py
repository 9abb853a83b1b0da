"""Tokens, sentences, trees and chunks: from the CAS to plain values and back."""

from collections import defaultdict
from collections.abc import Sequence

from discas.core import uima
from discas.core.layers import ROOT, Chunk, Constituent, Span, Token, Word
from discas.core.uima import Cas, FeatureStructure, TokenOffsets


def read_tokens(cas: Cas) -> list[Token]:
    annotations = uima.select(cas, uima.TOKEN)
    position = {id(annotation): index for index, annotation in enumerate(annotations)}
    heads: dict[int, int] = {}
    deprels: dict[int, str] = {}
    for arc in uima.select(cas, uima.DEPENDENCY):
        head, dependent = position.get(id(arc.Governor)), position.get(id(arc.Dependent))
        if arc.flavor != "enhanced" and head is not None and dependent is not None:
            heads[dependent] = ROOT if head == dependent else head
            deprels[dependent] = arc.DependencyType or ""
    words: dict[int, list[Word]] = defaultdict(list)
    for word in sorted(uima.select(cas, uima.WORD), key=lambda word: word.position or 0):
        words[word.begin].append(Word(*(getattr(word, name) or "" for name in Word._fields)))
    text = cas.sofa_string
    return [
        Token(
            token.begin,
            token.end,
            text[token.begin : token.end],
            (token.lemma and token.lemma.value) or "",
            (token.pos and token.pos.coarseValue) or "",
            (token.pos and token.pos.PosValue) or "",
            (token.morph and token.morph.value) or "",
            heads.get(index),
            deprels.get(index, ""),
            tuple(words.get(token.begin, ())),
        )
        for index, token in enumerate(annotations)
    ]


def write_tokens(cas: Cas, tokens: Sequence[Token]) -> None:
    annotations = uima.place(cas, uima.TOKEN, ((token.begin, token.end) for token in tokens))
    for type_name, feature, fields in (
        (uima.LEMMA, "lemma", {"value": "lemma"}),
        (uima.POS, "pos", {"PosValue": "xpos", "coarseValue": "upos"}),
        (uima.MORPHOLOGY, "morph", {"value": "feats"}),
    ):
        for annotation in annotations:
            setattr(annotation, feature, None)
        tagged = [
            index
            for index, token in enumerate(tokens)
            if any(getattr(token, field) for field in fields.values())
        ]
        tags = uima.place(cas, type_name, (tokens[index][:2] for index in tagged))
        for index, tag in zip(tagged, tags, strict=True):
            setattr(annotations[index], feature, tag)
            for name, field in fields.items():
                setattr(tag, name, getattr(tokens[index], field) or None)
    _write_dependencies(cas, tokens, annotations)
    words = [(token, *numbered) for token in tokens for numbered in enumerate(token.words)]
    placed = uima.place(cas, uima.WORD, (token[:2] for token, _, _ in words))
    for annotation, (_, position, word) in zip(placed, words, strict=True):
        annotation.position = position
        for name, value in word._asdict().items():
            setattr(annotation, name, value or None)


def _write_dependencies(
    cas: Cas, tokens: Sequence[Token], annotations: Sequence[FeatureStructure]
) -> None:
    heads = [(index, token.head) for index, token in enumerate(tokens) if token.head is not None]
    arcs = uima.place(cas, uima.DEPENDENCY, (tokens[index][:2] for index, _ in heads))
    for arc, (index, head) in zip(arcs, heads, strict=True):
        # DKPro Core marks the root with an arc to itself.
        arc.Governor = annotations[index if head == ROOT else head]
        arc.Dependent = annotations[index]
        arc.DependencyType = tokens[index].deprel or None
        arc.flavor = "basic"


def located(cas: Cas, type_name: str, tokens: TokenOffsets) -> list[tuple[Span, FeatureStructure]]:
    """A type's annotations that touch a token, each with its token span."""
    pairs = ((tokens.span(fs.begin, fs.end), fs) for fs in uima.select(cas, type_name))
    return [(span, fs) for span, fs in pairs if span.start < span.stop]


def read_sentences(cas: Cas, tokens: TokenOffsets) -> list[Span]:
    return [span for span, _ in located(cas, uima.SENTENCE, tokens)]


def write_sentences(cas: Cas, sentences: Sequence[Span], tokens: TokenOffsets) -> None:
    uima.place(cas, uima.SENTENCE, (tokens.offsets(*sentence) for sentence in sentences))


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
    for node, own in zip(nodes, children, strict=True):
        ordered = sorted(own, key=lambda child: child.begin)
        node.children = uima.create(cas, "uima.cas.FSArray", elements=ordered)


def read_chunks(cas: Cas, tokens: TokenOffsets) -> list[Chunk]:
    return [
        Chunk(span.start, span.stop, chunk.label or "", chunk.kind or "base")
        for span, chunk in located(cas, uima.NESTED_CHUNK, tokens)
    ]


def write_chunks(cas: Cas, chunks: Sequence[Chunk], tokens: TokenOffsets) -> None:
    placed = uima.place(cas, uima.NESTED_CHUNK, (tokens.offsets(*chunk[:2]) for chunk in chunks))
    for annotation, chunk in zip(placed, chunks, strict=True):
        annotation.label, annotation.kind = chunk.label, chunk.kind
    # INCEpTION's built-in Chunk layer forbids overlap, so it shows the innermost ones alone.
    base = [chunk for chunk in chunks if chunk.kind == "base"]
    placed = uima.place(cas, uima.CHUNK, (tokens.offsets(*chunk[:2]) for chunk in base))
    for annotation, chunk in zip(placed, base, strict=True):
        annotation.chunkValue = chunk.label
