"""Metadata values from the text of cells and front matter, typed only where nothing is lost."""

import re
import unicodedata
from copy import deepcopy
from decimal import Decimal
from typing import Final, TypeAlias

Value: TypeAlias = str | int | float | bool

NO_RESULT: Final = "#UNCALCULATED!"
"""Stands for a formula whose result the workbook does not store."""
# As Excel and LibreOffice show them in English, German, French, Spanish, Dutch and Portuguese.
ERROR_VALUES: Final = frozenset(
    f"#{name}"
    for names in (
        "N/A NV N/D N/B NAME? NOM? ¿NOMBRE? NAAM? NOME? VALUE! WERT! VALEUR! ¡VALOR! WAARDE!",
        "VALOR! REF! BEZUG! ¡REF! VERW! NUM! ZAHL! NOMBRE! ¡NUM! GETAL! NÚM! DIV/0!",
        "¡DIV/0! DEEL/0!",
        "NULL! NUL! ¡NULO! LEEG! NULO! SPILL! CALC! FIELD! BLOCKED! UNKNOWN! GETTING_DATA ERROR!",
        NO_RESULT[1:],
    )
    for name in names.split()
)
THOUSANDS_OR_DECIMALS: Final = re.compile(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}")
# A leading zero marks a code, and more digits than these do not survive as a number.
_NUMBER: Final = re.compile(
    r"(?!-0\Z)(?P<whole>-?(?:0|[1-9][0-9]{0,14}))(?:(?P<mark>[.,])(?P<decimals>[0-9]{1,25}))?"
    r"(?P<exponent>[eE](?:-[0-9]{2,3}|\+0[0-9]|\+1[0-4]))?"
)
_BOOLEANS: Final = {"true": True, "false": False}


def tidy(text: str) -> str:
    """A name or id on one line, however its accents and spaces were typed."""
    return " ".join(unicodedata.normalize("NFC", text).split())


class ColumnType:
    """What a whole column holds: numbers, booleans, or else text. It first sees every cell.

    The table's `delimiter` says whether it may come from a country that writes 1.234,5.
    """

    def __init__(self, delimiter: str = "") -> None:
        self._point_is_decimal = delimiter in ("", ",")
        self._is_boolean = self._is_number = True
        self._marks: set[str] = set()
        self._decimals: set[int] = set()
        self._is_padded = self._has_point_zero = self._is_measure = False
        self._is_doubtful = self._is_settled = False

    def see(self, cell: str) -> None:
        if not (self._is_number or self._is_boolean):
            return
        text = cell.strip()
        self._is_boolean &= text.lower() in _BOOLEANS
        number = _NUMBER.fullmatch(text)
        if not number or (number["mark"] == "," and self._point_is_decimal):
            self._is_number = False
            return
        if mark := number["mark"]:
            self._marks.add(mark)
            digits = text.replace(",", ".")
            self._is_number &= Decimal(repr(float(digits))) == Decimal(digits)
            if THOUSANDS_OR_DECIMALS.fullmatch(text) and not self._point_is_decimal:
                self._is_doubtful = True
            else:
                self._is_settled = True
        if not number["exponent"]:
            decimals = number["decimals"] or ""
            self._decimals.add(len(decimals))
            self._has_point_zero |= decimals == "0"
            self._is_padded |= len(decimals) > 1 and decimals.endswith("0")
            self._is_measure |= number["whole"].startswith(("0", "-"))

    @property
    def is_number(self) -> bool:
        # 1.10 is a section or a version, unless it stands among measures such as 0.85 and -2.00.
        keeps_zeros = not self._is_padded or (self._is_measure and len(self._decimals) == 1)
        may_merge = self._has_point_zero and 0 in self._decimals
        is_clear = len(self._marks) < 2 and (self._is_settled or not self._is_doubtful)
        return self._is_number and keeps_zeros and is_clear and not may_merge

    def value(self, cell: str) -> Value:
        text = unicodedata.normalize("NFC", cell).strip()
        if self._is_boolean:
            return _BOOLEANS[text.lower()]
        if not self.is_number:
            return text
        number = float(text.replace(",", "."))
        return int(number) if number.is_integer() else number

    def stray_value(self, cell: str) -> Value:
        """For a cell that the column has not seen. It stays text unless it fits the others."""
        widened = deepcopy(self)
        widened.see(cell)
        return widened.value(cell)


def typed(text: str) -> Value:
    """A value that stands alone, as in front matter. 007, 1.10 and 1,234 stay as they are."""
    column = ColumnType()
    column.see(text)
    return column.value(text)
