"""Sentences from the encoder."""

import numpy as np
from pydantic import Field

from discas.algorithms.sentences import line_starts, spans_from_starts
from discas.core.document import Document
from discas.core.spans import paragraph_starts
from discas.neural.inputs import sentence_inputs
from discas.neural.stage import HeadParameters, NeuralStage


class SentenceParameters(HeadParameters):
    one_per_line: bool = Field(False, description="Take each line as one sentence.")


class NeuralSentences(NeuralStage[SentenceParameters]):
    Parameters = SentenceParameters
    heads = ("sentences",)
    requires = frozenset({"Token"})
    provides = frozenset({"Sentence"})

    def process(self, document: Document) -> None:
        text, tokens = document.text, document.tokens
        if self.parameters.one_per_line:
            starts = line_starts(text, tokens)
        else:
            starts = paragraph_starts(text, tokens)
            for (passage, offset, own), vectors in self.blocks(document):
                scores = self.sessions["sentences"](vectors, sentence_inputs(passage))
                found = np.flatnonzero(scores[:, 1] > scores[:, 0]).tolist()
                starts += [offset + index for index in found if index in own]
        document.sentences = spans_from_starts(starts, len(tokens))
