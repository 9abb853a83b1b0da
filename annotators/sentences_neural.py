"""Sentences from the encoder."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from discas.core.document import Document
from discas.core.languages import UNSPACED, base_language
from discas.core.spans import paragraph_starts
from discas.neural.passage import Passage
from discas.neural.stage import HeadParameters, NeuralStage
from discas.neural.task import Example, Task
from discas.neural.tasks.head_inputs import Inputs, codes_of, edu_edges
from discas.text.layout import layout_of
from discas.text.sentences import line_starts, punctuated_starts, spans_from_starts

if TYPE_CHECKING:
    from torch import nn


def sentence_inputs(passage: Passage) -> Inputs:
    spaced = [word[0] == " " for word in passage.words]
    return {"codes": codes_of(passage.paragraph_starts, spaced)}


class SentenceTask(Task):
    """Whether each token starts a sentence."""

    name = "sentences"
    layers = frozenset({"Sentence"})
    weight = 0.5
    choices = 2

    def head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.head_parts import TokenTagger

        return TokenTagger(size, 64, 2, 2)

    def small_head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.head_parts import TokenTagger

        return TokenTagger(size, 32, 2, 2, recurrent=False)

    def inputs(self, passage: Passage) -> Inputs:
        return sentence_inputs(passage)

    def example(self, passage: Passage, labels: Sequence[str]) -> Example:
        # A break inside an EDU is the slip of a corpus's automatic splitter.
        edges = edu_edges(passage) if passage.edus else True
        answers = (passage.sentence_starts & edges).astype(np.int64)
        return Example(sentence_inputs(passage), answers)


class SentenceParameters(HeadParameters):
    one_per_line: bool = Field(False, description="Take each line as one sentence.")


class NeuralSentences(NeuralStage[SentenceParameters]):
    Parameters = SentenceParameters
    tasks = (SentenceTask(),)
    requires = frozenset({"Token"})
    provides = frozenset({"Sentence"})

    def process(self, document: Document) -> None:
        text, tokens = document.text, document.tokens
        if self.parameters.one_per_line:
            starts = line_starts(text, tokens)
        else:
            starts = [*paragraph_starts(text, tokens), *self._starts(document)]
            if self.heeds_layout:
                layout = layout_of(document)
                starts = layout.sentence_starts(starts + layout.starts_after_marks(tokens))
        document.sentences = spans_from_starts(starts, len(tokens))

    def _starts(self, document: Document) -> Iterator[int]:
        if base_language(document.language) in UNSPACED:
            # Their full stop means nothing else.
            yield from punctuated_starts(document.tokens)
            return
        for (passage, offset, own), vectors in self.blocks(document):
            scores = self.sessions["sentences"](vectors, sentence_inputs(passage))
            found = np.flatnonzero(scores[:, 1] > scores[:, 0]).tolist()
            yield from (offset + index for index in found if index in own)
