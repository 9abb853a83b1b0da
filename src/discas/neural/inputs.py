"""What each head is given besides the token vectors. Training and prediction share this."""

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
LONGEST_LINK: Final = 10
"""How many segments back a segment may find the part of an EDU that it resumes."""
REACH: Final = 12
"""How many units on either side of its anchor a relation's arguments may extend."""
GAPS: Final = ("none", "next", "open", "resume")
CONNECTIVE_TAGS: Final = ("outside", "explicit", "altlex", "inside", "second part")
NONEXPLICIT_TYPES: Final = ("none", "Implicit", "EntRel", "Hypophora")
_NEAR_TOKENS: Final = 12


def _codes(*columns: ArrayLike) -> Indices:
    """Small categories as rows of one embedding table, along a new last axis."""
    stacked = np.stack(np.broadcast_arrays(*columns), axis=-1).astype(np.int64)
    firsts = CODES_PER_COLUMN * np.arange(len(columns))
    rows: Indices = stacked.clip(0, CODES_PER_COLUMN - 1) + firsts
    return rows


def _bucket(lengths: ArrayLike) -> Indices:
    return (2 * np.log2(np.maximum(lengths, 1))).astype(np.int64)


def _type_code(relation: Relation) -> int:
    if relation.connective:
        return 0 if relation.type == "Explicit" else len(NONEXPLICIT_TYPES)
    return NONEXPLICIT_TYPES.index(relation.type) if relation.type in NONEXPLICIT_TYPES else 1


def edu_edges(passage: Passage) -> Flags:
    edges = [0, *(edge for edu in passage.edus for edge in (edu.start, edu.stop))]
    return flags_at(edges, len(passage) + 1)[:-1]


def unit_starts(passage: Passage) -> Indices:
    """Arguments are made of units: the flat segments, also cut at sentences and connectives."""
    connectives = [relation.anchor for relation in passage.relations if relation.connective]
    starts = edu_edges(passage) | passage.sentence_starts | flags_at(connectives, len(passage))
    return np.flatnonzero(starts)


def unit_of(starts: Indices, tokens: ArrayLike) -> Indices:
    return np.asarray(np.searchsorted(starts, tokens, "right") - 1, np.int64)


def sentence_inputs(passage: Passage) -> Inputs:
    spaced = [word[0] == " " for word in passage.words]
    return {"codes": _codes(passage.paragraph_starts, spaced)}


def token_inputs(passage: Passage) -> Inputs:
    sentence_ends = np.append(passage.sentence_starts[1:], True)
    return {"codes": _codes(passage.paragraph_starts, passage.sentence_starts, sentence_ends)}


def segment_inputs(passage: Passage, starts: Indices, *more: ArrayLike) -> Inputs:
    stops = np.append(starts[1:], len(passage))
    sentences, paragraphs = (
        np.append(flags, True) for flags in (passage.sentence_starts, passage.paragraph_starts)
    )
    layout = (sentences[starts], sentences[stops], paragraphs[starts], paragraphs[stops])
    return {
        "starts": starts,
        "stops": stops,
        "codes": _codes(*layout, _bucket(stops - starts), *more),
    }


def link_inputs(passage: Passage, starts: Indices) -> Inputs:
    """Column d of `earlier` is the segment d + 2 back: an EDU resumes after an interruption."""
    distances = np.arange(2, LONGEST_LINK + 1)
    earlier = np.arange(len(starts))[:, None] - distances
    reachable = earlier.clip(0)
    sentence = np.cumsum(passage.sentence_starts)[starts]
    between = starts[:, None] - starts[(earlier + 1).clip(0)]
    pairs = _codes(
        distances, (sentence[:, None] - sentence[reachable]).clip(0, 3), _bucket(between)
    )
    return segment_inputs(passage, starts) | {
        "earlier": reachable,
        "pair_codes": pairs,
        "penalty": np.where(earlier < 0, -1e4, 0).astype(np.float32),
    }


def _unit_inputs(passage: Passage, starts: Indices) -> Inputs:
    anchors = np.array([r.anchor for r in passage.relations if r.connective], np.int64)
    connectives = np.bincount(unit_of(starts, anchors), minlength=len(starts))
    sentence = np.cumsum(passage.sentence_starts)[starts]
    in_sentence = np.bincount(sentence, connectives)[sentence]
    depth = np.zeros(len(passage) + 1, np.int64)
    for edu in passage.edus:
        depth[edu.start] += 1
        depth[edu.stop] -= 1
    opens = flags_at([edu.start for edu in passage.edus], len(passage))
    return segment_inputs(
        passage,
        starts,
        edu_edges(passage)[starts],
        opens[starts],
        np.cumsum(depth)[starts].clip(0, 3),
        connectives.clip(0, 2),
        in_sentence.clip(0, 3),
    )


def nonexplicit_inputs(passage: Passage, starts: Indices) -> Inputs:
    return _unit_inputs(passage, starts)


def anchor_masks(passage: Passage, relations: Sequence[Relation]) -> NDArray[np.float32]:
    masks = np.zeros((len(relations), len(passage)), np.float32)
    for mask, relation in zip(masks, relations, strict=True):
        mask[list(relation.connective or (relation.anchor,))] = 1
    return masks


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
    codes = _codes(
        steps + REACH,
        exists,
        (sentence[around] - sentence[anchors, None]).clip(-4, 4) + 4,
        (paragraph[around] - paragraph[anchors, None]).clip(-2, 2) + 2,
        np.array([_type_code(relation) for relation in relations])[:, None],
        around == connective_end[:, None],
    )
    return _unit_inputs(passage, starts) | {
        "anchors": anchor_masks(passage, relations),
        "around": around,
        "around_codes": codes,
        "exists": exists.astype(np.float32),
    }


def connective_text(passage: Passage, indices: Sequence[int]) -> str:
    return " ".join(passage.words[index].strip().lower() for index in indices)


def sense_inputs(passage: Passage, relations: Sequence[Relation]) -> Inputs:
    """Masks for the anchor, each argument, and each argument's tokens nearest the anchor."""
    masks = np.zeros((len(relations), 5, len(passage)), np.float32)
    masks[:, 0] = anchor_masks(passage, relations)
    sentence = np.cumsum(passage.sentence_starts)
    columns = []
    for mask, relation in zip(masks, relations, strict=True):
        anchor = relation.anchor
        for row, argument in ((1, relation.arg1), (3, relation.arg2)):
            tokens = np.array(argument, np.int64)
            mask[row, tokens] = 1
            nearest = np.argsort(np.abs(tokens - anchor), kind="stable")[:_NEAR_TOKENS]
            mask[row + 1, tokens[nearest]] = 1
        first = (relation.arg1 or (anchor,))[0]
        columns.append(
            (
                _type_code(relation),
                int(np.sign(first - anchor)) + 1,
                sentence[first] == sentence[anchor],
                passage.sentence_starts[anchor],
                _bucket(len(relation.arg1)),
                _bucket(len(relation.arg2)),
            )
        )
    texts = (connective_text(passage, relation.connective).encode() for relation in relations)
    return {
        "masks": masks,
        "codes": _codes(*np.array(columns).T),
        "connectives": np.array([zlib.crc32(text) % CONNECTIVE_BUCKETS for text in texts]),
    }
