"""The footnotes of a PDF file, and the marks that point to them."""

from collections.abc import Container, Sequence
from itertools import pairwise
from typing import Final

import regex

from discas.formats.documents.pdf_lines import RAISED, Line, Page
from discas.formats.documents.prose import raised

FINISHED: Final = regex.compile(
    r"(?r)[.!?:…。！？؟।][\s\"'”’»)\]」]*(?:\ue000[^\ue001]*\ue001)?[\"'”’»)]*$"
)
CAPTION: Final = regex.compile(
    r"(?i)(?:fig(?:ure|ura|uur)?|tab(?:le|leau|elle|la|ela|el)?|abb(?:ildung)?|chart|map|box"
    r"|рис(?:унок)?|таблица|图|表)\.? ?(?:\d++(?:\.\d+)*+|[IVX]+\b)(?-i:(?! \p{Ll}|[,;)]|\.$))"
)
_LABEL: Final = regex.compile(
    r"(?|\ue000[\[(]?([^\ue001\])]*)[\])]?\ue001\.?|([*∗†‡]+)|[\[(]?(\d{1,3}|[ivx]{1,5}(?=[ .]))"
    r"(?![.,]?\d)[.)\]]?)\s*"
)
_LEVEL_MARK: Final = regex.compile(r"(?<=[\p{L}\p{P}])([*†‡]+)(?![\p{L}\d])")
_MARK: Final = regex.compile(rf"( ?){RAISED.pattern}")
_AFTER_WORD: Final = regex.compile(r"(?r)(?:\p{L}{3}|\p{Han}|[^\P{P}(\[{/-]|\ue001)$")
_EXPONENT_BASE: Final = regex.compile(r"(?r)(?<![\p{L}\d])(?:[kcdm]?m|ft|\d{1,2}|\p{L})$")


class Notes:
    """Takes the notes from one page after another, and collects them in `lines`."""

    def __init__(self, size: float) -> None:
        self.size = size
        self.lines: list[Line] = []
        self._cited: set[str] = set()
        """The marks on the pages so far that have found no note."""

    def take_from(self, page: Page, remarks: Sequence[Line]) -> list[Line]:
        """Returns the page's other lines. An endnote keeps its mark, as a line's first sign."""
        for line in page.lines:
            for mark in RAISED.finditer(line.text, 1):
                self._cited.update(regex.findall(r"\w+|[*†‡§¶]+", mark[1]))
            if "*" in line.text or not line.text.isascii():
                self._cited.update(_LEVEL_MARK.findall(line.text))
        lines, foot = self._without_full_size_notes(page)
        body: list[Line] = []
        found: set[str] = set()
        for run in self._runs(lines, page):
            is_small = run[0].is_smaller(self.size)
            start = self._first_note(run, lines, page) if is_small else len(run)
            body += run[:start]
            self._add(run[start:], found)
        self._add(foot, found)
        self.lines += [line._replace(text=_unmarked(line.text, ())) for line in remarks]
        return _without_marks(body, found)

    def _runs(self, lines: list[Line], page: Page) -> list[list[Line]]:
        """Stretches of small type and of other type. A column's top starts a new one."""
        runs = [lines[:1]] if lines else []
        for before, line in pairwise(lines):
            rises = line.baseline - before.baseline > (page.top - page.bottom) / 2
            if rises or before.is_smaller(self.size) != line.is_smaller(self.size):
                runs.append([])
            runs[-1].append(line)
        return runs

    def _label(self, line: Line, before: Line | None) -> regex.Match[str] | None:
        """A number is a note's only if it is raised, or if a mark in the text points to it."""
        label = _LABEL.match(line.text)
        if not label or label.end() == len(line.text):
            return None
        runs_on = (
            before is not None
            and not FINISHED.search(before.text)
            and 0 < before.baseline - line.baseline < 1.5 * line.size
            and before.right > line.right - 4 * line.size
        )
        if RAISED.match(line.text):
            return label if label[1] in self._cited or not runs_on else None
        is_text = runs_on and line.text[label.end()].islower()
        is_sign = not label[1].isalnum() and not runs_on and not label[0].startswith("* ")
        return label if is_sign or (label[1] in self._cited and not is_text) else None

    def _first_note(self, run: list[Line], lines: list[Line], page: Page) -> int:
        """Where the notes start in a run of small type: at a label with no body text below it."""
        labels = (self._label(line, before) for before, line in pairwise([None, *run]) if line)
        start = next((index for index, label in enumerate(labels) if label), len(run))
        # The last page's note may run on above this page's first.
        last = self.lines[-1] if self.lines else None
        if start and last and last.page == page.number - 1 and not FINISHED.search(last.text):
            top = min(start, len(run) - 1)
            while top and 0 < run[top - 1].baseline - run[top].baseline < 1.8 * run[top].size:
                top -= 1
            is_low = run[top].baseline < (page.top + page.bottom) / 2
            if is_low and run[top].size == last.size and not run[top].text[0].isupper():
                start = top
        if start == len(run):
            return start
        below = [x for x in lines if not x.is_smaller(self.size) and run[start].is_above(x)]
        # TeX puts a figure below the notes.
        return len(run) if below and not CAPTION.match(below[0].text) else start

    def _without_full_size_notes(self, page: Page) -> tuple[list[Line], list[Line]]:
        """Notes in the text's own type start with a raised mark, after a gap, low on the page."""
        lines = page.lines
        for index, (above, line) in enumerate(pairwise(lines), 1):
            is_low = line.baseline < page.bottom + (page.top - page.bottom) / 3
            is_apart = above.baseline - line.baseline > 1.6 * line.size
            if (
                is_low
                and is_apart
                and not line.is_smaller(self.size)
                and (mark := RAISED.match(line.text))
                and mark[1] in self._cited
                and all(map(line.is_above, lines[index + 1 :]))
            ):
                return lines[:index], lines[index:]
        return lines, []

    def _add(self, lines: list[Line], found: set[str]) -> None:
        are_raised = bool(lines and RAISED.match(lines[0].text))
        for index, line in enumerate(lines):
            label = self._label(line, lines[index - 1] if index else None)
            if label and (RAISED.match(line.text) or not (are_raised and label[1].isalnum())):
                found.add(label[1])
                self._cited.discard(label[1])
                line = line._replace(text=line.text[label.end() :], opens=True)
            self.lines.append(line._replace(text=_unmarked(line.text, ())))


def _without_marks(lines: list[Line], notes: set[str]) -> list[Line]:
    # Where a page has both m² and a note 2, the note's mark is the other raised 2.
    sure = {
        mark[2]
        for line in lines
        for mark in _MARK.finditer(line.text, 1)
        if not _EXPONENT_BASE.search(line.text, 0, mark.start())
    }
    kept = []
    for line in lines:
        text = line.text
        if any(not note.isalnum() for note in notes):
            text = _LEVEL_MARK.sub(lambda mark: "" if mark[1] in notes else mark[1], text)
        if "\ue000" in text:
            opening = RAISED.match(text)
            start = opening.end() if opening else 0
            text = text[:start] + _unmarked(text[start:], notes, sure)
        kept.append(line if text == line.text else line._replace(text=text))
    return [line for line in kept if line.text.strip()]


def _unmarked(text: str, notes: Container[str], sure: Container[str] = ()) -> str:
    """A raised number after a word points to a note or a source. In m², 10³ or ¹⁴C it is text."""

    def shown(mark: regex.Match[str]) -> str:
        space, signs = str(mark[1]), str(mark[2])
        opens_word = text[mark.end() : mark.end() + 1].isalpha()
        if signs in notes:
            is_mark = signs not in sure or not _EXPONENT_BASE.search(text, 0, mark.start())
        else:
            is_mark = bool(
                _AFTER_WORD.search(text, 0, mark.start())
                and not signs.startswith(("-", "−", "+"))
                and not (signs.isalpha() and text[mark.start() - 1].isalpha())
                and not (space and opens_word)
            )
        if is_mark:
            return space if opens_word else ""
        return space + raised(signs)

    return str(_MARK.sub(shown, text)) if "\ue000" in text else text
