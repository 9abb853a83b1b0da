"""Metadata values from the text of cells and front matter."""

import re
import unicodedata
from typing import Final, TypeAlias

Value: TypeAlias = str | int | float | bool

# A leading zero marks a code, and more digits than these do not survive as a number.
_NUMBER: Final = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,17})?")
_SCIENTIFIC: Final = re.compile(r"-?[1-9](?:\.[0-9]{1,17})?[eE](?:-[0-9]{2}|\+0[0-9]|\+1[0-4])")
THOUSANDS_OR_DECIMALS: Final = re.compile(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}")
_BOOLEANS: Final = {"true": True, "false": False}


def tidy(text: str) -> str:
    """A name or id on one line, however its accents and spaces were typed."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def typed(text: str, delimiter: str = "") -> Value:
    """A number or boolean where the text plainly is one. 007 and 1,234 stay as they are.

    A table's `delimiter` says whether it may come from a country that writes 1.234,5.
    """
    text = unicodedata.normalize("NFC", text).strip()
    if THOUSANDS_OR_DECIMALS.fullmatch(text) and ("," in text or delimiter == ";"):
        return text
    digits = text.replace(",", ".") if delimiter in (";", "\t") else text
    if _NUMBER.fullmatch(digits) or _SCIENTIFIC.fullmatch(digits):
        number = float(digits)
        return int(number) if number.is_integer() else number
    return _BOOLEANS.get(text.lower(), text)
