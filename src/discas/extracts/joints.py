"""How strongly a text holds together before each of its tokens."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Final

from discas.core.document import Document
from discas.core.spans import flat_segments, paragraph_starts
from discas.core.worded_tree import Wording
from discas.text.claims import sentence_starts

# A severed relation costs about 1. Each of the first three outweighs all that follow it.
_INSIDE_WORD: Final = 1e10
_INSIDE_SEGMENT: Final = 1e8
_INSIDE_SENTENCE: Final = 1e5
_CONDITION_OR_REASON: Final = 10.0
_INSIDE_PARAGRAPH: Final = 2.0
# A relation that is not wholly right, as its confidence asks, often still joins the right parts.
_LEAST_WEIGHT: Final = 0.3
_GROUNDS: Final = ("cause", "causal", "reason", "result", "condition", "conting", "explanation")


def joint_strengths(document: Document) -> list[float]:
    """For each token, the cost of starting a chunk there."""
    tokens = document.tokens
    changes = [0.0] * (len(tokens) + 1)
    for one, other, weight in _bonds(document):
        changes[min(one, other) + 1] += weight
        changes[max(one, other) + 1] -= weight
    paragraphs = set(paragraph_starts(document.text, tokens))
    sentences = set(sentence_starts(Wording.of(document)))
    segments = {segment.start for segment in flat_segments(document.edus, len(tokens))}
    strengths = list(accumulate(changes[:-1]))
    for index in range(1, len(tokens)):
        if index in sentences or index in paragraphs:
            strengths[index] += _INSIDE_PARAGRAPH * (index not in paragraphs)
        elif index in segments:
            strengths[index] += _INSIDE_SENTENCE
        else:
            is_spaced = tokens[index - 1].end < tokens[index].begin
            strengths[index] += _INSIDE_SEGMENT if is_spaced else _INSIDE_WORD
    return strengths


def _bonds(document: Document) -> Iterator[tuple[int, int, float]]:
    """Pairs of tokens that belong in one chunk, and how much that matters."""
    edus = document.edus
    for link in document.links:
        weight = _weight(link.relation, link.confidence)
        yield edus[link.head].start, edus[link.dependent].start, weight
    for relation in document.relations:
        if relation.arg1 and relation.arg2:
            ends = relation.arg1[0], relation.arg1[-1], relation.arg2[0], relation.arg2[-1]
            sense = relation.senses[0] if relation.senses else ""
            yield min(ends), max(ends), _weight(sense, relation.confidence)


def _weight(label: str, confidence: float | None) -> float:
    is_ground = any(name in label.lower() for name in _GROUNDS)
    weight = _LEAST_WEIGHT + (1.0 if confidence is None else confidence)
    return weight * (_CONDITION_OR_REASON if is_ground else 1)
