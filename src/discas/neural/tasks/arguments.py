"""Choosing a relation's two arguments from the argument head's scores."""

from collections.abc import Callable, Sequence
from itertools import filterfalse
from math import log
from typing import TYPE_CHECKING, Any, Final

import numpy as np
from pydantic import Field

from discas.core.document import Document
from discas.core.values import Relation, Token
from discas.decoding.calibration import Calibration, log_odds
from discas.decoding.relation_predictions import confidence, scored_parts, trimmed, with_pdtb_edges
from discas.neural.encoders.quantise import Floats
from discas.neural.encoders.spelling import Flags
from discas.neural.encoders.windows import Indices
from discas.neural.passage import Passage
from discas.neural.probabilities import log_softmax
from discas.neural.stage import HeadParameters
from discas.neural.task import Example, Task
from discas.neural.tasks.head_inputs import (
    REACH,
    Inputs,
    anchor_masks,
    codes_of,
    type_code,
    unit_inputs,
    unit_of,
    unit_starts,
)
from discas.text.layout import well_opened

if TYPE_CHECKING:
    from torch import Tensor, nn

_SPANS_TRIED: Final = 5
_ROLE_WEIGHT: Final = 0.5
_WIDTH: Final = 2 * REACH + 1
_PLACES: Final = np.arange(_WIDTH)
_FIRSTS, _LASTS = np.triu_indices(_WIDTH)
_INSIDE: Final = (_FIRSTS[:, None] <= _PLACES) & (_LASTS[:, None] >= _PLACES)
_EDGE: Final = (_FIRSTS[:, None] == _PLACES) | (_LASTS[:, None] == _PLACES)
_NEVER: Final = -1e4


class ArgumentParameters(HeadParameters):
    trim_punctuation: bool = Field(
        False, description="Leave out punctuation at the edges of arguments, as the PDTB does."
    )
    pdtb_edges: bool = Field(
        False, description="Also leave out an argument's opening connective, if it links outward."
    )


def argument_inputs(passage: Passage, starts: Indices, relations: Sequence[Relation]) -> Inputs:
    """Row r of `around` lists the units around relation r's anchor, which is in column REACH."""
    anchors = unit_of(starts, [relation.anchor for relation in relations])
    steps = np.arange(-REACH, REACH + 1)
    around = anchors[:, None] + steps
    exists = (around >= 0) & (around < len(starts))
    around = around.clip(0, len(starts) - 1)
    sentence = np.cumsum(passage.sentence_starts)[starts]
    paragraph = np.cumsum(passage.paragraph_starts)[starts]
    connective_end = unit_of(starts, [(r.connective or (r.anchor,))[-1] for r in relations])
    codes = codes_of(
        steps + REACH,
        exists,
        (sentence[around] - sentence[anchors, None]).clip(-4, 4) + 4,
        (paragraph[around] - paragraph[anchors, None]).clip(-2, 2) + 2,
        np.array([type_code(relation) for relation in relations])[:, None],
        around == connective_end[:, None],
    )
    return unit_inputs(passage, starts) | {
        "anchors": anchor_masks(passage, relations),
        "around": around,
        "around_codes": codes,
        "exists": exists.astype(np.float32),
    }


def _unit_roles(relation: Relation, starts: Indices, sizes: Indices) -> Indices | None:
    """0, 1 or 2 for each unit around the anchor; None if an argument is missing or out of reach."""

    def share(tokens: tuple[int, ...]) -> Indices:
        return np.bincount(unit_of(starts, tokens), minlength=len(starts))

    first, second = share(relation.arg1), share(relation.arg2)
    neither = sizes - first - second - share(relation.connective)
    roles = np.stack([neither, first, second]).argmax(axis=0)
    anchor = unit_of(starts, relation.anchor)
    near: Indices = np.pad(roles, REACH)[anchor : anchor + 2 * REACH + 1]
    return near if 1 in near and 2 in near and near.sum() == roles.sum() else None


class ArgumentTask(Task):
    """Which units around a relation's anchor are its Arg1 and its Arg2."""

    name = "arguments"
    layers = frozenset({"Arg1", "Arg2"})
    weight = 0.4

    def head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.relation_heads import ArgumentFinder

        return ArgumentFinder(size, 192)

    def small_head(self, size: int, labels: Sequence[str]) -> "nn.Module":
        from discas.neural.tasks.relation_heads import ArgumentFinder

        return ArgumentFinder(size, 96)

    def loss(self, scores: Any, *answers: "Tensor") -> "Tensor":
        from discas.neural.tasks.relation_heads import argument_loss

        return argument_loss(scores, *answers)

    def example(self, passage: Passage, labels: Sequence[str]) -> Example | None:
        starts = unit_starts(passage)
        sizes = np.diff(starts, append=len(passage))
        candidates = ((r, _unit_roles(r, starts, sizes)) for r in passage.relations if r.arg1)
        known = [(relation, roles) for relation, roles in candidates if roles is not None]
        if not (known and passage.edus):
            return None
        given = argument_inputs(passage, starts, [relation for relation, _ in known])
        return Example(given, np.stack([roles for _, roles in known]))


def best_roles(scores: Floats, anchored: Flags) -> tuple[Indices, Floats]:
    """For each relation, 0, 1 or 2 for the units around its anchor, and its ends' probability.

    The likeliest spans of each argument are tried in pairs. Inside a span, the role scores may
    leave holes, and give units to the other argument. If `anchored`, Arg2 starts at the anchor.
    """
    # The long axis goes last, where numpy's reductions are fast.
    columns = np.ascontiguousarray(scores.transpose(2, 0, 1))
    roles, ends = log_softmax(columns[:3], axis=0), log_softmax(columns[3:])
    ends[2, anchored] = np.where(_PLACES == REACH, 0, _NEVER)
    ends[3, anchored, :REACH] = _NEVER
    ends[:2, anchored, REACH] = _NEVER
    spans = ends[0::2].take(_FIRSTS, axis=-1) + ends[1::2].take(_LASTS, axis=-1)
    best, likelihoods = _highest(spans, _SPANS_TRIED)
    inside, edge = _INSIDE[best], _EDGE[best]
    # The axes are the relation, Arg1's span, Arg2's span and the unit.
    free1, free2 = ~edge[0][:, :, None], ~edge[1][:, None]
    allowed = free1 & free2, inside[0][:, :, None] & free2, inside[1][:, None] & free1
    choices = np.stack(
        [np.where(ok, own[:, None, None], _NEVER) for ok, own in zip(allowed, roles, strict=True)]
    )
    ends_score = likelihoods[0][:, :, None] + likelihoods[1][:, None]
    totals = ends_score + _ROLE_WEIGHT * choices.max(axis=0).sum(axis=-1)
    pair = (
        np.arange(len(scores)),
        *np.divmod(totals.reshape(len(scores), -1).argmax(1), _SPANS_TRIED),
    )
    return choices[:, *pair].argmax(axis=0), np.exp(ends_score[pair])


def _highest(values: Floats, count: int) -> tuple[Indices, Floats]:
    """The places and values of the highest along the last axis, the earlier of equals first."""
    rows = values.reshape(-1, values.shape[-1]).copy()
    places, found, each = [], [], np.arange(len(rows))
    for _ in range(count):
        places.append(best := rows.argmax(axis=1))
        found.append(rows[each, best])
        rows[each, best] = -np.inf
    shape = *values.shape[:-1], count
    return np.stack(places, 1).reshape(shape), np.stack(found, 1).reshape(shape)


def _evidence(relation: Relation) -> tuple[float, ...]:
    """What a calibration of the arguments takes. Long and distant ones are more often wrong."""
    tokens = relation.arg1 + relation.arg2 or (0,)
    sure, detected = relation.argument_confidence or 0, relation.detection_confidence or 1
    return sure, log_odds(detected), log(max(tokens) - min(tokens) + 1)


def calibrated_arguments(relation: Relation, calibration: Calibration) -> Relation:
    return relation._replace(argument_confidence=confidence(calibration(*_evidence(relation))))


def argument_case(
    found: Relation, wanted: Sequence[Relation], tokens: Sequence[Token]
) -> tuple[Sequence[float], bool]:
    """For a calibration, a relation that was rightly detected with the gold ones it stands for."""
    return _evidence(found), scored_parts(found, tokens) in {
        scored_parts(r, tokens) for r in wanted
    }


def with_edges(
    relations: Sequence[Relation], document: Document, layout: bool, wanted: ArgumentParameters
) -> list[Relation]:
    """The relations with their arguments' edges as the parameters say."""
    if layout:
        relations = [well_opened(relation, document) for relation in relations]
    if wanted.pdtb_edges:
        explicit = (r for r in (*document.relations, *relations) if r.type == "Explicit")
        return list(with_pdtb_edges(relations, explicit, document.tokens))
    return list(trimmed(relations, document.tokens) if wanted.trim_punctuation else relations)


def find_arguments(
    head: Callable[[Floats, Inputs], Floats],
    passage: Passage,
    vectors: Floats,
    relations: Sequence[Relation],
) -> list[Relation]:
    """The relations with their arguments. One is empty if the text leaves no room for it."""
    if not relations:
        return []
    starts = unit_starts(passage)
    edges = [*starts.tolist(), len(passage)]
    given = argument_inputs(passage, starts, relations)
    anchored = np.array([not relation.connective for relation in relations])
    roles, probabilities = best_roles(head(vectors, given), anchored)
    roles[given["exists"] == 0] = 0
    parts: list[tuple[list[int], list[int]]] = [([], []) for _ in relations]
    chosen = numbers, _ = roles.nonzero()
    for number, unit, role in np.stack(
        [numbers, given["around"][chosen], roles[chosen]], 1
    ).tolist():
        parts[number][role - 1].extend(range(edges[unit], edges[unit + 1]))
    found = []
    for relation, own, probability in zip(relations, parts, probabilities.tolist(), strict=True):
        arg1, arg2 = (tuple(filterfalse(relation.connective.__contains__, part)) for part in own)
        sure = confidence(probability)
        found.append(relation._replace(arg1=arg1, arg2=arg2, argument_confidence=sure))
    return found
