"""The letters of a PDF page and their places, with what fonts do to them undone."""

import math
import re
import unicodedata
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from ctypes import c_double, c_ushort, create_string_buffer
from dataclasses import dataclass
from itertools import compress, groupby, repeat
from typing import Any, Final, NamedTuple

import regex
from pypdfium2 import raw

UNREADABLE: Final = "\ufffd"
RIGHT_TO_LEFT: Final = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")

# Asking PDFium about each character is slow, so the plain letters of a word are taken together.
_RUN: Final = regex.compile(r"(?V1)[[\p{Lu}\p{Ll}\p{Lo}]--[\p{bc=R}\p{bc=AL}ªº]]+|[0-9]+|\S")
# PDFium's code for a hyphen at the end of a line.
_HYPHEN: Final = "\x02"
_NO_LETTER: Final = regex.compile(r"[^\P{Cc}\t\r\n]|[\p{Co}\ufffe\uffff]")
_SURROGATES: Final = re.compile("[\ud800-\udbff][\udc00-\udfff]|[\ud800-\udfff]")
_NOTHING: Final = "\u2060"
_ACCENTS: Final = {
    accent: chr(0x300 + offset)
    for accents, offset in zip(
        ["`ˋ", "´ˊ", "ˆ^", "˜~", "¯ˉ", "˘", "˙", "¨", "˚", "˝", "ˇ", "¸", "˛"],
        [0, 1, 2, 3, 4, 6, 7, 8, 10, 11, 12, 39, 40],
        strict=True,
    )
    for accent in accents
}
_MARK: Final = regex.compile(r"[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670]")
_DOTLESS: Final = {"ı": "i", "ȷ": "j"}
_BOLD: Final = regex.compile(rb"(?i)bold|black|heavy|demi|-medi\b|-mediital|(?:cm|sf|ec)\w{0,2}bx")
_ITALIC: Final = regex.compile(rb"(?i)ital|obli|-it\b|cmti|cmmi|sfti")
_LIGATURES: Final = ("ff", "fi", "fl", "ffi", "ffl")
_ALEFS: Final = "اأإآ"
# TeX's bitmap fonts name no letters, but their codes are those of its two encodings.
_OT1: Final = {
    **dict(zip("\x0b\x0c\r\x0e\x0f", _LIGATURES, strict=True)),
    **dict(zip(map(chr, range(0x10, 0x20)), "ıȷ`´ˇ˘¯˚¸ßæœøÆŒØ", strict=True)),
    **dict(zip("\"\\{|\x7f'`", "”“–—¨’‘", strict=True)),
}
_T1: Final = {
    **dict(zip("\x1b\x1c\x1d\x1e\x1f", _LIGATURES, strict=True)),
    **dict(zip("\x10\x11\x12\x13\x14\x15\x16\x19\x88÷×ÿ'`", "“”„«»–—ı•œŒß’‘", strict=True)),
}
_T1_LETTERS: Final = {
    chr(code): letter
    for code, letter in enumerate(
        "ĂĄĆČĎĚĘĞĹĽŁŃŇŊŐŔŘŚŠŞŤŢŰŮŸŹŽŻĲİđ§ăąćčďěęğĺľłńňŋőŕřśšşťţűůÿźžżĳ¡¿£", 0x80
    )
    if code != 0x88
}


class Style(NamedTuple):
    angle: int
    baseline: float
    size: float
    bold: bool
    italic: bool


@dataclass(slots=True)
class Run:
    """Letters that follow each other in one style, or one other character."""

    start: int
    stop: int
    left: float
    right: float
    style: Style
    is_spaced: bool
    """Whether a space stands before it."""
    text: str = ""


def turned(x: float, y: float, angle: int) -> tuple[float, float]:
    """A point as it lies when text at this angle is turned upright."""
    if not angle:
        return x, y
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cosine + y * sine, y * cosine - x * sine


class Glyphs:
    """`runs` are in the order in which the page draws them."""

    def __init__(self, page_text: Any) -> None:
        self._page = page_text.raw
        self._rect, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._x, self._y, self._name = c_double(), c_double(), create_string_buffer(128)
        self._styles: dict[tuple[float, float], Style] = {}
        self._letters = self._read_letters(page_text.count_chars())
        self._text = _one_each(self._letters)
        self.has_right_to_left = bool(RIGHT_TO_LEFT.search(self._text))
        self.runs = list(self._runs())
        if self.has_right_to_left:
            self._join_ligatures()
        self._place_accents()
        for run in self.runs:
            run.text = "".join(self._letters[run.start : run.stop])
        if not self.has_right_to_left:
            self._close_unseen_spaces()

    def _read_letters(self, count: int) -> list[str]:
        indices, page = range(count), repeat(self._page)
        letters = self._codes(count)
        unmapped: dict[bytes, list[int]] = defaultdict(list)
        for index in compress(indices, map(raw.FPDFText_HasUnicodeMapError, page, indices)):
            unmapped[self._font(index)].append(index)
        for own in unmapped.values():
            meant = _by_their_codes([letters[index] for index in own])
            for index, letter in zip(own, meant, strict=True):
                letters[index] = letter
        text = _one_each(letters)
        for pair in _SURROGATES.finditer(text):
            whole = pair[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            letters[pair.start() : pair.end()] = [whole, _NOTHING][: len(pair[0])]
        for found in _NO_LETTER.finditer(text):
            is_hyphen = found[0] == _HYPHEN and raw.FPDFText_IsHyphen(self._page, found.start())
            # Some programs write Courier's or Helvetica's bullet as this control.
            letters[found.start()] = "-" if is_hyphen else "•" if found[0] == "\x7f" else UNREADABLE
        return letters

    def _codes(self, count: int) -> list[str]:
        units = (c_ushort * (count + 1))()
        # All at once is faster, but leaves out controls, and gives the hyphen another code.
        if raw.FPDFText_GetText(self._page, 0, count, units) == count + 1:
            codes = [2 if code == 0xFFFE else code for code in units[:count]]
        else:
            codes = list(map(raw.FPDFText_GetUnicode, repeat(self._page), range(count)))
        return [chr(code) if code <= 0x10FFFF else UNREADABLE for code in codes]

    def _font(self, index: int) -> bytes:
        self._name.value = b""
        raw.FPDFText_GetFontInfo(self._page, index, self._name, len(self._name), None)
        return self._name.value

    def _box(self, index: int) -> tuple[float, float, float, float]:
        rect = self._rect
        raw.FPDFText_GetLooseCharBox(self._page, index, rect)
        return rect.left, rect.right, rect.bottom, rect.top

    def _origin(self, index: int, angle: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        return turned(self._x.value, self._y.value, angle)

    def _style(self, index: int, height: tuple[float, float]) -> Style:
        if (known := self._styles.get(height)) and not known.angle:
            return known
        matrix = self._matrix
        raw.FPDFText_GetMatrix(self._page, index, matrix)
        # Scanned pages are a little askew.
        angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 % 360
        size = abs(raw.FPDFText_GetFontSize(self._page, index)) * math.hypot(matrix.c, matrix.d)
        font = self._font(index)
        looks = bool(_BOLD.search(font)), bool(_ITALIC.search(font))
        style = Style(angle, self._origin(index, angle)[1], max(round(size, 1), 1), *looks)
        self._styles[height] = style
        return style

    def _runs(self) -> Iterator[Run]:
        end = 0
        for found in _RUN.finditer(self._text):
            start, stop = found.span()
            first = self._box(start)
            last = self._box(stop - 1) if stop - start > 1 else first
            style = self._style(start, first[2:])
            is_whole = first[3] == last[3] or style == self._style(stop - 1, last[2:])
            if is_whole and not style.angle and first[0] <= last[0]:
                yield Run(start, stop, first[0], last[1], style, start > end)
            else:
                for index in range(start, stop):
                    yield self._single(index, index == start > end)
            end = stop

    def _single(self, index: int, is_spaced: bool) -> Run:
        left, right, bottom, top = self._box(index)
        style = self._style(index, (bottom, top))
        one, other = turned(left, bottom, style.angle)[0], turned(right, top, style.angle)[0]
        return Run(index, index + 1, min(one, other), max(one, other), style, is_spaced)

    def _join_ligatures(self) -> None:
        """PDFium turns right-to-left text around, and with it the letters of one glyph."""
        letters = self._letters
        groups = [
            list(same) for _, same in groupby(self.runs, lambda r: (r.left, r.right, r.style))
        ]
        texts = ["".join(letters[run.start] for run in group) for group in groups]
        # Files differ, and lam-alef, which is nearly always one glyph, shows which kind this is.
        pairs = Counter(texts)
        are_turned = sum(pairs[f"{alef}ل"] - pairs[f"ل{alef}"] for alef in _ALEFS) >= 0
        self.runs = []
        for group, text in zip(groups, texts, strict=True):
            if len(group) > 1 and RIGHT_TO_LEFT.search(text):
                is_lam_alef = len(text) == 2 and "ل" in text and text.strip("ل") in _ALEFS
                is_turned = text[0] != "ل" if is_lam_alef else are_turned
                letters[group[0].start] = text[::-1] if is_turned else text
                del group[1:]
            # The box of a letter that the file spells out is only as wide as its ink.
            first = group[0]
            if RIGHT_TO_LEFT.match(text):
                first.left = min(first.left, self._origin(first.start, first.style.angle)[0])
            self.runs += group
        # Their order says nothing in such a line, so spaces are known by their places.
        for index in (found.start() for found in regex.finditer(" ", self._text)):
            # Those that PDFium adds by guessing have no width.
            if (space := self._single(index, False)).right > space.left:
                self.runs.append(space)
        self.runs.sort(key=lambda run: run.start)

    def _place_accents(self) -> None:
        """TeX draws an accent by itself, before or after the letter that it stands on."""
        text = self._text
        accents = [r for r in self.runs if text[r.start] in _ACCENTS or _MARK.match(text[r.start])]
        if not accents:
            return
        rows: dict[int, list[Run]] = defaultdict(list)
        for run in sorted(self.runs, key=lambda run: run.left):
            if text[run.start].isalpha() and text[run.start] not in _ACCENTS:
                rows[round(run.style.baseline)].append(run)
        placed = set()
        for accent in accents:
            if (index := self._letter_under(accent, rows)) is not None:
                mark, letter = text[accent.start], self._letters[index]
                self._letters[index] = _DOTLESS.get(letter, letter) + _ACCENTS.get(mark, mark)
                placed.add(accent.start)
        kept: list[Run] = []
        follows_accent = False
        for run in self.runs:
            if run.start not in placed:
                if follows_accent and kept:
                    run.is_spaced = self._gap(kept[-1], run) > 0.12
                kept.append(run)
            follows_accent = run.start in placed
        self.runs = kept

    def _letter_under(self, accent: Run, rows: dict[int, list[Run]]) -> int | None:
        middle, baseline = (accent.left + accent.right) / 2, round(accent.style.baseline)
        reach = min(round(0.5 * accent.style.size), 40)
        for step in sorted(range(-reach, reach + 1), key=abs):
            row = rows.get(baseline + step, [])
            place = bisect_right(row, middle, key=lambda run: run.left)
            if place and middle <= (run := row[place - 1]).right:
                indices = range(run.start, run.stop)
                after = bisect_right(
                    indices, middle, lo=1, key=lambda at: self._origin(at, run.style.angle)[0]
                )
                return indices[after - 1]
        return None

    def _gap(self, before: Run, run: Run) -> float:
        return (self._origin(run.start, run.style.angle)[0] - before.right) / run.style.size

    def _close_unseen_spaces(self) -> None:
        """Some programs draw a space inside each ligature, where it takes no room."""
        spaced = [(a, b) for a, b in zip(self.runs, self.runs[1:], strict=False) if b.is_spaced]
        unseen = [
            (before, run)
            for before, run in spaced
            if abs(run.left - before.right) < 0.2 * run.style.size
            and before.style.baseline == run.style.baseline
            and -0.1 < self._gap(before, run) < 0.04
            # An italic f leans over the space after it.
            and not (before.style.italic and before.text.endswith("f"))
        ]
        # Text from OCR may stretch every word up to the next.
        are_rare = len(unseen) * 4 < len(spaced)
        for before, run in unseen:
            if are_rare or unicodedata.normalize("NFKC", before.text).endswith(_LIGATURES):
                run.is_spaced = False


def _one_each(letters: list[str]) -> str:
    """One character for each of PDFium's, although a ligature may stand for several."""
    text = "".join(letters)
    return text if len(text) == len(letters) else "".join(letter[0] for letter in letters)


def _by_their_codes(codes: list[str]) -> list[str]:
    """The letters of a font that names none. Its codes are believed if they read like words."""
    small = [code for code in codes if "a" <= code <= "z"]
    vowels = sum(code in "aeiouy" for code in small)
    if len(small) < max(0.5 * len(codes), 8) or not 0.25 < vowels / len(small) < 0.6:
        return [code if code == " " else UNREADABLE for code in codes]
    counts = Counter(codes)
    older = sum(counts[code] for code in "\x0b\x0c\r\x0e\\{|\x7f")
    newer = sum(
        count for code, count in counts.items() if "\x1b" <= code <= "\x1f" or code > "\x7f"
    )
    table = _OT1 if older > newer else _T1
    letters = ["-" if code == _HYPHEN else table.get(code, code) for code in codes]
    for index, code in enumerate(codes):
        # Outside a word, these codes are the signs of another font.
        if code in _T1_LETTERS and any(map(str.islower, codes[max(index - 1, 0) : index + 2])):
            letters[index] = _T1_LETTERS[code]
    return letters
