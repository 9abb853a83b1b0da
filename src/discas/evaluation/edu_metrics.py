"""Scores of EDUs and of the bracket decisions behind them (Afantenos et al. 2010)."""

from collections.abc import Sequence
from itertools import accumulate

from discas.core.document import Document
from discas.core.spans import edu_parents, flat_segments
from discas.core.values import BOUNDARY_LABELS, Edu, Span
from discas.evaluation.counts import Counts, exact

BEFORE_REPAIR = "_before_repair"


def score_edus(gold: Document, predicted: Document) -> dict[str, Counts]:
    """Both documents are over the same tokens."""
    size, edus = len(gold.tokens), predicted.edus
    scores, unrepaired = {}, {}
    if predicted.boundaries:
        labels = [boundary.label for boundary in predicted.boundaries]
        balanced = [edu for span in predicted.sentences for edu in _balanced(labels, span)]
        balanced.sort(key=lambda edu: (edu.start, -edu.stop))
        unrepaired = _scores(gold, balanced, labels, predicted.sentences)
        if not edus:
            scores = unrepaired
    scores = scores or _scores(gold, edus, _labels(edus, size), predicted.sentences)
    return scores | {metric + BEFORE_REPAIR: counts for metric, counts in unrepaired.items()}


def _scores(
    gold: Document, edus: Sequence[Edu], labels: Sequence[str], sentences: Sequence[Span]
) -> dict[str, Counts]:
    size = len(gold.tokens)
    scores = {
        "segment": exact(_segment_starts(gold.edus, size), _segment_starts(edus, size)),
        "nested_edu": exact((edu[:2] for edu in gold.edus), (edu[:2] for edu in edus)),
        "embedded_edu": exact(_embedded(gold.edus), _embedded(edus)),
    }
    gold_labels = _labels(gold.edus, size)
    for name in BOUNDARY_LABELS[1:]:
        scores[name] = exact(
            (index for index, label in enumerate(gold_labels) if label == name),
            (index for index, label in enumerate(labels) if label == name),
        )
    count = len(sentences)
    return scores | {"well_formed": Counts(_well_formed(edus, sentences, size), count, count)}


def _segment_starts(edus: Sequence[Edu], size: int) -> list[int]:
    return [segment.start for segment in flat_segments(edus, size)] if edus else []


def _embedded(edus: Sequence[Edu]) -> list[tuple[int, int]]:
    parents = edu_parents(edus)
    return [edu[:2] for edu, parent in zip(edus, parents, strict=True) if parent is not None]


def _labels(edus: Sequence[Edu], size: int) -> list[str]:
    firsts = {edu.start for edu in edus if edu.start < edu.stop}
    lasts = {edu.stop - 1 for edu in edus if edu.start < edu.stop}
    return [BOUNDARY_LABELS[(index in firsts) + 2 * (index in lasts)] for index in range(size)]


def _balanced(labels: Sequence[str], sentence: Span) -> list[Edu]:
    """The EDUs of a sentence whose brackets balance; of any other, none."""
    edus, opened = [], []
    for index in range(*sentence):
        if labels[index] in ("left", "both"):
            opened.append(index)
        if labels[index] in ("right", "both"):
            if not opened:
                return []
            edus.append(Edu(opened.pop(), index + 1))
    return [] if opened else edus


def _well_formed(edus: Sequence[Edu], sentences: Sequence[Span], size: int) -> int:
    """The number of sentences with every token in an EDU, and no EDU that crosses another."""
    changes, crossings = [0] * (size + 1), set()
    around: list[Edu] = []
    for edu in edus:
        changes[edu.start] += 1
        changes[edu.stop] -= 1
        while around and around[-1].stop < edu.stop:
            if around.pop().stop > edu.start:
                crossings.add(edu.start)
        around.append(edu)
    depths = list(accumulate(changes))
    return sum(
        all(depths[index] and index not in crossings for index in range(*sentence))
        for sentence in sentences
    )
