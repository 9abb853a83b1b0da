"""Every metric of one document, and which layers each needs."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Final

from discas.core.document import Document
from discas.core.layers.built_in import BUILT_IN
from discas.core.layers.layer import Layer
from discas.core.layers.undeclared import StoredLayer
from discas.evaluation.alignment import align, letter_spans
from discas.evaluation.counts import Counts, exact, total
from discas.evaluation.edu_metrics import BEFORE_REPAIR, score_edus
from discas.evaluation.relation_metrics import SENSE_PREFIX, Convention, score_relations
from discas.evaluation.tree_metrics import LINK_METRICS, TREE_METRICS, score_trees

__all__ = ["METRICS", "Convention", "Counts", "score", "summary", "total"]

_EDU_METRICS = ("segment", "nested_edu", "embedded_edu", "left", "right", "both", "well_formed")
_PARSER = ("Arg1", "Arg2", "Relation:sense")
METRICS: Final[Mapping[str, tuple[str, ...]]] = {
    "token": ("Token",),
    "sentence": ("Sentence",),
    **dict.fromkeys(_EDU_METRICS, ("EDU",)),
    **{metric + BEFORE_REPAIR: ("Boundary",) for metric in _EDU_METRICS},
    "connective": ("Connective",),
    "connective_sense": ("Connective", "Relation:sense"),
    "connective_arguments": ("Connective", "Arg1", "Arg2"),
    "arg1": ("Arg1",),
    "arg2": ("Arg2",),
    "arg1_partial": ("Arg1",),
    "arg2_partial": ("Arg2",),
    "explicit": _PARSER,
    "non_explicit": ("NonExplicit", "Relation:sense"),
    "parser": _PARSER,
    "parser_partial": _PARSER,
    **dict.fromkeys(TREE_METRICS, ("Tree",)),
    **dict.fromkeys(LINK_METRICS, ("Link",)),
    **{metric: (layer.name,) for layer in BUILT_IN for metric in layer.metrics},
}
"""Each metric, in the order of reports, with the layers that it scores."""


def score(
    gold: Document, predicted: Document, convention: Convention = "pdtb", sense_level: int = 2
) -> dict[str, Counts]:
    """The counts of METRICS, of plug-ins' layers, and for each sense (`sense/Contingency.Cause`).

    The two documents may be tokenised differently. Scores before repair come only if `predicted`
    has boundary decisions over the gold tokens.

    Args:
        gold: The annotation that is taken as right.
        predicted: Another of the same text.
        convention: Whose rules to score by: `pdtb`, `disrpt`, `conll` or `pipe`.
        sense_level: The level at which senses are compared, from 1 to 3.
    """
    aligned = align(gold, predicted)
    if aligned is predicted:
        tokens = Counts(*[len(gold.tokens)] * 3)
    else:
        tokens = exact(letter_spans(gold), letter_spans(predicted))
    return {
        "token": tokens,
        "sentence": exact(gold.sentences, aligned.sentences),
        **score_edus(gold, aligned),
        **score_relations(gold, aligned, convention, sense_level),
        **score_trees(gold, aligned),
        **dict(_score_layers(gold, aligned)),
    }


def scored_layers(documents: Iterable[Document]) -> list[Layer[Any]]:
    """The layers that score themselves. A plug-in's declaration goes before a file's."""
    layers = {layer for document in documents for layer in document.layers if layer.metrics}
    ranked = sorted(layers, key=lambda layer: (not isinstance(layer, StoredLayer), layer.name))
    return list({layer.name: layer for layer in ranked}.values())


def _score_layers(gold: Document, predicted: Document) -> Iterator[tuple[str, Counts]]:
    for layer in scored_layers([gold, predicted]):
        if gold.is_annotated(layer.name):
            wanted, found = (layer.compared(side.get(layer), side) for side in (gold, predicted))
            yield from ((m, exact(wanted.get(m, ()), found.get(m, ()))) for m in layer.metrics)


def in_order(metrics: Iterable[str]) -> list[str]:
    """The order of reports, with plug-ins' metrics last and without those for each sense."""
    had = {metric for metric in metrics if not metric.startswith(SENSE_PREFIX)}
    return [*(metric for metric in METRICS if metric in had), *sorted(had - METRICS.keys())]


def summary(pairs: Iterable[tuple[Document, Document]], convention: Convention = "pdtb") -> str:
    """A plain table of the totals over (gold, predicted) documents."""
    totals = total(score(gold, predicted, convention) for gold, predicted in pairs)
    return "\n".join(
        f"{metric:28} P {c.precision:5.1f}  R {c.recall:5.1f}  F1 {c.f1:5.1f}  gold {c.gold}"
        for metric in in_order(totals)
        if (c := totals[metric]).gold and c.predicted
    )
