"""Speakers' turns, and the transcripts of meetings that programs save as documents."""

from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

import regex

from discas.formats.documents.prose import Paragraph, unwrap

_TIME: Final = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,]\d{1,3})?"
TIMES: Final = regex.compile(r"\s*-?\d+:[\w:.,]*\s*-{1,2}>\s*-?\d+:")
_NAME: Final = r"(?P<name>[^\d\s][^.!?:\n]{0,60}?(?:\.[^!?:\n]{0,40}?)??)"
_STAMPS: Final = (
    regex.compile(rf"{_NAME}(?:\s{{2,}}|\t){_TIME}"),  # Teams since 2023, Otter
    regex.compile(rf"\[{_NAME}\] {_TIME}"),  # Zoom
    regex.compile(rf"{_TIME} (?P<name>(?:Speaker|Sprecher|Intervenant|Orador) \d+)"),  # Word
)
_DURATION: Final = regex.compile(r"(?:\d+ ?(?:h|Std\.) )?\d+ ?(?:m|min|Min\.) \d+ ?(?:s|Sek\.)")
_EVENT: Final = regex.compile(
    r".{0,80} (?:(?:started|stopped) transcription|(?:joined|left) the meeting)"
)
_DOTS: Final = ("...", "…")


class Said(NamedTuple):
    text: str
    speaker: str | None = None
    """None if the line does not say, and empty for a new speaker who has no name."""


def turns(lines: Iterable[Said]) -> list[Paragraph]:
    """Running text, with a paragraph for each change of speaker."""
    found: list[tuple[str | None, list[str]]] = [(None, [])]
    for text, speaker in lines:
        if speaker == "" or speaker not in (None, found[-1][0]):
            found.append((speaker, []))
        turn = found[-1][1]
        # Dots on both sides of a cue's edge only say that the sentence goes on.
        if turn and turn[-1].endswith(_DOTS) and text.startswith(_DOTS):
            turn[-1], text = turn[-1].rstrip(".…"), text.lstrip(".…")
        if text:
            turn.append(text)
    kind = "turn" if len(found) > 1 else ""
    return [Paragraph(unwrap(turn), kind, speaker=speaker or "") for speaker, turn in found]


def as_transcript(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """The turns without their times and names, if the paragraphs are a transcript; else them."""
    body = [each for each in paragraphs if each.kind != "note"]
    lines = [
        (index, text)
        for index, paragraph in enumerate(body)
        for line in paragraph.text.split("\n")
        if (text := line.strip())
    ]
    texts = [text for _, text in lines]
    heads = _timed_heads(texts) or _stamped_heads(texts)
    if not heads or len(heads) * 8 < len(lines) - 8:
        return list(paragraphs)
    start = min(heads)
    first = lines[start][0]
    cover = [*body[:first], *(Paragraph(text) for at, text in lines[:start] if at == first)]
    if any(_DURATION.fullmatch(each.text.strip()) or _is_event(each.text) for each in cover):
        # Teams opens with the meeting's name, date and length.
        cover = [each for each in cover if each.text.rstrip().endswith((".", "?", "!"))]
        cover = [each for each in cover if not _DURATION.fullmatch(each.text.strip())]
    said = [
        heads.get(place, Said(text))
        for place, text in enumerate(texts)
        if place >= start and not _is_event(text)
    ]
    return [*cover, *turns(said), *(each for each in paragraphs if each.kind == "note")]


def _is_event(text: str) -> bool:
    return bool(_EVENT.fullmatch(text.strip()))


def _timed_heads(lines: Sequence[str]) -> dict[int, Said]:
    """Lines of times, each with the speaker's name on the next if all have one there."""
    places = [place for place, line in enumerate(lines) if TIMES.match(line)]
    heads = {place: Said("") for place in places}
    ends = [*places[1:], len(lines)]
    names = {
        place + 1: lines[place + 1]
        for place, end in zip(places, ends, strict=False)
        if end - place > 2 and len(lines[place + 1]) < 70 and lines[place + 1][-1] not in "?!,"
    }
    is_named = len(names) * 2 > len(places) and (
        len(places) < 8 or len(set(names.values())) * 4 < len(names) * 3
    )
    if is_named:
        return heads | {place: Said("", name) for place, name in names.items()}
    numbers = {p - 1: Said("") for p in places if p and lines[p - 1].isdecimal()}
    return heads | numbers


def _stamped_heads(lines: Sequence[str]) -> dict[int, Said]:
    """Lines with a name and a time, the times rising, each with speech below it."""
    for stamp in _STAMPS:
        found = {
            place: match
            for place, line in enumerate(lines)
            if len(line) < 120 and (match := stamp.fullmatch(line))
        }
        times = [_seconds(match[0]) for match in found.values()]
        spoken = sum(place + 1 not in found and place + 1 < len(lines) for place in found)
        # An agenda has times too, but they are the clock's and no name comes twice.
        names = {match["name"] for match in found.values()}
        is_talk = len(names) < len(found) or (bool(times) and times[0] < 60)
        if is_talk and spoken > 0.8 * len(found) and times == sorted(times):
            return {place: Said("", " ".join(m["name"].split())) for place, m in found.items()}
    return {}


def _seconds(line: str) -> float:
    parts = regex.findall(_TIME, line)[-1].replace(",", ".").split(":")
    return float(sum(float(part) * 60**power for power, part in enumerate(reversed(parts))))
