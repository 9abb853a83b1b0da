"""What the text and HTML views share: safe text, lines and descriptions of relations."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Final

from discas.core.document import Document
from discas.core.spans import runs
from discas.core.tree_shape import leaves_of
from discas.core.values import Analysis, Edu, Relation, Signal, Span, Token
from discas.system.terminal_text import printable

GAP: Final = " … "
_SPACE: Final = re.compile(r"\s+")
_BETWEEN_DIRECTION_MARKS: Final = re.compile(r"[^\u202a-\u202e\u2066-\u2069]+")
_LIKE_A_GAP: Final = re.compile(r"(?<!\S)…(?!\S)")


def one_line(text: str) -> str:
    """Text with single spaces, and with whatever a terminal would obey spelt out."""
    return printable(_SPACE.sub(" ", text))


def on_page(text: str) -> str:
    """As `one_line`, but with its direction marks, which a browser confines to their block."""
    return _BETWEEN_DIRECTION_MARKS.sub(lambda stretch: one_line(stretch[0]), text)


def joined(document: Document, spans: Iterable[Span]) -> str:
    """The words of some spans, with an ellipsis at each gap. One in the text is escaped."""
    parts = (one_line(document.covered_text(*span)) for span in spans)
    return GAP.join(_LIKE_A_GAP.sub(r"\\…", part) for part in parts)


def quote(document: Document, indices: Sequence[int]) -> str:
    return joined(document, runs(indices))


def word_count(tokens: Iterable[Token]) -> int:
    return sum(any(map(str.isalnum, token.form)) for token in tokens)


def connective_label(document: Document, relation: Relation) -> str:
    """The connective, or in brackets the one that is implied."""
    if relation.connective or not relation.implicit_connective:
        return quote(document, relation.connective)
    return f"({one_line(relation.implicit_connective)})"


def sense_label(relation: Relation) -> str:
    """The senses, unless they only repeat the type, as with EntRel."""
    return one_line(", ".join(sense for sense in relation.senses if sense != relation.type))


def signal_kind(signal: Signal) -> str:
    """Its type, and its subtype unless that only repeats it."""
    return one_line(": ".join(dict.fromkeys(filter(None, signal[:2]))).replace("_", " "))


def segment_numbers(document: Document) -> Callable[[Span], str]:
    """What names a span of the tree by its segments, counted from 1."""
    tree = document.tree
    starts = [tree[leaf].start for leaf in leaves_of(tree)]

    def numbers(span: Span) -> str:
        first, last = bisect_left(starts, span.start) + 1, bisect_left(starts, span.stop)
        return str(first) if first == last else f"{first}–{last}"

    return numbers


def confidence_label(confidence: float | None) -> str:
    return "" if confidence is None else f"{confidence:.2f}"


def analysis_label(analysis: Analysis) -> str:
    version, pipeline, fingerprint, _ = analysis
    return one_line(f"{pipeline} (discas {version}, fingerprint {fingerprint})")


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
