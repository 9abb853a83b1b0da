"""Examples as hashed features, and the vocabulary that makes a matrix of them."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Final, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, hstack

Keys: TypeAlias = NDArray[np.uint32]
ABSENT: Final = 0
"""The key of a feature that an example lacks."""


def name_key(name: str) -> int:
    """A string's key, which is the same in every process and release."""
    return zlib.crc32(name.encode(errors="surrogatepass"), 1) or 1


def name_keys(names: Sequence[str]) -> Keys:
    known = {name: name_key(name) for name in set(names)}
    return np.fromiter(map(known.__getitem__, names), np.uint32, len(names))


def joint_keys(template: str, *columns: NDArray[Any]) -> Keys:
    """One feature for each position: the conjunction of the columns' keys or small integers."""
    keys = np.full(np.shape(columns[0]), name_key(template), np.uint32)
    for column in columns:
        keys ^= column.astype(np.uint32, copy=False)
        keys *= np.uint32(0x9E3779B1)
        keys ^= keys >> np.uint32(15)
    return keys


@dataclass(frozen=True)
class Rows:
    """Examples: `sizes[i]` of `keys` belong to example i, as does the row `numbers[i]`."""

    keys: Keys
    sizes: NDArray[np.int64]
    numbers: NDArray[np.float32] | None = None

    def __len__(self) -> int:
        return len(self.sizes)

    @classmethod
    def from_names(
        cls, examples: Iterable[Sequence[str]], numbers: ArrayLike | None = None
    ) -> Self:
        """Examples from the names of their features.

        Args:
            examples: For each, names such as `word=when`.
            numbers: For each, a row of numeric features.
        """
        listed = list(examples)
        keys = name_keys([name for names in listed for name in names])
        return cls(keys, np.array([len(names) for names in listed], np.int64), _floats(numbers))

    @classmethod
    def from_keys(cls, keys: Keys, numbers: ArrayLike | None = None) -> Self:
        """From a table with a row for each example and a column for each template."""
        return cls(keys.ravel(), np.full(len(keys), keys.shape[1], np.int64), _floats(numbers))

    def blocks(self, size: int) -> Iterator["Rows"]:
        edges = np.append(0, np.cumsum(self.sizes))
        for start in range(0, len(self), size):
            stop = min(start + size, len(self))
            numbers = None if self.numbers is None else self.numbers[start:stop]
            yield Rows(self.keys[edges[start] : edges[stop]], self.sizes[start:stop], numbers)

    @classmethod
    def joined(cls, parts: Sequence["Rows"]) -> Self:
        numbers = [part.numbers for part in parts if part.numbers is not None and len(part)]
        return cls(
            np.concatenate([np.empty(0, np.uint32), *(part.keys for part in parts)]),
            np.concatenate([np.empty(0, np.int64), *(part.sizes for part in parts)]),
            np.concatenate(numbers) if numbers else None,
        )


def _floats(numbers: ArrayLike | None) -> NDArray[np.float32] | None:
    return None if numbers is None else np.asarray(numbers, np.float32)


class Vocabulary:
    """The keys that a model knows, in ascending order. A key's place is its column."""

    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        # Keys are evenly spread, so their leading bits say where to look: that is several times
        # faster than a binary search.
        bits = min(len(keys).bit_length() + 2, 24)
        self._shift = np.uint32(32 - bits)
        counts = np.bincount(keys >> self._shift, minlength=1 << bits)
        self._first = (np.cumsum(counts) - counts).astype(np.int32)
        self._padded = np.append(keys, np.uint32(0xFFFFFFFF))

    @classmethod
    def of(cls, rows: Rows, min_count: int = 1, max_size: int | None = None) -> Self:
        """The commonest keys among those seen `min_count` times, or else among all."""
        keys, counts = np.unique(rows.keys[rows.keys != ABSENT], return_counts=True)
        size = int(np.count_nonzero(counts >= min_count)) or len(keys)
        commonest = np.argsort(-counts, kind="stable")[:size][:max_size]
        return cls(np.sort(keys[commonest]))

    def matrix(self, rows: Rows) -> csr_array:
        """A column for each known key, followed by the numbers."""
        places = self._first.take(rows.keys >> self._shift)
        found = self._padded.take(places)
        behind = np.flatnonzero(found < rows.keys)
        while len(behind):
            places[behind] += 1
            found[behind] = self._padded.take(places[behind])
            behind = behind[found[behind] < rows.keys[behind]]
        known = np.flatnonzero((found == rows.keys) & (places < len(self.keys)))
        starts = np.searchsorted(known, np.append(0, np.cumsum(rows.sizes))).astype(np.int32)
        matrix = csr_array(
            (np.ones(len(known), np.float32), places.take(known), starts),
            shape=(len(rows), len(self.keys)),
        )
        if rows.numbers is None:
            return matrix
        return hstack([matrix, csr_array(rows.numbers)], format="csr")
