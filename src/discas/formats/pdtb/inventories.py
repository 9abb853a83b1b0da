"""Lexicons that give their connectives' classes and senses, and sentences that show their uses."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Final, NamedTuple

from discas.core.errors import ConfigurationError, InputError, unknown_name
from discas.core.pdtb_senses import PDTB3_SENSES
from discas.lexicons.inventory import CLASSES, Use
from discas.lexicons.lexicon_files import read_lexicon, split_at_gaps
from discas.lexicons.matching import GAP
from discas.storage.files import read_text

NO_CONNECTIVE: Final = "-"
_BRACES: Final = re.compile(r"\{([^{}]+)\}")


class UserLexicon(NamedTuple):
    added: list[Use]
    forbidden: list[Use]


class MarkedText(NamedTuple):
    """A text with one phrase marked. `senses` are as written, and none if it is a look-alike."""

    text: str
    spans: list[tuple[int, int]]
    senses: list[str]


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    try:
        lines = read_text(path).splitlines()
    except InputError as error:
        # --encoding is for the documents, and would not help here.
        raise ConfigurationError(re.sub(r", or name its encoding.*", ".", str(error))) from None
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.lstrip().startswith("#"):
            yield number, [cell.strip() for cell in line.strip().split("\t")]


def senses_named(name: str) -> list[str]:
    """The PDTB-3 senses that have this in their name, whole: `Result`, `Comparison.Concession`."""
    return [sense for sense in PDTB3_SENSES if f".{name.lower()}." in f".{sense.lower()}."]


def _use(cells: list[str], path: Path, line: int) -> Use:
    phrase, *others = cells
    if re.search(r"[;|]|,(?! )", phrase):
        raise ConfigurationError("put tabs between the phrase and its other columns.", path, line)
    use = Use(GAP.join(split_at_gaps([phrase])))
    for cell in others:
        if cell.lower() in CLASSES:
            use = use._replace(kind=cell.lower())
        elif cell.lower() == "altlex":
            use = use._replace(type="AltLex")
        elif re.fullmatch("[imf]+", cell):
            use = use._replace(places=cell)
        elif cell not in ("", NO_CONNECTIVE):
            names = [name.strip() for name in cell.split("|")]
            for name in (name for name in names if not senses_named(name)):
                choices = [*CLASSES, *(sense.rpartition(".")[2] for sense in PDTB3_SENSES)]
                raise ConfigurationError(unknown_name("class or sense", name, choices), path, line)
            use = use._replace(senses=[sense for name in names for sense in senses_named(name)])
    return use


def read_inventory(path: Path) -> UserLexicon:
    """DiMLex or LexConn XML, or lines of a phrase and then, after tabs, what is known of it.

    A minus sign before a phrase, or alone in the column after it, forbids it.
    """
    if path.suffix.lower() == ".xml":
        return UserLexicon([Use(GAP.join(parts)) for parts in read_lexicon(path)], [])
    found = UserLexicon([], [])
    for line, (phrase, *others) in _rows(path):
        forbidden = phrase.startswith(NO_CONNECTIVE) or others == [NO_CONNECTIVE]
        use = _use([phrase.removeprefix(NO_CONNECTIVE), *others], path, line)
        if use.phrase:
            (found.forbidden if forbidden else found.added).append(use)
    if not any(found):
        raise ConfigurationError("the lexicon has no connectives. Write one on each line.", path)
    return found


def read_marked_texts(path: Path) -> list[MarkedText]:
    """Lines of a sense, a tab and a text with the phrase's parts in braces."""
    found = []
    for line, cells in _rows(path):
        if len(cells) != 2 or not _BRACES.search(cells[1]):
            raise ConfigurationError(
                "write a sense or -, then a tab, then a text with its {phrase} in braces.",
                path,
                line,
            )
        senses = [] if cells[0] == NO_CONNECTIVE else cells[0].split("|")
        marks = enumerate(_BRACES.finditer(cells[1]))
        spans = [(mark.start() - 2 * count, mark.end() - 2 * count - 2) for count, mark in marks]
        found.append(MarkedText(_BRACES.sub(r"\1", cells[1]), spans, senses))
    return found
