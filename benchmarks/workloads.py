"""GUM dev as the inputs that the benchmarks need."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

from discas.core.document import Document
from discas.core.layers import ROOT, Span
from discas.engine.loading.components import load_component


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


def one_long_document(documents: Sequence[Document], words: int) -> Document:
    """The documents end to end with their syntax and gold marks, repeated to about that length."""
    text, tokens, sentences, edus, relations = "", [], [], [], []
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
    document = Document(text, "long", "en")
    document.tokens, document.sentences = tokens, sentences
    document.edus, document.relations = edus, relations
    return document
