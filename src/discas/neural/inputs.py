"""What several heads are given besides the token vectors. Training and prediction share this."""

import zlib
from collections.abc import Sequence
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from discas.core.layers import Relation
from discas.neural.passage import Passage
from discas.neural.spelling import Flags, flags_at
from discas.neural.windows import Indices

Inputs = dict[str, NDArray[Any]]

CODES_PER_COLUMN: Final = 32
CONNECTIVE_BUCKETS: Final = 1024
REACH: Final = 12
"""How many units on either side of its anchor a relation's arguments may extend."""
NONEXPLICIT_TYPES: Final = ("none", "Implicit", "EntRel", "Hypophora")


def codes_of(*columns: ArrayLike) -> Indices:
    """Small categories as rows of one embedding table, along a new last axis."""
    stacked = np.stack(np.broadcast_arrays(*columns), axis=-1).astype(np.int64)
    firsts = CODES_PER_COLUMN * np.arange(len(columns))
    rows: Indices = stacked.clip(0, CODES_PER_COLUMN - 1) + firsts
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
    edges = [0, *(edge for edu in passage.edus for edge in (edu.start, edu.stop))]
    return flags_at(edges, len(passage) + 1)[:-1]


def segment_starts(passage: Passage) -> Indices:
    return np.flatnonzero(edu_edges(passage))


def unit_starts(passage: Passage) -> Indices:
    """Arguments are made of units: the flat segments, also cut at sentences and connectives."""
    connectives = [relation.anchor for relation in passage.relations if relation.connective]
    starts = edu_edges(passage) | passage.sentence_starts | flags_at(connectives, len(passage))
    return np.flatnonzero(starts)


def unit_of(starts: Indices, tokens: ArrayLike) -> Indices:
    return np.asarray(np.searchsorted(starts, tokens, "right") - 1, np.int64)


def token_inputs(passage: Passage) -> Inputs:
    sentence_ends = np.append(passage.sentence_starts[1:], True)
    return {"codes": codes_of(passage.paragraph_starts, passage.sentence_starts, sentence_ends)}


def segment_inputs(passage: Passage, starts: Indices, *more: ArrayLike) -> Inputs:
    stops = np.append(starts[1:], len(passage))
    sentences, paragraphs = (
        np.append(flags, True) for flags in (passage.sentence_starts, passage.paragraph_starts)
    )
    layout = (sentences[starts], sentences[stops], paragraphs[starts], paragraphs[stops])
    return {
        "starts": starts,
        "stops": stops,
        "codes": codes_of(*layout, bucket(stops - starts), *more),
    }


def edu_shape(passage: Passage, starts: Indices) -> tuple[ArrayLike, ArrayLike, ArrayLike]:
    """At each start: whether a segment starts, whether an EDU does, and how deep it is nested."""
    depth = np.zeros(len(passage) + 1, np.int64)
    for edu in passage.edus:
        depth[edu.start] += 1
        depth[edu.stop] -= 1
    opens = flags_at([edu.start for edu in passage.edus], len(passage))
    return edu_edges(passage)[starts], opens[starts], np.cumsum(depth)[starts].clip(0, 3)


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
    for mask, relation in zip(masks, relations, strict=True):
        mask[list(relation.connective or (relation.anchor,))] = 1
    return masks
