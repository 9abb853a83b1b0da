"""Nested EDUs from boundary probabilities, with a head that finds what each segment resumes."""

from bisect import bisect_left
from dataclasses import replace
from itertools import chain, pairwise
from math import prod
from typing import Final

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from discas.core.annotator import Calibrated, Pairs
from discas.core.document import Document
from discas.core.values import Edu
from discas.decoding.nesting import chain_segments
from discas.decoding.probabilities import softmax
from discas.decoding.relation_predictions import confidence
from discas.neural.encoders.quantise import Floats
from discas.neural.encoders.spelling import Flags
from discas.neural.encoders.windows import Indices
from discas.neural.groups import Group, GroupStage
from discas.neural.stage import HeadParameters
from discas.neural.tasks.head_inputs import edu_shape, starts_within
from discas.neural.tasks.nesting import LONGEST_LINK, LinkTask, link_inputs

Reals = NDArray[np.float64]

_FLOOR: Final = 0.02
_LEAST_TO_NEST: Final = 3
_NEVER: Final = -1e4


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


def _gap_probabilities(group: Group) -> tuple[Reals, Reals, Reals]:
    """Before each token: that a segment starts, that an EDU opens, and that one closes."""
    boundaries = chain.from_iterable(document.boundaries for document in group.documents)
    _, _, *columns = zip(*boundaries, strict=True)
    left, right, both, given = (np.array(column, float) for column in columns)
    opens, closes = left + both, np.roll(right + both, 1)
    closes[group.edges[:-1]] = 1
    starts = np.where(np.isnan(given), np.maximum(opens, closes), given)
    starts[group.edges[:-1]] = 1
    return starts, opens, closes


class NeuralRepair(GroupStage[RepairParameters], Calibrated):
    Parameters = RepairParameters
    tasks = (LinkTask(),)
    requires = frozenset({"Token", "Sentence", "Boundary"})
    provides = frozenset({"EDU"})

    def has_work(self, document: Document) -> bool:
        return bool(document.boundaries)

    def _link_scores(self, group: Group, starts: Indices) -> Reals:
        """For each segment, the log odds of resuming the one 2, 3... back."""
        if np.diff(starts.searchsorted(group.edges)).max() < _LEAST_TO_NEST:
            return np.full((len(starts), LONGEST_LINK - 1), _NEVER)
        rows = []
        for sheet in group.sheets():
            local = starts_within(starts, sheet.offset, len(sheet.passage))
            given = link_inputs(sheet.passage, local, sheet.edges)
            scores = sheet.scores(self.sessions["links"], given, None, _LEAST_TO_NEST, _NEVER)
            rows.append(scores[(local >= sheet.own.start) & (local < sheet.own.stop), 1:])
        return np.vstack(rows).astype(float)

    def process_group(self, group: Group) -> None:
        gaps = cut, _, _ = _gap_probabilities(group)
        chosen = cut >= self.parameters.threshold
        edus = self._edus(group, gaps, chosen)
        # Two asides in a row are rare in a corpus, so the head doubts the cut between them.
        doubted = (~chosen & (cut >= self.parameters.aside_threshold)).nonzero()[0].tolist()
        tokens = [token for each in group.documents for token in each.tokens] if doubted else []
        if commas := [index for index in doubted if tokens[index - 1].form == ","]:
            _, _, depths = edu_shape(replace(group.passage, edus=edus), np.array(commas))
            if inner := np.array(commas)[np.asarray(depths) > 1].tolist():
                chosen[inner] = True
                edus = self._edus(group, gaps, chosen)
        starts = [edu.start for edu in edus]
        for document, (first, stop) in group:
            own = edus[bisect_left(starts, first) : bisect_left(starts, stop)]
            document.edus = [Edu(e.start - first, e.stop - first, e.confidence) for e in own]

    def _edus(self, group: Group, gaps: tuple[Reals, ...], chosen: Flags) -> list[Edu]:
        cut, starts = gaps[0], chosen.nonzero()[0]
        edges = np.append(starts, len(cut))
        decided = np.where(chosen, cut, 1 - cut)
        # A segment is right if both its edges are and nothing cuts it.
        whole = (np.multiply.reduceat(decided, starts) * np.append(cut, 1)[edges[1:]]).tolist()
        chains, links = self._chains(group, gaps, starts)
        calibrated, tokens, opening = self.calibration("edu"), edges.tolist(), links[:, 0].tolist()
        edus = []
        for parts in chains:
            joins = [links[later, later - before - 1] for before, later in pairwise(parts)]
            probability = (
                prod(map(whole.__getitem__, parts)) * opening[parts[0]] * float(prod(joins))
            )
            sure = confidence(calibrated(probability))
            edus.append(Edu(tokens[parts[0]], tokens[parts[-1] + 1], sure))
        return edus

    def _chains(
        self, group: Group, gaps: tuple[Reals, ...], starts: Indices
    ) -> tuple[list[list[int]], Floats]:
        """The segments of each EDU, and each segment's probabilities of resuming none or one."""
        cut, opens, closes = gaps
        earlier = (np.arange(len(starts))[:, None] - np.arange(2, LONGEST_LINK + 1)).clip(0)
        plain = np.log((opens + closes - cut)[starts].clip(_FLOOR))
        embedding = np.log((cut - closes)[starts].clip(_FLOOR)) - plain
        resuming = np.log((cut - opens)[starts].clip(_FLOOR)) - plain
        brackets = np.append(embedding, 0)[earlier + 1] + resuming[:, None]
        scores = self._link_scores(group, starts) + self.parameters.link_bias
        scores += self.parameters.bracket_weight * brackets
        paragraph = np.cumsum(group.passage.paragraph_starts)[starts]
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
