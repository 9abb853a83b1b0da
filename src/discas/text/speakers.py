"""The turns of a transcript that was typed with a name and a colon before each."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Final

import regex

from discas.core.values import Block

_TIME: Final = r"[\[(]?\d\d?:\d\d(?::\d\d)?(?:[.,]\d{1,3})?[\])]?"
_NAME: Final = r"[\p{Lu}\p{Lo}][\w.'’-]{0,24}(?: (?:[\p{Lu}\d][\w.'’-]{0,24}|de|van|von)){0,3}"
_LABEL: Final = regex.compile(
    rf"(?m)^[ \t]*+(?:{_TIME}[ \t]+)?({_NAME})(?:[ \t]{_TIME})?(?:[ \xa0\u202f]?:(?=\s)|：)"
)
_SENTENCE_END: Final = regex.compile(r"[.!?…。！？]")
# Forms, letters and recipes repeat these labels, and nobody speaks in them.
_FIELD: Final = regex.compile(
    r"(?i)(?:abstract|address|advantages|aim|author|cc|comment|cons|date|definition|description"
    r"|disadvantages|example|exercise|figure|from|goal|hint|input|location|method|name|nb|notes?"
    r"|objective|output|parameters|problem|pros|ps|re|results?|returns|sent|since|solution|source|status|step|subject"
    r"|summary|table|time|tip|title|to|update|warning)\b"
)
_LONGEST_TURN_SHARE: Final = 0.5


def labelled_turns(text: str, blocks: Sequence[Block] = ()) -> list[Block]:
    """Find the turns in a transcript such as "Ana: Why? ⏎ Ben: Because. ⏎ Ana: Oh.".

    Args:
        text: Any text.
        blocks: Its known structure. A heading or a note ends a turn.

    Returns:
        Each turn with its label. There are none unless speakers return, and fill most of the text.
    """
    labels = [m for m in _LABEL.finditer(text) if not _FIELD.match(m[1])]
    counts = Counter(label[1] for label in labels)
    returning = sum(count for count in counts.values() if count > 1)
    if len(counts) < 2 or len(labels) < 3 or returning * 3 < len(labels) * 2:
        return []
    # What stands before the first returning speaker is the transcript's cover.
    first = next(index for index, label in enumerate(labels) if counts[label[1]] > 1)
    starts = {label.start(): label[1] for label in labels[first:]}
    starts |= {block.begin: "" for block in blocks if block.kind in ("heading", "note")}
    turns = [
        Block(end - len(said.lstrip()), begin + len(said.rstrip()), "turn", 0, starts[begin])
        for begin, end in pairwise([*sorted(starts), len(text)])
        if starts[begin] and (said := text[begin:end])
    ]
    lengths = [turn.end - turn.begin for turn in turns]
    spoken = sum(bool(_SENTENCE_END.search(text, turn.begin, turn.end)) for turn in turns)
    # A few labels in an essay would give all that follows the last to one speaker.
    is_talk = len(turns) > 2 and sum(lengths) * 2 > len(text) and spoken * 4 > len(turns)
    runs_on = is_talk and lengths[-1] > max(_LONGEST_TURN_SHARE * len(text), 1000)
    return turns if is_talk and not runs_on else []
