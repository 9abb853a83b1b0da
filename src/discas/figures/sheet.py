"""A sheet of paper to draw on, in points from its top left corner, and its file."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from typing import Any, Final, NamedTuple

from discas.core.errors import ConfigurationError
from discas.evaluation.plot import FOR_PUBLICATION, WITHOUT_DATE
from discas.views.direction import is_right_to_left

Point = tuple[float, float]
INK: Final = "#000000"
QUIET: Final = "#555555"
ACCENT: Final = "#3b2a8c"

_MARGIN: Final = 3
_POINTS_PER_INCH: Final = 72
_TALLEST: Final = 10_000
_RIGHT_TO_LEFT_MARK: Final = "\u200f"
_SETTINGS: Final = FOR_PUBLICATION | {
    # The first comes with matplotlib. The others have its widths, for whoever opens the SVG.
    "font.serif": ["STIXGeneral", "Times New Roman", "Times", "Liberation Serif"],
    "text.hinting": "none",
}


class Style(NamedTuple):
    size: float = 10
    colour: str = INK
    is_bold: bool = False
    is_italic: bool = False
    is_underlined: bool = False
    fill: str = ""
    rise: float = 0


class Sheet:
    """`is_mirrored` turns the drawing round, for a text that runs from right to left."""

    def __init__(self, width: float, families: Sequence[str]) -> None:
        from matplotlib.figure import Figure

        self.width, self.is_mirrored = width - 2 * _MARGIN, False
        self._families, self._figure = list(families), Figure()
        self._axes = self._figure.add_axes((0, 0, 1, 1))
        self._axes.set_axis_off()
        self._widths: dict[tuple[str, Style], float] = {}

    def _font(self, text: str, style: Style) -> Any:
        from matplotlib.font_manager import FontProperties

        # Few fonts for other scripts have italics.
        can_slant = all(letter < "\u0530" or "\u2000" <= letter < "\u2070" for letter in text)
        return FontProperties(
            family=self._families,
            style="italic" if style.is_italic and can_slant else "normal",
            weight="bold" if style.is_bold else "normal",
            size=style.size,
        )

    def measure(self, text: str, style: Style) -> float:
        from matplotlib.textpath import text_to_path

        if text.isspace():
            return style.size / 4
        if (text, style) not in self._widths:
            font = self._font(text, style)
            size = text_to_path.get_text_width_height_descent(text, font, ismath=False)
            self._widths[text, style] = size[0]
        return self._widths[text, style]

    def _placed(self, x: float) -> float:
        return self.width - x if self.is_mirrored else x

    def write(self, x: float, baseline: float, text: str, style: Style) -> None:
        """`x` is where the text starts, on the left of the sheet before it is mirrored."""
        width = self.measure(text, style)
        left = min(self._placed(x), self._placed(x + width))
        if is_right_to_left(text):
            # So that punctuation at its edges runs that way too.
            text = f"{_RIGHT_TO_LEFT_MARK}{text}{_RIGHT_TO_LEFT_MARK}"
        font = self._font(text, style)
        self._axes.text(left, baseline - style.rise, text, font=font, color=style.colour)

    def shade(self, left: float, right: float, top: float, bottom: float, colour: str) -> None:
        edges = [self._placed(left), self._placed(right)]
        self._axes.fill_between(edges, top, bottom, color=colour, linewidth=0, zorder=0)

    def line(self, points: Sequence[Point], colour: str = INK, width: float = 0.7) -> None:
        xs, ys = [self._placed(x) for x, _ in points], [y for _, y in points]
        self._axes.plot(xs, ys, color=colour, linewidth=width, solid_capstyle="butt")

    def arrow(self, points: Sequence[Point], colour: str = ACCENT) -> None:
        """A line with a head at its last point."""
        self.line(points, colour, 0.6)
        before, tip = (complex(self._placed(x), y) for x, y in points[-2:])
        back = (before - tip) / (abs(before - tip) or 1)
        corners = [tip, tip + back * complex(4.5, 1.7), tip + back * complex(4.5, -1.7)]
        xs, ys = [own.real for own in corners], [own.imag for own in corners]
        self._axes.fill(xs, ys, color=colour, linewidth=0, zorder=2)

    def content(self, height: float, suffix: str) -> bytes:
        if height > _TALLEST:
            raise ConfigurationError("this is too much for one figure. Choose fewer --sentences.")
        across, down = ((side + 2 * _MARGIN) / _POINTS_PER_INCH for side in (self.width, height))
        self._figure.set_size_inches(across, down)
        self._axes.set(xlim=(-_MARGIN, self.width + _MARGIN), ylim=(height + _MARGIN, -_MARGIN))
        file = BytesIO()
        self._figure.savefig(file, format=suffix[1:], metadata=WITHOUT_DATE[suffix])
        return file.getvalue()


@contextmanager
def sheet_for(text: str, width: float, suffix: str) -> Iterator[Sheet]:
    """A sheet with fonts for `text`. An SVG file is drawn with the fonts of whoever opens it."""
    import matplotlib.style

    cannot_shape = suffix != ".svg" and matplotlib.__version_info__ < (3, 11)
    if cannot_shape and any(map(is_right_to_left, set(text))):
        raise ConfigurationError(
            "right-to-left text needs matplotlib 3.11 or later. Upgrade it, or write a .svg file."
        )
    with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        families, lacking = _families_for(text)
        if lacking and suffix != ".svg":
            raise ConfigurationError(
                f"no installed font has {' '.join(sorted(lacking)[:5])}. Install one that does, "
                "such as Noto, or write a .svg file."
            )
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield Sheet(width, families)


def _families_for(text: str) -> tuple[list[str], set[str]]:
    """The fonts to try in turn, and the characters that none of them has."""
    from matplotlib.font_manager import findfont, fontManager, get_font

    def having(name: str, letters: set[str]) -> set[str]:
        font = get_font(findfont(name))
        return {letter for letter in letters if font.get_char_index(ord(letter))}

    families = ["serif", "DejaVu Sans"]
    lacking = {letter for letter in text if letter.isprintable() and not letter.isspace()}
    for name in families:
        lacking -= having(name, lacking)
    upright = (own for own in fontManager.ttflist if (own.style, own.weight) == ("normal", 400))
    others = sorted({own.name for own in upright if not own.name.startswith("Last Resort")})
    offers = {name: having(name, lacking) for name in others} if lacking else {}
    # The fullest first, so that a script's letters and punctuation come from one font.
    for name in sorted(offers, key=lambda own: -len(offers[own])):
        if offers[name] & lacking:
            families.append(name)
            lacking -= offers[name]
    return families, lacking
