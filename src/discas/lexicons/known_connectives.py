"""Fitting a tagger's spans to the connectives that the training data has."""

from collections.abc import Iterable, Sequence, Set
from typing import Final

from discas.core.spans import runs
from discas.core.values import Relation, Span
from discas.lexicons.matching import Text

_MOST_ADDED_TOKENS: Final = 3


def mine_phrases(corpus: Iterable[tuple[Text, Sequence[Relation]]]) -> set[str]:
    """The Explicit connectives, and each part of the discontinuous ones."""
    return {
        text.phrase(part)
        for text, relations in corpus
        for relation in relations
        if relation.type == "Explicit"
        for part in runs(relation.connective)
    }


def nearest_known(text: Text, span: Span, room: Span, phrases: Set[str]) -> Span | None:
    """The known phrase within `room` that is most like the span, if they share half their tokens.

    A tagger that decides token by token finds "no" of "no matter", or adds "to" to "in addition".
    """

    def likeness(other: Span) -> float:
        shared = min(span.stop, other.stop) - max(span.start, other.start)
        return shared / (max(span.stop, other.stop) - min(span.start, other.start))

    if text.phrase(span) in phrases:
        return span
    edges = range(
        max(span.start - _MOST_ADDED_TOKENS, room.start),
        min(span.stop + _MOST_ADDED_TOKENS, room.stop) + 1,
    )
    longest = max((phrase.count(" ") + 1 for phrase in phrases), default=0)
    known = (
        other
        for start in edges
        for stop in range(start + 1, min(start + longest, edges[-1]) + 1)
        if likeness(other := Span(start, stop)) >= 0.5
        and text.sentence_of[start] == text.sentence_of[stop - 1]
        and text.phrase(other) in phrases
    )
    return max(known, key=likeness, default=None)
