"""EDUs as the rows of a spreadsheet."""

from collections.abc import Iterator
from typing import Final

from discas.core.document import Document
from discas.formats.pdtb.pipe import format_spans
from discas.formats.tables.rows import Row, gapped_text
from discas.text.word_counts import edu_shapes, word_flags

COLUMNS: Final = (
    *("document", "edu", "parent", "depth", "words", "confidence", "label", "text", "spans"),
    *("head", "relation", "link_confidence"),
)


def edu_rows(document: Document) -> Iterator[Row]:
    """All columns but the first. An EDU that depends on several has its first link."""
    tokens = document.tokens
    links = {link.dependent: link for link in reversed(document.links)}
    is_word = word_flags(token.form for token in tokens)
    for index, shape in enumerate(edu_shapes(document.edus, is_word)):
        spans = [(tokens[start].begin, tokens[stop - 1].end) for start, stop in shape.parts]
        link = links.get(index)
        yield [
            *(index, shape.parent, shape.depth, shape.words, shape.edu.confidence, shape.edu.label),
            *(gapped_text(document.text, spans), format_spans(spans)),
            *((link.head, link.relation, link.confidence) if link else (None, "", None)),
        ]
