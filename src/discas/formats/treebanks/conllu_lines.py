"""The lines of a CoNLL-U file, checked and gathered into sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from discas.core.dependency_cycles import first_in_cycle
from discas.core.errors import InputError
from discas.core.reader_writer import Source
from discas.formats.sources import lines_of

_COMMENT = re.compile(r"#\s*(?:(text|language)\s*=(.*)|(newpar)(?:\s|$))")
_METADATA = re.compile(r"#\s*meta::(.*)")
_OPENS_SENTENCE = re.compile(r"#\s*(?:sent_id|text|newpar)\b")
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
ID, FORM, HEAD, MISC = 0, 1, 6, 9

Row = list[str]


@dataclass
class Sentence:
    path: Path
    words: list[Row] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    multiwords: dict[int, tuple[int, Row]] = field(default_factory=dict)
    """By the index of its first word, each multiword token's stop and row."""
    comments: dict[str, str] = field(default_factory=dict)
    metadata: list[str] = field(default_factory=list)

    def groups(self) -> list[tuple[Row, int, int]]:
        """Each surface token's row, with the start and stop of its words."""
        words = self.words
        if not self.multiwords:
            return [(row, index, index + 1) for index, row in enumerate(words)]
        groups, start = [], 0
        while start < len(words):
            stop, row = self.multiwords.get(start) or (start + 1, words[start])
            if stop > len(words):
                raise InputError(
                    f"the multiword token {row[ID]} reaches past the end of its sentence.",
                    self.path,
                    self.lines[start] - 1,
                )
            groups.append((row, start, stop))
            start = stop
        return groups

    def heads(self) -> tuple[list[int | None], int | None]:
        """Each word's head as an index into the sentence's words.

        If they make no tree, there are none, and the line of the first word at fault is given.
        """
        heads: list[int | None] = []
        count, stray = len(self.words), None
        for row, line in zip(self.words, self.lines, strict=True):
            head = row[HEAD]
            if head.isdecimal() and len(head) < 10 and int(head) <= count:
                heads.append(int(head) - 1)
            elif head == "_":
                heads.append(None)
            elif head.removeprefix("-").isdecimal():
                stray = stray or line
            else:
                raise InputError(
                    f"the head (column 7) is '{head[:20]}'. "
                    f"It must be _, 0 or the id of one of the sentence's {count} words.",
                    self.path,
                    line,
                )
        if not stray and (looping := first_in_cycle(heads)) is not None:
            stray = self.lines[looping]
        return ([None] * count, stray) if stray else (heads, None)


def read_sentences(source: Source, encoding: str) -> Iterator[Sentence]:
    sentence = Sentence(source.path)
    for number, line in lines_of(source, encoding):
        row = line.split("\t")
        if len(row) == 10 and row[ID] == str(len(sentence.words) + 1) and row[FORM].strip():
            sentence.words.append(row)
            sentence.lines.append(number)
        elif not line.strip():
            if sentence.words:
                yield sentence
                sentence = Sentence(source.path)
        elif line[0] == "#":
            # A file that lacks its last blank line may have been joined to the next.
            if sentence.words and _OPENS_SENTENCE.match(line):
                yield sentence
                sentence = Sentence(source.path)
            if match := _COMMENT.match(line):
                sentence.comments[match[1] or match[3]] = (match[2] or "").strip()
            elif match := _METADATA.match(line):
                sentence.metadata.append(match[1])
        else:
            _add_unusual_row(sentence, row, number)
    yield sentence


def _add_unusual_row(sentence: Sentence, row: Row, line: int) -> None:
    path = sentence.path
    if len(row) > 10 and not "".join(row[10:]).strip():
        row = row[:10]
    if len(row) == 1 and len(row[0].split()) > 1:
        row = row[0].split()
        if len(row) != 10:
            raise InputError(
                f"this line has spaces for tabs, and they cut it into {len(row)} columns where "
                "CoNLL-U has 10. Save the file with tabs between its columns.",
                path,
                line,
            )
    if len(row) != 10:
        raise InputError(
            f"a token line needs 10 columns with tabs between them, and this one has {len(row)}.",
            path,
            line,
        )
    if not row[FORM].strip():
        raise InputError("the token's form (column 2) is empty.", path, line)
    done = len(sentence.words)
    span = _RANGE.fullmatch(row[ID])
    if row[ID] == str(done + 1):
        sentence.words.append(row)
        sentence.lines.append(line)
    elif span and int(span[1]) == done + 1 <= int(span[2]):
        sentence.multiwords[done] = (int(span[2]), row)
    elif not _EMPTY_NODE.fullmatch(row[ID]):
        raise InputError(
            f"the token's id is '{row[ID][:20]}' where {done + 1} should follow. "
            "Number the words from 1, with a blank line between sentences.",
            path,
            line,
        )
