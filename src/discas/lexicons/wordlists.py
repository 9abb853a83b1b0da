"""The discourse markers and speech verbs that boundary features look for."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError
from discas.features.index import index_of
from discas.learners.parameters import LearnerParameters
from discas.learners.rows import Keys, name_key
from discas.lexicons.matching import Lexicon, spelling, spellings
from discas.storage.files import read_text


class WordListParameters(LearnerParameters):
    markers: Path | None = Field(None, description="A UTF-8 file of discourse markers, one a line.")
    speech_verbs: Path | None = Field(None, description="A UTF-8 file of speech verbs, one a line.")


def read_word_list(path: Path) -> list[str]:
    """The entries of a list, without blank lines and # comments."""
    try:
        text = read_text(path)
    except InputError as error:
        raise ConfigurationError(f"{error} A word list is UTF-8, with one entry a line.") from None
    lines = [line.strip() for line in text.splitlines()]
    if "\0" in text or text.lstrip().startswith("<"):
        raise ConfigurationError("this is no word list: UTF-8 text with one entry a line.", path)
    return [spelling(line) for line in lines if line and not line.startswith("#")]


class WordLists:
    def __init__(self, markers: Iterable[str], speech_verbs: Iterable[str]) -> None:
        self._markers, self._speech_verbs = Lexicon(markers), frozenset(speech_verbs)

    @classmethod
    def of(cls, parameters: WordListParameters, stored: Mapping[str, Any] | None = None) -> Self:
        """The lists that the parameters name, or else those that a model was trained with."""
        paths = {"markers": parameters.markers, "speech_verbs": parameters.speech_verbs}
        return cls(
            *(read_word_list(p) if p else (stored or {}).get(key, ()) for key, p in paths.items())
        )

    @property
    def settings(self) -> dict[str, list[str]]:
        return {"markers": self._markers.entries, "speech_verbs": sorted(self._speech_verbs)}

    def marker_starts(self, document: Document) -> Keys:
        """For each token, the key of the longest marker that starts there, or 0."""
        keys = np.zeros(len(document.tokens), np.uint32)
        for match in self._markers.find(document):
            keys[match.indices[0]] = name_key(match.entry)
        return keys

    def speech_verbs(self, document: Document) -> NDArray[np.bool_]:
        index, verbs = index_of(document), self._speech_verbs
        words = zip(index.upos, index.lemmas, spellings(document), strict=True)
        return np.array(
            [tag == "VERB" and (spelling(lemma) in verbs or w in verbs) for tag, lemma, w in words],
            bool,
        )
