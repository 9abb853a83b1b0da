"""Users' text on a terminal."""

import io
import re
import sys
from typing import Final

_CONTROLS: Final = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def printable(text: str) -> str:
    """Text with everything that a terminal would obey written out as an escape."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def write_any_character() -> None:
    """Make a redirected output UTF-8. On Windows it would have the region's old code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
