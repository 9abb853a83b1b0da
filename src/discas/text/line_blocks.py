"""List items, headings and chat turns: the lines that start afresh with no blank line above.

Any other line break may be no more than wrapping, so it counts for nothing.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import Final, NamedTuple

import regex

_LINE: Final = regex.compile(r"([^\r\n\u2028\u2029]*+)(?:\r\n|[\r\n\u2028\u2029]|$)")
_INDENT: Final = regex.compile(r"[\s\ufeff]*")
_ORDINAL: Final = r"(?P<ordinal>\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})"
_TIME: Final = r"(?:\d{1,4}[./-]\d\d?[./-]\d{1,4},?\s)?\d\d?[:h]\d\d(?::\d\d)?(?:\s?[AaPp][Mm])?"
_NAME: Final = r"(?P<name>\p{L}[\w.'’-]{0,30}(?: [\p{Lu}\d][\w.'’-]{0,30}){0,2})"
_CHECKBOX: Final = r"(?:\s+\[[ xX]\])?"
# What may open a line, by kind. The first four kinds do not occur by chance in wrapped prose.
_OPENERS: Final = {
    "bullet": regex.compile(r"[•◦▪▫‣⁃●○■□◆►▶➢➤✓✔☐☑\uf0a7\uf0b7]"),
    "heading": regex.compile(r"#{1,6}(?=\s+[\p{Lu}\d])"),
    "row": regex.compile(r"\|(?=.*\|$)"),
    "message": regex.compile(
        rf"(?:\[{_TIME}\]|\({_TIME}\)|{_TIME}(?:\s-)?)\s+(?:{_NAME}\s?:|<\S{{1,30}}>)(?=\s)"
    ),
    "dash": regex.compile(rf"[-–—*+·]{_CHECKBOX}(?=\s)|-(?=\p{{L}})"),
    "number": regex.compile(
        rf"(?:(?:\d{{1,2}}\.){{0,4}}{_ORDINAL}[.)°]\)?|\({_ORDINAL}\)|\[{_ORDINAL}\]"
        r"|(?:\d{1,2}\.){1,4}(?P<ordinal>\d{1,2})(?=\s+\p{Lu}))(?=\s)"
    ),
    "speaker": regex.compile(
        rf"(?:{_NAME}(?:\s[(\[]{_TIME}[)\]])?\s?:|<(?P<name>\w{{1,30}})>)(?=\s)"
    ),
}
_CERTAIN: Final = frozenset({"bullet", "heading", "row", "message"})
_ROMAN: Final = [
    tens + units
    for tens in ("", "x", "xx")
    for units in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]
_RULE: Final = regex.compile(r"([-=_*~])\1{2,}")
_FINISHED: Final = regex.compile(
    r"(?r)[.!?…](?:\s?[\"'”’»)*]|\[[^\[\]]{1,20}\]|[\d⁰¹²³⁴-⁹]){0,6}(?<!\d\.\d+)$"
)
_UNFINISHED: Final = regex.compile(
    r"(?r)(?:[,;(«“\xad‐‑–—&/-]|\b(?:Mrs?|Ms|Dr|Prof|St|MM?)\.|(?<![\w'’-])(?:a|an|the|of|to|and|or"
    r"|but|with|from|for|by|at|in|as|than|that|because|my|your|his|their|our|its|The|le|la|les|un"
    r"|une|de|du|des|à|au|aux|et|ou|mais|en|dans|par|pour|sur|avec|chez|que|qui|Le|La|Les))$"
)
_CAPITAL: Final = regex.compile(r"[\"'“‘«(\[*_\s]{0,3}[\p{Lu}\d]")
_LONGEST_HEADING: Final = 120
# Where nothing shows the width of the page, lines are taken to have room for this many characters.
_LEAST_WIDTH: Final = 60
_MOST_WIDTH: Final = 140
# Proportional type fits fewer characters on some lines than on others.
_FULL: Final = 0.8


class Block(NamedTuple):
    """`body` is the offset after its marker or speaker's name, and `begin` if it has none."""

    begin: int
    body: int


class _Line(NamedTuple):
    begin: int
    indent: int
    text: str
    kind: str
    opener: "regex.Match[str] | None"

    @property
    def width(self) -> int:
        return self.indent + len(self.text)

    @property
    def is_finished(self) -> bool:
        return bool(_FINISHED.match(self.text))

    @property
    def is_unfinished(self) -> bool:
        return bool(_UNFINISHED.match(self.text))

    @property
    def is_capitalised(self) -> bool:
        return bool(_CAPITAL.match(self.text))

    def has_room_for(self, after: "_Line", width: float) -> bool:
        """Whether the next line's first word would have fitted, so that no wrapping broke it."""
        return self.width + 1 + len(after.text.split(maxsplit=1)[0]) <= _FULL * width


def blocks(text: str) -> Iterator[Block]:
    """Every paragraph, and every list item, heading or turn inside one, and what follows those."""
    paragraphs = [list(lines) for filled, lines in groupby(_lines(text), _is_filled) if filled]
    wrapped = [before.width for lines in paragraphs for before in _wrapped(lines)]
    usual = median(wrapped) if wrapped else None
    for lines in paragraphs:
        longest = max(line.width for line in lines)
        width = math.inf if longest > _MOST_WIDTH else max(longest, usual or _LEAST_WIDTH)
        yield from _blocks_of_paragraph(lines, width)


def _is_filled(line: _Line) -> bool:
    return bool(line.text)


def _lines(text: str) -> Iterator[_Line]:
    for found in _LINE.finditer(text):
        if not found[0]:
            continue  # After the last line.
        indent = len(margin[0]) if (margin := _INDENT.match(found[1])) else 0
        line = found[1][indent:].rstrip()
        openers = ((kind, pattern.match(line)) for kind, pattern in _OPENERS.items())
        kind, opener = next((pair for pair in openers if pair[1]), ("", None))
        yield _Line(found.start() + indent, indent, line, kind, opener)


def _wrapped(lines: Sequence[_Line]) -> list[_Line]:
    """The lines whose sentence plainly goes on in the next."""
    return [
        before
        for before, line in pairwise(lines)
        if not line.kind and (line.text[0].islower() or before.is_unfinished)
    ]


def _blocks_of_paragraph(lines: Sequence[_Line], width: float) -> Iterator[Block]:
    items = _items(lines, width) if any(line.kind for line in lines) else set()
    one_per_line = not items and _is_bare_list(lines)
    first = 0
    for index, line in enumerate(lines):
        if index in items and line.opener:
            yield Block(line.begin, line.begin + line.opener.end())
        elif (
            index == 0 or one_per_line or _starts_afresh(lines, first, index, first in items, width)
        ):
            yield Block(line.begin, line.begin)
        else:
            continue
        first = index


def _is_bare_list(lines: Sequence[_Line]) -> bool:
    """Unpunctuated lines too ragged to be wrapped, such as messages without their senders."""
    longest = max(line.width for line in lines)
    return (
        len(lines) > 2
        and not any(line.is_unfinished or line.text[-1] == "." for line in lines)
        and not any(". " in line.text for line in lines)
        and any(before.has_room_for(line, longest) for before, line in pairwise(lines))
    )


def _starts_afresh(
    lines: Sequence[_Line], first: int, index: int, in_item: bool, width: float
) -> bool:
    """Whether a line without a marker is a heading, or comes after one or after a list."""
    opening, before, line = lines[first], lines[index - 1], lines[index]
    if _RULE.fullmatch(line.text):
        return False
    if opening.kind == "heading" or _RULE.fullmatch(before.text):
        return True
    if before.is_unfinished or not line.is_capitalised:
        return False
    if in_item:
        ended = before.has_room_for(line, width) or (before.is_finished and before.indent > 0)
        return ended and line.indent <= opening.indent
    if first == index - 1 and _is_heading(before, line, width):
        return True
    if index + 1 == len(lines) or not before.is_finished:
        return False
    after = lines[index + 1]
    return bool(_RULE.fullmatch(after.text)) or _is_heading(line, after, width)


def _is_heading(line: _Line, after: _Line, width: float) -> bool:
    return (
        line.is_capitalised
        and after.is_capitalised
        and not (line.is_finished or line.is_unfinished)
        and line.width <= _LONGEST_HEADING
        and line.has_room_for(after, width)
    )


def _items(lines: Sequence[_Line], width: float) -> set[int]:
    """The lines that open with a marker or a speaker, and not with a look-alike."""
    items = {index for index, line in enumerate(lines) if line.kind in _CERTAIN}

    def follows_break(index: int) -> bool:
        before = lines[index - 1]
        return (
            index == 0
            or before.text[-1] == ":"
            or before.is_finished
            or before.has_room_for(lines[index], width)
        )

    for series in _series(lines):
        if len(series) > 1 and (any(map(follows_break, series)) or len(series) > 2):
            items.update(series)
        elif _stands_alone(lines, series[0], width):
            items.add(series[0])
    return items | _turns(
        lines, [i for i, line in enumerate(lines) if line.kind == "speaker"], width
    )


def _stands_alone(lines: Sequence[_Line], index: int, width: float) -> bool:
    before, line = lines[index - 1], lines[index]
    if line.opener and regex.fullmatch(r"\p{Lu}\.", line.opener[0]):
        return False  # An initial.
    return (
        index == 0
        or before.text[-1] == ":"
        or (before.has_room_for(line, width) and not before.is_unfinished)
    )


def _series(lines: Sequence[_Line]) -> list[list[int]]:
    """Lines with the same dash, and lines whose numbers or letters count up."""
    series: list[list[int]] = []
    awaited: dict[tuple[str, str], list[int]] = {}
    for index, line in enumerate(lines):
        if line.opener is None or line.kind not in ("dash", "number"):
            continue
        if line.kind == "dash":
            shape, ordinal, successors = line.text[0], "", [""]
        else:
            (begin, end), marker = line.opener.span("ordinal"), line.opener[0]
            shape, ordinal = f"{marker[:begin]} {marker[end:]}", marker[begin:end]
            successors = _successors(ordinal)
        own = awaited.pop((shape, ordinal), [])
        if not own:
            series.append(own)
        own.append(index)
        awaited.update({(shape, successor): own for successor in successors})
    return series


def _successors(ordinal: str) -> list[str]:
    if ordinal.isdecimal():
        # Markdown lets every item be number 1.
        return [str(int(ordinal) + 1), *(["1"] if ordinal == "1" else [])]
    following = [chr(ord(ordinal) + 1)] if len(ordinal) == 1 else []
    if ordinal.lower() in _ROMAN[:-1]:
        roman = _ROMAN[_ROMAN.index(ordinal.lower()) + 1]
        following.append(roman.upper() if ordinal.isupper() else roman)
    return following


def _turns(lines: Sequence[_Line], labelled: Sequence[int], width: float) -> set[int]:
    if len(labelled) < 2:
        return set()
    if 3 * len(labelled) > 2 * len(lines):
        return set(labelled)
    names = {index: opener["name"] for index in labelled if (opener := lines[index].opener)}
    counts = Counter(names.values())
    return {
        index
        for index, name in names.items()
        if index == 0
        or (lines[index - 1].is_finished and name[0].isupper())
        or lines[index - 1].has_room_for(lines[index], width)
        or (counts[name] > 1 and 0 in names)
    }
