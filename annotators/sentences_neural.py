"""Sentences from the encoder."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from discas.core.languages import UNSPACED
from discas.core.spans import paragraph_starts
from discas.neural.groups import Group, GroupStage
from discas.neural.passage import Passage
from discas.neural.stage import HeadParameters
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


class NeuralSentences(GroupStage[SentenceParameters]):
    Parameters = SentenceParameters
    tasks = (SentenceTask(),)
    requires = frozenset({"Token"})
    provides = frozenset({"Sentence"})

    def process_group(self, group: Group) -> None:
        found = [] if self.parameters.one_per_line else list(self._starts(group))
        for document, (first, stop) in group:
            text, tokens = document.text, document.tokens
            if self.parameters.one_per_line:
                starts = line_starts(text, tokens)
            else:
                own = found[bisect_left(found, first) : bisect_left(found, stop)]
                starts = [*paragraph_starts(text, tokens), *(index - first for index in own)]
                if self.heeds_layout:
                    layout = layout_of(document)
                    starts = layout.sentence_starts(starts + layout.starts_after_marks(tokens))
            document.sentences = spans_from_starts(starts, len(tokens))

    def _starts(self, group: Group) -> Iterator[int]:
        if group.passage.language in UNSPACED:
            # Their full stop means nothing else.
            for document, (first, _) in group:
                yield from (first + index for index in punctuated_starts(document.tokens))
            return
        for sheet in group.sheets():
            scores = sheet.scores(self.sessions["sentences"], sentence_inputs(sheet.passage))
            found = np.flatnonzero(scores[:, 1] > scores[:, 0]).tolist()
            yield from (sheet.offset + index for index in found if index in sheet.own)
