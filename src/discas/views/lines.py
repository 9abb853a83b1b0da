"""The lines of a page: each one's direction, and what the file's structure makes of it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from discas.core.document import Document
from discas.core.spans import paragraph_starts
from discas.core.values import Block, Span
from discas.views import wording
from discas.views.direction import Direction


class Line(NamedTuple):
    span: Span
    direction: str
    opens_paragraph: bool
    kind: str = ""
    """`heading`, `item` or `note`, if it lies in one."""
    level: int = 0
    opens_block: bool = False
    speaker: str = ""
    """On the first line that is shown of a turn."""


def lines_of(document: Document, spans: Sequence[Span], direction: Direction) -> Iterator[Line]:
    paragraphs = set(paragraph_starts(document.text, document.tokens))
    waiting = sorted(document.structure, key=lambda block: (-block.begin, block.end))
    around: list[Block] = []
    for span in spans:
        first, opened = document.tokens[span.start], []
        while waiting and waiting[-1].begin < first.end:
            opened.append(waiting.pop())
        around = [block for block in around + opened if block.end > first.begin]
        line = Line(span, direction.of(document.covered_text(*span)), span.start in paragraphs)
        for block in around:
            if block.kind != "turn":
                line = line._replace(
                    kind=block.kind, level=block.level, opens_block=block in opened
                )
            elif block in opened:
                line = line._replace(speaker=wording.on_page(block.speaker))
        yield line
