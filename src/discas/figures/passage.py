"""A passage as a figure: EDUs in brackets, connectives underlined, and the relations below."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Final

from discas.core.document import Document
from discas.core.values import Relation, Span
from discas.figures.sheet import ACCENT, QUIET, Sheet, Style
from discas.figures.typesetting import Run, lines_within, write_line
from discas.views import cards, wording
from discas.views.direction import Direction
from discas.views.lines import lines_of

_LEADING: Final = 16
_NOTE_LEADING: Final = 11.5
_INDENT: Final = 14
_BRACKET: Final = Style(11, QUIET)
_NUMBER: Final = Style(7, ACCENT, is_bold=True, rise=4)
_NOTE: Final = Style(8.5)
# As the PDTB's papers print them, so that colour only adds to it.
_ARG1: Final = Style(is_italic=True, fill="#dcebff")
_ARG2: Final = Style(is_bold=True, fill="#ffeccb")
_CONNECTIVE: Final = Style(colour=ACCENT, is_underlined=True)


def draw_passage(
    sheet: Sheet, document: Document, sentences: Sequence[Span], relations: Sequence[Relation]
) -> float:
    """Returns its height. The arguments of a single relation are marked in the text itself."""
    direction, y = Direction(document), 0.0
    is_single = len(relations) == 1 and all(
        sentences[0].start <= token < sentences[-1].stop
        for token in (*relations[0].arg1, *relations[0].arg2)
    )
    marks = _Marks(document, relations, is_single)
    for line in lines_of(document, sentences, direction):
        sheet.is_mirrored = line.direction == "rtl"
        speaker = [Run(f"{line.speaker}: ", Style(8.5, QUIET, True))] if line.speaker else []
        for own in lines_within(sheet, [*speaker, *marks.runs(line.span)], sheet.width):
            write_line(sheet, 0, y + 11, own)
            y += _LEADING
    sheet.is_mirrored = False
    y += 5 if relations else 0
    for number, relation in enumerate(relations, 1):
        indent = 0 if is_single else _INDENT
        if not is_single:
            sheet.write(0, y + 9, str(number), _NOTE._replace(colour=ACCENT, is_bold=True))
        for entry in _entries(document, direction, relation, is_single):
            for own in lines_within(sheet, entry, sheet.width - indent):
                write_line(sheet, indent, y + 9, own)
                y += _NOTE_LEADING
        y += 2
    return y


class _Marks:
    def __init__(self, document: Document, relations: Sequence[Relation], is_single: bool) -> None:
        self._document = document
        self._styles: dict[int, Style] = {}
        self._before: dict[int, list[Run]] = defaultdict(list)
        self._after: dict[int, list[Run]] = defaultdict(list)
        for edu in document.edus:
            self._before[edu.start].append(Run("[", _BRACKET, holds_next=True))
        for number, relation in enumerate(relations, 1):
            if is_single:
                self._styles |= dict.fromkeys(relation.arg1, _ARG1)
                self._styles |= dict.fromkeys(relation.arg2, _ARG2)
            else:
                self._before[relation.anchor].append(Run(f"{number} ", _NUMBER, True))
            self._styles |= dict.fromkeys(relation.connective, _CONNECTIVE)
        for edu in document.edus:
            self._after[edu.stop - 1].append(Run("]", _BRACKET))

    def runs(self, span: Span) -> Iterator[Run]:
        tokens, plain = self._document.tokens, Style()
        for at in range(*span):
            style = self._styles.get(at, plain)
            if at > span.start and tokens[at - 1].end < tokens[at].begin:
                gap = wording.one_line(self._document.text[tokens[at - 1].end : tokens[at].begin])
                yield Run(gap, style if self._styles.get(at - 1) == style else plain)
            yield from self._before.get(at, ())
            yield Run(wording.one_line(tokens[at].form), style)
            yield from self._after.get(at, ())


def _entries(
    document: Document, direction: Direction, relation: Relation, is_single: bool
) -> Iterator[list[Run]]:
    [about] = filter(None, cards.card(document, direction, [relation]).versions)
    space, size = Run(" ", _NOTE), _NOTE.size
    kind = Run(", ".join(filter(None, (about.type, about.sense))), _NOTE)
    heading = [Run(about.connective, _CONNECTIVE._replace(size=size)), space, kind]
    arguments = [("Arg1", _ARG1, about.arg1), ("Arg2", _ARG2, about.arg2)]
    for name, style, quotation in arguments if is_single else ():
        if quotation.stretches:
            heading += [Run(" · ", _NOTE), Run(name, style._replace(size=size))]
    yield heading
    for name, _, quotation in () if is_single else arguments:
        words = (text if kind == "words" else "…" for kind, text in quotation.stretches)
        if quoted := wording.one_line(" ".join(words)):
            yield [Run(f"{name}: ", _NOTE._replace(colour=QUIET)), Run(quoted, _NOTE)]
