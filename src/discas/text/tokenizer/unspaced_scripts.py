"""Words in the scripts that have no spaces, from the dictionaries of jieba and ICU."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from typing import Final

import regex

_KANA: Final = r"\p{Hiragana}\p{Katakana}ーｰﾞﾟ"
_SOUTH_EAST_ASIAN: Final = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_SCRIPTS: Final = rf"\p{{Han}}{_KANA}{_SOUTH_EAST_ASIAN}"
# No address or word runs across these.
_PUNCTUATION: Final = "、。｡〈-】〔-〛！（），：；？"
_NUMBER_WITH_UNIT: Final = r"(?<![\d.,])\d++(?:[.,]\d++)*+(?:年代|月份|[年月日时時号號万萬亿億])"

_ANY: Final = regex.compile(rf"[{_SCRIPTS}{_PUNCTUATION}]")
_STRETCH: Final = regex.compile(
    rf"(?P<run>[{_SCRIPTS}][{_SCRIPTS}\p{{M}}]*)|{_NUMBER_WITH_UNIT}|—{{2,}}|…{{2,}}"
    rf"|[！？]+|[{_PUNCTUATION}]"
)
_CHINESE: Final = regex.compile(r"[\p{Han}\p{M}]+")


def unspaced_spans(text: str, language: str) -> Iterator[tuple[int, int]]:
    """The offsets of the words and marks of those scripts. Other text lies between them."""
    if not _ANY.search(text):
        return
    for stretch in _STRETCH.finditer(text):
        begin = end = stretch.start()
        for word in _words(stretch[0], language) if stretch["run"] else [stretch[0]]:
            # jieba cuts a variation selector off its character.
            if end > begin and not unicodedata.category(word[0]).startswith("M"):
                yield begin, end
                begin = end
            end += len(word)
        yield begin, end


def _words(run: str, language: str) -> Iterable[str]:
    # Loading a dictionary takes time that other languages should not pay.
    if language != "ja" and _CHINESE.fullmatch(run) and _has_jieba():
        import rjieba

        return rjieba.cut(run)
    from icu4py.breakers import WordBreaker

    return WordBreaker(run, "und")


@cache
def _has_jieba() -> bool:
    """It has no wheel for Windows on ARM, where ICU's dictionary of Chinese serves."""
    return find_spec("rjieba") is not None
