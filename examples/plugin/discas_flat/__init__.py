"""An example plug-in: flat EDUs, with the doubtful cuts as a layer for a person to review."""

from itertools import pairwise
from typing import NamedTuple

from pydantic import Field

from discas import Annotator, Document, Edu, Layer, Parameters


class Doubt(NamedTuple):
    """A token at which an EDU may or may not start."""

    start: int
    stop: int
    probability: float | None = None


DOUBTS = Layer("org.example.Doubt", Doubt)


class FlatParameters(Parameters):
    threshold: float = Field(0.5, description="The probability from which an EDU starts.")
    margin: float = Field(0.49, description="How near the threshold a cut counts as doubtful.")


class FlatEdus(Annotator[FlatParameters]):
    """Starts an EDU wherever one probably opens, and nests nothing."""

    Parameters = FlatParameters
    own_layers = (DOUBTS,)
    requires = frozenset({"Token", "Boundary"})
    provides = frozenset({"EDU", DOUBTS.name})

    def process(self, document: Document) -> None:
        threshold, margin = self.parameters.threshold, self.parameters.margin
        opening = [boundary.left + boundary.both for boundary in document.boundaries]
        cuts = {0, len(opening)} | {index for index, p in enumerate(opening) if p >= threshold}
        document.edus = [Edu(start, stop) for start, stop in pairwise(sorted(cuts))]
        doubts = [Doubt(i, i + 1, p) for i, p in enumerate(opening) if abs(p - threshold) < margin]
        document.set(DOUBTS, doubts)
