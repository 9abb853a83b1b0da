"""Between EDUs and each token's bracket class, and the repair of Afantenos et al. (2010)."""

from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.spans import edu_parts
from discas.core.values import BOUNDARY_LABELS, Boundary, Edu, Span

Floats: TypeAlias = NDArray[np.float64]
NOTHING: Final = 0
LEFT: Final = 1
RIGHT: Final = 2
BOTH: Final = LEFT | RIGHT
"""A class is its place in BOUNDARY_LABELS: one bit for opening an EDU, one for closing one."""

FLOOR: Final = 1e-6
"""The least probability, so that a layer's hard decisions can still be overruled."""
_DIGITS: Final = 5


def with_edus(documents: Iterable[Document]) -> list[Document]:
    """The documents that boundaries can be learned from."""
    if marked := [document for document in documents if document.edus]:
        return marked
    raise InputError("the corpus has no EDUs to learn from. Train on one that marks them.")


def classes_of(edus: Iterable[Edu], token_count: int) -> list[int]:
    classes = [NOTHING] * token_count
    for edu in edus:
        classes[edu.start] |= LEFT
        classes[edu.stop - 1] |= RIGHT
    return classes


def spans_of(classes: Iterable[int]) -> list[Span]:
    """The EDUs of a well-formed bracketing, outer ones first."""
    spans, opened = [], []
    for token, brackets in enumerate(classes):
        if brackets & LEFT:
            opened.append(token)
        if brackets & RIGHT:
            spans.append(Span(opened.pop(), token + 1))
    return sorted(spans)


def repaired(classes: Sequence[int]) -> list[int]:
    """Open an EDU at each token that lies in none; then, from the right, close one likewise."""
    return _pass(_pass(classes, LEFT, RIGHT)[::-1], RIGHT, LEFT)[::-1]


def _pass(classes: Sequence[int], entering: int, leaving: int) -> list[int]:
    mended, depth = [], 0
    for brackets in classes:
        mended.append(brackets if depth else brackets | entering)
        depth += bool(mended[-1] & entering) - bool(brackets & leaving)
    return mended


def boundary_layer(table: Floats, starts: Floats | None = None) -> list[Boundary]:
    """The layer for each token's probability of the four classes, and of starting a segment."""
    columns = [[BOUNDARY_LABELS[best] for best in table.argmax(axis=1).tolist()]]
    columns += table.round(_DIGITS).T.tolist()
    if starts is not None:
        columns.append(starts.round(_DIGITS).tolist())
    return list(map(Boundary, *columns))


class Decisions(NamedTuple):
    """A Boundary layer as arrays. `starts` is None unless every token has one."""

    classes: list[int]
    table: Floats
    starts: Floats | None

    @classmethod
    def of(cls, document: Document) -> Self:
        if len(document.boundaries) != len(document.tokens):
            raise InputError(
                f"there are {len(document.boundaries)} boundary decisions for "
                f"{len(document.tokens)} tokens. The boundary stage must give one to each token."
            )
        labels, *columns, starts = zip(*document.boundaries, strict=True)
        if unknown := set(labels).difference(BOUNDARY_LABELS):
            raise InputError(
                f"a boundary is labelled {min(map(repr, unknown))}. "
                f"The labels are {', '.join(BOUNDARY_LABELS)}."
            )
        classes = list(map(BOUNDARY_LABELS.index, labels))
        table = np.nan_to_num(np.array(columns, np.float64).T).clip(0, 1)
        # An annotator may give labels alone, as in Boundary("left").
        unscored = table[np.arange(len(classes)), classes] == 0
        table[unscored] = np.eye(len(BOUNDARY_LABELS))[classes][unscored]
        table /= table.sum(axis=1, keepdims=True)
        given = None if None in starts else np.nan_to_num(np.array(starts, np.float64)).clip(0, 1)
        return cls(classes, table, given)

    @property
    def opens(self) -> Floats:
        return self.table[:, LEFT] + self.table[:, BOTH]

    @property
    def closes(self) -> Floats:
        return self.table[:, RIGHT] + self.table[:, BOTH]

    def log_scores(self, threshold: float) -> Floats:
        """Each token's log probability of each class, tilted by the threshold."""
        scores: Floats = np.log(self.table.clip(FLOOR)) + bonus(threshold) * np.array([0, 1, 1, 2])
        return scores

    def edus(self, classes: Sequence[int]) -> list[Edu]:
        """The EDUs of a well-formed bracketing.

        An EDU's confidence is the probability that each of its parts begins and ends as it does,
        with no boundary in between.
        """
        opens, closes = self.opens.clip(0, 1), self.closes.clip(0, 1)
        starts = (opens + np.roll(closes, 1)) / 2 if self.starts is None else self.starts
        unbroken = np.cumsum(np.log((1 - starts).clip(FLOOR)))
        edus = [Edu(*span) for span in spans_of(classes)]
        parts = edu_parts(edus)
        firsts, stops = np.array([part for own in parts for part in own]).T
        lasts, brackets = stops - 1, np.array(classes)
        of_parts = (
            np.where(brackets[firsts] & LEFT, opens[firsts], 1 - opens[firsts])
            * np.where(brackets[lasts] & RIGHT, closes[lasts], 1 - closes[lasts])
            * np.exp(unbroken[lasts] - unbroken[firsts])
        )
        first_parts = np.cumsum([0, *map(len, parts[:-1])])
        confidences = np.multiply.reduceat(of_parts, first_parts).round(4).tolist()
        return [Edu(e.start, e.stop, c) for e, c in zip(edus, confidences, strict=True)]


def bonus(threshold: float) -> float:
    """The log odds that make a boundary of probability `threshold` as good as none."""
    threshold = min(max(threshold, 10 * FLOOR), 1 - 10 * FLOOR)
    return float(np.log((1 - threshold) / threshold))
