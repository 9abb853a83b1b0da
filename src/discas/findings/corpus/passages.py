"""Cutting a document into passages that each have one speaker, section and kind of block."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter
from typing import Final

from discas.core.values import Link
from discas.findings.corpus.outline import Outline, Stretch

PLAIN_BLOCK: Final = "text"
_LONGEST_HEADING: Final = 200
_ANCHOR: Final = attrgetter("anchor")


def checked_sentence(document: Outline) -> tuple[int, int] | None:
    """The characters of the drawn sentence, if this is a document of a sample."""
    begin, end = (document.metadata.get(key) for key in ("check_begin", "check_end"))
    if "sample_of" in document.metadata and isinstance(begin, int) and isinstance(end, int):
        return begin, end
    return None


def within(document: Outline, begin: int, end: int) -> Outline:
    """The words, relations and EDUs that start between two characters, without any links."""
    own = document.stretch
    begin = max(begin, own.begin)
    end = max(begin, min(end, own.end))

    def starting(begins: Sequence[int]) -> slice:
        return slice(bisect_left(begins, begin), bisect_left(begins, end))

    first, last = (bisect_left(document.relations, edge, key=_ANCHOR) for edge in (begin, end))
    edus = starting(document.edu_begins)
    return replace(
        document,
        word_begins=document.word_begins[starting(document.word_begins)],
        relations=document.relations[first:last],
        confidences=document.confidences[first:last],
        edus=document.edus[edus],
        edu_begins=document.edu_begins[edus],
        links=(),
        passage=Stretch(begin, end, own.first_relation + first),
    )


def passages(document: Outline) -> list[Outline]:
    """In the order of the text. Of a sample's document, only the drawn sentence is among them.

    A relation lies where its connective starts, or else its Arg2, and a link at its dependent.
    """
    sentence = checked_sentence(document)
    if not (document.structure or sentence):
        return [document]
    edges = sorted({0, len(document.text)}.union(*(block[:2] for block in document.structure)))
    links: dict[int, list[Link]] = defaultdict(list)
    for link in document.links:
        links[bisect_left(edges, document.edu_begins[link.dependent] + 1) - 1].append(link)
    whole = within(document, *sentence) if sentence else document
    found = [
        replace(within(whole, *span), setting=setting, links=links[number])
        for number, (span, setting) in enumerate(
            zip(pairwise(edges), _settings(document, edges), strict=True)
        )
    ]
    return [each for each in found if each.words or each.relations or each.edus] or [whole]


def _settings(document: Outline, edges: Sequence[int]) -> list[dict[str, str]]:
    """The setting of the text between each two edges."""
    settings = [{"block": PLAIN_BLOCK} for _ in edges[1:]]
    headings = {}
    for block in document.structure:
        first, last = (bisect_left(edges, edge) for edge in block[:2])
        if block.kind == "heading" and settings[first]["block"] != "note":
            end = min(block.end, block.begin + _LONGEST_HEADING)
            headings[first] = block.level or 1, " ".join(document.text[block.begin : end].split())
        for setting in settings[first:last]:
            # A list in a note is still a note.
            if setting["block"] != "note":
                setting["block"] = block.kind
            if block.speaker:
                setting["speaker"] = block.speaker
    above: dict[int, str] = {}
    for number, setting in enumerate(settings):
        if number in headings:
            level, title = headings[number]
            above = {outer: above[outer] for outer in above if outer < level} | {level: title}
        # Notes are gathered at the end of a text, under a heading that is not theirs.
        if above and setting["block"] != "note":
            setting["section"] = above[max(above)]
            setting.update({f"section{level}": title for level, title in above.items()})
    return settings
