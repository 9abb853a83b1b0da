"""PDF files: the lines of each page, as PDFium finds their characters."""

import math
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double, create_string_buffer
from pathlib import Path
from typing import Any, Final, NamedTuple

import pypdfium2
import regex
from pypdfium2 import raw

from discas.core import limits
from discas.core.errors import InputError
from discas.formats.documents.packages import PASSWORD, Kind, library_faults
from discas.formats.documents.pdf_pages import NOTE_MARK, Line, Page, body_and_notes
from discas.formats.documents.pdf_paragraphs import paragraphs
from discas.formats.documents.prose import Paragraph, Prose, plain_letters, properties

_PDF: Final = Kind("a PDF file", ".pdf")
_OCR: Final = "Run it through OCR, for example with OCRmyPDF, and give discas the result."
# PDFium's code for a hyphen at the end of a line.
_HYPHEN: Final = 2
# A gap of this many times the type's size may be the one between two columns.
_GUTTER: Final = 0.9
_UNREADABLE: Final = regex.compile(r"[\p{Co}\p{Cc}\ufffd]")
# TeX's older fonts draw an accent and then its letter.
_ACCENTS: Final = dict(zip("´`ˆ˜¨ˇ", "\u0301\u0300\u0302\u0303\u0308\u030c", strict=True))
_ACCENTED: Final = regex.compile(r"([´ˆ˜¨ˇ](?![st]\b)|(?<=\p{L})`)(\p{L})")
_RAISED: Final = regex.compile(r"(?:^|(?<=\p{L}{3}|[\p{P}]))\ue000[\d,*†‡\ue000]+")
# PDFium must not be entered by two threads at once.
_LOCK: Final = threading.Lock()


class _Style(NamedTuple):
    angle: int
    baseline: float
    size: float
    bold: bool


class _Character(NamedTuple):
    text: str
    """With the space before it, if there is one."""
    left: float
    right: float
    style: _Style


def read_pdf(content: bytes, path: Path) -> Prose:
    with _LOCK, library_faults(path, _PDF), closing(_open(content, path)) as pdf:
        pages, scanned = _pages(pdf, path)
        about = pdf.get_metadata_dict()
    body, notes = body_and_notes(pages)
    text = "".join(line.text for line in body)
    if not text:
        raise InputError(f"it has no text, and is probably a scan. {_OCR}", path)
    if len(_UNREADABLE.findall(text)) * 5 > len(text):
        raise InputError(f"its fonts do not say which letters they draw. {_OCR}", path)
    prose = Prose(
        [
            *map(Paragraph, paragraphs(body)),
            *(Paragraph(each, "note") for each in paragraphs(notes)),
        ]
    )
    day = regex.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", about.get("CreationDate", ""))
    named = {name.lower(): about.get(name) for name in ("Title", "Author", "Subject", "Keywords")}
    prose.metadata = properties(named | {"created": day and "-".join(day.groups())})
    if scanned:
        prose.notices.append(
            f"{len(scanned):,} page(s), the first being page {scanned[0]}, have a picture and no "
            "text. If they are scans, run the file through OCR."
        )
    return prose


def _open(content: bytes, path: Path) -> Any:
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(PASSWORD, path) from None
        raise


def _pages(pdf: Any, path: Path) -> tuple[list[Page], list[int]]:
    """Every page, and the numbers of those that are only a picture."""
    if len(pdf) > limits.MAX_PDF_PAGES:
        raise InputError(
            f"it has more than the limit of {limits.MAX_PDF_PAGES:,} pages. Split it up.", path
        )
    pages, scanned, count = [], [], 0
    for number, page in enumerate(pdf, 1):
        with closing(page), closing(page.get_textpage()) as text:
            if (count := count + text.count_chars()) > limits.MAX_DOCUMENT_CHARACTERS:
                raise InputError(
                    f"its text is longer than the limit of {limits.MAX_DOCUMENT_CHARACTERS:,} "
                    "characters. Split it up.",
                    path,
                )
            characters = list(_characters(text))
            # What runs another way is a watermark, a stamp or the label of an axis.
            angles = Counter(character.style.angle for character in characters)
            angle = max(angles, key=angles.__getitem__, default=0)
            lines = list(_lines([each for each in characters if each.style.angle == angle], number))
            if not lines and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                scanned.append(number)
            left, bottom, right, top = page.get_bbox()
            edges = sorted(_turned(x, y, angle)[1] for x, y in ((left, bottom), (right, top)))
            pages.append(Page(number, edges[0], edges[1], lines))
    return pages, scanned


def _turned(x: float, y: float, angle: int) -> tuple[float, float]:
    """A point as it lies when text at this angle is turned upright."""
    if not angle:
        return x, y
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cosine + y * sine, y * cosine - x * sine


def _style(text: Any, index: int) -> _Style:
    matrix, x, y = raw.FS_MATRIX(), c_double(), c_double()
    raw.FPDFText_GetMatrix(text, index, matrix)
    raw.FPDFText_GetCharOrigin(text, index, x, y)
    # Scanned pages are a little askew.
    angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 % 360
    size = abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    font = create_string_buffer(128)
    raw.FPDFText_GetFontInfo(text, index, font, len(font), None)
    baseline = _turned(x.value, y.value, angle)[1]
    return _Style(angle, baseline, max(round(size, 1), 1), b"bold" in font.value.lower())


def _characters(page_text: Any) -> Iterator[_Character]:
    text, box = page_text.raw, raw.FS_RECTF()
    style, height, space = None, None, ""
    for index in range(page_text.count_chars()):
        code = raw.FPDFText_GetUnicode(text, index)
        character = "-" if code == _HYPHEN else chr(code) if code <= 0x10FFFF else "\ufffd"
        if character.isspace():
            space = " "
            continue
        raw.FPDFText_GetLooseCharBox(text, index, box)
        if style is None or space or style.angle or height != (box.bottom, box.top):
            style, height = _style(text, index), (box.bottom, box.top)
        one = _turned(box.left, box.bottom, style.angle)[0]
        other = _turned(box.right, box.top, style.angle)[0]
        yield _Character(space + character, min(one, other), max(one, other), style)
        space = ""


def _lines(characters: list[_Character], page: int) -> Iterator[Line]:
    """Runs of characters on one baseline, cut at wide gaps."""
    start = 0
    for index, character in enumerate(characters[1:], 1):
        before = characters[index - 1]
        size = max(before.style.size, character.style.size)
        if (
            abs(character.style.baseline - before.style.baseline) > 0.7 * size
            or character.left - before.right > _GUTTER * size
        ):
            yield _line(characters[start:index], page)
            start = index
    if characters:
        yield _line(characters[start:], page)


def _line(characters: list[_Character], page: int) -> Line:
    size = Counter(each.style.size for each in characters).most_common(1)[0][0]
    baseline = next(each.style.baseline for each in characters if each.style.size == size)

    def marked(character: _Character) -> str:
        style = character.style
        raised = style.size < 0.9 * size and style.baseline > baseline + 0.15 * size
        return f"\ue000{character.text}" if raised else character.text

    # A raised number after a word or mark points to a note. One in m² or 10³ is text.
    text = regex.sub(r"\ue000 ", " \ue000", "".join(map(marked, characters))).strip()
    text = _RAISED.sub(lambda mark: "" if mark.start() else NOTE_MARK, text).replace("\ue000", "")
    text = _ACCENTED.sub(lambda m: m[2].replace("ı", "i") + _ACCENTS[m[1]], text)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Line(
        plain_letters(regex.sub("\xad$", "-", text)),
        page,
        min(each.left for each in characters),
        max(each.right for each in characters),
        baseline,
        size,
        all(each.style.bold for each in characters),
    )
