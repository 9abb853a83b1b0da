"""How well a pair of arguments fits the RST tree, and learning how far that counts."""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from discas.core.document import Document
from discas.decoding.arguments.span_pairs import Flags, Floats, Indices

EVIDENCE: Final = (
    "a link joins the arguments",
    "further heads of Arg1",
    "further heads of Arg2",
    "dependents left out of Arg1",
    "dependents left out of Arg2",
    "parts of their EDUs left out",
    "Arg1 is a node",
    "Arg2 is a node",
    "both make a node",
)
_FEWEST_CASES: Final = 50
_SHRINKAGE: Final = 3.0


class _Tree(NamedTuple):
    owners: Indices
    """For each token, its innermost EDU."""
    heads: Indices
    """For each EDU, the one that it depends on, or -2."""
    nodes: Indices
    """Each node's first token and stop as one number, in order."""


def _tree_of(document: Document) -> _Tree:
    size = len(document.tokens)
    owners, heads = np.full(size, -1), np.full(len(document.edus) + 1, -2)
    for index, edu in enumerate(document.edus):
        owners[edu.start : edu.stop] = index
    for link in document.links:
        heads[link.dependent] = link.head
    return _Tree(owners, heads, np.sort([n.start * (size + 1) + n.stop for n in document.tree]))


def tree_evidence(
    document: Document, edges: Indices, sentences: Indices, around: Indices, roles: Indices
) -> Floats:
    """EVIDENCE for each relation and each of its pairs.

    Args:
        document: It has a tree, and that tree's links.
        edges: Each unit's first token, and then the last unit's stop.
        sentences: Each unit's sentence.
        around: For each relation, the units around its anchor; -1 beyond the text.
        roles: For each relation and pair, 0, 1 or 2 for those units.
    """
    tree = document.derived(_tree_of, "edus", "tree", "links")
    owners, exists = tree.owners[edges[:-1]], around >= 0
    opens = np.zeros(len(owners), bool)
    opens[np.unique(owners, return_index=True)[1]] = True
    edu, counted = np.where(exists, owners[around], -1), (opens[around] & exists)[:, None]
    sentence = sentences[around]
    # The axes are the relation, a unit, and the unit that depends on it.
    governs = edu[:, :, None] == tree.heads[edu][:, None]
    near = governs & (sentence[:, :, None] == sentence[:, None])
    same = edu[:, :, None] == edu[:, None]
    first, second, outside = roles == 1, roles == 2, (roles == 0) & exists[:, None]

    def reached(units: Flags, relation: Flags) -> Flags:
        return units.astype(np.float32) @ relation.astype(np.float32) > 0

    def few(units: Flags, free: int = 0) -> Indices:
        counts: Indices = np.minimum(np.maximum(units.sum(axis=-1) - free, 0), 2)
        return counts

    def is_node(units: Flags) -> Flags:
        start = np.take_along_axis(around, units.argmax(axis=-1), 1)
        last = np.take_along_axis(around[:, ::-1], units[..., ::-1].argmax(axis=-1), 1)
        key = edges[start] * (len(document.tokens) + 1) + edges[last + 1]
        found: Flags = tree.nodes.take(tree.nodes.searchsorted(key), mode="clip") == key
        return found

    under_first, under_second = reached(first, governs), reached(second, governs)
    columns = (
        (second & under_first | first & under_second).any(axis=-1),
        few(first & counted & ~under_first, 1),
        few(second & counted & ~under_second, 1),
        few(outside & counted & reached(first, near)),
        few(outside & counted & reached(second, near)),
        few(outside & reached(first | second, same)),
        is_node(first),
        is_node(second),
        is_node(first | second),
    )
    return np.stack(columns, axis=-1, dtype=np.float32)


def fitted_weights(cases: Sequence[tuple[Floats, Flags]]) -> list[float]:
    """Weights by which the right pairs are likeliest; none if there is too little to go by.

    Each case has a row of features for each pair, the first being the head's own score, and marks
    the pairs that are right. Without evidence, the weights stay at that score alone.
    """
    from scipy.optimize import minimize
    from scipy.special import logsumexp, softmax

    if len(cases := [case for case in cases if case[1].any()]) < _FEWEST_CASES:
        return []
    features, right = (np.array(column) for column in zip(*cases, strict=True))
    start = np.eye(features.shape[-1])[0]

    def cost(weights: Floats) -> tuple[float, Floats]:
        scores, moved = features @ weights, weights - start
        of_right = np.where(right, scores, -np.inf)
        loss = (logsumexp(scores, axis=1) - logsumexp(of_right, axis=1)).sum()
        slope = np.einsum("cp,cpf->f", softmax(scores, 1) - softmax(of_right, 1), features)
        return loss + _SHRINKAGE * moved @ moved / 2, slope + _SHRINKAGE * moved

    return [round(float(weight), 4) for weight in minimize(cost, start, jac=True).x]
