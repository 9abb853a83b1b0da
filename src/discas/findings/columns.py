"""Plain columns for a terminal."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from discas.system.terminal_text import printable


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def widest(cells: Iterable[str]) -> int:
    return max(map(cell_len, cells), default=0)


def aligned(cells: Sequence[str], widths: Sequence[int], names: int = 1) -> str:
    """The first cells are names, set to the left. The others are figures, set to the right."""
    pads = (" " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True))
    return "  ".join(
        cell + pad if column < names else pad + cell
        for column, (cell, pad) in enumerate(zip(cells, pads, strict=True))
    ).rstrip()


def table(rows: Sequence[Sequence[str]], names: int = 1) -> list[str]:
    widths = list(map(widest, zip(*rows, strict=True)))
    return [aligned(row, widths, names) for row in rows]
