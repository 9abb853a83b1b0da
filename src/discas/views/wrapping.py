"""Lines that fit a terminal."""

from typing import Final

# Where the lead leaves less room than this, the line overflows: a word a line would be no better.
_LEAST_ROOM: Final = 20


def wrapped(lead: str, text: str, width: int, hanging: str = "") -> list[str]:
    """`text` after `lead`, going on after `hanging`. A width of 0 is no limit."""
    if not width:
        return [lead + text]
    from rich.cells import cell_len
    from rich.console import Console
    from rich.text import Text

    indent = max(cell_len(lead), len(hanging))
    room = max(_LEAST_ROOM, width - indent)
    if cell_len(lead + text) <= indent + room:
        return [lead + text]
    first, *rest = (line.plain.rstrip() for line in Text(text).wrap(Console(), room))
    return [lead + first, *(hanging.ljust(indent) + line for line in rest)]
