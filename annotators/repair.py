"""Two ways to turn each token's bracket decision into well-nested EDUs that cover the text."""

from itertools import pairwise

from pydantic import Field

from discas.core.annotator import Annotator, Parameters
from discas.core.document import Document
from discas.core.spans import flat_segments, paragraph_starts
from discas.core.values import Span
from discas.decoding.best_bracketing import best_classes
from discas.decoding.brackets import Decisions, repaired


class RepairParameters(Parameters):
    threshold: float = Field(
        0.5, ge=0, le=1, description="The probability that a boundary needs; lower gives more."
    )


class TwoPassRepair(Annotator[RepairParameters]):
    """Adds the brackets that each sentence lacks, as in Afantenos et al. (2010)."""

    Parameters = RepairParameters
    requires = frozenset({"Token", "Sentence", "Boundary"})
    provides = frozenset({"EDU"})

    def process(self, document: Document) -> None:
        if not document.tokens:
            return
        decisions = Decisions.of(document)
        classes = decisions.classes
        if self.parameters.threshold != 0.5:
            classes = decisions.log_scores(self.parameters.threshold).argmax(axis=1).tolist()
        sentences = flat_segments(document.sentences, len(classes))
        document.edus = decisions.edus(
            [brackets for start, stop in sentences for brackets in repaired(classes[start:stop])]
        )


class BestRepairParameters(RepairParameters):
    max_depth: int = Field(3, ge=1, le=20, description="How deep EDUs nest; 1 is not at all.")
    cross_sentences: bool = Field(
        True, description="Whether an EDU may cross a sentence break that the boundaries doubt."
    )


class BestRepair(Annotator[BestRepairParameters]):
    """Chooses the most probable of all well-formed bracketings."""

    Parameters = BestRepairParameters
    requires = frozenset({"Token", "Sentence", "Boundary"})
    provides = frozenset({"EDU"})

    def process(self, document: Document) -> None:
        if not document.tokens:
            return
        decisions, settings = Decisions.of(document), self.parameters
        breaks = {sentence.start for sentence in document.sentences}
        if settings.cross_sentences:
            breaks.intersection_update(paragraph_starts(document.text, document.tokens))
        blocks = [Span(*pair) for pair in pairwise(sorted(breaks | {0, len(document.tokens)}))]
        document.edus = decisions.edus(
            best_classes(decisions, blocks, settings.max_depth, settings.threshold)
        )
