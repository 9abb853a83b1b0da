"""GUM dev as the inputs that the benchmarks need."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from random import Random

from discas.core.document import Document
from discas.core.tree_shape import links_of, tidied
from discas.core.values import ROOT, Boundary, Relation, Span, Token, TreeNode
from discas.engine.config.components import load_component


def word_count(documents: Sequence[Document]) -> int:
    return sum(len(document.tokens) for document in documents)


def write_texts(documents: Sequence[Document], folder: Path) -> Path:
    folder.mkdir(parents=True)
    for document in documents:
        (folder / f"{document.id}.txt").write_text(document.text, encoding="utf-8")
    return folder


def write_conllu(documents: Sequence[Document], folder: Path, copies: int) -> Path:
    writer = load_component("conllu", "writer").create()
    for document in documents:
        files = writer.render(document.without_discourse()).files
        [content] = [data for name, data in files.items() if name.endswith(".conllu")]
        for copy in range(copies):
            (folder / str(copy)).mkdir(parents=True, exist_ok=True)
            (folder / str(copy) / f"{document.id}.conllu").write_bytes(content)
    return folder


def one_long_document(documents: Sequence[Document], words: int, tree: bool = False) -> Document:
    """The documents end to end with their syntax and gold marks, repeated to about that length."""
    text, tokens, sentences, edus, relations, nodes = "", [], [], [], [], []
    for part in cycle(documents):
        characters, before = len(text), len(tokens)
        if before + len(part.tokens) / 2 > words:
            break
        text += part.text + "\n\n"
        tokens += [
            token._replace(
                begin=token.begin + characters,
                end=token.end + characters,
                head=token.head if token.head in (None, ROOT) else token.head + before,
            )
            for token in part.tokens
        ]
        sentences += [Span(start + before, stop + before) for start, stop in part.sentences]
        edus += [e._replace(start=e.start + before, stop=e.stop + before) for e in part.edus]
        relations += [relation.shifted(before) for relation in part.relations]
        above = len(nodes)
        nodes += [
            TreeNode(start + before, stop + before, parent + above * (parent != ROOT), *labels)
            for start, stop, parent, *labels in part.tree
        ]
    document = Document(text, "long", "en")
    document.tokens, document.sentences = tokens, sentences
    document.edus, document.relations = edus, relations
    document.tree = tidied(nodes) if tree else ()
    document.links = links_of(document.tree, document.edus)
    return document


def as_if_predicted(gold: Document) -> Document:
    """The layers that `en` gives: bare tokens, a decision at each of them, and confidences."""
    random = Random(0).random
    document = Document(gold.text, gold.id, gold.language)
    document.tokens = [Token(*token[:3]) for token in gold.tokens]
    document.sentences = gold.sentences
    # The model is sure of most tokens.
    document.boundaries = [
        Boundary("nothing", *(round(random(), 5) for _ in range(5)))
        if random() < 0.2
        else Boundary(start=0.0)
        for _ in gold.tokens
    ]
    document.edus = [edu._replace(confidence=round(random(), 4)) for edu in gold.edus]
    document.relations = [
        Relation(*relation[:6], *(round(random(), 4) for _ in range(3)))
        for relation in gold.relations
    ]
    document.tree = [node._replace(confidence=round(random(), 4)) for node in gold.tree]
    document.links = links_of(document.tree, document.edus)
    return document
