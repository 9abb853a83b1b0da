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
_LEAST_PROBABILITY: Final = 0.9
_LEAST_GUESS: Final = 0.5
_PIECE_LENGTH: Final = 100
_LEAST_AGREEMENT: Final = 0.7
_NO_LANGUAGE: Final = "zxx"
# Those that are rare in the neighbouring languages.
_COMMON_WORDS: Final = {
    "en": frozenset(
        "the and of to that is it with this you they have has had was were are be been not but "  # noqa: SIM905
        "from which who what when would will can could she his their there we our your for by "
        "or if because about people".split()
    ),
    "fr": frozenset(
        "le les des et est une du qui qu à dans pour pas il ils elle ce ces cette au aux sur je "  # noqa: SIM905
        "nous vous sont avec mais où ont été être était par plus leur très aussi".split()
    ),
}
_LEAST_COMMON_SHARE: Final = 0.18
_WORD: Final = regex.compile(r"\p{Latin}+|\p{L}")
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
    if _has_its_common_words(sample, expected):
        return None
    code, probability = _identified(sample)
    if code == expected or code not in NAMES or probability < _LEAST_PROBABILITY:
        return None
    # The identifier is as sure of a mixed text, or of a list of names, but its parts then differ.
    count = max(len(sample) // _PIECE_LENGTH, 2)
    edges = (len(sample) * index // count for index in range(count + 1))
    agreeing = sum(_identified(sample[begin:end])[0] == code for begin, end in pairwise(edges))
    return code if agreeing >= _LEAST_AGREEMENT * count else None


def _has_its_common_words(sample: str, language: str) -> bool:
    """The identifier takes a second to load, which most English and French texts can be spared."""
    words = _WORD.findall(sample.lower())
    common = _COMMON_WORDS.get(language, ())
    return sum(word in common for word in words) > _LEAST_COMMON_SHARE * len(words)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # It also knows dialects and creoles, which would take their neighbours' texts.
    identifier.set_languages([*NAMES, _NO_LANGUAGE])
    return identifier


def _identified(text: str) -> tuple[str, float]:
    code, probability = _identifier().classify(text)
    return code, probability


def _sample(text: str) -> str:
    """Stretches from all through the text, so that a preface does not decide."""
    sample, step = text, len(text) // _SAMPLES
    if step >= _SAMPLE_LENGTH:
        begins = range((step - _SAMPLE_LENGTH) // 2, _SAMPLES * step, step)
        sample = " ".join(text[begin : begin + _SAMPLE_LENGTH] for begin in begins)
    return " ".join(_NOT_PROSE.sub(" ", unicodedata.normalize("NFC", sample)).split())
