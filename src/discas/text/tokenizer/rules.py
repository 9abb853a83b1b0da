"""A rule-based tokeniser that follows GUM for English and ANNODIS for French."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Final

import regex

from discas.core.languages import base_language
from discas.core.values import Token
from discas.text.footnotes import SUPERSCRIPT
from discas.text.full_stops import with_own_stops
from discas.text.hyphenation import Unbroken
from discas.text.tokenizer.patterns import OWN_STOPS, token_pattern
from discas.text.tokenizer.unspaced_scripts import unspaced_spans

# In m² and 10³ it is a power.
_MARKED_WORD: Final = regex.compile(
    rf"((?:\p{{L}}\p{{M}}*){{3}}|\d{{4}}){SUPERSCRIPT}+$", regex.REVERSE
)
_LAST_INITIAL: Final = regex.compile(r"\p{Lu}\p{M}*\.\s*$", regex.REVERSE)
_CAPITAL_NEXT: Final = regex.compile(r"\s*+\p{Lu}")
# English cuts cannot, gonna, wanna and gotta.
_FUSED_ENDINGS: Final = ("not", "na", "ta")
_MOST_REMEMBERED: Final = 30_000
_LONGEST_REMEMBERED: Final = 40
_UNTAGGED: Final = tuple(Token._field_defaults.values())

# A token's offsets in its chunk, and its other fields.
_Cut = tuple[int, int, tuple[Any, ...]]


def tokenize(text: str, language: str, layout: bool = False) -> list[Token]:
    """Cut text into tokens. A language without rules of its own gets general ones.

    With `layout`, a word that is hyphenated at a line's end is one token, a URL keeps its
    brackets, and a raised footnote number is a token of its own.
    """
    language = base_language(language)
    cutter = _cutter(language, layout)
    if layout:
        unbroken = Unbroken(text, language)
        # The line breaks that are left separate words, even after a hyphen.
        tokens = cutter.tokens(unbroken.text.replace("\n", " "))
        if len(unbroken.text) < len(text):
            offsets = (unbroken.original_offsets(token.begin, token.end) for token in tokens)
            tokens = [Token(begin, end, text[begin:end]) for begin, end in offsets]
    else:
        tokens = cutter.tokens(text)
    return tokens if language in OWN_STOPS else with_own_stops(tokens, text, language)


class _Cutter:
    """Cuts the chunks between spaces. Most have come before, and are only looked up."""

    def __init__(self, language: str, layout: bool) -> None:
        self._language, self._layout = language, layout
        self._pattern = token_pattern(language, layout)
        self._known: dict[str, list[_Cut]] = {}

    def tokens(self, text: str) -> list[Token]:
        tokens: list[Token] = []
        # This loop runs once a word, and Token() would double its time.
        add, new, known, at = tokens.append, tuple.__new__, self._known.get, 0
        for chunk in text.split(" "):
            cuts = known(chunk)
            if cuts is None:
                cuts = self._cut(chunk, text, at)
            for begin, end, fields in cuts:
                add(new(Token, (at + begin, at + end) + fields))  # noqa: RUF005
            at += len(chunk) + 1
        return tokens

    def _cut(self, chunk: str, text: str, at: int) -> list[_Cut]:
        if chunk.isascii() and chunk.isalpha() and not chunk.lower().endswith(_FUSED_ENDINGS):
            cuts = [(0, len(chunk), (chunk, *_UNTAGGED))]
        elif self._language in OWN_STOPS and "." in chunk and _LAST_INITIAL.match(chunk):
            # Only an initial depends on what follows its chunk.
            capital = _CAPITAL_NEXT.match(text, at + len(chunk))
            return self._matched(chunk + " A")[:-1] if capital else self._matched(chunk)
        else:
            cuts = self._matched(chunk)
        if len(chunk) <= _LONGEST_REMEMBERED:
            if len(self._known) >= _MOST_REMEMBERED:
                self._known.clear()
            self._known[chunk] = cuts
        return cuts

    def _matched(self, chunk: str) -> list[_Cut]:
        return [(begin, end, (chunk[begin:end], *_UNTAGGED)) for begin, end in self._spans(chunk)]

    def _spans(self, chunk: str) -> Iterator[tuple[int, int]]:
        at = 0
        if self._language not in OWN_STOPS:
            for begin, end in unspaced_spans(chunk, self._language):
                yield from self._spaced_spans(chunk, at, begin) if at < begin else ()
                yield begin, end
                at = end
        yield from self._spaced_spans(chunk, at, len(chunk))

    def _spaced_spans(self, chunk: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
        for word in self._pattern.finditer(chunk, start, stop):
            begin, end = word.span()
            if self._layout and not word[0].isascii() and (marked := _MARKED_WORD.match(word[0])):
                yield begin, begin + marked.end(1)
                begin += marked.end(1)
            yield begin, end


_cutter: Final = lru_cache(maxsize=8)(_Cutter)
