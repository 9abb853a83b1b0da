"""Extractive summaries that never change what the text claims."""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import log2
from typing import Final

import regex

from discas.core.document import Document
from discas.core.languages import UNSPACED, base_language
from discas.core.tree_shape import edu_owners, leaves_of
from discas.core.values import Block, Span
from discas.core.worded_tree import Wording
from discas.extracts.sizes import WordCounter, check_analysed, check_budget
from discas.text.claims import Claim, claims_of, with_needs
from discas.trees import satellite_depths

_FULL_STOP: Final = regex.compile(r"(?r)[.!?…。！？]+$")
_PUNCTUATED: Final = regex.compile(r"(?r)[\p{P}]$")
_LATENESS: Final = 1.0
"""The levels of satellites by which a sentence sinks for being twice as far into the text."""
_LEAST_WORDS: Final = 4
"""A shorter sentence, such as "Thanks.", says little without its neighbours."""


def summary(document: Document, words: int = 100) -> str:
    """The most central parts of a text that fit a budget, in their order, as readable sentences.

    A claim comes with its conditions, restrictions, denials and sources, or is left out.

    Args:
        document: An analysed document with an RST tree, or with links between its EDUs.
        words: The most words that the summary may have.

    Returns:
        The summary. It is empty if no claim fits the budget whole.

    Raises:
        InputError: The document has neither a tree nor links.
    """
    check_budget(words)
    check_analysed(document, "a summary", "an RST tree or links between EDUs", "Tree", "Link")
    if not document.tokens:
        return ""
    claims = claims_of(Wording.of(document))
    writer = _Writer(document, claims)
    sizes = list(map(writer.size, claims))
    if sum(sizes) <= words:
        return writer.text(set(range(len(claims))))
    chosen: set[int] = set()
    left = words
    for is_slight, _, first in sorted(_ranks(document, claims, sizes)):
        if is_slight and chosen:
            break
        group, size = [], 0
        for index in with_needs(claims, first, chosen):
            group.append(index)
            if (size := size + sizes[index]) > left:
                break
        else:
            chosen.update(group)
            left -= size
    return writer.text(chosen)


def _ranks(
    document: Document, claims: Sequence[Claim], sizes: Sequence[int]
) -> Iterator[tuple[bool, float, int]]:
    """For each claim: whether it is a mere filler, how far from central it is, and its index."""
    depths = _tree_depths(document) if document.tree else _link_depths(document)
    margins = _Blocks(block for block in document.structure if block.kind in ("heading", "note"))
    ends = {claim.sentence: 0 for claim in claims}
    for claim in claims:
        ends[claim.sentence] = max(ends[claim.sentence], claim.segments[-1].stop)
    # Captions and bylines have no full stop. Nor has a plain text's title, or any line in some.
    bare = {s for s, end in ends.items() if not _PUNCTUATED.match(document.tokens[end - 1].form)}
    captions = bare - {0} if 2 * len(bare) < len(ends) else set()
    for index, claim in enumerate(claims):
        depth = min(depths.get(segment.start, len(depths)) for segment in claim.segments)
        is_margin = margins.at(document.tokens[claim.segments[0].start].begin) is not None
        rank = depth + _LATENESS * log2(1 + claim.sentence)
        yield is_margin or claim.sentence in captions or sizes[index] < _LEAST_WORDS, rank, index


def _tree_depths(document: Document) -> dict[int, int]:
    tree = document.tree
    depths = satellite_depths(tree)
    return {tree[leaf].start: depths[leaf] for leaf in leaves_of(tree)}


def _link_depths(document: Document) -> dict[int, int]:
    """The number of links from an EDU that depends on none, by each segment's first token."""
    below = defaultdict(list)
    for link in document.links:
        below[link.head].append(link.dependent)
    dependents = {link.dependent for link in document.links}
    depths = {edu: 0 for edu in range(len(document.edus)) if edu not in dependents} or {0: 0}
    waiting = deque(depths)
    while waiting:
        head = waiting.popleft()
        fresh = {edu: depths[head] + 1 for edu in below[head] if edu not in depths}
        depths |= fresh
        waiting += fresh
    return {start: depths[edu] for start, edu in edu_owners(document.edus).items() if edu in depths}


class _Blocks:
    def __init__(self, blocks: Iterable[Block]) -> None:
        self._blocks = list(blocks)
        self._begins = [block.begin for block in self._blocks]

    def at(self, offset: int) -> Block | None:
        index = bisect_right(self._begins, offset) - 1
        return self._blocks[index] if index >= 0 and offset < self._blocks[index].end else None


class _Writer:
    """Puts claims into words. It mends the punctuation around a gap, and names the speakers."""

    def __init__(self, document: Document, claims: Sequence[Claim]) -> None:
        self._document, self._claims = document, claims
        self._count = WordCounter(document)
        self._turns = _Blocks(block for block in document.structure if block.speaker)
        self._headings = _Blocks(block for block in document.structure if block.kind == "heading")
        self._space = "" if base_language(document.language) in UNSPACED else " "

    def size(self, claim: Claim) -> int:
        tokens = self._document.tokens
        runs = _joined(claim.segments)
        size = sum(self._count(tokens[start].begin, tokens[stop - 1].end) for start, stop in runs)
        is_sentence = self._claims[claim.sentence] is claim
        return size + is_sentence * len(self._speaker(runs).split())

    def text(self, chosen: set[int]) -> str:
        whole: dict[int, list[Span]] = defaultdict(list)
        kept: dict[int, list[Span]] = defaultdict(list)
        for index, claim in enumerate(self._claims):
            whole[claim.sentence] += claim.segments
            kept[claim.sentence] += claim.segments * (index in chosen)
        parts: list[str] = []
        last_speaker, last_heading = "", None
        for index, segments in kept.items():
            if not segments:
                continue
            runs = _joined(sorted(segments))
            sentence, speaker = (
                self._sentence(runs, _joined(sorted(whole[index]))[0]),
                self._speaker(runs),
            )
            is_new_turn, last_speaker = speaker != last_speaker, speaker
            if is_new_turn and not sentence.startswith(speaker):
                sentence = f"{speaker}: {sentence}"
            heading = self._headings.at(self._document.tokens[runs[0].start].begin)
            is_new_line, last_heading = is_new_turn or heading != last_heading, heading
            if parts:
                parts.append(
                    self._space if _PUNCTUATED.match(parts[-1]) and not is_new_line else "\n"
                )
            parts.append(sentence)
        return "".join(parts)

    def _speaker(self, runs: Sequence[Span]) -> str:
        turn = self._turns.at(self._document.tokens[runs[-1].stop - 1].begin)
        return turn.speaker if turn else ""

    def _sentence(self, runs: Sequence[Span], whole: Span) -> str:
        parts = [" ".join(self._document.covered_text(*run).split()) for run in runs]
        for at, (before, after) in enumerate(pairwise(runs)):
            # The commas around a clause go with it. Those beside a citation belong to the sentence.
            gap = self._document.covered_text(before.stop, after.start)
            if gap[0] not in "[(":
                parts[at], parts[at + 1] = parts[at].rstrip(", "), parts[at + 1].lstrip(", ")
            elif gap[-1] in ",;":
                parts[at] += gap[-1]
        text = regex.sub(r" (?=[,.])(?!\.\w)", "", " ".join(parts)) if len(parts) > 1 else parts[0]
        if runs[0].start > whole.start and text.split()[0].islower():
            text = text[0].upper() + text[1:]
        if runs[-1].stop < whole.stop:
            ending = _FULL_STOP.match(self._document.covered_text(*whole))
            text = text.rstrip(",; ") + (ending[0] if ending and not _FULL_STOP.match(text) else "")
        return text


def _joined(segments: Iterable[Span]) -> list[Span]:
    runs: list[Span] = []
    for segment in segments:
        start = runs.pop().start if runs and runs[-1].stop == segment.start else segment.start
        runs.append(Span(start, segment.stop))
    return runs
