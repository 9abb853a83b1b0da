"""What the text and HTML views share: safe text, lines and descriptions of relations."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Final

from discas.core.document import Document
from discas.core.layers import Edu, Relation, Span
from discas.core.printable import printable
from discas.core.spans import runs

GAP: Final = " … "
_SPACE: Final = re.compile(r"\s+")


def one_line(text: str) -> str:
    """Text with single spaces, and with whatever a terminal would obey spelt out."""
    return printable(_SPACE.sub(" ", text))


def quote(document: Document, indices: Sequence[int]) -> str:
    """The words of a connective or argument, with an ellipsis at each gap."""
    return GAP.join(one_line(document.covered_text(*span)) for span in runs(indices))


def connective_label(document: Document, relation: Relation) -> str:
    """The connective, or in brackets the one that is implied."""
    if relation.connective or not relation.implicit_connective:
        return quote(document, relation.connective)
    return f"({one_line(relation.implicit_connective)})"


def sense_label(relation: Relation) -> str:
    """The senses, unless they only repeat the type, as with EntRel."""
    return one_line(", ".join(sense for sense in relation.senses if sense != relation.type))


def confidence_label(confidence: float | None) -> str:
    return "" if confidence is None else f"{confidence:.2f}"


def lines(document: Document, edus: Iterable[Edu]) -> list[Span]:
    """The document cut at each sentence edge that no EDU crosses."""
    count = len(document.tokens)
    change = [0] * (count + 2)
    for edu in edus:
        change[edu.start + 1] += 1
        change[edu.stop] -= 1
    crossed = list(accumulate(change))
    edges = {0, count}.union(*document.sentences)
    return [Span(*pair) for pair in pairwise(sorted(edge for edge in edges if not crossed[edge]))]
