"""SRT and WebVTT subtitles as running text, with a paragraph for each speaker's turn."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Final, Literal

import regex

from discas.core.errors import InputError
from discas.formats.documents.prose import Prose
from discas.formats.documents.transcripts import TIMES, Said, turns

_VOICE: Final = re.compile(r"<v(?:\.[^\s<>]*)?\s++([^<>]*)>")
_WORD_TIME: Final = re.compile(r"<\d[\d:.]+>")
_MARKUP: Final = re.compile(
    r"<rt>[^<]*|</?(?i:[biusc]|v|font|lang|ruby|rt|span|em|strong)(?:[.\s][^<>]*)?>"
    r"|<[\d:.]+>|\{\\[^{}]*\}|\{/?[biu]\}"
)
_LINE_BREAK: Final = re.compile(r"\n|\\N|(?i:<br\s*/?>)")
_ASIDE: Final = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
_SOUND: Final = regex.compile(r"\[[^\[\]]*\]:?|\([\p{Lu}\s]{4,}\)|^\([^()]*\)$|[♪♫]")
_TURN: Final = regex.compile(r">>+\s*|[-–—]\s*+(?![\p{Ll}\d])")
_PLAIN_LABEL: Final = regex.compile(
    r"(?|(\p{Lu}[\p{Lu}\d _.'-]{1,30})|\[([^\[\]]{1,40})\]):(?:\s+|$)"
)
_NAME: Final = regex.compile(r"\p{Lu}[\w.'’-]*(?: [\p{Lu}\d][\w.'’-]*){0,3}")
_ANY_LABEL: Final = regex.compile(
    r"(?|\[([^\[\]]{1,60})\]:?|\(([^()]{1,60})\)$|([^:：!?]{1,60})(?::(?=\s|$)|：))\s*"
)
_EXAMPLES: Final = {
    "srt": "SRT, whose cues start with a number and times such as 00:00:01,000 --> 00:00:04,000",
    "vtt": "WebVTT, which starts with WEBVTT and has times such as 00:01.000 --> 00:04.000",
}


def read_subtitles(text: str, path: Path, format: Literal["srt", "vtt"]) -> Prose:
    lines = [line.strip() for line in re.split(r"\r\n?|\n", text.strip())]
    payloads = list(_payloads(lines))
    is_vtt = lines[0].startswith("WEBVTT")
    if lines[0] and not (is_vtt or (payloads and format == "srt")):
        raise InputError(
            f"it is not {_EXAMPLES[format]}. Mend it, or name its format with --from.", path
        )
    cues = [(cue, payload) for payload in payloads if (cue := _lines(payload))]
    prose = Prose(turns(_with_speakers(_without_repeats(cues))))
    first = next((place for place, line in enumerate(lines) if TIMES.match(line)), len(lines))
    if not is_vtt and any(line and not line.isdecimal() for line in lines[:first]):
        prose.notices.append(f"the {first:,} line(s) before the first cue were left out.")
    return prose


def _payloads(lines: Sequence[str]) -> Iterator[str]:
    """All that stands between two lines of times, but for comments and the next cue's id.

    Parsers that follow the standards drop words after a blank line, and cues with faulty times.
    """
    starts = [place for place, line in enumerate(lines) if TIMES.match(line)]
    is_vtt = lines[0].startswith("WEBVTT")
    had_id = bool(starts) and starts[0] > 0 and lines[starts[0] - 1].isdecimal()
    for start, stop in pairwise([*starts, len(lines)]):
        own = list(lines[start + 1 : stop])
        if stop < len(lines) and own:
            is_apart = len(own) > 1 and not own[-2]
            is_number = own[-1].isdecimal() and (is_apart or had_id)
            if is_number or (is_vtt and is_apart and (any(own[:-1]) or " " not in own[-1])):
                own.pop()
        elif len(own) > 1 and own[-1].isdecimal() and not own[-2] and had_id:
            own.pop()
        first, *later = re.split(r"\n{2,}", "\n".join(["", *own]))
        yield "\n".join([first, *(block for block in later if not _ASIDE.match(block))]).strip()


def _lines(payload: str) -> list[Said]:
    lines = []
    for line in _LINE_BREAK.split(payload):
        pieces = _VOICE.split(line)
        for speaker, piece in zip([None, *pieces[1::2]], pieces[::2], strict=True):
            words = " ".join(html.unescape(_MARKUP.sub("", piece)).split())
            if words or speaker:
                lines.append(Said(words, speaker and html.unescape(speaker).strip()))
    return lines


def _repeated_words(before: list[Said], cue: list[Said]) -> int:
    """How much of a cue's start is the last lines of the cue before it."""
    words = [word for text, _ in cue for word in text.split()]
    for first in range(max(len(before) - 4, 0), len(before)):
        shown = [word for text, _ in before[first:] for word in text.split()]
        if shown == words[: len(shown)]:
            return len(shown)
    return 0


def _without_repeats(given: list[tuple[list[Said], str]]) -> list[list[Said]]:
    """Rolling captions show each line again in the next cue. Elsewhere, a repeat was spoken."""
    cues = [cue for cue, _ in given]
    repeats = [0, *(_repeated_words(*pair) for pair in pairwise(cues))]
    if any(_WORD_TIME.search(payload) for _, payload in given):
        # Automatic captions time each word as it is spoken, and not when it is shown again.
        are_new = (_WORD_TIME.search(payload.partition("\n")[0]) for _, payload in given)
        repeats = [0 if is_new else count for count, is_new in zip(repeats, are_new, strict=True)]
    else:
        pairs = zip(repeats[1:], pairwise(cues), strict=True)
        rolls = sum(count > 0 and before != cue for count, (before, cue) in pairs)
        copies = sum(before == cue for before, cue in pairwise(cues))
        if not rolls or (rolls + copies) * 2 < len(cues) - 1 or rolls * 4 < len(cues) - 1:
            return cues
    kept = []
    for cue, count in zip(cues, repeats, strict=True):
        new = []
        for text, speaker in cue:
            words = text.split()
            if words[count:] or not words:
                new.append(Said(" ".join(words[count:]), speaker))
            count = max(count - len(words), 0)
        kept.append(new)
    return list(filter(None, kept))


def _with_speakers(cues: list[list[Said]]) -> Iterator[Said]:
    # Transcripts of meetings start nearly every cue with a name. Elsewhere "Note:" is text.
    openers = Counter(
        label[1]
        for cue in cues
        if (label := _ANY_LABEL.match(cue[0].text)) and (cue[1:] or cue[0].text != label[0])
    )
    names = {name for name, count in openers.items() if count > 1 or _NAME.fullmatch(name)}
    named = sum(openers[name] for name in names)
    if named < 2 or named * 2 <= len(cues):
        names.clear()
    for text, speaker in (line for cue in cues for line in cue):
        if dash := _TURN.match(text):
            text, speaker = text[dash.end() :], speaker or ""
        label = _ANY_LABEL.match(text)
        if label := (label if label and label[1] in names else _PLAIN_LABEL.match(text)):
            text, speaker = text[label.end() :], label[1].strip()
        yield Said(_SOUND.sub("", text).strip(), speaker)
