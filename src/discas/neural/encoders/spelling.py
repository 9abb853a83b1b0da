"""How a document's tokens are shown to the encoder, free of how the text was typed."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Final

import numpy as np
from numpy.typing import NDArray

from discas.core.document import Document
from discas.core.languages import UNSPACED, base_language
from discas.core.spans import paragraph_starts
from discas.text.hyphenation import Unbroken
from discas.text.layout import layout_of

Flags = NDArray[np.bool_]

_PLAIN: Final = str.maketrans("‘’‚“”„‐‑", "'''\"\"\"--")
_CLINGS_LEFT: Final = re.compile(r"(?i)[,.;:!?%)\]»]+|n't|'(s|m|d|re|ve|ll)|-(t-)?[^\W\d]+")
_CLINGS_RIGHT: Final = re.compile(r"(?i)[(\[«¿¡]|([cdjlmnst]|\w*qu)'")
_DASH: Final = re.compile(r"-{2,}|—")
_ESCAPED_BRACKETS: Final = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_LATIN_EDGES: Final = re.compile(r"[A-Za-z0-9]{2}")
_LINE_BREAK: Final = re.compile(r"[\r\n]")
# A longer token, such as a URL, is shown to the encoder by its two ends.
_LONGEST_FORM: Final = 32


def _plain_form(form: str) -> str:
    form = _ESCAPED_BRACKETS.get(form, form)
    shown = (char for char in form if unicodedata.category(char)[0] not in "CZ")
    plain = unicodedata.normalize("NFKC", "".join(shown)).translate(_PLAIN).replace(" ", "")
    if len(plain) > _LONGEST_FORM:
        plain = plain[: _LONGEST_FORM - 8] + plain[-8:]
    return plain or "_"


@lru_cache(maxsize=1 << 16)
def _habits(form: str, language: str) -> tuple[str, bool, bool, bool]:
    """A token's plain form, whether it clings to the left and to the right, and if it is a dash."""
    form = _plain_form(form)
    if language == "de" and form in "»«":
        form = '"'  # They point inward there.
    left, right, dash = (bool(own.fullmatch(form)) for own in (_CLINGS_LEFT, _CLINGS_RIGHT, _DASH))
    return form, left, right, dash


def plain_words(document: Document) -> list[str]:
    """The tokens in a standard spelling, each with a space before it unless it clings.

    Spacing follows rule where it can, so that raw, tokenised and wrapped text read the same.
    """
    words: list[str] = []
    before, before_end, after_clinging, after_dash = "", -1, False, False
    language = base_language(document.language)
    unspaced = language in UNSPACED
    for token in document.tokens:
        form, to_left, to_right, dash = _habits(token.form, language)
        clings = bool(words) and (
            token.begin == before_end
            or words[-1] == "-"
            or to_left
            or after_clinging
            or (unspaced and not _LATIN_EDGES.fullmatch(before[-1] + form[0]))
        )
        words.append(" " + form if not clings or dash or after_dash else form)
        before, before_end, after_clinging, after_dash = form, token.end, to_right, dash
    return words


def flags_at(indices: Sequence[int], length: int) -> Flags:
    flags = np.zeros(length, bool)
    flags[list(indices)] = True
    return flags


def text_layers(document: Document) -> tuple[list[str], Flags]:
    starts = paragraph_starts(document.text, document.tokens)
    return plain_words(document), flags_at(starts, len(document.tokens))


def laid_out_layers(document: Document) -> tuple[list[str], Flags]:
    """`text_layers` with broken words mended, and with each block as a paragraph."""
    tokens, layout = document.tokens, layout_of(document)
    words = plain_words(document)
    broken = [index for index, token in enumerate(tokens) if _LINE_BREAK.search(token.form)]
    unbroken = Unbroken(document.text if broken else "", document.language)
    for index in broken:
        space = " " * words[index].startswith(" ")
        words[index] = space + _plain_form(unbroken.covered(*tokens[index][:2]))
    # The corpora have their marks in one style, as in "rose. [3] They".
    for start, stop in layout.marks:
        if words[start].lstrip() == "[":
            words[start] = " ["
        elif words[start][0].isdigit() and words[start - 1][-1] in ".!?\"'»":
            words[start] = " [" + words[start]
            words[stop - 1] += "]"
    return words, flags_at(layout.blocks, len(tokens))


def layers_of(document: Document, layout: bool) -> tuple[list[str], Flags]:
    """Its words and its paragraph starts, made once."""
    return document.derived(laid_out_layers if layout else text_layers, "tokens")
