"""A graph of labelled links between EDUs, from the encoder."""

from collections.abc import Iterator, Sequence

import numpy as np
from pydantic import Field

from discas.core.annotator import Calibrated, Pairs
from discas.core.document import Document
from discas.core.values import Link
from discas.decoding.calibration import from_log_odds, log_odds
from discas.decoding.probabilities import softmax
from discas.decoding.relation_predictions import confidence
from discas.neural.encoders.quantise import Floats
from discas.neural.passage import Passage
from discas.neural.stage import HeadParameters, NeuralStage
from discas.neural.tasks.given_links import relation_chances
from discas.neural.tasks.links import HEAD_FIRST, GraphTask, graph_inputs, own_ends


class LinkParameters(HeadParameters):
    further_links: float = Field(
        0.5, ge=0, le=1, description="The least probability of an EDU's second link backward."
    )


class NeuralLinks(NeuralStage[LinkParameters], Calibrated):
    """Links each EDU to the likeliest earlier one, so the graph is connected, and maybe to more."""

    Parameters = LinkParameters
    tasks = (GraphTask(),)
    optional = True
    requires = frozenset({"Token", "Sentence", "EDU"})
    provides = frozenset({"Link"})

    def prepare(self, passages: Sequence[Passage]) -> None:
        [task] = self.tasks
        found = set(task.labels(list(filter(task.learns_from, passages))))
        known = set(self.learned.get("scheme", ()))
        # A corpus that shares no label with the earlier ones is of another scheme, and replaces it.
        self.learned["scheme"] = sorted(found if found and not found & known else found | known)

    def process(self, document: Document) -> None:
        calibrated = self.calibration("link")
        document.links = [
            link._replace(confidence=confidence(calibrated(*evidence)))
            for link, evidence in self._found(document)
        ]

    def _found(self, document: Document) -> Iterator[tuple[Link, tuple[float, ...]]]:
        """Each link, and what its calibration takes."""
        if len(document.edus) < 2:
            return
        firsts = own_ends(self.passage(document))[:, 0].tolist()
        labels = self.learned["scheme"]
        columns = [1 + self.labels["graph"].index(label) for label in labels]
        number = {first: index for index, first in enumerate(firsts)}
        for (passage, offset, own), vectors in self.blocks(document):
            if len(passage.edus) < 2:
                continue
            # An EDU that starts before the block has no number here, and is only context.
            edus = [number.get(first + offset) for first in own_ends(passage)[:, 0].tolist()]
            scores = self.sessions["graph"](vectors, graph_inputs(passage))
            for place, (later, rows) in enumerate(zip(edus, scores, strict=True)):
                if later is None or firsts[later] - offset not in own:
                    continue
                for earlier, row, chance in self._partners(edus[:place], rows):
                    shares = softmax(row[columns])
                    label = labels[shares.argmax()]
                    head, dependent = (
                        (earlier, later) if label[0] == HEAD_FIRST else (later, earlier)
                    )
                    yield Link(head, dependent, label[1:]), (float(shares.max()), log_odds(chance))

    def score_links(self, document: Document, links: Sequence[Link]) -> list[dict[str, float]]:
        """For links whose ends are given. One that is too long is scored as the longest can be."""
        firsts = own_ends(self.passage(document))[:, 0].tolist()
        labels = self.learned["scheme"]
        columns = [1 + self.labels["graph"].index(label) for label in labels]
        rows: dict[int, Floats] = {}
        for (passage, offset, own), vectors in self.blocks(document):
            if len(passage.edus) > 1:
                scores = self.sessions["graph"](vectors, graph_inputs(passage))
                for place, first in enumerate(own_ends(passage)[:, 0].tolist()):
                    if first in own:
                        rows[first + offset] = scores[place, : max(place, 1)][:, columns]
        chances = []
        for head, dependent, *_ in links:
            earlier = rows.get(firsts[max(head, dependent)], np.zeros((1, len(labels)), "f4"))
            fitting = [(each[1:], (each[0] == HEAD_FIRST) == (head < dependent)) for each in labels]
            row = earlier[min(abs(head - dependent), len(earlier)) - 1]
            chances.append(relation_chances(fitting, row))
        return chances

    def _partners(
        self, before: Sequence[int | None], rows: Floats
    ) -> Iterator[tuple[int, Floats, float]]:
        """The earlier EDUs that one is linked to, each with its scores and its probability."""
        ranked = np.argsort(-rows[: len(before), 0], kind="stable").tolist()
        known = ((edu, rows[back]) for back in ranked if (edu := before[-1 - back]) is not None)
        for rank, (edu, row) in enumerate(known):
            chance = from_log_odds(float(row[0]))
            if rank and chance < self.parameters.further_links:
                return
            yield edu, row, chance

    def calibrate(self, pairs: Pairs) -> None:
        def identity(link: Link, document: Document) -> tuple[frozenset[int], str]:
            return frozenset(document.edus[end].start for end in link[:2]), link.relation

        cases = []
        for gold, given in pairs:
            if right := {identity(link, gold) for link in gold.links}:
                found = self._found(given)
                cases += [(evidence, identity(link, given) in right) for link, evidence in found]
        self.store_calibration("link", cases)
