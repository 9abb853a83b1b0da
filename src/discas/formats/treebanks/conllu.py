"""Reading CoNLL-U, by hand: the conllu library takes longer than a classic pipeline does."""

import re
from typing import NamedTuple

from discas.core.document import Document
from discas.core.layers.built_in import LAYERS
from discas.core.reader_writer import ReadOptions, Source
from discas.core.values import ROOT, Span, Token, Word
from discas.formats.treebanks import multiwords
from discas.formats.treebanks.conllu_lines import FORM, MISC, Row, Sentence, read_sentences
from discas.formats.treebanks.conllu_metadata import read_metadata

SYNTAX_LAYERS = frozenset(LAYERS[: LAYERS.index("Chunk")])
SPACE_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": "\\\\"}
_UNESCAPED = {escape: character for character, escape in SPACE_ESCAPES.items()}
_ESCAPE = re.compile(r"\\u[0-9A-Fa-f]{4}|\\.")


class Parsed(NamedTuple):
    """A document, and for each syntactic word its token and its MISC column."""

    document: Document
    token_of: list[int]
    misc: list[str]


def parse_conllu(source: Source, options: ReadOptions) -> Parsed:
    """The text and syntax of one document. Of MISC, only the spacing is interpreted."""
    builder = _Builder()
    language, fields = "", []
    for sentence in read_sentences(source, options.encoding):
        language = sentence.comments.get("language", language)
        fields += sentence.metadata
        if sentence.words:
            builder.add(sentence)
    document = Document("".join(builder.pieces), source.id, language or options.language)
    document.metadata = read_metadata(fields)
    document.tokens = builder.tokens
    document.sentences = builder.sentences
    if lines := builder.stray_heads:
        document.notices.append(
            f"left out the dependencies of {len(lines)} sentence(s), in which a head (column 7) is "
            f"no word of the sentence or leads round in a circle. The first is in line {lines[0]}."
        )
    return Parsed(document, builder.token_of, builder.misc)


def misc_value(misc: str, key: str) -> str | None:
    if key in misc:
        for entry in misc.split("|"):
            name, _, value = entry.partition("=")
            if name == key:
                return value
    return None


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
        begin = text.find(row[FORM], position)
        if begin != position and (begin < 0 or not text[position:begin].isspace()):
            return None
        begins.append(begin)
        position = begin + len(row[FORM])
    return begins if position == len(text) else None


def _spell(surfaces: list[Row], comment: str) -> tuple[str, list[int]]:
    """A sentence's text and where its tokens begin."""
    exact = any("SpacesAfter=" in row[MISC] for row in surfaces)
    if comment and not exact and (begins := _begins_in(comment, surfaces)):
        return comment, begins
    pieces, begins, position = [], [], 0
    for row in surfaces:
        gap = _spaces(row[MISC], "SpacesAfter")
        if gap is None:
            gap = "" if "SpaceAfter=No" in row[MISC] else " "
        pieces += [row[FORM], gap]
        begins.append(position)
        position += len(row[FORM]) + len(gap)
    return "".join(pieces[:-1]), begins


def _blank(value: str) -> str:
    return "" if value == "_" else value


def _word(row: Row) -> Word:
    return Word(row[FORM], *map(_blank, row[2:6]))


class _Builder:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.length = 0
        self.gap_is_given = False
        self.tokens: list[Token] = []
        self.sentences: list[Span] = []
        self.token_of: list[int] = []
        self.misc: list[str] = []
        self.stray_heads: list[int] = []

    def _append(self, text: str) -> None:
        self.pieces.append(text)
        self.length += len(text)

    def add(self, sentence: Sentence) -> None:
        words, groups = sentence.words, sentence.groups()
        surfaces = [group[0] for group in groups]
        text, begins = _spell(surfaces, sentence.comments.get("text", ""))
        if self.tokens and not self.gap_is_given:
            self._append("\n\n" if "newpar" in sentence.comments else " ")
        self._append(_spaces(surfaces[0][MISC], "SpacesBefore") or "")
        heads, stray = sentence.heads()
        self.stray_heads += [stray] if stray else []

        # Each token as its begin, its form, the word that stands for it, and its uncut words.
        cut: list[tuple[int, str, int, tuple[Word, ...]]] = []
        first, token_of = len(self.tokens), []
        for (row, start, stop), begin in zip(groups, begins, strict=True):
            begin += self.length
            if row is words[start]:
                token_of.append(first + len(cut))
                cut.append((begin, row[FORM], start, ()))
                continue
            forms = [word[FORM] for word in words[start:stop]]
            for offset, form, inside, leader in multiwords.cut(row[FORM], forms, start, heads):
                token_of += [first + len(cut)] * len(inside)
                uncut = tuple(_word(words[index]) for index in inside) if len(inside) > 1 else ()
                cut.append((begin + offset, form, leader, uncut))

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
        self.misc += [row[MISC].rstrip() for row in words]
        gap = _spaces(surfaces[-1][MISC], "SpacesAfter")
        self.gap_is_given = gap is not None
        self._append(text + (gap or ""))
