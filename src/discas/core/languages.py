"""Language codes."""

from functools import lru_cache
from typing import Final

ANY_LANGUAGE: Final = "multi"
"""The language of a pipeline that finds out each document's own."""
UNDETERMINED: Final = "und"
UNSPACED: Final = frozenset({"zh", "ja"})
"""The languages that put no space between words, and end sentences with marks of their own."""


@lru_cache(256)
def base_language(code: str) -> str:
    """`pt` for `pt-BR`."""
    return code.lower().replace("_", "-").partition("-")[0]
