"""Sentences from punctuation and blank lines."""

from pydantic import Field

from discas.core.annotator import Annotator, Parameters
from discas.core.document import Document
from discas.core.spans import paragraph_starts
from discas.text.layout import layout_of
from discas.text.sentences import line_starts, punctuated_starts, spans_from_starts


class RuleParameters(Parameters):
    one_per_line: bool = Field(False, description="Take each line as one sentence.")
    layout: bool = Field(False, description="Heed lists, headings, chat lines and footnote marks.")


class RuleSentences(Annotator[RuleParameters]):
    Parameters = RuleParameters
    requires = frozenset({"Token"})
    provides = frozenset({"Sentence"})

    def process(self, document: Document) -> None:
        text, tokens = document.text, document.tokens
        if self.parameters.one_per_line:
            starts = line_starts(text, tokens)
        elif self.parameters.layout:
            layout = layout_of(document)
            starts = layout.sentence_starts(layout.punctuated_starts(tokens))
        else:
            starts = punctuated_starts(tokens) + paragraph_starts(text, tokens)
        document.sentences = spans_from_starts(starts, len(tokens))
