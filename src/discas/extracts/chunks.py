"""Cutting a text for retrieval, where it holds together least."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Final, NamedTuple

from discas.core.document import Document
from discas.core.errors import ConfigurationError
from discas.core.spans import flat_segments
from discas.core.values import Block
from discas.core.worded_tree import Wording
from discas.extracts.joints import joint_strengths
from discas.extracts.sizes import WordCounter, check_analysed, check_budget
from discas.text.claims import sentence_starts

_ANOTHER_CHUNK: Final = 0.1
_AFTER_HEADING: Final = 1e4
_INSIDE_TOKEN: Final = 1e12


class Piece(NamedTuple):
    """One chunk of a text.

    Attributes:
        text: The document's text from `begin` to `end`.
        begin: Its first character.
        end: The character after its last.
        headings: The headings of the section that it is in, the outermost first.
    """

    text: str
    begin: int
    end: int
    headings: tuple[str, ...] = ()


def chunks(
    document: Document, words: int = 200, *, measure: Callable[[str], int] | None = None
) -> list[Piece]:
    """Cut a text into chunks of a limited size, so that the fewest relations are severed.

    A heading starts a new chunk, and a sentence is cut only if it is too long for a chunk.

    Args:
        document: An analysed document.
        words: The largest size of a chunk, in words or in the units of `measure`.
        measure: Gives the size of a text, such as its number of tokens for an embedding model.

    Returns:
        The chunks in order. Joined, they are the document's text.

    Raises:
        InputError: The document has not been analysed.
    """
    check_budget(words)
    check_analysed(document, "chunking", "EDUs or relations", "EDU", "Connective")
    if not document.tokens:
        return []
    text, cutter = document.text, _Cutter(document, words, measure)
    return [
        Piece(text[begin:end], begin, end, headings)
        for start, body, stop, headings in _sections(document)
        for begin, end in pairwise(cutter.cuts(start, body, stop))
    ]


def _sections(document: Document) -> Iterator[tuple[int, int, int, tuple[str, ...]]]:
    """Where each section, its body and the next one begin. Stacked headings open one section."""
    text = document.text
    above: list[Block] = []
    start = body = 0

    def titles() -> tuple[str, ...]:
        return tuple(" ".join(text[block.begin : block.end].split()) for block in above)

    for heading in (block for block in document.structure if block.kind == "heading"):
        # Markdown's # may stand before the heading's own words.
        line = text.rfind("\n", body, heading.begin) + 1 or heading.begin
        is_stacked = not text[body:line].strip() and (not above or above[-1].level < heading.level)
        if not is_stacked:
            yield start, body, line, titles()
            start = line
        above = [*(block for block in above if block.level < heading.level), heading]
        body = heading.end
    yield start, body, len(text), titles()


class _Cutter:
    def __init__(
        self, document: Document, limit: int, measure: Callable[[str], int] | None
    ) -> None:
        text, tokens = document.text, document.tokens
        self._limit = limit
        self._size = (lambda b, e: measure(text[b:e])) if measure else WordCounter(document)
        # A tokeniser may add marks of its own to every text.
        self._overhead = self._size(0, 0)
        begins = [token.begin for token in tokens]
        self._strengths = dict(zip(begins, joint_strengths(document), strict=True))
        self._ever_finer: list[Sequence[int]] = [
            [begins[at] for at in sentence_starts(Wording.of(document)) if 0 < at < len(begins)],
            [begins[segment.start] for segment in flat_segments(document.edus, len(tokens))[1:]],
            begins[1:],
            range(len(text)),
        ]

    def cuts(self, start: int, body: int, stop: int) -> list[int]:
        """The edges of a section's chunks, from `start` to `stop`."""
        atoms = list(self._atoms(start, stop, 0))
        edges = [*(begin for begin, _ in atoms), stop]
        costs = [self._strengths.get(edge, _INSIDE_TOKEN) for edge in edges]
        for at in range(1, min(bisect_left(edges, body) + 1, len(edges))):
            costs[at] += _AFTER_HEADING
        sizes = [max(0, size - self._overhead) for _, size in atoms]
        waiting = list(pairwise(_cheapest_cuts(sizes, costs, self._limit - self._overhead)))[::-1]
        cuts = [start]
        while waiting:
            first, last = waiting.pop()
            if last - first == 1 or self._size(edges[first], edges[last]) <= self._limit:
                cuts.append(edges[last])
                continue
            # By the caller's measure, the whole is more than the sum of its parts.
            at = min(range(first + 1, last), key=lambda i: (costs[i], abs(2 * i - first - last)))
            waiting += [(at, last), (first, at)]
        return cuts

    def _atoms(self, begin: int, end: int, fineness: int) -> Iterator[tuple[int, int]]:
        """The begin and the size of each sentence, or of the largest parts of it that fit."""
        if fineness == len(self._ever_finer):
            raise ConfigurationError(
                f"by this measure, a single character is larger than {self._limit}. Raise `words`."
            )
        places = self._ever_finer[fineness]
        inner = places[bisect_left(places, begin + 1) : bisect_left(places, end)]
        for left, right in pairwise([begin, *inner, end]):
            if (size := self._size(left, right)) <= self._limit:
                yield left, size
            else:
                yield from self._atoms(left, right, fineness + 1)


def _cheapest_cuts(sizes: Sequence[int], costs: Sequence[float], limit: int) -> list[int]:
    """The edges between atoms to cut at, so that no chunk is over the limit, in linear time."""
    before = [0, *accumulate(sizes)]
    best, previous = [0.0], [0]
    # The edges at which the last chunk may start, each dearer than the one before it.
    starts = deque([0])
    for edge in range(1, len(before)):
        while before[edge] - before[starts[0]] > limit:
            starts.popleft()
        best.append(best[starts[0]] + costs[edge] + _ANOTHER_CHUNK)
        previous.append(starts[0])
        while starts and best[starts[-1]] >= best[edge]:
            starts.pop()
        starts.append(edge)
    cuts = [len(sizes)]
    while cuts[-1]:
        cuts.append(previous[cuts[-1]])
    return cuts[::-1]
