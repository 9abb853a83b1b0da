"""Nested EDUs from boundary probabilities, with a head that finds what each segment resumes."""

from collections.abc import Sequence
from itertools import pairwise
from math import prod
from typing import Final

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from discas.core.annotator import Calibrated, Pairs
from discas.core.document import Document
from discas.core.values import Boundary, Edu
from discas.decoding.nesting import chain_segments
from discas.decoding.probabilities import softmax
from discas.decoding.relation_predictions import confidence
from discas.neural.encoders.quantise import Floats
from discas.neural.encoders.spelling import Flags
from discas.neural.encoders.windows import Indices
from discas.neural.stage import HeadParameters, NeuralStage
from discas.neural.tasks.head_inputs import edu_shape, starts_within
from discas.neural.tasks.nesting import LONGEST_LINK, LinkTask, link_inputs

Reals = NDArray[np.float64]

_FLOOR: Final = 0.02
_LEAST_TO_NEST: Final = 3


class RepairParameters(HeadParameters):
    threshold: float = Field(
        0.5, ge=0, le=1, description="The least probability of a boundary; lower gives more EDUs."
    )
    aside_threshold: float = Field(
        1, ge=0, le=1, description="The same at a comma inside an embedded EDU, if it is lower."
    )
    bracket_weight: float = Field(
        0.3, ge=0, description="How far the boundary stage's brackets count towards a link."
    )
    link_bias: float = Field(
        0.0, description="Added to each link's log odds; more gives more nesting."
    )


def _gap_probabilities(boundaries: Sequence[Boundary]) -> tuple[Reals, Reals, Reals]:
    """Before each token: that a segment starts, that an EDU opens, and that one closes."""
    opens = np.array([boundary.left + boundary.both for boundary in boundaries])
    closes = np.array([1, *(boundary.right + boundary.both for boundary in boundaries[:-1])])
    given = np.array([boundary.start for boundary in boundaries], float)
    starts = np.where(np.isnan(given), np.maximum(opens, closes), given)
    starts[0] = 1
    return starts, opens, closes


class NeuralRepair(NeuralStage[RepairParameters], Calibrated):
    Parameters = RepairParameters
    tasks = (LinkTask(),)
    requires = frozenset({"Token", "Sentence", "Boundary"})
    provides = frozenset({"EDU"})

    def _link_scores(self, document: Document, starts: Indices) -> Reals:
        """For each segment, the log odds of resuming the one 2, 3... back."""
        rows = []
        for (passage, offset, own), vectors in self.blocks(document):
            local = starts_within(starts, offset, len(passage))
            scores = self.sessions["links"](vectors, link_inputs(passage, local))
            rows.append(scores[(local >= own.start) & (local < own.stop), 1:])
        return np.vstack(rows).astype(float)

    def process(self, document: Document) -> None:
        if not document.boundaries:
            return
        gaps = cut, _, _ = _gap_probabilities(document.boundaries)
        chosen = cut >= self.parameters.threshold
        document.edus = self._edus(document, gaps, chosen)
        # Two asides in a row are rare in a corpus, so the head doubts the cut between them.
        doubted = (~chosen & (cut >= self.parameters.aside_threshold)).nonzero()[0].tolist()
        if commas := [index for index in doubted if document.tokens[index - 1].form == ","]:
            _, _, depths = edu_shape(self.passage(document), np.array(commas))
            if inner := np.array(commas)[np.asarray(depths) > 1].tolist():
                chosen[inner] = True
                document.edus = self._edus(document, gaps, chosen)

    def _edus(self, document: Document, gaps: tuple[Reals, ...], chosen: Flags) -> list[Edu]:
        cut, starts = gaps[0], chosen.nonzero()[0]
        stops = np.concatenate((starts[1:], [len(cut)]))
        decided = np.where(chosen, cut, 1 - cut)
        # A segment is right if both its edges are and nothing cuts it.
        whole = np.multiply.reduceat(decided, starts) * np.concatenate((cut, [1]))[stops]
        calibrated = self.calibration("edu")
        if len(starts) < _LEAST_TO_NEST:
            segments = zip(starts.tolist(), stops.tolist(), whole.tolist(), strict=True)
            return [Edu(start, stop, confidence(calibrated(p))) for start, stop, p in segments]
        chains, links = self._chains(document, gaps, starts)
        edus = []
        for chain in chains:
            joins = [links[later, later - before - 1] for before, later in pairwise(chain)]
            probability = whole[chain].prod() * links[chain[0], 0] * prod(joins)
            start, stop = int(starts[chain[0]]), int(stops[chain[-1]])
            edus.append(Edu(start, stop, confidence(calibrated(probability))))
        return edus

    def _chains(
        self, document: Document, gaps: tuple[Reals, ...], starts: Indices
    ) -> tuple[list[list[int]], Floats]:
        """The segments of each EDU, and each segment's probabilities of resuming none or one."""
        cut, opens, closes = gaps
        earlier = (np.arange(len(starts))[:, None] - np.arange(2, LONGEST_LINK + 1)).clip(0)
        plain = np.log((opens + closes - cut)[starts].clip(_FLOOR))
        embedding = np.log((cut - closes)[starts].clip(_FLOOR)) - plain
        resuming = np.log((cut - opens)[starts].clip(_FLOOR)) - plain
        brackets = np.append(embedding, 0)[earlier + 1] + resuming[:, None]
        scores = self._link_scores(document, starts) + self.parameters.link_bias
        scores += self.parameters.bracket_weight * brackets
        paragraph = np.cumsum(self.passage(document).paragraph_starts)[starts]
        scores[paragraph[earlier] != paragraph[:, None]] = -np.inf
        likely = sorted(np.argwhere(scores > 0).tolist(), key=lambda at: -scores[at[0], at[1]])
        chains = chain_segments(len(starts), ((later - back - 2, later) for later, back in likely))
        links = np.zeros((len(starts), LONGEST_LINK), np.float32)
        links[:, 1:] = scores
        return chains, softmax(links)

    def calibrate(self, pairs: Pairs) -> None:
        cases = []
        for gold, found in self.uncalibrated(pairs, "EDU"):
            right = {edu[:2] for edu in gold.edus}
            cases += [((edu.confidence or 0,), edu[:2] in right) for edu in found.edus]
        self.store_calibration("edu", cases)
