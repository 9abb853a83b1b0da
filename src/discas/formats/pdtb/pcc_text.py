"""The text of a PCC commentary: the corpus's tokens, spaced as in its primary data."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Final, NamedTuple

from discas.core.errors import InputError
from discas.core.values import Token

_SPACE: Final = re.compile(r"\s*")
# The tokens correct the newspaper's text here and there, as by a missing full stop.
_TOKENS_PER_CORRECTION: Final = 50


class Commentary(NamedTuple):
    text: str
    tokens: list[Token]
    author: str = ""


def spaced_as_in(forms: Sequence[str], primary: str, path: Path) -> Commentary:
    """The author's line before the tokens and the page's code after them are not text."""
    first_line, _, rest = primary.lstrip().partition("\n")
    start = len(primary) - len(rest)
    has_author = _matching(forms[:10], primary, start) > _matching(forms[:10], primary, 0)
    at = start if has_author else 0
    pieces: list[str] = []
    tokens: list[Token] = []
    corrections, first_miss = 1 + len(forms) // _TOKENS_PER_CORRECTION, None
    for form in forms:
        begin = _past_space(primary, at)
        if found := _match(form, primary, begin):
            gap, (form, at), first_miss = primary[at:begin], found, None
        else:
            gap, first_miss = " " * form[0].isalnum(), first_miss or form
            if (corrections := corrections - 1) < 0:
                rest = " ".join(primary[begin : begin + 20].split())
                has = f"has '{rest}'" if rest else "ends"
                raise InputError(
                    f"the text {has} where the tokens have '{first_miss[:20]}'. "
                    "Take both files from the same release of the corpus.",
                    path,
                    primary.count("\n", 0, begin) + 1,
                )
        offset = tokens[-1].end + len(gap) if tokens else 0
        pieces += [gap if tokens else "", form]
        tokens.append(Token(offset, offset + len(form), form))
    return Commentary("".join(pieces), tokens, first_line.strip() if has_author else "")


def spaced_by_rule(forms: Sequence[str], path: Path) -> Commentary:
    """Without the primary data. Only its spaces tell an opening " from a closing one."""
    from sacremoses import MosesDetokenizer  # Importing it takes half a second.

    return spaced_as_in(forms, MosesDetokenizer("de").detokenize(forms, unescape=False), path)


def _past_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _matching(forms: Sequence[str], text: str, at: int) -> int:
    for count, form in enumerate(forms):
        if not (found := _match(form, text, _past_space(text, at))):
            return count
        at = found[1]
    return len(forms)


def _match(form: str, text: str, at: int) -> tuple[str, int] | None:
    """The token as the text writes it, and its end. The corpus has 40_000 for 40 000."""
    if text.startswith(form, at):
        return form, at + len(form)
    written = ""
    for character in form:
        if character in "_ " and text[at : at + 1].isspace():
            written, at = f"{written} ", _past_space(text, at)
            continue
        # Some words keep the hyphen from the end of a printed line.
        if written and character != "-" and text.startswith("-", at):
            at = _past_space(text, at + 1)
        # Others keep a space from there, and an ellipsis is printed as ". . .".
        if written and text.startswith(" ", at):
            at += 1
        if not text.startswith(character, at):
            return None
        written, at = written + character, at + 1
    return written, at
