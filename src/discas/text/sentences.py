"""Finding sentence starts from punctuation and layout."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import compress, count, pairwise
from typing import Final

from discas.core.values import Span, Token

# Also the marks of Arabic, Urdu, Indic scripts, Armenian, Ethiopic, Burmese and Khmer.
_FINAL: Final = frozenset(".!?…؟۔।॥։።፧။។")
_CLOSING: Final = frozenset("\"'”’»)]")
_OPENING: Final = frozenset("\"'“‘«([—–-„‚¿¡")
_CHINESE_FINAL: Final = frozenset("。！？｡")
_CHINESE_CLOSING: Final = frozenset("”’」』）】》〉〕)]")
_NEVER_FIRST: Final = _FINAL | _CHINESE_FINAL | _CHINESE_CLOSING | frozenset("，、；：,;:»")
_LOW_QUOTES: Final = {"“": "„", "‘": "‚"}
_SPEECH_DASHES: Final = frozenset("—–")
# After a quotation, these go on with the sentence that holds it.
_QUOTATIVES: Final = frozenset({"的", "と", "って", "という", "など"})
_LAST_OF_FINAL: Final = _FINAL | _CHINESE_FINAL
# A sentence starts at most this many tokens after its final mark.
_MARK_REACH: Final = 4
# How many tokens back a quotation's opening mark is looked for.
_QUOTE_REACH: Final = 300


def follows_final_mark(forms: Sequence[str], index: int) -> bool:
    """Whether a word that could open a sentence follows a final mark, closing marks aside."""
    if _follows_chinese_mark(forms, index):
        return True
    first = forms[index][0]
    if not (first.isupper() or first.isdigit() or first in _OPENING or _has_no_capital(first)):
        return False
    if _closes_low_quote(forms, index) or _closes_speech(forms, index):
        return False
    for place in reversed(range(max(index - 3, 0), index)):
        if forms[place] not in _CLOSING and not _closes_low_quote(forms, place):
            return set(forms[place]) <= _FINAL
    return False


def _has_no_capital(character: str) -> bool:
    # Georgian has capitals in Unicode, but opens no sentence with one.
    return unicodedata.category(character) == "Lo" or "ა" <= character <= "ჿ"


def _closes_speech(forms: Sequence[str], index: int) -> bool:
    """The second dash of "—¿Vienes? —preguntó"."""
    return (
        forms[index] in _SPEECH_DASHES
        and index + 1 < len(forms)
        and forms[index + 1][0].islower()
        and forms[index - 1] != "."
        and not {forms[index], "«"}.isdisjoint(forms[max(index - _QUOTE_REACH, 0) : index])
    )


def _closes_low_quote(forms: Sequence[str], index: int) -> bool:
    """The mark that opens “English” closes „German“."""
    if opener := _LOW_QUOTES.get(forms[index]):
        before = reversed(forms[max(index - _QUOTE_REACH, 0) : index])
        return next((f for f in before if f in (opener, forms[index], "”")), "") == opener
    return False


def _follows_chinese_mark(forms: Sequence[str], index: int) -> bool:
    """Chinese has neither a space nor a capital to show where a sentence starts."""
    for place in reversed(range(max(index - _MARK_REACH, 0), index)):
        last = forms[place][-1]
        if last in _CHINESE_FINAL or (last in "!?" and "\u3041" <= forms[index][0] <= "\u9fff"):
            between = range(place + 1, index)
            return (
                all(_closes_chinese(forms, each) for each in between)
                and forms[index][0] not in _NEVER_FIRST
                and not _closes_chinese(forms, index)
                and not (between and forms[index] in _QUOTATIVES)
            )
        if last not in _CHINESE_CLOSING and last != '"':
            break
    return False


def _closes_chinese(forms: Sequence[str], index: int) -> bool:
    if forms[index] == '"':
        return forms[max(index - _QUOTE_REACH, 0) : index].count('"') % 2 == 1
    return forms[index] in _CHINESE_CLOSING


def oriented_forms(tokens: Sequence[Token]) -> list[str]:
    """The forms, with »German« quotes as “English” ones. Only spaces tell them from « French »."""
    forms = [token.form for token in tokens]
    if "»" not in forms:
        return forms
    is_open = False
    for index, (token, after) in enumerate(pairwise(tokens)):
        if token.form in ("»", "«"):
            spaced = index == 0 or tokens[index - 1].end < token.begin
            clings = token.end == after.begin and after.form[0].isalnum()
            if token.form == "»" and spaced and clings:
                forms[index], is_open = "“", True
            elif token.form == "«" and is_open and not spaced:
                forms[index], is_open = "”", False
    return forms


def punctuated_starts(tokens: Sequence[Token]) -> list[int]:
    forms = oriented_forms(tokens)
    finals = {form for form in set(forms) if form[-1] in _LAST_OF_FINAL}
    starts: list[int] = []
    for place in compress(count(), map(finals.__contains__, forms)):
        for index in range(place + 1, min(place + 1 + _MARK_REACH, len(forms))):
            spaced = tokens[index].begin > tokens[index - 1].end
            if (follows_final_mark if spaced else _follows_chinese_mark)(forms, index):
                starts.append(index)
            if forms[index] in finals or forms[index][-1].isalnum():
                break
    return starts


def line_starts(text: str, tokens: Sequence[Token]) -> list[int]:
    return [
        index
        for index, (before, token) in enumerate(pairwise(tokens), 1)
        if "\n" in (gap := text[before.end : token.begin]) or "\r" in gap
    ]


def spans_from_starts(starts: Iterable[int], token_count: int) -> list[Span]:
    return [Span(start, stop) for start, stop in pairwise(sorted({0, token_count, *starts}))]
