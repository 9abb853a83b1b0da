"""Offsets as Java counts them: a character beyond U+FFFF, such as an emoji, takes two."""

from bisect import bisect_left
from itertools import repeat
from operator import add, sub

from discas.core.cas.columns import WIDE


class Utf16Offsets:
    def __init__(self, text: str) -> None:
        self._wide = [match.start() for match in WIDE.finditer(text)]
        self._wide_in_java = [offset + count for count, offset in enumerate(self._wide)]
        self._length = len(text)

    def to_java(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)

    def from_java(self, offset: int) -> int:
        return offset - bisect_left(self._wide_in_java, offset)

    def all_to_java(self, offsets: list[int]) -> list[int]:
        if not self._wide:
            return offsets
        return list(map(add, offsets, map(bisect_left, repeat(self._wide), offsets)))

    def all_from_java(self, offsets: list[int]) -> list[int]:
        if not self._wide:
            return offsets
        return list(map(sub, offsets, map(bisect_left, repeat(self._wide_in_java), offsets)))

    def are_valid(self, java_offsets: list[int]) -> bool:
        """`is_valid`, for offsets of which none is negative."""
        inside = {offset + 1 for offset in self._wide_in_java}
        return self.is_valid(max(java_offsets, default=0)) and inside.isdisjoint(java_offsets)

    def is_valid(self, java_offset: int) -> bool:
        """Whether it lies in the text, and not inside a character."""
        offset = self.from_java(java_offset)
        return 0 <= offset <= self._length and self.to_java(offset) == java_offset
