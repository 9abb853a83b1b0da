"""Paragraphs from the lines of a PDF file, which marks none: by spacing, indents and type."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Final

import regex

from discas.formats.documents.pdf_lines import RAISED, Line, leading, usual_size
from discas.formats.documents.pdf_notes import CAPTION, FINISHED
from discas.formats.documents.prose import Paragraph, raised, space_between
from discas.text.hyphenation import Unbroken

_BULLET: Final = regex.compile(r"[•◦▪▫■□●○‣⁃∙➢✓]\s*")
_ITEM: Final = regex.compile(r"(?:\(?(\d{1,3}|[a-z]|[ivx]{2,4})[.)]|[-–*∗·])\s+(?=\S)")
_ROMAN: Final = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii")
_NEIGHBOURS: Final = 4
_LONGEST_ITEM: Final = 60
_LONGEST_FLOAT: Final = 80


def paragraphs(lines: Sequence[Line], language: str, are_notes: bool = False) -> list[Paragraph]:
    spacing, size, numbered = leading(lines), usual_size(lines), _numbered(lines)
    groups: list[list[Line]] = []
    marked: set[Line] = set()
    for index, line in enumerate(lines):
        if not index or line.opens or _starts_paragraph(lines, index, spacing, index in numbered):
            groups.append([])
            marker = _ITEM.match(line.text)
            if _BULLET.match(line.text) or (marker and (index in numbered or not marker[1])):
                marked.add(line)
        groups[-1].append(line)
    groups = _past_captions(groups)
    levels = {} if are_notes else _heading_levels(groups, size)
    found: list[Paragraph] = []
    indents: list[float] = []
    for group in groups:
        first, text = group[0], _joined(group)
        if first in marked and (marker := _BULLET.match(text) or _ITEM.match(text)):
            text = text[marker.end() :]
        if are_notes:
            found.append(Paragraph(text, "note", continues=not first.opens))
        elif first in levels:
            found.append(Paragraph(text, "heading", levels[first]))
        elif first in marked:
            # Another column starts another list.
            indents = [x for x in indents if size < first.left - x < 12 * size] + [first.left]
            found.append(Paragraph(text, "item", len(indents)))
            continue
        elif (mark := RAISED.match(text)) and not regex.match(
            r"\p{Lu}\b(?! \p{Ll})", text[mark.end() :]
        ):
            found.append(Paragraph(text[mark.end() :], "note" if first.is_smaller(size) else ""))
        else:
            found.append(Paragraph(text))
        indents = []
    whole = RAISED.sub(lambda mark: raised(mark[1]), "\0".join(each.text for each in found))
    texts = Unbroken(whole, language).text.replace("\n", " ").split("\0")
    return [each._replace(text=text) for each, text in zip(found, texts, strict=False)]


def _joined(lines: Sequence[Line]) -> str:
    """With a line break left after each hyphen, to be judged by the whole document's words."""
    parts = [lines[0].text]
    for line in lines[1:]:
        end = parts[-1][-2:]
        if len(end) < 2 or end[0] == " " or end[1] not in "-–—/":
            parts.append(space_between(end, line.text))
        elif end[1] == "-" and end[0].isalnum() and line.text[0].isalnum():
            parts.append("\n")
        parts.append(line.text)
    return "".join(parts)


def _numbered(lines: Sequence[Line]) -> set[int]:
    """The lines whose number or letter has its neighbour in a list. "3. Mai" has none."""
    seen: dict[tuple[str, str], list[int]] = defaultdict(list)
    found = set()
    for index, line in enumerate(lines):
        if not (item := _ITEM.match(line.text)) or not (label := item[1]):
            continue
        shape = item[0].replace(label, "").strip()
        if label.isdecimal():
            previous = [str(int(label) - 1)]
        else:
            previous = [chr(ord(label[0]) - 1)] * (len(label) == 1)
            previous += [_ROMAN[_ROMAN.index(label) - 1]] if label in _ROMAN[1:] else []
        for other in (each for name in previous for each in seen[shape, name][-1:]):
            is_heading = line.bold and lines[other].bold
            is_in_list = other in found or lines[other].text.lstrip("(")[0] in "1ai"
            if is_in_list and (index - other < _LONGEST_ITEM or is_heading):
                found |= {other, index}
        seen[shape, label].append(index)
    return found


def _heading_levels(groups: Sequence[list[Line]], size: float) -> dict[Line, int]:
    """Short paragraphs in larger or bolder type, by their first lines. The largest is level 1."""
    lines = [line for group in groups for line in group]
    is_bold_usual = sum(line.bold for line in lines) * 2 > len(lines)
    looks = {}
    for group in groups:
        first, text = group[0], " ".join(line.text for line in group)
        is_bold = all(line.bold for line in group) and not is_bold_usual
        is_sentence = text.endswith((".", ",", ";", "。")) or text[0].islower()
        stands_out = first.size > 1.12 * size or (is_bold and not first.is_smaller(size))
        is_short = len(group) <= 3 and len(text) < 200 and regex.search(r"\p{L}{2}", text)
        if stands_out and is_short and not is_sentence and not CAPTION.match(text):
            looks[first] = round(first.size)
    ranks = sorted(set(looks.values()), reverse=True)
    return {line: min(ranks.index(look) + 1, 6) for line, look in looks.items()}


def _past_captions(groups: list[list[Line]]) -> list[list[Line]]:
    """Lets a sentence run on past a figure or table, which then follows the paragraph."""
    for index, group in enumerate(groups):
        while group and len(group[-1].text) > 20 and not FINISHED.search((last := group[-1]).text):
            width = max(line.right - line.left for line in group[-_NEIGHBOURS:])
            if last.right - last.left < 0.8 * width or CAPTION.match(group[0].text):
                break
            if (rest := _continuation(groups[index + 1 : index + _LONGEST_FLOAT], last)) is None:
                break
            group += rest
            rest.clear()
    return [group for group in groups if group]


def _continuation(following: list[list[Line]], last: Line) -> list[Line] | None:
    has_caption = False
    for group in filter(None, following):
        first = group[0]
        is_as_wide = abs((first.right - first.left) / (last.right - last.left or 1) - 1) < 0.2
        is_text = first.size == last.size and (is_as_wide or FINISHED.search(group[-1].text))
        if first.page > last.page + 2:
            break
        if CAPTION.match(first.text):
            has_caption = True
        elif is_text and has_caption and first.text[0].islower():
            return group
        elif is_text and len(group) > 1 and FINISHED.search(group[-1].text):
            break
    return None


def _column(lines: Sequence[Line], index: int) -> tuple[float, float]:
    """The left and right edges of the lines around one."""
    line = lines[index]
    left, right = line.left, line.right
    start = max(index - _NEIGHBOURS, 0)
    for position, other in enumerate(lines[start : index + _NEIGHBOURS + 1], start):
        if (other.left < left or other.right > right) and other.size == line.size:
            upper, lower = (other, line) if position < index else (line, other)
            if upper.is_above(lower):
                left, right = min(left, other.left), max(right, other.right)
    return left, right


def _starts_paragraph(lines: Sequence[Line], index: int, spacing: float, is_numbered: bool) -> bool:
    before, line = lines[index - 1], lines[index]
    if is_numbered or _BULLET.match(line.text):
        return True
    finished = bool(FINISHED.search(before.text[-16:]))
    below = before.is_above(line)
    step = (before.baseline - line.baseline) / max(line.size, before.size)
    spaced = below and step > spacing + 0.25
    change = abs(before.size - line.size) / line.size
    is_item = bool(_ITEM.match(line.text))
    if not (below or _goes_on_above(lines, index)):
        return True
    if (not below or step > 1.8 * spacing) and _ends_caption(lines, index, spacing):
        return True
    if line.text[0].islower() and not finished and not is_item:
        return change > 0.25
    if spaced or change > 0.08:
        return True
    left, right = _column(lines, index - 1)
    # A line is cut short if the next word would have had room on it.
    first_word = 1 if space_between(before.text, line.text) == "" else len(line.text.split()[0])
    room = right - before.right - (line.right - line.left) * (first_word + 1) / len(line.text)
    if is_item and (finished or room > line.size or _is_in_dashed_list(lines, index)):
        return True
    # Browsers draw bullets as shapes, so that only the indent shows a list.
    is_listed = min(before.left, line.left) - left > 1.5 * line.size
    if is_listed and abs(before.left - line.left) < 1 and room > (right - left) / 2:
        return True
    if before.bold != line.bold and (finished or room > 0):
        return True
    if not finished:
        return room > (right - left) / 2 and line.text[0].isupper() and before.text[-1] != ","
    indent = line.left - (before.left if below else _column(lines, index)[0])
    is_indented = indent > 0.7 * line.size and not (
        _BULLET.match(before.text) or _ITEM.match(before.text)
    )
    return not line.text[0].islower() and (is_indented or room > (right - left) / 10)


def _is_in_dashed_list(lines: Sequence[Line], index: int) -> bool:
    """Whether a neighbour has the same dash, or hangs below this one's text."""
    line = lines[index]
    near = (lines[index - 1], *lines[index + 1 : index + 2])
    return not line.text[0].isalnum() and any(
        each.text[:2] == line.text[:2] or 0.4 < (each.left - line.left) / line.size < 3
        for each in near
    )


def _ends_caption(lines: Sequence[Line], index: int, spacing: float) -> bool:
    """Whether a caption, or a table with one, stands just above the text that goes on here."""
    for position in range(index - 1, max(index - _LONGEST_FLOAT, -1), -1):
        line = lines[position]
        if CAPTION.match(line.text):
            above = lines[position - 1]
            step = (above.baseline - line.baseline) / line.size
            return not (position and above.is_above(line) and step < spacing + 0.25)
        if not lines[position - 1].is_above(line) or _is_in_sentence(lines[position - 1], line):
            return False
    return False


def _is_in_sentence(before: Line, line: Line) -> bool:
    is_close = before.baseline - line.baseline < 2.5 * line.size
    is_wordy = before.text.count(" ") > 5 and sum(map(str.isdigit, before.text)) < 5
    return is_close and is_wordy and line.text[0].islower() and not CAPTION.match(before.text)


def _goes_on_above(lines: Sequence[Line], index: int) -> bool:
    """Whether a new page or column opens with the text, and not with a table or a figure."""
    before = lines[index - 1]
    for line in lines[index : index + _LONGEST_FLOAT]:
        if CAPTION.match(line.text):
            return False
        is_full = abs(line.right - line.left - (before.right - before.left)) < 2 * line.size
        if line.page != lines[index].page or is_full or FINISHED.search(line.text):
            break
    return True
