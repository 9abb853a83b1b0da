"""The rows of a student's table that stand for a word: itself, its affixes and its shape."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Final

import numpy as np

from discas.neural.encoders.windows import Indices
from discas.neural.passage import Passage

HASHED_ROWS: Final = 16_384
UNKNOWN: Final = HASHED_ROWS
"""The row of a word that is not in the vocabulary. Those that are follow it."""
_PARAGRAPH: Final = UNKNOWN + 1
_FIRST_WORD: Final = _PARAGRAPH + 2
_DIGITS: Final = str.maketrans("123456789", "0" * 9)


def _key(word: str) -> str:
    return word.lstrip().lower().translate(_DIGITS)


def _shape(word: str) -> str:
    """` Xxx0` for ` Apollo1`."""
    kinds = ("X" if c.isupper() else "x" if c.isalpha() else c for c in word.translate(_DIGITS))
    return "".join(kind * min(len([*run]), 2) for kind, run in groupby(kinds))[:6]


def commonest_words(passages: Iterable[Passage], most: int) -> list[str]:
    counts = Counter(_key(word) for passage in passages for word in passage.words)
    return [word for word, count in counts.most_common(most) if count > 1]


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.size = _FIRST_WORD + len(words)
        self._rows = dict(zip(words, range(_FIRST_WORD, self.size), strict=True))
        self._rows_of = lru_cache(1 << 16)(self._described)

    def _described(self, word: str) -> bytes:
        key = _key(word)
        parts = f"<{key[:4]}", f"2{key[-2:]}", f"3{key[-3:]}", f"4{key[-4:]}", f"={_shape(word)}"
        hashed = (zlib.crc32(part.encode(errors="replace")) % HASHED_ROWS for part in parts)
        return np.array([self._rows.get(key, UNKNOWN), *hashed, _PARAGRAPH], np.int64).tobytes()

    def rows(self, passage: Passage) -> Indices:
        """Seven for each token. The first is the word's own."""
        joined = bytearray().join(map(self._rows_of, passage.words))
        rows = np.frombuffer(joined, np.int64).reshape(len(passage), 7)
        rows[:, -1] += passage.paragraph_starts
        return rows
