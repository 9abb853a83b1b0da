"""Reading CoNLL-U, by hand: the conllu library takes longer than a classic pipeline does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from discas.core.document import Document
from discas.core.errors import InputError
from discas.core.io import ReadOptions, Source
from discas.core.layers import LAYERS, ROOT, Span, Token, Word
from discas.formats.sources import lines_of

SYNTAX_LAYERS = frozenset(LAYERS[: LAYERS.index("Chunk")])
SPACE_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": "\\\\"}
_UNESCAPED = {escape: character for character, escape in SPACE_ESCAPES.items()}
_ESCAPE = re.compile(r"\\u[0-9A-Fa-f]{4}|\\.")
_COMMENT = re.compile(r"#\s*(?:(text|language)\s*=(.*)|(newpar)(?:\s|$))")
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
_ID, _FORM, _HEAD, _MISC = 0, 1, 6, 9

Row = list[str]


class Parsed(NamedTuple):
    """A document, and for each syntactic word its token and its MISC column."""

    document: Document
    token_of: list[int]
    misc: list[str]


@dataclass
class _Sentence:
    words: list[Row] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    multiwords: dict[int, tuple[int, Row]] = field(default_factory=dict)
    """By the index of its first word, each multiword token's stop and row."""
    comments: dict[str, str] = field(default_factory=dict)


def parse_conllu(source: Source, options: ReadOptions) -> Parsed:
    """The text and syntax of one document. Of MISC, only the spacing is interpreted."""
    builder = _Builder(source.path)
    language = ""
    for sentence in _sentences(source, options.encoding):
        language = sentence.comments.get("language", language)
        if sentence.words:
            builder.add(sentence)
    document = Document("".join(builder.pieces), source.id, language or options.language)
    document.tokens = builder.tokens
    document.sentences = builder.sentences
    return Parsed(document, builder.token_of, builder.misc)


def misc_value(misc: str, key: str) -> str | None:
    if key in misc:
        for entry in misc.split("|"):
            name, _, value = entry.partition("=")
            if name == key:
                return value
    return None


def _sentences(source: Source, encoding: str) -> Iterator[_Sentence]:
    sentence = _Sentence()
    for number, line in lines_of(source, encoding):
        row = line.split("\t")
        if len(row) == 10 and row[_ID] == str(len(sentence.words) + 1) and row[_FORM].strip():
            sentence.words.append(row)
            sentence.lines.append(number)
        elif not line.strip():
            if sentence.words:
                yield sentence
                sentence = _Sentence()
        elif line[0] == "#":
            if match := _COMMENT.match(line):
                sentence.comments[match[1] or match[3]] = (match[2] or "").strip()
        else:
            _add_unusual_row(sentence, row, source.path, number)
    yield sentence


def _add_unusual_row(sentence: _Sentence, row: Row, path: Path, line: int) -> None:
    if len(row) > 10 and not "".join(row[10:]).strip():
        row = row[:10]
    if len(row) != 10:
        raise InputError(
            f"a token line needs 10 columns with tabs between them, and this one has {len(row)}.",
            path,
            line,
        )
    if not row[_FORM].strip():
        raise InputError("the token's form (column 2) is empty.", path, line)
    done = len(sentence.words)
    span = _RANGE.fullmatch(row[_ID])
    if row[_ID] == str(done + 1):
        sentence.words.append(row)
        sentence.lines.append(line)
    elif span and int(span[1]) == done + 1 <= int(span[2]):
        sentence.multiwords[done] = (int(span[2]), row)
    elif not _EMPTY_NODE.fullmatch(row[_ID]):
        raise InputError(
            f"the token's id is '{row[_ID][:20]}' where {done + 1} should follow. "
            "Number the words from 1, with a blank line between sentences.",
            path,
            line,
        )


def _spaces(misc: str, key: str) -> str | None:
    value = misc_value(misc.rstrip(), key)
    if value is None:
        return None
    spaces = _ESCAPE.sub(lambda m: _unescape(m[0]), value)
    return spaces.encode(errors="replace").decode()


def _unescape(escape: str) -> str:
    return chr(int(escape[2:], 16)) if len(escape) == 6 else _UNESCAPED.get(escape, escape)


def _begins_in(text: str, surfaces: list[Row]) -> list[int] | None:
    """Where the tokens begin in `# text`, or None if they do not spell it."""
    begins, position = [], 0
    for row in surfaces:
        begin = text.find(row[_FORM], position)
        if begin != position and (begin < 0 or not text[position:begin].isspace()):
            return None
        begins.append(begin)
        position = begin + len(row[_FORM])
    return begins if position == len(text) else None


def _spell(surfaces: list[Row], comment: str) -> tuple[str, list[int]]:
    """A sentence's text and where its tokens begin."""
    exact = any("SpacesAfter=" in row[_MISC] for row in surfaces)
    if comment and not exact and (begins := _begins_in(comment, surfaces)):
        return comment, begins
    pieces, begins, position = [], [], 0
    for row in surfaces:
        gap = _spaces(row[_MISC], "SpacesAfter")
        if gap is None:
            gap = "" if "SpaceAfter=No" in row[_MISC] else " "
        pieces += [row[_FORM], gap]
        begins.append(position)
        position += len(row[_FORM]) + len(gap)
    return "".join(pieces[:-1]), begins


def _blank(value: str) -> str:
    return "" if value == "_" else value


def _word(row: Row) -> Word:
    return Word(row[_FORM], *map(_blank, row[2:6]))


class _Builder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.pieces: list[str] = []
        self.length = 0
        self.gap_is_given = False
        self.tokens: list[Token] = []
        self.sentences: list[Span] = []
        self.token_of: list[int] = []
        self.misc: list[str] = []

    def _append(self, text: str) -> None:
        self.pieces.append(text)
        self.length += len(text)

    def _groups(self, sentence: _Sentence) -> list[tuple[Row, int, int]]:
        """Each surface token's row, with the start and stop of its words."""
        words = sentence.words
        if not sentence.multiwords:
            return [(row, index, index + 1) for index, row in enumerate(words)]
        groups, start = [], 0
        while start < len(words):
            stop, row = sentence.multiwords.get(start) or (start + 1, words[start])
            if stop > len(words):
                raise InputError(
                    f"the multiword token {row[_ID]} reaches past the end of its sentence.",
                    self.path,
                    sentence.lines[start] - 1,
                )
            groups.append((row, start, stop))
            start = stop
        return groups

    def add(self, sentence: _Sentence) -> None:
        words, groups = sentence.words, self._groups(sentence)
        surfaces = [group[0] for group in groups]
        text, begins = _spell(surfaces, sentence.comments.get("text", ""))
        if self.tokens and not self.gap_is_given:
            self._append("\n\n" if "newpar" in sentence.comments else " ")
        self._append(_spaces(surfaces[0][_MISC], "SpacesBefore") or "")
        heads = self._heads(sentence)

        # Each token as its begin, its form, the word that stands for it, and its uncut words.
        cut: list[tuple[int, str, int, tuple[Word, ...]]] = []
        first, token_of = len(self.tokens), []
        for (row, start, stop), begin in zip(groups, begins, strict=True):
            begin += self.length
            if row is words[start]:
                token_of.append(first + len(cut))
                cut.append((begin, row[_FORM], start, ()))
            elif "".join(word[_FORM] for word in words[start:stop]) == row[_FORM]:
                for index in range(start, stop):
                    token_of.append(first + len(cut))
                    cut.append((begin, words[index][_FORM], index, ()))
                    begin += len(words[index][_FORM])
            else:
                inside = range(start, stop)
                leader = next((i for i in inside if heads[i] not in inside), start)
                token_of += [first + len(cut)] * len(inside)
                cut.append((begin, row[_FORM], leader, tuple(map(_word, words[start:stop]))))

        for begin, form, leader, uncut in cut:
            _, _, lemma, upos, xpos, feats, _, deprel, _, _ = words[leader]
            head = heads[leader]
            self.tokens.append(
                Token(
                    begin,
                    begin + len(form),
                    form,
                    "" if lemma == "_" and (form != "_" or upos == "_") else lemma,
                    "" if upos == "_" else upos,
                    "" if xpos == "_" else xpos,
                    "" if feats == "_" else feats,
                    head if head is None or head == ROOT else token_of[head],
                    "" if deprel == "_" or head is None else deprel,
                    uncut,
                )
            )
        self.sentences.append(Span(first, len(self.tokens)))
        self.token_of += token_of
        self.misc += [row[_MISC].rstrip() for row in words]
        gap = _spaces(surfaces[-1][_MISC], "SpacesAfter")
        self.gap_is_given = gap is not None
        self._append(text + (gap or ""))

    def _heads(self, sentence: _Sentence) -> list[int | None]:
        """Each word's head as an index into the sentence's words."""
        heads: list[int | None] = []
        count = len(sentence.words)
        for row, line in zip(sentence.words, sentence.lines, strict=True):
            head = row[_HEAD]
            if head.isdecimal() and len(head) < 10 and int(head) <= count:
                heads.append(int(head) - 1)
            elif head == "_":
                heads.append(None)
            else:
                raise InputError(
                    f"the head (column 7) is '{head[:20]}'. "
                    f"It must be _, 0 or the id of one of the sentence's {count} words.",
                    self.path,
                    line,
                )
        if (looping := first_in_cycle(heads)) is not None:
            raise InputError(
                "this word's heads (column 7) go round in a circle and never reach the root, 0.",
                self.path,
                sentence.lines[looping],
            )
        return heads


def first_in_cycle(heads: list[int | None]) -> int | None:
    """A word that is its own ancestor, if there is one."""
    visited_from = [-1] * len(heads)
    for start in range(len(heads)):
        word: int | None = start
        while word is not None and word != ROOT and visited_from[word] < 0:
            visited_from[word] = start
            word = heads[word]
        if word is not None and word != ROOT and visited_from[word] == start:
            return word
    return None
