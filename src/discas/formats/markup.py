"""Recognising a file that is not prose, so that it is never analysed as prose without a word."""

import re
from typing import Final, NamedTuple

from discas.formats.sources import HEAD_BYTES
from discas.formats.tables.recognition import starts_with_table
from discas.storage.files import decode


class Markup(NamedTuple):
    name: str
    advice: str
    is_binary: bool = False

    def __str__(self) -> str:
        return f"it looks like {self.name}, not like plain text. {self.advice}"


_SAVE_AS: Final = "Save it as plain text or DOCX."
_RENAME: Final = "Give it its usual extension, or name its format with --from."
WEBANNO: Final = Markup("WebAnno TSV", "Export it from INCEpTION as UIMA CAS XMI (XML 1.0).")
_TABLE: Final = Markup("a table", "To read a text from each row, add --from tsv.")
_BINARY: Final = Markup("a binary file", _RENAME, is_binary=True)

_OPENINGS: Final = {
    rb"#FORMAT=WebAnno": WEBANNO,
    rb"\{\\rtf": Markup("RTF", _SAVE_AS),
    rb"\xd0\xcf\x11\xe0": Markup("an older Office file", _SAVE_AS, is_binary=True),
    rb"%PDF-": Markup("a PDF", _RENAME, is_binary=True),
    rb"PK\x03\x04|\x1f\x8b\x08": Markup("a compressed file", _RENAME, is_binary=True),
    rb"\(\s*Root\s+\((?:span|leaf)": Markup("an RST tree in .dis format", _RENAME),
    rb"\(\s*(?:ROOT|TOP)?\s*\([A-Z][A-Z0-9-]*\s+\([A-Z]": Markup(
        "Penn trees", "Put them beside their CoNLL-U file, as a .ptb file of the same name."
    ),
    rb"(?i:<!doctype html|<html\b)": Markup("HTML", _RENAME),
    rb"<\?xml|<!DOCTYPE|<[A-Za-z][\w:.-]*(?:\s[^<>]*)?>(?:\s*<|[\s\S]*</[A-Za-z])": Markup(
        "XML", f"{_RENAME} If discas has no reader for it, take the tags out first."
    ),
    rb'(?:\[\s*)?\{\s*"[^"\n]*"\s*:': Markup("JSON", _RENAME),
    rb"(?:%.*\n\s*)*\\documentclass": Markup("LaTeX", _SAVE_AS),
    rb"(?:#.*\n\s*)*1(?:-[0-9]+)?(?:\t[^\t\n]*){9}": Markup("CoNLL-U", _RENAME),
    rb"[A-Za-z]+\|[0-9.;]*(?:\|[^|\n]*){19}": Markup(
        "a PDTB pipe file", "Give the folder that holds raw/, or add --from pdtb."
    ),
    rb"WEBVTT|1\r?\n[0-9:,]+ --> ": Markup("subtitles", _RENAME),
}
_CONTROL: Final = re.compile(r"[\x00-\x08\x0e-\x1a]")


def recognise(head: bytes, encoding: str = "utf-8") -> Markup | None:
    """What a file is, by its first bytes; None if nothing speaks against prose."""
    text = decode(head, "", encoding, errors="replace")
    for opening in (head, text.lstrip("\ufeff").lstrip().encode(errors="replace")):
        for pattern, markup in _OPENINGS.items():
            if re.match(pattern, opening):
                return markup
    if starts_with_table(head, is_cut=len(head) >= HEAD_BYTES):
        return _TABLE
    controls = _CONTROL.findall(text)
    # NULs alone are a sign of UTF-16, which has a message of its own.
    return _BINARY if len(controls) * 20 > len(text) and len(set(controls)) > 2 else None
