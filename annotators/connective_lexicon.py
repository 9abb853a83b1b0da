"""Connective candidates from a user's lexicon, without a model."""

from pathlib import Path
from typing import Final

from pydantic import Field

from discas.core.annotator import Annotator, Parameters
from discas.core.document import Document
from discas.core.errors import ConfigurationError
from discas.core.values import Relation
from discas.decoding.arguments.edges import is_punctuation
from discas.decoding.relation_predictions import replace_connectives
from discas.lexicons.lexicon_files import read_lexicon
from discas.lexicons.matching import lexicon_of, longest

# The share of DiMLex-Eng's matches that are connectives in GUM train, rounded.
OPENING_CONFIDENCE: Final = 0.7
INNER_CONFIDENCE: Final = 0.3


class LexiconParameters(Parameters):
    lexicon: Path | None = Field(None, description="LexConn XML, DiMLex XML or a plain list.")
    threshold: float = Field(
        0.0,
        ge=0,
        le=1,
        description=f"The least confidence of a candidate: {OPENING_CONFIDENCE} at a sentence's "
        f"start or after punctuation, and {INNER_CONFIDENCE} elsewhere.",
    )


class LexiconConnectives(Annotator[LexiconParameters]):
    """Marks the longest matches, whether or not they are used as connectives."""

    Parameters = LexiconParameters
    requires = frozenset({"Token", "Sentence"})
    provides = frozenset({"Connective"})

    def load(self) -> None:
        if self.parameters.lexicon is None:
            raise ConfigurationError(
                "connective-lexicon needs a lexicon. Name a LexConn or DiMLex XML file, or a list "
                "with one connective a line: --set connective.lexicon=FILE"
            )
        self._lexicon = lexicon_of(read_lexicon(self.parameters.lexicon))

    def process(self, document: Document) -> None:
        sentence_starts = {sentence.start for sentence in document.sentences}
        relations = []
        for _, indices in longest(self._lexicon.find(document)):
            first = indices[0]
            opening = first in sentence_starts or is_punctuation(document.tokens[first - 1].form)
            confidence = OPENING_CONFIDENCE if opening else INNER_CONFIDENCE
            if confidence >= self.parameters.threshold:
                relations.append(Relation(connective=indices, detection_confidence=confidence))
        replace_connectives(document, relations)
