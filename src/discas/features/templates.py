"""Features as conjunctions of named columns, made for many examples at once."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from discas.learners.rows import Keys, name_keys

Columns: TypeAlias = dict[str, NDArray[Any]]
"""For each name, a key or small integer for every example."""


def named_columns(names: Sequence[str], rows: Iterable[Sequence[str]]) -> Columns:
    """From a row of strings for each example."""
    keys = name_keys(list(chain.from_iterable(rows))).reshape(-1, len(names))
    return dict(zip(names, keys.T, strict=True))


def magnitude(counts: NDArray[Any]) -> NDArray[np.intp]:
    """The number of binary digits: counts in classes that grow wider."""
    return np.asarray(np.frexp(counts)[1], np.intp)


class Templates:
    """The templates of some feature families. `word+tag` is the conjunction of two columns."""

    def __init__(self, by_family: Mapping[str, str], families: Iterable[str]) -> None:
        """Families that `by_family` lacks are passed over. Its family `always` is always used."""
        names = {name for f in (*families, "always") for name in by_family.get(f, "").split()}
        # The longest come first, so that those with a column at some place are a prefix.
        templates = sorted(names, key=lambda name: (-name.count("+"), name))
        parts = [template.split("+") for template in templates]
        self._columns = sorted({column for columns in parts for column in columns})
        self._multipliers = name_keys(self._columns)[:, None] | np.uint32(1)
        self._offsets = name_keys(templates)[:, None]
        self._places = [
            np.array([self._columns.index(part[place]) for part in parts if place < len(part)])
            for place in range(len(parts[0]))
        ]

    def keys(self, columns: Columns) -> Keys:
        """A row for each example and a column for each template.

        A key is the sum of the template's columns, each times its own odd number.
        """
        values = [columns[name] for name in self._columns]
        terms = np.concatenate(values, dtype=np.uint32, casting="unsafe").reshape(
            len(values), len(values[0])
        )
        terms *= self._multipliers
        keys: Keys = terms[self._places[0]]
        keys += self._offsets
        for place in self._places[1:]:
            keys[: len(place)] += terms[place]
        return keys.T
