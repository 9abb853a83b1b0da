"""Tokens and sentences by rule, for formats that lack them or cannot do without them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import pairwise

from discas.core.document import Document
from discas.core.spans import paragraph_starts
from discas.core.values import Token
from discas.formats.alignment import CharacterSpan, TokenFinder
from discas.text.sentences import punctuated_starts, spans_from_starts
from discas.text.tokenizer.rules import tokenize


def add_tokens(document: Document, annotated: Iterable[CharacterSpan]) -> TokenFinder:
    """Tokenise so that no token straddles the edge of an annotated span."""
    text = document.text
    edges = sorted({edge for span in annotated for edge in span})
    tokens = []
    for begin, end, *_ in tokenize(text, document.language):
        inside = edges[bisect_right(edges, begin) : bisect_left(edges, end)]
        pieces = pairwise([begin, *inside, end])
        tokens += [Token(a, b, text[a:b]) for a, b in pieces if not text[a:b].isspace()]
    document.tokens = tokens
    return TokenFinder(tokens)


def in_sentences(document: Document) -> Document:
    """The document, or a copy of it, with tokens that each lie in exactly one sentence."""
    count = len(document.tokens)
    starts = [edge for sentence in document.sentences for edge in sentence]
    if count and starts and tuple(spans_from_starts(starts, count)) == document.sentences:
        return document
    twin = document.copy()
    if not count:
        add_tokens(twin, ())
    starts = starts or punctuated_starts(twin.tokens) + paragraph_starts(twin.text, twin.tokens)
    twin.sentences = spans_from_starts(starts, len(twin.tokens))
    return twin
