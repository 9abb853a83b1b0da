"""Files in a folder that look like documents, and are not."""

import re
from pathlib import Path
from typing import Final

from discas.engine.inputs.plain_copies import plain_name
from discas.engine.output.ledger import is_output

# Not README.txt: whatever is saved as raw text is taken to be a text.
_PAPERWORK: Final = re.compile(
    r"(read_?me([-_.][\w-]+)?|licen[cs]e|copying|changelog|contributing|citation|code_of_conduct)"
    r"\.(md|markdown|html?|pdf|docx?|odt)",
    re.IGNORECASE,
)
# For a page or table that was copied out of the folder that has its record.
_OWN_START: Final = re.compile(
    r'· discas</title>|<meta name="generator" content="discas"'
    r"|\A\ufeff?document,(type,senses,confidence|edu,parent,depth),"
)
_SAVED_WITH_PAGE: Final = re.compile(r"(.+)[_-](files|fichiers|Dateien|archivos|bestanden)")


def is_scaffolding(path: Path) -> bool:
    """Office's lock on an open file, or the folder that a browser saves beside a page."""
    if page := _SAVED_WITH_PAGE.fullmatch(path.name):
        return any(path.with_name(page[1] + suffix).is_file() for suffix in (".html", ".htm"))
    return path.name.startswith("~$")


def is_paperwork(path: Path) -> bool:
    return bool(_PAPERWORK.fullmatch(plain_name(path).name))


def is_by_product(path: Path) -> bool:
    """A page, table, chart or readable analysis that discas wrote, which is no document."""
    if plain_name(path).name.endswith(".analysis.txt"):
        return is_output(plain_name(path))
    if plain_name(path).suffix.lower() not in (".html", ".csv", ".pdf"):
        return False
    try:
        with path.open("rb") as file:
            start = file.read(2000).decode(errors="replace")
    except OSError:
        return False  # Reading it will name the cause.
    return bool(_OWN_START.search(start)) or is_output(plain_name(path))
