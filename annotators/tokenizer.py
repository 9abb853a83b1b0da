"""Tokens from raw text."""

from pydantic import Field

from discas.core.annotator import Annotator, Parameters
from discas.core.document import Document
from discas.text.tokenizer.rules import tokenize


class TokenizerParameters(Parameters):
    language: str | None = Field(None, description="Whose rules to use; by default the document's.")
    layout: bool = Field(
        False, description="Mend words broken at a line's end, and keep a URL's brackets in it."
    )


class Tokenizer(Annotator[TokenizerParameters]):
    Parameters = TokenizerParameters
    provides = frozenset({"Token"})

    def process(self, document: Document) -> None:
        language = self.parameters.language or document.language
        document.tokens = tokenize(document.text, language, self.parameters.layout)
