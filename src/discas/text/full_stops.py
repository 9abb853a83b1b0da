"""Whether a full stop belongs to an abbreviation or an ordinal, or ends the sentence."""

import unicodedata
from collections.abc import Sequence
from typing import Final

import regex

from discas.core.values import Token
from discas.text.abbreviations import abbreviations_of


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_STOP_AFTER_ORDINALS: Final = _set("bs cs da de et eu fi hr hu is lb lv nb nn no pl sk sl sr tr")
# These have a capital only at the start of a sentence.
_OPENERS: Final = {
    "de": _set(
        "Aber Alle Allerdings Als Also Am An Auch Auf Aus Außerdem Bei Beim Bis Da Dabei Daher "
        "Damit Danach Dann Das Dass Dazu Dem Den Denn Dennoch Der Deshalb Die Dies Diese Dieser "
        "Dieses Doch Dort Du Ein Eine Einen Er Es Für Heute Hier Ich Ihr Ihre Im In Jetzt Man Mit "
        "Nach Nicht Noch Nun Nur Ob Obwohl Oder Schon Sein Seine Seit Sie So Trotzdem Um Und Von "
        "Vor Warum Was Weil Wenn Wer Wie Wir Zu Zum Zur"
    ),
    "es": _set(
        "Además Al Aunque Así Como Con Cuando Después El Ella En Es Esta Este Esto La Las Lo Los "
        "Luego No Para Pero Por Se Si Sin Su Sus También Un Una Él ¿ ¡"
    ),
    "nl": _set(
        "Als Daarna Daarom Dan Dat Deze Die Dit Een En Er Het Hij Ik Maar Ook Toen We Wij Ze Zij"
    ),
    "pt": _set("As Com Depois Ela Ele Eles Em Essa Esse Isso Mas Na No Não Os Para Por Se Um Uma"),
    "ru": _set("Если Затем Когда Мы На Но Он Она Они Однако По После Потом При Так Это"),
}
# What follows these is an example, however it starts.
_INTRODUCERS: Final = _set("z.B Z.B z.T")
_GERMAN_DETERMINER: Final = regex.compile(
    r"(?i)[ai]m|[ai]ns|beim|vom|zu[mr]|d(?:er|ie|as|e[mns])"
    r"|(?:[dkms]?ein|ihr|unser|eur|jed|dies)(?:e[mnrs]?)?|dessen|deren"
)
_GERMAN_COUNTED: Final = regex.compile(
    r"(?:Jan(?:uar)?|Jänner|Feb(?:r|ruar)?|März|Apr(?:il)?|Mai|Ju[nl]i|Aug(?:ust)?|Sept?|Okt|Nov"
    r"|Dez|(?:Sept|Nov|Dez)ember|Oktober|Jh|Jhd|Jahr(?:hundert|tausend|estag)|Geburtstag|Auflage"
    r"|Klasse|Platz|Stock|Etage|Minute|Spieltag|(?:Bundesl|L)iga|Weltkrieg|S[iy][nm](?:f|ph)onie"
    r"|Kapitel|Advent|Lebensjahr|Semester|Quartal|FC)(?:e?s)?"
)
_JOINERS: Final = _set("und oder bis bzw. , / - –")
_ORDINAL: Final = regex.compile(r"\d{1,4}|\d\d?\.\d\d?")
_ROMAN: Final = regex.compile(r"(?=..)X{0,3}(?:IX|IV|V?I{0,3})")
_INITIALS: Final = regex.compile(r"\p{Lu}|\p{L}(?:\.\p{L})+|\p{Lu}+(?:\.\p{Lu}+)+")
_DOTTED_LETTER: Final = regex.compile(r"\p{L}\.")


def with_own_stops(tokens: Sequence[Token], text: str, language: str) -> list[Token]:
    """The tokens, with each abbreviation, initial and ordinal joined to the stop after it.

    A stop that also ends its sentence stays a token, since that is all that shows the end.
    """
    joined: list[Token] = []
    for index, token in enumerate(tokens):
        if token.form == "." and joined and joined[-1].end == token.begin:
            after = tokens[index + 1] if index + 1 < len(tokens) else None
            if _owns_stop(joined[-4:], after, text, language):
                word = joined.pop()
                token = Token(word.begin, token.end, word.form + ".")
        joined.append(token)
    return joined


def _owns_stop(tokens: Sequence[Token], next_: Token | None, text: str, language: str) -> bool:
    *before, word = (unicodedata.normalize("NFC", token.form) for token in tokens)
    before = ["", "", "", *before]
    after = unicodedata.normalize("NFC", next_.form) if next_ else ""
    touches = next_ is not None and next_.begin == tokens[-1].end + 1
    goes_on = after[:1].islower() or after in (",", ";") or (touches and after in _JOINERS)
    opens = not after or after in _OPENERS.get(language, ())

    if language in _STOP_AFTER_ORDINALS:
        if _ROMAN.fullmatch(word):
            return not opens
        if _ORDINAL.fullmatch(word):
            gap = text[tokens[-2].end : tokens[-1].begin] if len(tokens) > 1 else "\n"
            is_item = len(word) <= 2 and "\n" in gap and bool(after)
            is_german = language == "de" and not opens and _counts_in_german(before, word, after)
            return goes_on or is_item or is_german

    certain, doubtful = abbreviations_of(language)
    # "z. B." is "z.B."
    whole = before[-1] + word if _DOTTED_LETTER.fullmatch(before[-1]) else word
    if not doubtful.isdisjoint((word, whole)) or (language == "de" and word.endswith("str")):
        return goes_on or after[:1].isdigit() or (touches and after in tuple(":)?!"))
    if _INITIALS.fullmatch(word):
        return not (opens and word[-1].isupper()) or whole in _INTRODUCERS
    if word in certain:
        # A unit ends a sentence, but not in a date that opens one. German nouns have capitals.
        is_unit = before[-1][:1].isdigit() and after[:1].isupper()
        return not is_unit or not (opens or (language != "de" and not before[-2].istitle()))
    return len(word) == 1 and word.islower() and goes_on


def _counts_in_german(before: Sequence[str], number: str, after: str) -> bool:
    """A capital tells nothing there, so the words around the number decide."""
    if len(number) == 4 and number.isdecimal():
        return False
    earlier = before[-2] if before[-1] in _JOINERS else before[-1]
    in_series = earlier[:1].isdigit() and earlier.endswith(".")
    return bool(_GERMAN_COUNTED.fullmatch(after)) or (
        after[0].isalnum() and (in_series or bool(_GERMAN_DETERMINER.fullmatch(before[-1])))
    )
