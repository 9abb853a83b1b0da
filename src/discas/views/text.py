"""The analysis as plain text, for a terminal."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Final

from discas.core.document import Document
from discas.core.values import Relation
from discas.views import wording
from discas.views.tree_text import enhancement_blocks, link_lines, tree_blocks
from discas.views.wrapping import wrapped

_BRACKET: Final = re.compile(r"[\[\]]")


def render_text(document: Document, width: int = 0) -> str:
    """The id, a line for each sentence with its EDUs in brackets, each relation, and the tree."""
    heading = f"# {wording.one_line(document.id)}"
    lines = (line for whole in _bracketed(document) for line in wrapped("", whole, width, "  "))
    blocks = [[heading, *lines]]
    blocks += (list(_relation_lines(document, own, width)) for own in document.relations)
    blocks += tree_blocks(document, width)
    blocks += enhancement_blocks(document, width)
    if document.links and not document.tree:
        blocks.append(link_lines(document, width))
    return "\n\n".join(map("\n".join, blocks)) + "\n"


def _bracketed(document: Document) -> Iterator[str]:
    text, tokens = document.text, document.tokens
    if not tokens and text.strip():
        yield wording.one_line(text.strip())
    opened = Counter(edu.start for edu in document.edus)
    closed = Counter(edu.stop - 1 for edu in document.edus)

    def literal(begin: int, end: int) -> str:
        return _BRACKET.sub(r"\\\g<0>", text[begin:end]) if opened else text[begin:end]

    for start, stop in wording.lines(document, document.edus):
        pieces, done = [], tokens[start].begin
        for index in range(start, stop):
            if index in opened:
                pieces += [literal(done, tokens[index].begin), "[" * opened[index]]
                done = tokens[index].begin
            if index in closed or index == stop - 1:
                pieces += [literal(done, tokens[index].end), "]" * closed[index]]
                done = tokens[index].end
        yield wording.one_line("".join(pieces))


def _relation_lines(document: Document, relation: Relation, width: int) -> Iterator[str]:
    summary = (
        wording.one_line(relation.type),
        wording.sense_label(relation),
        wording.confidence_label(relation.confidence),
    )
    yield "  ".join(filter(None, summary))
    for name, words in (
        ("Conn", wording.connective_label(document, relation)),
        ("Arg1", wording.quote(document, relation.arg1)),
        ("Arg2", wording.quote(document, relation.arg2)),
    ):
        if words:
            yield from wrapped(f"  {name}  ", words, width)
