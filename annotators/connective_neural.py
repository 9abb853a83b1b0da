"""Explicit and AltLex connectives from the encoder."""

import numpy as np
from pydantic import Field

from discas.algorithms.paired_connectives import Text, join_pairs, mine_pairs
from discas.algorithms.relations import confidence, replace_connectives
from discas.core.annotator import Training
from discas.core.document import Document
from discas.core.layers import Relation
from discas.neural.inputs import CONNECTIVE_TAGS, token_inputs
from discas.neural.passage import Passage
from discas.neural.probabilities import softmax
from discas.neural.stage import HeadParameters, NeuralStage

_OUTSIDE, _ALTLEX, _INSIDE = (CONNECTIVE_TAGS.index(t) for t in ("outside", "altlex", "inside"))


class ConnectiveParameters(HeadParameters):
    threshold: float = Field(
        0.5, ge=0, le=1, description="The least probability of a connective; lower finds more."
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
        mined = mine_pairs([(_text(doc), doc.relations) for doc in training.documents])
        self.learned = {"pairs": sorted({*mined, *map(tuple, self.learned.get("pairs", ()))})}

    def process(self, document: Document) -> None:
        if not document.tokens:
            return
        pieces = []
        for (passage, _, own), vectors in self.blocks(document):
            scores = self.sessions["connective"](vectors, token_inputs(passage))
            pieces.append(softmax(scores)[own.start : own.stop])
        tags, text = np.vstack(pieces), _text(document)
        member = 1 - tags[:, _OUTSIDE]
        spans: list[list[int]] = []
        for index in np.flatnonzero(member >= self.parameters.threshold).tolist():
            follows = bool(spans) and spans[-1][-1] == index - 1
            same_sentence = text.sentence_of[index - 1] == text.sentence_of[index]
            if follows and same_sentence and 2 * tags[index, _INSIDE] > member[index]:
                spans[-1].append(index)
            else:
                spans.append([index])
        found = [
            Relation(
                "AltLex" if tags[span[0], 1:].argmax() + 1 == _ALTLEX else "Explicit",
                tuple(span),
                detection_confidence=confidence(member[span].min()),
            )
            for span in spans
        ]
        replace_connectives(document, join_pairs(text, found, self.learned["pairs"]))
