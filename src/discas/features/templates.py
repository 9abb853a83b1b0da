"""Features as conjunctions of named columns, made for many examples at once."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from discas.learners.rows import Keys, joint_keys, name_keys

Columns: TypeAlias = dict[str, NDArray[Any]]
"""For each name, a key or small integer for every example."""


class Templates:
    """The templates of some feature families. `word+tag` is the conjunction of two columns."""

    def __init__(self, by_family: Mapping[str, str], families: Iterable[str]) -> None:
        templates = sorted({name for family in families for name in by_family[family].split()})
        parts = [template.split("+") for template in templates]
        self._columns = sorted({column for columns in parts for column in columns})
        self._column_keys = name_keys(self._columns)[:, None]
        self._template_keys = name_keys(templates)[:, None]
        self._members = [[self._columns.index(column) for column in columns] for columns in parts]
        widest = max(map(len, parts))
        # Row -1 of the table in `keys` is zero, and pads the shorter templates.
        self._slots = np.array([(members + [-1] * widest)[:widest] for members in self._members]).T

    def keys(self, columns: Columns) -> Keys:
        """A row for each example and a column for each template."""
        values = np.array([columns[name] for name in self._columns]).astype(np.uint32)
        mixed = joint_keys("", values, self._column_keys, values)
        table = np.vstack([mixed, np.zeros_like(mixed[:1])])
        keys: Keys = table[self._slots[0]] + self._template_keys
        for slot in self._slots[1:]:
            keys += table[slot]
        return keys.T
