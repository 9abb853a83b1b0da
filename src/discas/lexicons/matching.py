"""Finding phrases, such as the entries of a lexicon, in a text, however it is tokenised."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Final, NamedTuple

from discas.core.document import Document
from discas.core.spans import runs
from discas.core.values import Span

GAP: Final = " … "
"""What stands between the parts of a discontinuous entry: `either … or`."""
LONGEST_GAP: Final = 60
"""The most tokens between two such parts."""

# Each Chinese character is a piece, as no two tokenisers agree on the words.
_PIECE: Final = re.compile(r"[^\W\u3400-\u9fff]+|\S")
_PLAIN_MARKS: Final = str.maketrans("’‘ʼ“”‐‑", "'''\"\"--")


class Match(NamedTuple):
    entry: str
    indices: tuple[int, ...]


@lru_cache(maxsize=1 << 16)
def spelling(text: str) -> str:
    """Text in lower case with one space around each mark, so that `qu’` and `Qu '` are alike."""
    plain = unicodedata.normalize("NFC", text.lower()).translate(_PLAIN_MARKS)
    return " ".join(_PIECE.findall(plain))


def _spellings(document: Document) -> list[str]:
    return [spelling(token.form) for token in document.tokens]


def spellings(document: Document) -> list[str]:
    """The `spelling` of each token."""
    return document.derived(_spellings, "tokens")


def entry_at(indices: Iterable[int], words: Sequence[str]) -> str:
    """The lexicon entry that some tokens spell; `words` are the document's `spellings`."""
    if isinstance(indices, tuple) and len(indices) < 2:
        return words[indices[0]] if indices else ""
    return GAP.join(" ".join(words[start:stop]) for start, stop in runs(indices))


class Text:
    """The `spelling` of each token, and the sentence that each is in."""

    def __init__(self, words: Sequence[str], sentence_of: Sequence[int]) -> None:
        self.words, self.sentence_of = words, sentence_of

    def sentences(self) -> Iterator[Span]:
        start = 0
        for _, members in groupby(self.sentence_of):
            yield Span(start, start := start + len([*members]))

    def phrase(self, span: Span) -> str:
        return " ".join(self.words[span.start : span.stop])

    def before(self, span: Span, phrase: str) -> Span | None:
        """The nearest earlier place of a phrase in the same sentence."""
        size = phrase.count(" ") + 1
        for start in range(span.start - size - 1, max(span.start - LONGEST_GAP, -1), -1):
            if self.sentence_of[start] != self.sentence_of[span.start]:
                break
            if self.phrase(Span(start, start + size)) == phrase:
                return Span(start, start + size)
        return None


class Lexicon:
    """Entries, each the `spelling` of its parts joined by GAP."""

    def __init__(self, entries: Iterable[str]) -> None:
        self.entries = sorted(set(entries))
        self._by_first_part: dict[str, list[tuple[str, list[str]]]] = {}
        self._parts: set[str] = set()
        for entry in self.entries:
            first, *rest = entry.split(GAP)
            self._by_first_part.setdefault(first, []).append((entry, rest))
            self._parts.update((first, *rest))
        self._prefixes = self._parts | {
            part[: space.start()] for part in self._parts for space in re.finditer(" ", part)
        }

    def find(self, document: Document) -> list[Match]:
        """Every match within a sentence, overlapping ones included, in the order of the text."""
        return self.matches(spellings(document), document.sentences)

    def matches(self, words: Sequence[str], sentences: Iterable[Span]) -> list[Match]:
        matches = []
        for sentence in sentences:
            places = self._places(words, sentence)
            for part, spans in places.items():
                for entry, rest in self._by_first_part.get(part, ()):
                    if all(map(places.__contains__, rest)):
                        later = [places[other] for other in rest]
                        completed = (_completed(span, later) for span in spans)
                        matches += [Match(entry, indices) for indices in completed if indices]
        return sorted(matches, key=lambda match: match.indices)

    def _places(self, words: Sequence[str], sentence: Span) -> dict[str, list[Span]]:
        places = defaultdict(list)
        prefixes = self._prefixes
        for start in [token for token in range(*sentence) if words[token] in prefixes]:
            phrase, stop = words[start], start + 1
            while phrase in prefixes:
                if phrase in self._parts:
                    places[phrase].append(Span(start, stop))
                if stop == sentence.stop:
                    break
                phrase, stop = f"{phrase} {words[stop]}", stop + 1
        return places


def _completed(first: Span, later_parts: Iterable[Sequence[Span]]) -> tuple[int, ...]:
    """The tokens of a first part and of the nearest place of each later one; none if one lacks."""
    indices = tuple(range(*first))
    for places in later_parts:
        stop = indices[-1] + 1
        nearest = bisect_right(places, stop, key=lambda place: place.start)
        if nearest == len(places) or places[nearest].start - stop > LONGEST_GAP:
            return ()
        indices += tuple(range(*places[nearest]))
    return indices


def without_overlaps(best_first: Iterable[Match]) -> Iterator[Match]:
    """The matches that share no token with a better one that was kept."""
    taken: set[int] = set()
    for match in best_first:
        if taken.isdisjoint(match.indices):
            taken.update(match.indices)
            yield match


def longest(matches: Iterable[Match]) -> list[Match]:
    """Of matches that overlap, the longest, and then the earliest."""
    return list(without_overlaps(sorted(matches, key=lambda m: (-len(m.indices), m.indices))))


def lexicon_of(entries: Iterable[Sequence[str]]) -> Lexicon:
    """From entries as people write them, each a list of its parts."""
    return Lexicon(GAP.join(map(spelling, parts)) for parts in entries)
