"""What several heads are given besides the token vectors. Training and prediction share this."""

import zlib
from collections.abc import Sequence
from itertools import chain
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from discas.core.values import Relation
from discas.neural.encoders.spelling import Flags, flags_at
from discas.neural.encoders.windows import Indices
from discas.neural.passage import Passage

Inputs = dict[str, NDArray[Any]]

CODES_PER_COLUMN: Final = 32
CONNECTIVE_BUCKETS: Final = 1024
REACH: Final = 12
"""How many units on either side of its anchor a relation's arguments may extend."""
NONEXPLICIT_TYPES: Final = ("none", "Implicit", "EntRel", "Hypophora")
_COLUMN_STARTS: Final = CODES_PER_COLUMN * np.arange(32)
_TRUE: Final = np.ones(1, bool)


def codes_of(*columns: ArrayLike) -> Indices:
    """Small categories as rows of one embedding table, along a new last axis."""
    rows = np.empty((*np.broadcast(*columns).shape, len(columns)), np.int64)
    for number, column in enumerate(columns):
        rows[..., number] = column
    np.minimum(np.maximum(rows, 0, out=rows), CODES_PER_COLUMN - 1, out=rows)
    rows += _COLUMN_STARTS[: len(columns)]
    return rows


def bucket(lengths: ArrayLike) -> Indices:
    return (2 * np.log2(np.maximum(lengths, 1))).astype(np.int64)


def type_code(relation: Relation) -> int:
    if relation.connective:
        return 0 if relation.type == "Explicit" else len(NONEXPLICIT_TYPES)
    return NONEXPLICIT_TYPES.index(relation.type) if relation.type in NONEXPLICIT_TYPES else 1


def phrase_bucket(phrase: str) -> int:
    return zlib.crc32(phrase.encode()) % CONNECTIVE_BUCKETS


def edu_edges(passage: Passage) -> Flags:
    edges = [0, *[edu.start for edu in passage.edus], *[edu.stop for edu in passage.edus]]
    return flags_at(edges, len(passage) + 1)[:-1]


def segment_starts(passage: Passage) -> Indices:
    return np.flatnonzero(edu_edges(passage))


def starts_within(starts: Indices, offset: int, length: int) -> Indices:
    """A document's segment starts as those of one block, which opens with one."""
    low, high = starts.searchsorted([offset + 1, offset + length])
    return np.concatenate(([0], starts[low:high] - offset))


def unit_starts(passage: Passage) -> Indices:
    """Arguments are made of units: the flat segments, also cut at sentences and connectives."""
    connectives = [relation.anchor for relation in passage.relations if relation.connective]
    starts = edu_edges(passage) | passage.sentence_starts | flags_at(connectives, len(passage))
    return starts.nonzero()[0]


def unit_of(starts: ArrayLike, tokens: ArrayLike) -> Indices:
    return np.asarray(np.searchsorted(starts, tokens, "right") - 1, np.int64)


def text_bounds(starts: Indices, edges: ArrayLike, tokens: ArrayLike) -> tuple[Indices, Indices]:
    """For each token, the first segment of its text and the one after the last."""
    cuts, texts = np.append(starts.searchsorted(edges), len(starts)), unit_of(edges, tokens)
    return cuts[texts], cuts[texts + 1]


def token_inputs(passage: Passage) -> Inputs:
    sentence_ends = np.concatenate((passage.sentence_starts[1:], _TRUE))
    return {"codes": codes_of(passage.paragraph_starts, passage.sentence_starts, sentence_ends)}


def segment_inputs(passage: Passage, starts: Indices, *more: ArrayLike) -> Inputs:
    stops = np.concatenate((starts[1:], [len(passage)]))
    sentences = np.concatenate((passage.sentence_starts, _TRUE))
    paragraphs = np.concatenate((passage.paragraph_starts, _TRUE))
    layout = (sentences[starts], sentences[stops], paragraphs[starts], paragraphs[stops])
    return {
        "starts": starts,
        "stops": stops,
        "codes": codes_of(*layout, bucket(stops - starts), *more),
    }


def edu_shape(passage: Passage, starts: Indices) -> tuple[ArrayLike, ArrayLike, ArrayLike]:
    """At each start: whether a segment starts, whether an EDU does, and how deep it is nested."""
    opened, closed = (
        np.bincount(np.array([edu[side] for edu in passage.edus], int), minlength=len(passage) + 1)
        for side in (0, 1)
    )
    edges = (opened + closed)[starts].astype(bool) | (starts == 0)
    return edges, opened[starts] > 0, np.cumsum(opened - closed)[starts].clip(0, 3)


def unit_inputs(passage: Passage, starts: Indices) -> Inputs:
    anchors = np.array([r.anchor for r in passage.relations if r.connective], np.int64)
    connectives = np.bincount(unit_of(starts, anchors), minlength=len(starts))
    sentence = np.cumsum(passage.sentence_starts)[starts]
    in_sentence = np.bincount(sentence, connectives)[sentence]
    return segment_inputs(
        passage,
        starts,
        *edu_shape(passage, starts),
        connectives.clip(0, 2),
        in_sentence.clip(0, 3),
    )


def anchor_masks(passage: Passage, relations: Sequence[Relation]) -> NDArray[np.float32]:
    masks = np.zeros((len(relations), len(passage)), np.float32)
    mark(masks, [relation.connective or (relation.anchor,) for relation in relations])
    return masks


def mark(masks: NDArray[np.float32], places: Sequence[Sequence[int]]) -> None:
    """Set each row to 1 at its places."""
    rows = np.repeat(np.arange(len(places)), list(map(len, places)))
    masks[rows, np.fromiter(chain.from_iterable(places), int, len(rows))] = 1
