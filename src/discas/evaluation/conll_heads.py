"""The head of a PDTB-2 connective: *after* in *two weeks after*."""

from collections.abc import Sequence

# Every other connective has one word as its head: its last, or one of _HEADS_FIRST.
_PHRASES = """on the one hand on the other hand, on the other hand, in the mean time,
as an alternative, on the contrary, before and after, as a result, as long as, as soon as,
if and when, when and if, in other words, in the end, as if, as though, as well, by comparison,
by contrast, by then, either or, neither nor, if then, for example, for instance, in addition,
in contrast, in fact, in particular, in short, in sum, in turn, insofar as, much as, now that,
so that"""
_LONG_HEADS = [phrase.split() for phrase in _PHRASES.split(",")]
_HEADS_FIRST = (["if", "only"], ["later", "on"])


def head_positions(words: Sequence[str]) -> list[int]:
    """Which of a connective's words are its head."""
    lowered = [word.lower() for word in words]
    if lowered in _HEADS_FIRST:
        return [0]
    if len(lowered) == 3 and lowered[::2] == ["in", "contrast"]:
        return [0, 2]
    length = next((len(head) for head in _LONG_HEADS if lowered[-len(head) :] == head), 1)
    return list(range(len(words)))[-length:]
