"""The warning for a text that is not in its pipeline's language."""

import unicodedata
from typing import Final

import regex

from discas.core.document import Document
from discas.engine.loading import registry

_SAMPLES: Final = 5
_SAMPLE_LENGTH: Final = 600
# Shorter texts are too often mistaken.
_LEAST_BYTES: Final = 60
_LEAST_PERCENT: Final = 70
# CLD2 refuses control characters, and addresses say nothing of the language.
_NOT_PROSE: Final = regex.compile(r"(?<!\S)\S*(?:://|www\.|@)\S*|[^\p{L}\p{M}'’]+")
_OLD_CODES: Final = {"iw": "he", "jw": "jv"}


def check_language(document: Document, expected: str, pipeline: str) -> None:
    """Add a notice if most of the text is plainly in another language."""
    import pycld2

    expected = expected.lower().partition("-")[0]
    own = next(((name, code) for name, code in pycld2.LANGUAGES if _code(code) == expected), None)
    if own is None:
        return
    # The hint gives the pipeline's language the benefit of the doubt.
    sample = _sample(document.text)
    reliable, size, found = pycld2.detect(sample, isPlainText=True, hintLanguage=own[1])
    name, code, percent, _ = found[0]
    code = _code(code)
    if not reliable or size < _LEAST_BYTES or percent < _LEAST_PERCENT or code in (expected, "un"):
        return
    bundled = registry.bundled_pipelines()
    better = next((other for other in (code, "multi") if other in bundled), None)
    advice = (
        f"Use the pipeline '{better}'."
        if better
        else f"No pipeline '{code}' comes with discas; docs/new-language.md tells how to train one."
    )
    notice = (
        f"the text seems to be in {_name(name)}, but the pipeline '{pipeline}' is for "
        f"{_name(own[0])}. {advice}"
    )
    if notice not in document.notices:
        document.notices.append(notice)


def _name(constant: str) -> str:
    # ChineseT is Chinese in traditional characters.
    return constant.replace("ChineseT", "Chinese").replace("_", " ").title()


def _code(tag: str) -> str:
    code = tag.partition("-")[0]
    return _OLD_CODES.get(code, code)


def _sample(text: str) -> str:
    """Stretches from all through the text, so that a preface does not decide."""
    step = max(len(text) // _SAMPLES, _SAMPLE_LENGTH)
    sample = " ".join(text[at : at + _SAMPLE_LENGTH] for at in range(0, len(text), step))
    return _NOT_PROSE.sub(" ", unicodedata.normalize("NFC", sample))
