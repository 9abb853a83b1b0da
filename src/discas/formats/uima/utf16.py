"""Offsets as Java counts them: a character beyond U+FFFF, such as an emoji, takes two."""

import re
from bisect import bisect_left

_WIDE = re.compile("[\U00010000-\U0010ffff]")


class Utf16Offsets:
    def __init__(self, text: str) -> None:
        self._wide = [match.start() for match in _WIDE.finditer(text)]
        self._wide_in_java = [offset + count for count, offset in enumerate(self._wide)]
        self._length = len(text)

    def to_java(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)

    def from_java(self, offset: int) -> int:
        return offset - bisect_left(self._wide_in_java, offset)

    def is_valid(self, java_offset: int) -> bool:
        """Whether it lies in the text, and not inside a character."""
        offset = self.from_java(java_offset)
        return 0 <= offset <= self._length and self.to_java(offset) == java_offset
