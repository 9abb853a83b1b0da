"""SRT and WebVTT subtitles as running text, with a paragraph for each speaker's turn."""

import html
import re
from itertools import pairwise
from pathlib import Path
from typing import Final, Literal

import regex
from webvtt import WebVTT
from webvtt.errors import MalformedCaptionError, MalformedFileError

from discas.core.errors import InputError
from discas.formats.documents.prose import Prose, unwrap

_VOICE: Final = re.compile(r"<v(?:\.[^\s<>]*)?\s++([^<>]*)>")
_MARKUP: Final = re.compile(r"<rt>[^<]*|</?[A-Za-z][^<>]*>|<[\d:.]+>|\{\\[^{}]*\}")
_SOUND: Final = regex.compile(r"\[[^\[\]]*\]:?|\([\p{Lu}\s]{4,}\)|^\([^()]*\)$|[♪♫]")
_TURN: Final = regex.compile(r">>+\s*|[-–—]\s*+(?![\p{Ll}\d])")
_NAME_IN_CAPITALS: Final = regex.compile(r"(\p{Lu}[\p{Lu}\d .'-]{1,30}):(?:\s+|$)")
_NAME: Final = regex.compile(r"(\p{Lu}[\w.'-]*(?: [\p{Lu}\d][\w.'-]*){0,3}):(?:\s+|$)")
_DOTS: Final = ("...", "…")
_EXAMPLES: Final = {
    "srt": "SRT, whose cues start with a number and times such as 00:00:01,000 --> 00:00:04,000",
    "vtt": "WebVTT, which starts with WEBVTT and has times such as 00:01.000 --> 00:04.000",
}

_Line = tuple[str | None, str]
"""Its speaker, if a voice tag names one, and its text."""


def read_subtitles(text: str, path: Path, format: Literal["srt", "vtt"]) -> Prose:
    if not text.strip():
        return Prose()
    # A line of spaces ends a cue, except that YouTube's cues start with one.
    given = pairwise(["", *re.split(r"\r\n?|\n", text.lstrip())])
    lines = [line.rstrip() for before, line in given if not (line.isspace() and "-->" in before)]
    try:
        captions = WebVTT.from_buffer(lines, format).captions
    except (MalformedFileError, MalformedCaptionError) as error:
        raise InputError(
            f"it is not {_EXAMPLES[format]} ({error}). Mend it, or name its format with --from.",
            path,
        ) from None
    cues = [cue for caption in captions if (cue := _lines(caption.raw_text))]
    prose = Prose(_turns(_without_repeats(cues)))
    if (lost := sum("-->" in line for line in lines) - len(captions)) > 0:
        prose.notices.append(f"{lost:,} cue(s) with faulty times were left out.")
    return prose


def _lines(payload: str) -> list[_Line]:
    lines: list[_Line] = []
    for line in payload.split("\n"):
        pieces = _VOICE.split(line)
        for speaker, piece in zip([None, *pieces[1::2]], pieces[::2], strict=True):
            words = " ".join(html.unescape(_MARKUP.sub("", piece)).split())
            if words or speaker:
                lines.append((speaker, words))
    return lines


def _repeated_words(before: list[_Line], cue: list[_Line]) -> int:
    """How much of a cue's start is the last lines of the cue before it."""
    words = [word for _, text in cue for word in text.split()]
    for first in range(max(len(before) - 4, 0), len(before)):
        shown = [word for _, text in before[first:] for word in text.split()]
        if shown == words[: len(shown)]:
            return len(shown)
    return 0


def _without_repeats(cues: list[list[_Line]]) -> list[list[_Line]]:
    """Rolling captions show each line again in the next cue. Elsewhere, a repeat was spoken."""
    repeats = [0, *(_repeated_words(*pair) for pair in pairwise(cues))]
    rolls = sum(n > 0 and a != b for n, (a, b) in zip(repeats[1:], pairwise(cues), strict=True))
    if rolls * 2 < len(cues) - 1 or not rolls:
        return cues
    kept = []
    for cue, count in zip(cues, repeats, strict=True):
        new = []
        for speaker, text in cue:
            words = text.split()
            if words[count:]:
                new.append((speaker, " ".join(words[count:])))
            count = max(count - len(words), 0)
        kept.append(new)
    return list(filter(None, kept))


def _turns(cues: list[list[_Line]]) -> list[str]:
    # Transcripts of meetings start nearly every cue with a name. Elsewhere "Note:" is text.
    named = sum(bool(_NAME.match(cue[0][1])) for cue in cues)
    label = _NAME if named > 1 and named * 2 > len(cues) else _NAME_IN_CAPITALS
    turns: list[list[str]] = [[]]
    speaker = None
    for voice, text in (line for cue in cues for line in cue):
        if dash := _TURN.match(text):
            text = text[dash.end() :]
        if name := label.match(text):
            voice, text = name[1], text[name.end() :]
        if dash or voice not in (None, speaker):
            turns.append([])
            speaker = voice
        turn, text = turns[-1], _SOUND.sub("", text).strip()
        # Dots on both sides of a cue's edge only say that the sentence goes on.
        if turn and turn[-1].endswith(_DOTS) and text.startswith(_DOTS):
            turn[-1], text = turn[-1].rstrip(".…"), text.lstrip(".…")
        if text:
            turn.append(text)
    return list(map(unwrap, turns))
