"""Finding out a text's language, and warning if it is not its pipeline's."""

import unicodedata
from functools import cache
from itertools import pairwise
from typing import Any, Final

import regex

from discas.core.document import Document
from discas.core.languages import ANY_LANGUAGE, UNDETERMINED, base_language
from discas.engine.config import registry
from discas.engine.language_names import NAMES

_SAMPLES: Final = 5
_SAMPLE_LENGTH: Final = 200
# Shorter texts are too often mistaken, and so are those that repeat a few words.
_LEAST_BYTES: Final = 60
_LEAST_PROBABILITY: Final = 0.99
_LEAST_GUESS: Final = 0.7
_PIECE_LENGTH: Final = 100
_LEAST_AGREEMENT: Final = 0.7
# Addresses say nothing of the language.
_NOT_PROSE: Final = regex.compile(r"(?<!\S)\S*(?:://|www\.|@)\S*|[^\p{L}\p{M}'’]")


def settle_language(document: Document, default: str) -> None:
    """Give the document `default` unless it has a language, and the likeliest one for `multi`."""
    document.language = document.language or default
    if document.language == ANY_LANGUAGE:
        code, probability = _identified(_sample(document.text))
        document.language = code if code in NAMES and probability >= _LEAST_GUESS else UNDETERMINED


def other_language(text: str, expected: str) -> str | None:
    """The code of the language that most of a text is plainly in, if that is not `expected`."""
    expected = base_language(expected)
    return _other_language(_sample(text), expected) if expected in NAMES else None


def check_language(document: Document, expected: str, pipeline: str) -> str | None:
    """`other_language`, with a notice that names the right pipeline."""
    if not (code := other_language(document.text, expected)):
        return None
    expected = base_language(expected)
    better = code if code in registry.bundled_pipelines() else ANY_LANGUAGE
    notice = (
        f"the text seems to be in {NAMES[code]}, but the pipeline '{pipeline}' is for "
        f"{NAMES[expected]}. Use the pipeline '{better}'."
    )
    if notice not in document.notices:
        document.notices.append(notice)
    return code


def _other_language(sample: str, expected: str) -> str | None:
    if len(" ".join(set(sample.split())).encode()) < _LEAST_BYTES:
        return None
    code, probability = _identified(sample)
    if code == expected or code not in NAMES or probability < _LEAST_PROBABILITY:
        return None
    # The identifier is as sure of a mixed text, or of a list of names, but its parts then differ.
    count = max(len(sample) // _PIECE_LENGTH, 2)
    edges = (len(sample) * index // count for index in range(count + 1))
    agreeing = sum(_identified(sample[begin:end])[0] == code for begin, end in pairwise(edges))
    return code if agreeing >= _LEAST_AGREEMENT * count else None


@cache
def _identifier() -> Any:
    import gcld3

    # A character takes up to four bytes.
    return gcld3.NNetLanguageIdentifier(0, 4 * _SAMPLES * _SAMPLE_LENGTH)


def _identified(text: str) -> tuple[str, float]:
    # FindLanguage would take an English sentence with one Greek word for Greek.
    [found] = _identifier().FindTopNMostFreqLangs(text, 1)
    return {"iw": "he"}.get(found.language, found.language), found.probability


def _sample(text: str) -> str:
    """Stretches from all through the text, so that a preface does not decide."""
    sample, step = text, len(text) // _SAMPLES
    if step >= _SAMPLE_LENGTH:
        begins = range((step - _SAMPLE_LENGTH) // 2, _SAMPLES * step, step)
        sample = " ".join(text[begin : begin + _SAMPLE_LENGTH] for begin in begins)
    return " ".join(_NOT_PROSE.sub(" ", unicodedata.normalize("NFC", sample)).split())
