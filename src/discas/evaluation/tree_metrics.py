"""Scores of RST trees (the original Parseval: Morey, Muller and Asher 2017) and of links."""

from collections.abc import Hashable, Iterator
from typing import Final

from discas.core.document import Document
from discas.core.rst_relations import coarse_class
from discas.core.tree_shape import SATELLITE, Tree, children_of
from discas.evaluation.counts import Counts, exact
from discas.trees import binarised

TREE_METRICS: Final = ("tree_span", "tree_nuclearity", "tree_relation", "tree_full")
LINK_METRICS: Final = ("link_attachment", "link_labelled")

_Items = Iterator[tuple[Hashable, ...]]
"""For each node or link, what has to be equal in each of the metrics."""


def score_trees(gold: Document, predicted: Document) -> dict[str, Counts]:
    """Both documents are over the same tokens."""
    scores = {}
    for metrics, wanted, found in (
        (TREE_METRICS, list(_decisions(gold.tree)), list(_decisions(predicted.tree))),
        (LINK_METRICS, list(_attachments(gold)), list(_attachments(predicted))),
    ):
        for at, metric in enumerate(metrics):
            scores[metric] = exact((each[at] for each in wanted), (each[at] for each in found))
    return scores


def _decisions(tree: Tree) -> _Items:
    binary = binarised(tree)
    for node, children in zip(binary, children_of(binary), strict=True):
        if children:
            left, right = (binary[child] for child in children)
            span, nuclearity = node[:2], (left.nuclearity, right.nuclearity)
            relation = coarse_class((left if left.nuclearity == SATELLITE else right).relation)
            yield span, (span, nuclearity), (span, relation), (span, nuclearity, relation)


def _attachments(document: Document) -> _Items:
    for link in document.links:
        ends = (document.edus[link.head], document.edus[link.dependent])
        # An EDU in which no gold word starts has no first token, so its links are wrong.
        firsts = frozenset(edu.start if edu.start < edu.stop else None for edu in ends)
        yield firsts, (firsts, link.relation.lower())
