"""A tree that knows its words, without which nobody can tell what a summary may leave out."""

from typing import NamedTuple

from discas.core.document_view import DocumentView
from discas.core.values import Block, Edu, Span, Token, TreeNode


class Wording(NamedTuple):
    """The layers of a document that lie under its tree."""

    text: str
    language: str
    tokens: tuple[Token, ...]
    sentences: tuple[Span, ...]
    edus: tuple[Edu, ...]
    structure: tuple[Block, ...]

    @classmethod
    def of(cls, document: DocumentView) -> "Wording":
        return cls(*(getattr(document, name) for name in cls._fields))


class WordedTree(tuple[TreeNode, ...]):
    """What `document.tree` gives: the nodes, which compare and copy as a plain tuple does."""

    wording: Wording
