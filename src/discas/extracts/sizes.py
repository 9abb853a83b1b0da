"""Measuring a stretch of text against a caller's budget of words."""

from bisect import bisect_left

from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError
from discas.text.word_counts import word_flags


class WordCounter:
    """Counts words as `discas stats` does, or as `str.split` does where that gives more."""

    def __init__(self, document: Document) -> None:
        tokens = document.tokens
        flags = word_flags(token.form for token in tokens)
        self._text = document.text
        self._begins = [token.begin for token, flag in zip(tokens, flags, strict=True) if flag]

    def __call__(self, begin: int, end: int) -> int:
        words = bisect_left(self._begins, end) - bisect_left(self._begins, begin)
        return max(words, len(self._text[begin:end].split()))


def check_budget(words: int) -> None:
    if words < 1:
        raise ConfigurationError(f"words must be 1 or more, not {words}.")


def check_analysed(document: Document, purpose: str, what: str, *layers: str) -> None:
    """An empty result must mean that the text has none, and not that nobody has looked."""
    if not isinstance(document, Document):
        raise TypeError(
            f"{purpose} takes an analysed Document, not {type(document).__name__}. "
            'Make one with discas.load("en").document(text).'
        )
    # Spaces and control characters give no tokens, so they are left with no layer at all.
    has_words = document.tokens or any(map(str.isalnum, document.text))
    if has_words and not any(map(document.is_annotated, layers)):
        raise InputError(
            f"{purpose} needs {what}, and document '{document.id}' has none. "
            "Analyse it with a pipeline that finds them, such as `en`."
        )
