"""What a token looks like in each language. None holds a space."""

from functools import cache
from typing import Any, Final

import regex

from discas.text.abbreviations import abbreviations_of

_ABBREVIATIONS: Final = {
    "en": "Mr Mrs Ms Dr Prof Rev Hon St Mt Jr Sr Gen Col Capt Lt Sgt Gov Sen Rep Inc Ltd Co Corp "
    "Ave Rd Blvd Fig Figs Vol Jan Feb Aug Sept Oct Nov Dec Ph.D vs cf pp al approx ca viz",
    "fr": "M MM Mgr Dr Pr St Ste cf Cf av apr env pp vol chap fig éd J.-C",
}
# English words are cut at hyphens, but not after these.
_ENGLISH_PREFIXES: Final = (
    "e co re de un non anti pre post semi sub multi inter intra mid ex neo pro counter mm uh"
)
_FRENCH_ELISIONS: Final = "c d j l m n s t qu jusqu lorsqu puisqu quoiqu"
_FRENCH_PRONOUNS: Final = "je tu il elle on nous vous ils elles ce moi toi lui le la les y en"

_LETTER: Final = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}_\xad\u200c\u200d]*"
_END: Final = r"(?![\p{L}\p{M}\p{N}])"
_APOSTROPHE: Final = "['’]"
# Programs that wrap lines break them after a hyphen.
_HYPHEN: Final = r"[-‐‑](?:\r?\n)?"

_URL: Final = r"""(?i:https?://|www\.)[^\s<>"“”«»\p{C}]*[^\s<>"“”«»'’.,;:!?)\]\p{C}]"""
_IN_URL: Final = r"""[^\s<>"“”«»()\[\]⁰¹²³⁴-⁹\p{C}]"""
# Brackets belong to a URL in pairs, but a number in square ones at its end is a footnote mark.
_URL_WITH_BRACKETS: Final = (
    rf"(?i:https?://|www\.)(?:{_IN_URL}|\((?:{_IN_URL}|\({_IN_URL}*+\))*+\)"
    rf"|\[(?!\d+\](?![\w=&/])){_IN_URL}*+\])+(?<!['’.,;:!?])"
)
_DOMAIN: Final = (
    r"[a-z\d][a-z\d-]{1,62}(?:\.[a-z\d-]{1,63}){0,3}"
    rf"\.(?:com|org|net|edu|gov|info|eu|at|be|br|ch|cn|de|nl|pl|pt|ru){_END}"
)

_SHARED_ENDINGS: Final = frozenset({"da", "de", "fi", "hu", "is", "nb", "nl", "nn", "no", "sv"})
_ELISION: Final = rf"\p{{L}}{{1,6}}{_APOSTROPHE}(?=\p{{L}})"
_OWN_WORDS: Final = {
    "ca": [rf"(?i:[dlmnst]){_APOSTROPHE}(?=\p{{L}})"],
    "de": [rf"(?<=\p{{L}}){_APOSTROPHE}s{_END}"],
    "it": [_ELISION],
    "nl": [rf"(?<!\p{{L}}){_APOSTROPHE}[knst](?:-{_LETTER}|(?!\S))"],
}
_INNER_APOSTROPHES: Final = {"de": rf"{_APOSTROPHE}(?!s{_END})"}

OWN_STOPS: Final = frozenset(_ABBREVIATIONS)
"""The languages whose pattern takes in an abbreviation's stop. Others leave it for later."""


def _any_of(words: str) -> str:
    choices = (regex.escape(word).replace("é", "(?:é|e\u0301)") for word in words.split())
    return f"(?:{'|'.join(choices)})"


def _word_patterns(language: str) -> list[str]:
    if language == "en":
        clitic = rf"(?i:n{_APOSTROPHE}t|{_APOSTROPHE}(?:s|m|d|re|ve|ll)){_END}"
        return [
            rf"(?<=[\p{{L}}\p{{M}}\p{{N}}.]){clitic}",
            rf"(?i:can(?=not{_END})|(?:gon|wan)(?=na{_END})|got(?=ta{_END}))",
            rf"\p{{L}}{{1,6}}?(?=(?i:n{_APOSTROPHE}t){_END})",
            rf"(?:(?i:{_any_of(_ENGLISH_PREFIXES)}){_HYPHEN})?{_LETTER}"
            rf"(?:(?!{clitic}){_APOSTROPHE}{_LETTER})*",
        ]
    if language == "fr":
        pronoun = rf"(?i:{_HYPHEN}(?:t{_HYPHEN})?{_any_of(_FRENCH_PRONOUNS)}){_END}(?![-‐‑]\p{{L}})"
        return [
            rf"(?i:{_any_of(_FRENCH_ELISIONS)}){_APOSTROPHE}",
            rf"(?<=[\p{{L}}\p{{M}}]){pronoun}",
            rf"{_LETTER}(?:(?!{pronoun})(?:{_HYPHEN}|{_APOSTROPHE}){_LETTER})*",
        ]
    # Catalan has col·legi, and Hebrew marks its acronyms inside.
    joint = rf"(?:{_HYPHEN}|(?<=l)·(?=l)|[׳״]|{_INNER_APOSTROPHES.get(language, _APOSTROPHE)})"
    # The first half of "Ein- und Ausgang".
    waiting = r"(?:(?<=\p{L}\p{M}*)-(?![^\s,]))?" if language in _SHARED_ENDINGS else ""
    return [*_OWN_WORDS.get(language, []), rf"{_LETTER}(?:{joint}{_LETTER})*{waiting}"]


def _dotted_patterns(language: str) -> list[str]:
    if language in OWN_STOPS:
        return [
            rf"{_any_of(_ABBREVIATIONS[language])}\.",
            r"(?:\p{L}\p{M}*\.){2,}",
            r"(?!I\.)\p{Lu}\p{M}*\.(?=\s+\p{Lu})",
        ]
    known = frozenset().union(*abbreviations_of(language))
    dotted = (word for word in known if "." in word and " " not in word)
    longest_first = " ".join(sorted(dotted, key=lambda word: (-len(word), word)))
    return [
        *([rf"{_any_of(longest_first)}(?=\.(?!\p{{Ll}}))"] if longest_first else []),
        _DOMAIN,
        rf"\p{{L}}\p{{M}}*(?:\.\p{{L}}\p{{M}}*)+{_END}",
    ]


@cache
def token_pattern(language: str, layout: bool) -> Any:
    """With `layout`, a URL keeps its brackets."""
    patterns = [
        # A flag is two regional indicators.
        r"\p{Regional_Indicator}{2}",
        _URL_WITH_BRACKETS if layout else _URL,
        r"\w[\w.+-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63})+",
        *_dotted_patterns(language),
        r"\d+(?:[.,:]\d+)+",
        *_word_patterns(language),
        r"\.{2,}|[!?]+|-{2,}|\*{2,}|={2,}|_{2,}",
        r"(?![\s\p{Cc}\p{Cf}\p{Cs}]).(?:[\p{M}\p{Emoji_Modifier}]|\u200d\p{So})*",
    ]
    return regex.compile("|".join(patterns))
