"""Carrying predictions over to the gold tokens, when the two tokenisations differ."""

import unicodedata
from bisect import bisect_left

from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.layers.retokenisation import Move
from discas.core.layers.tokens import TOKENS
from discas.core.values import Span


def _letters(text: str) -> str:
    return unicodedata.normalize("NFD", "".join(text.split()).replace("\ufeff", ""))


def letter_spans(document: Document) -> list[Span]:
    """Each token's place among the text's non-space characters."""
    spans, position, end = [], 0, 0
    for token in document.tokens:
        start = position + len(_letters(document.text[end : token.begin]))
        position, end = start + len(_letters(document.text[token.begin : token.end])), token.end
        spans.append(Span(start, position))
    return spans


def same_tokens(gold: Document, predicted: Document) -> bool:
    return [token.form for token in gold.tokens] == [token.form for token in predicted.tokens]


def align(gold: Document, predicted: Document) -> Document:
    """`predicted` over the gold tokens: a span stands for the gold words that start inside it.

    A span in which no gold word starts comes out empty, and so counts as wrong.
    """
    if same_tokens(gold, predicted):
        return predicted
    _check_same_text(gold, predicted)
    gold_starts = [span.start for span in letter_spans(gold)]
    places = letter_spans(predicted)

    def carry(start: int, stop: int) -> Span:
        first, last = places[start], places[stop - 1]
        return Span(bisect_left(gold_starts, first.start), bisect_left(gold_starts, last.stop))

    aligned = Document(gold.text, predicted.id, predicted.language)
    aligned.tokens = gold.tokens
    layers = [layer for layer in predicted.layers if layer is not TOKENS]
    move = Move(carry, {layer.name: predicted.get(layer) for layer in layers}, aligned)
    for layer in layers:
        if values := move.before[layer.name]:
            aligned.set(layer, layer.moved(values, move))
    aligned.mark_annotated(*predicted.marked_layers)
    return aligned


def _check_same_text(gold: Document, predicted: Document) -> None:
    ours, theirs = _letters(gold.text), _letters(predicted.text)
    if ours != theirs:
        differences = (i for i, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b)
        at = max(0, next(differences, min(len(ours), len(theirs))) - 15)
        raise InputError(
            f"the two versions have different texts ({ours[at : at + 40]!r} against "
            f"{theirs[at : at + 40]!r}, spaces aside). Compare annotations of the same text.",
            gold.id,
        )
