"""An example plug-in: flat EDUs, with the doubtful cuts marked for a person to review."""

from itertools import pairwise
from pathlib import Path

from pydantic import Field

from discas import Annotator, Document, Edu, Parameters

DOUBT = "org.example.Doubt"


class FlatParameters(Parameters):
    threshold: float = Field(0.5, description="The probability from which an EDU starts.")
    margin: float = Field(0.49, description="How near the threshold a cut counts as doubtful.")


class FlatEdus(Annotator[FlatParameters]):
    """Starts an EDU wherever one probably opens, and nests nothing."""

    Parameters = FlatParameters
    requires = frozenset({"Token", "Boundary"})
    provides = frozenset({"EDU", DOUBT})
    typesystem = Path(__file__).with_name("types.xml")

    def process(self, document: Document) -> None:
        tokens, threshold = document.tokens, self.parameters.threshold
        opening = [boundary.left + boundary.both for boundary in document.boundaries]
        cuts = {0, len(tokens)} | {index for index, p in enumerate(opening) if p >= threshold}
        document.edus = [Edu(start, stop) for start, stop in pairwise(sorted(cuts))]
        cas = document.cas
        doubt = cas.typesystem.get_type(DOUBT)
        for token, p in zip(tokens, opening, strict=True):
            if abs(p - threshold) < self.parameters.margin:
                cas.add(doubt(begin=token.begin, end=token.end, probability=p))
