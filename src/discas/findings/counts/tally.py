"""One group's counts. Of each passage, only its counts and its length are kept."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from math import nan
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import coo_array, csr_array

from discas.findings.corpus.metadata import Category
from discas.findings.corpus.outline import Outline
from discas.findings.counts.intervals import Units
from discas.findings.counts.items import Occurrence

Column: TypeAlias = tuple[str, str]
"""An item and its kind."""


def sentences_in(passage: Outline) -> int:
    begin, end, _ = passage.stretch
    return bisect_left(passage.sentence_begins, end) - bisect_left(passage.sentence_begins, begin)


class Tally:
    """A sparse matrix of passages by columns. All groups share one numbering of the columns."""

    __slots__ = (
        *("_columns", "_counts", "_last", "_numbering", "_starts", "candidates", "documents"),
        *("lengths", "numbers", "sentences", "unit_ids", "values", "words"),
    )

    def __init__(self, values: Sequence[Category], numbering: dict[Column, int]) -> None:
        self.values, self._numbering = values, numbering
        self.documents = self.sentences = 0
        self._last = -1
        self.words, self.unit_ids, self.numbers = array("q"), array("q"), array("d")
        self._starts, self._columns, self._counts = array("q", [0]), array("i"), array("i")
        self.lengths: Counter[Column] = Counter()
        self.candidates: Counter[Column] = Counter()
        """The counts before `--min-confidence`, if there is one."""

    def add(
        self,
        passage: Outline,
        occurrences: Sequence[Occurrence],
        document: int,
        unit: int,
        number: float | None,
    ) -> Counter[Column]:
        """`document` and `unit` are serial numbers, and `number` is the passage's for a trend."""
        counts = Counter([(each.item, each.kind) for each in occurrences])
        for each in occurrences:
            if each.words:
                self.lengths[each.item, each.kind] += each.words
        numbering = self._numbering
        self._columns.extend([numbering.setdefault(column, len(numbering)) for column in counts])
        self._counts.extend(counts.values())
        self._starts.append(len(self._counts))
        self.words.append(passage.words)
        self.unit_ids.append(unit)
        self.numbers.append(nan if number is None else number)
        self.sentences += sentences_in(passage)
        self.documents += document != self._last
        self._last = document
        return counts

    def matrix(self, chooser: Any) -> Any:
        """Passages by items. `chooser` is a matrix of columns by items."""
        cells = np.asarray(self._counts, dtype=np.float64), self._columns, self._starts
        return csr_array(cells, (len(self.words), chooser.shape[0])) @ chooser

    def units(self, chooser: Any) -> Units:
        ids, rows = np.unique(np.asarray(self.unit_ids), return_inverse=True)
        words = np.bincount(rows, np.asarray(self.words)).astype(np.float64)
        cells = self.matrix(chooser).tocoo()
        summed = coo_array((cells.data, (rows[cells.row], cells.col)), (len(ids), cells.shape[1]))
        return Units(ids, words, summed.tocsr())
