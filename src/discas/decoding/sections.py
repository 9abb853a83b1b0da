"""A document's headings as a constraint on its tree: each section is a subtree, nested by level."""

from bisect import bisect_left
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from discas.core.document import Document


class Sections(NamedTuple):
    depths: NDArray[np.int64]
    """For the break before each segment, how many sections, headings and bodies it lies inside."""
    headings: frozenset[tuple[int, int]]
    """The first segment of each heading that has a body, and the first of that body."""

    @classmethod
    def of(cls, document: Document, starts: NDArray[np.int64]) -> Self | None:
        """None if the document has no headings. `starts` are its segments' first tokens."""
        blocks = [block for block in document.structure if block.kind == "heading"]
        if not blocks:
            return None
        begins = [document.tokens[start].begin for start in starts.tolist()]
        notes = (
            b.begin for b in document.structure if b.kind == "note" and b.begin >= blocks[-1].end
        )
        # The notes at the end belong to the whole text, not to its last section.
        end = bisect_left(begins, next(notes, len(document.text)))
        changes, headings = np.zeros(len(starts) + 2, np.int64), set()
        later: list[tuple[int, int]] = []
        for block in reversed(blocks):
            start, body = bisect_left(begins, block.begin), bisect_left(begins, block.end)
            if start == body:
                continue
            while later and later[-1][0] > block.level:
                later.pop()
            stop = later[-1][1] if later else end
            later.append((block.level, start))
            for first, last in (start, stop), (start, body), (body, stop):
                if first < last:
                    changes[first + 1] += 1
                    changes[last] -= 1
            if body < stop:
                headings.add((start, body))
        return cls(changes.cumsum()[:-1], frozenset(headings))
