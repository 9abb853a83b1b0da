"""PDF files, as PDFium finds their characters."""

import threading
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from ctypes import create_string_buffer
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final

import pypdfium2
import regex
from pypdfium2 import raw

from discas.core import limits
from discas.core.errors import InputError
from discas.formats.documents.packages import PASSWORD, Kind, library_faults
from discas.formats.documents.pdf_glyphs import UNREADABLE, Glyphs, turned
from discas.formats.documents.pdf_lines import Page, lines_of
from discas.formats.documents.pdf_pages import body_and_notes
from discas.formats.documents.pdf_paragraphs import paragraphs
from discas.formats.documents.prose import Prose, properties
from discas.text.hyphenation import dictionary

_PDF: Final = Kind("a PDF file", ".pdf")
_OCR: Final = "Run it through OCR, for example with OCRmyPDF, and give discas the result."
_WORD: Final = regex.compile(r"\p{L}+")
# The text decides which dictionary mends its words, so that every pipeline gets the same text.
_COMMONEST_WORDS: Final = {
    "en": ("the", "and", "that", "with", "it"),
    "fr": ("le", "les", "et", "une", "est"),
}
_LONGEST_STAMP: Final = 60
# PDFium must not be entered by two threads at once.
_LOCK: Final = threading.Lock()


@dataclass
class _Losses:
    """What could not be read: the numbers of pages, or so many characters by page."""

    scanned: list[int] = field(default_factory=list)
    damaged: list[int] = field(default_factory=list)
    unnamed: Counter[int] = field(default_factory=Counter)
    sideways: dict[str, int] = field(default_factory=dict)

    def notices(self) -> list[str]:
        sideways = [page for text, page in self.sideways.items() if len(text) > _LONGEST_STAMP]
        faults = {
            "have a picture and no text. If they are scans, run the file through OCR": self.scanned,
            "are damaged, and were left out": self.damaged,
            "have text that runs at an angle to the rest, which was left out": sideways,
            f"have {self.unnamed.total():,} character(s) whose font does not say which letters "
            f"they are. These were left out, or read as {UNREADABLE} inside a word. If they are "
            "prose, run the file through OCR": list(+self.unnamed),
        }
        return [
            f"{len(pages):,} page(s), the first being page {min(pages)}, {fault}."
            for fault, pages in faults.items()
            if pages
        ]


def read_pdf(content: bytes, path: Path) -> Prose:
    losses = _Losses()
    with _LOCK, library_faults(path, _PDF), closing(_open(content, path)) as pdf:
        pages = _pages(pdf, path, losses)
        named = {
            key.lower(): _about(pdf, key) for key in ("Title", "Author", "Subject", "Keywords")
        }
        day = regex.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", _about(pdf, "CreationDate"))
    words = Counter(_WORD.findall(" ".join(x.text for page in pages for x in page.lines).lower()))
    language = _language(words)

    def is_word(word: str) -> bool:
        # What follows a drop capital is itself among the document's words once.
        return words[word] > 1 or (len(word) > 1 and word in dictionary(language))

    body, notes = body_and_notes(pages, is_word)
    if losses.unnamed.total() > 0 and not any(_WORD.search(line.text) for line in body):
        raise InputError(f"its fonts do not say which letters they draw. {_OCR}", path)
    if not body and not notes:
        raise InputError(f"it has no text, and is probably a scan. {_OCR}", path)
    return Prose(
        [*paragraphs(body, language), *paragraphs(notes, language, are_notes=True)],
        properties(named | {"created": day and "-".join(day.groups())}),
        losses.notices(),
    )


def _language(words: Counter[str]) -> str:
    counts = {name: sum(words[word] for word in own) for name, own in _COMMONEST_WORDS.items()}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] > 0.025 * words.total() else ""


def _open(content: bytes, path: Path) -> Any:
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(PASSWORD, path) from None
        raise


def _about(pdf: Any, key: str) -> str:
    """pypdfium2's own method fails on a title that was cut in the middle of a character."""
    value = create_string_buffer(raw.FPDF_GetMetaText(pdf, key.encode(), None, 0))
    raw.FPDF_GetMetaText(pdf, key.encode(), value, len(value))
    return value.raw.decode("utf-16-le", "ignore").replace("\0", "")


def _pages(pdf: Any, path: Path, losses: _Losses) -> Sequence[Page]:
    if len(pdf) > limits.MAX_PDF_PAGES:
        raise InputError(
            f"it has more than the limit of {limits.MAX_PDF_PAGES:,} pages. Split it up.", path
        )
    pages, count = [], 0
    for number in range(1, len(pdf) + 1):
        try:
            page = pdf[number - 1]
        except pypdfium2.PdfiumError:
            losses.damaged.append(number)
            continue
        with closing(page), closing(page.get_textpage()) as text:
            if (count := count + text.count_chars()) > limits.MAX_DOCUMENT_CHARACTERS:
                raise InputError(
                    f"its text is longer than the limit of {limits.MAX_DOCUMENT_CHARACTERS:,} "
                    "characters. Split it up.",
                    path,
                )
            pages.append(_page(page, Glyphs(text), number, losses))
    if not pages:
        raise ValueError("no page can be read")
    return pages


def _page(page: Any, glyphs: Glyphs, number: int, losses: _Losses) -> Page:
    runs, angle = glyphs.runs, 0
    if any(run.style.angle for run in runs):
        # What runs another way is a watermark, a stamp or the label of an axis.
        angles = Counter(run.style.angle for run in runs for _ in run.text)
        angle = max(angles, key=angles.__getitem__)
        others = "".join(run.text for run in runs if run.style.angle != angle)
        losses.sideways.setdefault(others, number)
        runs = [run for run in runs if run.style.angle == angle]
    lines = lines_of(runs, number, glyphs.has_right_to_left)
    if unnamed := sum(run.text == UNREADABLE for run in runs):
        bullets = sum(line.text[0] == "•" for line in lines) - sum(r.text == "•" for r in runs)
        losses.unnamed[number] = max(unnamed - max(bullets, 0), 0)
    # A scan may have its page number as text.
    has_words = unnamed or any(_WORD.search(line.text) for line in lines)
    if not has_words and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
        losses.scanned.append(number)
    left, bottom, right, top = page.get_bbox()
    edges = sorted(turned(x, y, angle)[1] for x, y in ((left, bottom), (right, top)))
    return Page(number, edges[0], edges[1], lines)
