"""What the look of a text says about where its sentences and EDUs may start."""

from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

from discas.core.document import Document
from discas.core.languages import base_language
from discas.core.spans import paragraph_starts
from discas.core.values import Relation, Span, Token
from discas.text.footnotes import footnote_marks
from discas.text.line_blocks import blocks
from discas.text.sentences import punctuated_starts

_CLOSING: Final = frozenset(",;:.!?)]}，、；：。！？）】》〉」』")
# These open as well as close, and the spaces around them tell which.
_QUOTES_AND_DOTS: Final = frozenset("\"'”’»›….")
# These open in English and French, and close „this“ and »this«.
_TURNED_QUOTES: Final = frozenset("“‘«‹")
_MAY_CLOSE: Final = "".join(_CLOSING | _QUOTES_AND_DOTS | _TURNED_QUOTES)
_OPENING: Final = frozenset("([{“‘«—–-:„‚¿¡：（「『")


class Layout(NamedTuple):
    """All in token indices."""

    blocks: list[int]
    """Where paragraphs, headings, list items and chat turns start."""
    labelled: frozenset[int]
    """The rest of a list item's marker or a speaker's name, and the first token after it."""
    marks: list[Span]
    """Footnote marks and numbered citations."""
    trailing: frozenset[int]
    """What belongs to the words before it: closing punctuation, and those marks."""
    citations: frozenset[int]
    """Where marks in square brackets start. They trail, but GUM makes each an EDU."""

    def next_free(self, index: int) -> int:
        """The first token from there on that does not trail. It may lie past the last."""
        while index in self.trailing:
            index += 1
        return index

    def punctuated_starts(self, tokens: Sequence[Token]) -> list[int]:
        """The sentence starts that punctuation shows once the marks are left out."""
        if not self.marks:
            return punctuated_starts(tokens)
        marks = {index for mark in self.marks for index in range(*mark)}
        words = [index for index in range(len(tokens)) if index not in marks]
        return [words[place] for place in punctuated_starts([tokens[index] for index in words])]

    def starts_after_marks(self, tokens: Sequence[Token]) -> list[int]:
        """Those that follow a mark, which a model whose corpus had no marks would miss."""
        stops = {mark.stop for mark in self.marks}
        return sorted(stops.intersection(self.punctuated_starts(tokens))) if stops else []

    def sentence_starts(self, found: Iterable[int]) -> list[int]:
        """The blocks, and the starts found otherwise, each moved past what trails there."""
        starts, last = set(self.blocks), -1
        for start in sorted(found):
            last = self.next_free(max(start, last))
            starts.add(last)
        return sorted(starts - self.labelled)


def layout_of(document: Document) -> Layout:
    return document.derived(_layout, "tokens")


def closes(document: Document, index: int) -> bool:
    """Whether a token belongs to the words before it, as closing punctuation or a footnote mark."""
    return index in layout_of(document).trailing or _is_closing(document, index)


def well_opened(relation: Relation, document: Document) -> Relation:
    """The relation without the closing punctuation and footnote marks that open its arguments."""
    arg1, arg2 = (_from_opening(part, document) for part in (relation.arg1, relation.arg2))
    return relation._replace(arg1=arg1, arg2=arg2)


def _from_opening(indices: tuple[int, ...], document: Document) -> tuple[int, ...]:
    for place, index in enumerate(indices):
        # Of '"However," she said', the connective leaves a quotation with nothing in it.
        opens_nothing = document.tokens[index].form in _OPENING | {'"', "'"} and any(
            after > index + 1 and closes(document, after)
            for after in indices[place + 1 : place + 2]
        )
        if not (opens_nothing or closes(document, index)):
            return indices[place:]
    return ()


def _layout(document: Document) -> Layout:
    text, tokens, offsets = document.text, document.tokens, document.token_offsets
    starts = set(paragraph_starts(text, tokens))
    labelled: set[int] = set()
    for begin, body in blocks(text):
        start, stop = offsets.span(begin, max(body, begin + 1))
        # Given tokens may run across a line break, or leave some text out.
        if start < len(tokens) and tokens[start].begin >= begin:
            starts.add(start)
            labelled.update(range(start + 1, min(stop + 1, len(tokens))) if body > begin else ())
    marks = [
        span
        for begin, end in footnote_marks(text)
        if (span := offsets.span(begin, end)).start < span.stop
        and offsets.offsets(*span) == (begin, end)
        and starts.isdisjoint(range(*span))
        and span.start not in labelled
    ]
    punctuation = [index for index, token in enumerate(tokens) if token.form[0] in _MAY_CLOSE]
    trailing = {index for index in punctuation if index and _is_closing(document, index)}
    trailing.update(index for mark in marks for index in range(*mark))
    labelled -= starts
    return Layout(
        sorted(starts),
        frozenset(labelled),
        marks,
        frozenset(trailing - starts - labelled),
        frozenset(start for start, _ in marks if tokens[start].form == "["),
    )


def _is_closing(document: Document, index: int) -> bool:
    tokens = document.tokens
    token = tokens[index]
    if token.form in (",", ";", ":"):
        return True
    if token.form.strip(_MAY_CLOSE):
        return False
    before, after = tokens[index - 1], tokens[index + 1 : index + 2]
    joins_before = before.end == token.begin
    joins_after = bool(after) and after[0].begin == token.end and after[0].form[0] not in _CLOSING
    if not _TURNED_QUOTES.isdisjoint(token.form):
        may_close = base_language(document.language) not in ("", "en", "fr")
        return may_close and joins_before and not joins_after and before.form not in _OPENING
    if token.form == "." or not _QUOTES_AND_DOTS.issuperset(token.form):
        # Not so in ".NET".
        return token.form != "." or joins_before or not joins_after
    if joins_before:
        return not (joins_after and before.form in _OPENING)
    return token.form in "”»›" and not joins_after
