"""What the truth of each part of a text depends on, so that an extract never changes a claim.

The tree's labels play no part, since they may be wrong. A sentence stays whole unless its own
words show that a clause is an aside, and it needs its neighbours where they frame or deny it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import groupby, pairwise
from typing import Final, NamedTuple
from unicodedata import normalize

import regex

from discas.core.spans import edu_parts, flat_segments, paragraph_starts
from discas.core.values import Block, Span
from discas.core.worded_tree import Wording
from discas.text.claim_cues import Pattern, cues_of

_CITATION: Final = regex.compile(
    r"(?:\[[\d\s,;–-]+\]|\((?:\p{Lu}[\p{L}\s.,&'’-]{1,80}(?:19|20)\d\d[a-z]?(?:;\s)?)+\))[.,;]?"
)
_LEADING_MARKS: Final = regex.compile(r"^\W+")
_CLOSERS: Final = r"[\s\"'”“’»«)\]」』]*$"
_QUESTION: Final = regex.compile(rf"(?r)[?？]{_CLOSERS}")
_ANNOUNCEMENT: Final = regex.compile(rf"(?r)[:：]{_CLOSERS}")
_UNFINISHED: Final = regex.compile(rf"(?r)[,;，；—–-]{_CLOSERS}")
_FINISHED: Final = regex.compile(rf"(?r)[.!?…。！？]{_CLOSERS}")
_BULLET: Final = regex.compile(r"[-–*•◦▪·]|\(?\w{1,2}[.)]\s")
_QUOTATION_MARKS: Final = {'"': '"', "“": "”", "„": "“”", "«": "»", "»": "«", "「": "」"}
_NEAR: Final = 80
"""So many characters into a sentence, a negation is still taken to be about its first word."""
_DENIAL_REACH: Final = 3
"""A denial may be about any of so many sentences before it."""
_REPORT_REACH: Final = 6
"""A report, a condition or a list of errors may go on for so many sentences of its paragraph."""
_NAME: Final = regex.compile(r"\s\p{Lu}\p{Ll}")


class Claim(NamedTuple):
    """Segments that stand or fall together: a sentence without its asides, or one aside.

    `needs` are the indices of the claims without which it would say something else.
    """

    sentence: int
    """The index of the claim that is the rest of its sentence, or its own."""
    segments: list[Span]
    needs: list[int]


def claims_of(wording: Wording) -> list[Claim]:
    """The claims of a text, which share out its flat segments. The sentences come first."""
    sentences = _Sentences(wording)
    claims = [Claim(index, [], []) for index in range(len(sentences.segments))]
    for index, segments in enumerate(sentences.segments):
        asides = list(sentences.asides(index))
        claims[index].segments.extend(sorted({*segments}.difference(asides)))
        claims += [Claim(index, [aside], [index]) for aside in asides]
    for index, needed in sentences.needs():
        claims[index].needs.append(needed)
    return claims


def with_needs(claims: Sequence[Claim], first: int, had: Set[int]) -> Iterator[int]:
    """A claim and all that it needs, without those in `had`, whose needs are in there too."""
    found = {first}
    waiting = [] if first in had else [first]
    while waiting:
        yield (index := waiting.pop())
        fresh = [n for n in claims[index].needs if n not in found and n not in had]
        found.update(fresh)
        waiting += fresh


class _Sentences:
    def __init__(self, wording: Wording) -> None:
        self.wording, self.cues = wording, cues_of(wording.language)
        tokens = wording.tokens
        self.segments = _by_sentence(wording)
        spans = [Span(own[0].start, own[-1].stop) for own in self.segments]
        self.begins = [tokens[span.start].begin for span in spans]
        self.texts = list(map(self._text, spans))
        self.plain = list(map(_plain, self.texts))
        paragraphs = paragraph_starts(wording.text, tokens)
        self.paragraph = [bisect_right(paragraphs, span.start) for span in spans]
        self.headings = {
            s: block.level for block in self._blocks("heading") for s in self._inside(block)
        }
        self.interruptions = {
            Span(before.stop, after.start)
            for parts in edu_parts(wording.edus)
            for before, after in pairwise(parts)
        }

    def _text(self, span: Span) -> str:
        tokens = self.wording.tokens
        return self.wording.text[tokens[span.start].begin : tokens[span.stop - 1].end]

    def _opens(self, cue: Pattern, plain: str) -> bool:
        return bool(cue.match(_LEADING_MARKS.sub("", plain)))

    def _narrows(self, plain: str) -> bool:
        cues = self.cues
        return any(cue.search(plain) for cue in (cues.negation, cues.limit, cues.denial))

    # Within a sentence.

    def asides(self, index: int) -> Iterator[Span]:
        segments, plain = self.segments[index], self.plain[index]
        # Under a negation, a modal or a question, even a clause with `because` may be the point.
        is_plain_statement = not (
            self._narrows(plain) or self.cues.scope.search(plain) or regex.search("[?;:]", plain)
        )
        citations = {s for s in segments[1:] if _CITATION.fullmatch(self._text(s))}
        yield from sorted(citations)
        clauses = [segment for segment in segments if segment not in citations]
        if not is_plain_statement or len(clauses) < 2:
            return
        places = {0, len(clauses) - 1}
        places.update(at for at, clause in enumerate(clauses) if clause in self.interruptions)
        asides = [clauses[at] for at in sorted(places) if self._is_aside(clauses, at)]
        rest = [clause for clause in clauses if clause not in asides]
        # With a second clause left, the aside may belong to that one, as in "They say X, since Y".
        if rest and all(Span(a.stop, b.start) in self.interruptions for a, b in pairwise(rest)):
            yield from asides

    def _is_aside(self, clauses: Sequence[Span], at: int) -> bool:
        cues, clause = self.cues, clauses[at]
        plain = _plain(self._text(clause))
        if _has_loose_marks(plain):
            return False
        if at == 0:
            return self._opens(cues.concession, plain) and plain.endswith(",")
        follows_comma = "," in (plain[0], self.wording.tokens[clause.start - 1].form)
        is_relative = follows_comma and self._opens(cues.relative, plain)
        if at < len(clauses) - 1:
            return is_relative and "," in (plain[-1], self.wording.tokens[clause.stop].form)
        return "," not in plain[1:] and (is_relative or self._opens(cues.reason, plain))

    # Between sentences.

    def needs(self) -> Iterator[tuple[int, int]]:
        """Pairs of a sentence and another that it needs."""
        yield from self._neighbours()
        yield from self._antecedents()
        yield from self._reports()
        yield from self._quotations()
        yield from self._frames()
        yield from self._framing_headings()

    def _neighbours(self) -> Iterator[tuple[int, int]]:
        cues, headings = self.cues, self.headings
        for before, after in pairwise(range(len(self.texts))):
            if after in headings or before in headings:
                continue
            plain, is_near = self.plain[after], self.paragraph[before] == self.paragraph[after]
            is_cut = is_near and (
                _UNFINISHED.match(self.texts[before])
                or (self.texts[after][0].islower() and not _FINISHED.match(self.texts[before]))
            )
            points_back = self._opens(cues.pointer, plain)
            if (
                is_cut
                or _QUESTION.match(self.texts[before])
                or self._opens(cues.sequel, plain)
                or cues.denial.search(plain)
                or (points_back and is_near and self._narrows(plain[:_NEAR]))
                or (is_near and cues.credit.search(plain))
            ):
                yield from ((before, after), (after, before))
            elif is_near and cues.hearsay.search(plain):
                yield after, before
            if cues.denial.search(plain):
                reach = range(max(0, after - _DENIAL_REACH), before)
                yield from ((s, after) for s in reach if self.paragraph[s] == self.paragraph[after])

    def _antecedents(self) -> Iterator[tuple[int, int]]:
        """After another sentence, "he" would be another man and "so" would have another cause."""
        cues = self.cues
        last_named = before = 0
        for index, plain in enumerate(self.plain[1:], 1):
            if index in self.headings:
                continue
            pronoun = cues.pronoun.search(plain)
            has_name = _NAME.search(self.texts[index], 0, pronoun.start() if pronoun else None)
            is_about_them = bool(pronoun and self._opens(cues.pronoun, plain))
            if is_about_them:
                yield index, last_named
            elif (
                (pronoun and not has_name)
                or self._opens(cues.pointer, plain)
                or self._opens(cues.follower, plain)
            ):
                yield index, before
            before = index
            # "He rose. He left." are about one man, unless the first brings in somebody else.
            if not is_about_them or _NAME.search(self.texts[index]):
                last_named = index

    def _reports(self) -> Iterator[tuple[int, int]]:
        """What follows "Critics make three claims" or "If it breaks, ..." may not be asserted."""
        cues, opener = self.cues, None
        for index, plain in enumerate(self.plain):
            if (
                opener is not None
                and index - opener <= _REPORT_REACH
                and self.paragraph[opener] == self.paragraph[index]
            ):
                yield index, opener
            if (
                cues.source.search(plain)
                or cues.denial.search(plain)
                or self._opens(cues.condition, plain)
            ):
                opener = index

    def _quotations(self) -> Iterator[tuple[int, int]]:
        """Who speaks is told where a quotation opens, where it closes, or next to those."""
        for _, own in groupby(range(len(self.texts)), self.paragraph.__getitem__):
            sentences = list(own)
            for first, last, is_bare in _quoted(self.texts, sentences):
                ends = {first, last}
                if is_bare:
                    ends.add(
                        last + 1 if first == sentences[0] and last < sentences[-1] else first - 1
                    )
                for inside in range(first, last + 1):
                    yield from ((inside, end) for end in ends if end not in (inside, -1))

    def _frames(self) -> Iterator[tuple[int, int]]:
        """A supposition frames its paragraph, and a colon the paragraph or the list after it."""
        items = {s for block in self._blocks("item") for s in self._inside(block)}
        frame, reach = None, 0
        for index, text in enumerate(self.texts):
            paragraph = self.paragraph[index]
            if (
                frame is not None
                and reach + 1 == paragraph
                and _ANNOUNCEMENT.match(self.texts[frame])
            ):
                reach += index in items or index == frame + 1 or bool(_BULLET.match(text))
            if frame is not None and paragraph <= reach:
                yield index, frame
                if index == frame + 1:
                    yield frame, index
            if _ANNOUNCEMENT.match(text) or self._opens(self.cues.supposition, self.plain[index]):
                frame, reach = index, paragraph

    def _framing_headings(self) -> Iterator[tuple[int, int]]:
        """What stands under "Common myths", or under "Adults" beside "Children", holds only so."""
        above: list[tuple[int, int]] = []
        cues, headings = self.cues, self.headings
        # A title limits nothing, since the whole text is under it.
        title = 0 if list(headings.values()).count(headings.get(0, -1)) == 1 else None
        for index, plain in enumerate(self.plain):
            if index in headings:
                above = [(level, at) for level, at in above if level < headings[index]]
            if above:
                yield index, above[-1][1]
            if index in headings and (
                self._narrows(plain)
                or cues.scope.search(plain)
                or not (index == title or cues.part.fullmatch(plain.strip("0123456789.: ")))
            ):
                above.append((headings[index], index))

    def _blocks(self, kind: str) -> Iterable[Block]:
        return (block for block in self.wording.structure if block.kind == kind)

    def _inside(self, block: Block) -> range:
        return range(bisect_left(self.begins, block.begin), bisect_left(self.begins, block.end))


def sentence_starts(wording: Wording) -> list[int]:
    """The files of RST editors have no sentences, so there the punctuation must show them."""
    if wording.sentences:
        return [sentence.start for sentence in wording.sentences]
    text, tokens = wording.text, wording.tokens
    return [
        stop
        for start, stop in flat_segments(wording.edus, len(tokens))
        if _FINISHED.match(text[tokens[start].begin : tokens[stop - 1].end])
    ]


def _by_sentence(wording: Wording) -> list[list[Span]]:
    """The flat segments of each sentence. Sentences that share a segment count as one."""
    edus = wording.edus or wording.sentences
    starts = {0, *sentence_starts(wording)}
    sentences: list[list[Span]] = []
    for segment in flat_segments(edus, len(wording.tokens)):
        if segment.start in starts:
            sentences.append([])
        sentences[-1].append(segment)
    return sentences


def _plain(text: str) -> str:
    return " ".join(normalize("NFC", text).lower().replace("’", "'").split())


def _has_loose_marks(clause: str) -> bool:
    """Whether a quotation or a bracket would lose one of its ends with this clause."""
    return bool(regex.search(r"[\"“”„«»()\[\]]", clause))


def _quoted(texts: Sequence[str], sentences: Sequence[int]) -> Iterator[tuple[int, int, bool]]:
    """Each quotation's first and last sentence, and whether these have no words outside it."""
    closers, first, has_lead = "", 0, False
    for index in sentences:
        text = texts[index]
        for mark in regex.finditer(r"[\"“”„«»「」]", text):
            if not closers and mark[0] in _QUOTATION_MARKS:
                closers, first = _QUOTATION_MARKS[mark[0]], index
                has_lead = any(map(str.isalnum, text[: mark.start()]))
            elif mark[0] in closers:
                closers = ""
                yield first, index, not (has_lead or any(map(str.isalnum, text[mark.end() :])))
    if closers:
        yield first, sentences[-1], not has_lead
