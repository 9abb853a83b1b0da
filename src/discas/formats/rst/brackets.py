"""EDUs as brackets in the text: [The bridge, [which is old,] shakes]."""

import re
from collections import Counter
from pathlib import Path

from discas.core.document import Document
from discas.core.errors import InputError
from discas.formats.alignment import CharacterSpan

_MARK = re.compile(r"\\[\[\]\\]|[\[\]]")
_SPECIAL = re.compile(r"[\[\]\\]")
_FIX = r"Write a bracket that belongs to the text as \[ or \]."


def parse_brackets(marked: str, path: Path) -> tuple[str, list[CharacterSpan]]:
    """The text without its brackets, and the span of each pair."""

    def error(message: str, position: int) -> InputError:
        column = position - marked.rfind("\n", 0, position)
        line = marked.count("\n", 0, position) + 1
        return InputError(f"{message.format(column)} {_FIX}", path, line)

    spans = []
    opened: list[tuple[int, int]] = []
    for removed, mark in enumerate(_MARK.finditer(marked)):
        # Each mark is one character longer than what it leaves in the text.
        offset = mark.start() - removed
        if mark[0] == "[":
            opened.append((offset, mark.start()))
        elif mark[0] == "]":
            if not opened:
                raise error("the ] in column {} closes no EDU.", mark.start())
            spans.append((opened.pop()[0], offset))
    if opened:
        raise error("the [ in column {} is never closed.", opened[-1][1])
    return _MARK.sub(lambda mark: mark[0][1:], marked), spans


def format_brackets(document: Document) -> str:
    text, tokens = document.text, document.tokens
    opened = Counter(tokens[edu.start].begin for edu in document.edus)
    closed = Counter(tokens[edu.stop - 1].end for edu in document.edus)
    pieces, position = [], 0
    for edge in sorted({*opened, *closed, len(text)}):
        pieces += [
            _SPECIAL.sub(r"\\\g<0>", text[position:edge]),
            "]" * closed[edge],
            "[" * opened[edge],
        ]
        position = edge
    return "".join(pieces)
