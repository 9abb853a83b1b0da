"""Naming what a document has and a format cannot hold, and keeping text from being lost."""

import re
from collections.abc import Callable, Set
from typing import Final, Literal

from discas.core.document import Document
from discas.core.layers.built_in import BASIC
from discas.core.reader_writer import EVERY_LAYER, OTHER_TYPES

Content = Literal[
    "tokens",
    "sentences",
    "lemmas",
    "universal tags and features",
    "part-of-speech tags",
    "dependencies",
    "the words of multiword tokens",
    "constituency trees",
    "EDUs",
    "EDU labels",
    "relations",
    "implicit connectives",
    "confidences",
]

_BREAK = re.compile(r"[\t\n-\r\x1c-\x1e\x85\u2028\u2029]")
_PRESENT: Final[dict[Content, Callable[[Document], object]]] = {
    "tokens": lambda d: d.tokens,
    "sentences": lambda d: d.sentences,
    "lemmas": lambda d: d.has("Token:lemma"),
    "part-of-speech tags": lambda d: d.has("Token:pos"),
    "universal tags and features": lambda d: any(t.upos or t.feats for t in d.tokens),
    "dependencies": lambda d: d.has("Dependency"),
    "the words of multiword tokens": lambda d: any(token.words for token in d.tokens),
    "constituency trees": lambda d: d.constituents,
    "EDUs": lambda d: d.edus,
    "EDU labels": lambda d: any(edu.label for edu in d.edus),
    "relations": lambda d: d.relations,
    "implicit connectives": lambda d: any(r.implicit_connective for r in d.relations),
    "confidences": lambda d: any(each.confidence is not None for each in d.edus + d.relations),
}
CROSSING: Final = "the ends of crossing EDUs"
UNFINISHED: Final = "relations that lack an argument or their connective"
WORD_SYNTAX: Final[tuple[Content, ...]] = (
    "lemmas",
    "part-of-speech tags",
    "dependencies",
    "the words of multiword tokens",
)
SYNTAX: Final[tuple[Content, ...]] = ("tokens", "sentences", *WORD_SYNTAX, "constituency trees")


def lost(document: Document, *unheld: Content) -> list[str]:
    """Those of the things that a format cannot hold which this document has."""
    return [content for content in unheld if _PRESENT[content](document)]


def unheld_layers(document: Document, holds: Set[str]) -> list[str]:
    """What a writer cannot know of, and so cannot name itself; see `Writer.holds`."""
    further = () if EVERY_LAYER in holds else document.layers[len(BASIC) :]
    types = () if OTHER_TYPES in holds else document.other_types
    return [
        *(layer.plural for layer in further if layer.name not in holds and document.get(layer)),
        *(f"the type {name}" for name in types),
    ]


def one_cell(text: str) -> str:
    """Text that stays within one cell of a table with tabs between its columns."""
    return _BREAK.sub(" ", text)


def exact_bytes(text: str) -> bytes:
    """UTF-8 that reads back as this text, even if it starts with a byte order mark."""
    return text.encode("utf-8-sig" if text.startswith("\ufeff") else "utf-8", "replace")
