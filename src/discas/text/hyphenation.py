"""Words that a hyphen breaks at a line's end, and the text without those breaks."""

import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Container
from functools import cache
from itertools import accumulate
from typing import Final

import regex

from discas.core.languages import base_language

_BREAK: Final = regex.compile(
    r"(?<=[\p{L}\p{M}\p{N}])[-‐‑\xad][^\S\r\n]*+(?:\r\n?+|\n)[^\S\r\n]*+(?=[\p{L}\p{N}])"
)
_HALF: Final = r"[\p{L}\p{M}\p{N}]"
_FIRST_HALF: Final = regex.compile(rf"(?r){_HALF}{{1,60}}")
_SECOND_HALF: Final = regex.compile(rf"{_HALF}{{1,60}}")
_WORD: Final = regex.compile(rf"{_HALF}+")
_COMPOUND: Final = regex.compile(rf"(?<!{_HALF})({_HALF}++)(?=[-‐‑]({_HALF}++))")
_DICTIONARIES: Final = frozenset({"en", "fr"})
# "Pre- and post-war" has a hyphen that waits for its word.
_CONJUNCTIONS: Final = frozenset({"and", "or", "nor", "et", "ou"})
_OWN_CONJUNCTIONS: Final = {
    "de": frozenset({"und", "oder", "sowie", "bzw"}),
    "nl": frozenset({"en", "of"}),
}
# Words of the dictionary that are endings after a hyphen, as in col-our or lors-qu'il.
_ENDINGS: Final = frozenset(
    ["able", "ed", "er", "es", "ing", "less", "ly", "ment", "n", "ness", "our", "ours", "qu"]
)


@cache
def dictionary(language: str) -> Container[str]:
    if language not in _DICTIONARIES:
        return frozenset()
    from spellchecker import SpellChecker

    return frozenset(SpellChecker(language=language).word_frequency.keys())


def _key(word: str) -> str:
    return unicodedata.normalize("NFC", word).lower()


def _hyphen_judge(text: str, language: str) -> Callable[[str, str], str]:
    """What stands between two halves when they are on one line: nothing, "-" or "- "."""
    words = {_key(word) for word in set(_WORD.findall(text))}
    compounds = {(_key(first), _key(second)) for first, second in set(_COMPOUND.findall(text))}
    conjunctions = _OWN_CONJUNCTIONS.get(language, _CONJUNCTIONS)

    def between(first: str, second: str) -> str:
        if not (first[-1].isalpha() or unicodedata.combining(first[-1])) or second[0].isdigit():
            return "- " if second in conjunctions else "-"
        if second[0].isupper() and not (first + second).isupper():
            return "-"
        first, second = _key(first), _key(second)
        # The writer's own spelling elsewhere counts for more than the dictionary's.
        if first + second in words:
            return ""
        if (first, second) in compounds:
            return "-"
        known = dictionary(language)
        if first + second in known and len(first) > 1:
            return ""
        if second in conjunctions:
            return "- "
        are_words = first in known and second in known and second not in _ENDINGS
        return "-" if are_words or len(first) == 1 else ""

    return between


class Unbroken:
    """Its `text` has "be-⏎cause" as "because", and "long-⏎term" as "long-term"."""

    def __init__(self, original: str, language: str) -> None:
        cuts = _cuts(original, base_language(language))
        edges = [0, *(edge for cut in cuts for edge in cut), len(original)]
        pieces = [original[begin:end] for begin, end in zip(edges[::2], edges[1::2], strict=True)]
        self.text = "".join(pieces)
        self._original_begins = edges[::2]
        self._begins = [0, *accumulate(map(len, pieces[:-1]))]

    def original_offsets(self, begin: int, end: int) -> tuple[int, int]:
        """Where a stretch of `text` lies in the original."""
        return _moved(begin, end, self._begins, self._original_begins)

    def covered(self, begin: int, end: int) -> str:
        """What has become of a stretch of the original."""
        begin, end = _moved(begin, end, self._original_begins, self._begins)
        return self.text[begin:end]


def _moved(begin: int, end: int, sources: list[int], targets: list[int]) -> tuple[int, int]:
    first, last = bisect_right(sources, begin) - 1, bisect_right(sources, end - 1) - 1
    return begin - sources[first] + targets[first], end - sources[last] + targets[last]


def _cuts(text: str, language: str) -> list[tuple[int, int]]:
    breaks = list(_BREAK.finditer(text))
    if not breaks:
        return []
    between = _hyphen_judge(text, language)
    cuts = []
    for found in breaks:
        begin, end = found.span()
        first, second = _FIRST_HALF.match(text, 0, begin), _SECOND_HALF.match(text, end)
        assert first and second
        kept = "" if text[begin] == "\xad" else between(first[0], second[0])
        if kept != "- ":
            cuts.append((begin + len(kept), end))
    return cuts
