"""Explicit and AltLex connectives from the encoder."""

from itertools import pairwise

import numpy as np
from pydantic import Field

from discas.algorithms.known_connectives import mine_phrases, nearest_known
from discas.algorithms.paired_connectives import Text, join_pairs, mine_pairs
from discas.algorithms.relations import confidence, replace_connectives
from discas.core.annotator import Training
from discas.core.document import Document
from discas.core.layers import Relation, Span
from discas.neural.inputs import CONNECTIVE_TAGS, token_inputs
from discas.neural.passage import Passage
from discas.neural.probabilities import softmax
from discas.neural.quantise import Floats
from discas.neural.stage import HeadParameters, NeuralStage

_OUTSIDE, _ALTLEX, _INSIDE = (CONNECTIVE_TAGS.index(t) for t in ("outside", "altlex", "inside"))


class ConnectiveParameters(HeadParameters):
    threshold: float = Field(
        0.5, ge=0, le=1, description="The least probability of a connective; lower finds more."
    )
    unseen_penalty: float = Field(
        10,
        ge=1,
        description="The power to which the probability of an Explicit connective is raised if "
        "the training data never has it; 1 is no penalty.",
    )
    caution: float = Field(
        0,
        description="Training: stored with the model, and taken off the log-odds of every "
        "connective. For a model that is too sure of itself on a dev split.",
    )


def _text(document: Document) -> Text:
    passage = Passage.of(document)
    words = [word.strip().lower() for word in passage.words]
    return Text(words, np.cumsum(passage.sentence_starts).tolist())


class NeuralConnectives(NeuralStage[ConnectiveParameters]):
    Parameters = ConnectiveParameters
    heads = ("connective",)
    requires = frozenset({"Token", "Sentence"})
    provides = frozenset({"Connective"})

    def fit(self, training: Training) -> None:
        super().fit(training)
        corpus = [(_text(document), document.relations) for document in training.documents]
        self.learned = {
            "pairs": sorted({*mine_pairs(corpus), *map(tuple, self.learned.get("pairs", ()))}),
            "phrases": sorted({*mine_phrases(corpus), *self.learned.get("phrases", ())}),
            "caution": self.parameters.caution,
        }

    def _spans(self, tags: Floats, text: Text) -> list[Span]:
        member = 1 - tags[:, _OUTSIDE]
        spans: list[Span] = []
        for index in np.flatnonzero(member >= self.parameters.threshold).tolist():
            follows = bool(spans) and spans[-1].stop == index
            same_sentence = text.sentence_of[index - 1] == text.sentence_of[index]
            goes_on = follows and same_sentence and 2 * tags[index, _INSIDE] > member[index]
            spans.append(Span(spans.pop().start if goes_on else index, index + 1))
        return spans

    def process(self, document: Document) -> None:
        if not document.tokens:
            return
        pieces = []
        for (passage, _, own), vectors in self.blocks(document):
            scores = self.sessions["connective"](vectors, token_inputs(passage))
            scores[:, _OUTSIDE] += self.learned["caution"]
            pieces.append(softmax(scores)[own.start : own.stop])
        tags, text = np.vstack(pieces), _text(document)
        spans, phrases = self._spans(tags, text), set(self.learned["phrases"])
        found: list[Relation] = []
        for span, following in pairwise([*spans, Span(len(tags), len(tags))]):
            kind = "AltLex" if tags[span.start, 1:].argmax() + 1 == _ALTLEX else "Explicit"
            probability = 1 - tags[span.start : span.stop, _OUTSIDE].max()
            if kind == "Explicit":
                room = Span(found[-1].connective[-1] + 1 if found else 0, following.start)
                if known := nearest_known(text, span, room, phrases):
                    span = known
                else:
                    probability **= self.parameters.unseen_penalty
            if probability >= self.parameters.threshold:
                indices = tuple(range(*span))
                found.append(Relation(kind, indices, detection_confidence=confidence(probability)))
        replace_connectives(document, join_pairs(text, found, self.learned["pairs"]))
