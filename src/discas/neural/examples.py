"""Training examples: each head's inputs for a gold passage, and the right answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discas.core.document import Document
from discas.core.layers import Relation
from discas.core.spans import edu_parts, runs
from discas.neural import inputs
from discas.neural.inputs import CONNECTIVE_TAGS, LONGEST_LINK, NONEXPLICIT_TYPES, REACH, Inputs
from discas.neural.passage import Passage
from discas.neural.spelling import flags_at
from discas.neural.windows import Indices

IGNORED: Final = -100
Labels = Sequence[str]


class Example(NamedTuple):
    inputs: Inputs
    answers: NDArray[Any]


def _sentences(passage: Passage, labels: Labels) -> Example:
    # A break inside an EDU is the slip of a corpus's automatic splitter.
    edges = inputs.edu_edges(passage) if passage.edus else True
    answers = (passage.sentence_starts & edges).astype(np.int64)
    return Example(inputs.sentence_inputs(passage), answers)


def _boundary(passage: Passage, labels: Labels) -> Example | None:
    if not passage.edus:
        return None
    opens = flags_at([edu.start for edu in passage.edus], len(passage) + 1)[:-1]
    closed = flags_at([edu.stop for edu in passage.edus], len(passage) + 1)[:-1]
    answers = np.select([opens & closed, opens, closed], [1, 2, 3], 0)
    answers[0] = IGNORED
    return Example(inputs.token_inputs(passage), answers)


def _links(passage: Passage, labels: Labels) -> Example | None:
    if not passage.edus:
        return None
    starts = np.flatnonzero(inputs.edu_edges(passage))
    answers = np.zeros(len(starts), np.int64)
    for parts in edu_parts(passage.edus):
        for earlier, later in pairwise(inputs.unit_of(starts, [part.start for part in parts])):
            distance = later - earlier
            answers[later] = distance - 1 if 1 < distance <= LONGEST_LINK else IGNORED
    return Example(inputs.link_inputs(passage, starts), answers)


def _connective(passage: Passage, labels: Labels) -> Example:
    answers = np.zeros(len(passage), np.int64)
    # Where connectives overlap, the longer one is written last.
    for relation in sorted(passage.relations, key=lambda relation: len(relation.connective)):
        kind = "explicit" if relation.type == "Explicit" else "altlex"
        for number, (start, stop) in enumerate(runs(relation.connective)):
            answers[start] = CONNECTIVE_TAGS.index("second part" if number else kind)
            answers[start + 1 : stop] = CONNECTIVE_TAGS.index("inside")
    return Example(inputs.token_inputs(passage), answers)


def _nonexplicit(passage: Passage, labels: Labels) -> Example:
    starts = inputs.unit_starts(passage)
    answers = np.zeros(len(starts), np.int64)
    for relation in passage.relations:
        if not relation.connective and relation.type in NONEXPLICIT_TYPES:
            answers[inputs.unit_of(starts, relation.anchor)] = NONEXPLICIT_TYPES.index(
                relation.type
            )
    answers[0] = IGNORED
    return Example(inputs.nonexplicit_inputs(passage, starts), answers)


def _unit_roles(relation: Relation, starts: Indices, sizes: Indices) -> Indices | None:
    """0, 1 or 2 for each unit around the anchor; None if an argument is missing or out of reach."""

    def share(tokens: tuple[int, ...]) -> Indices:
        return np.bincount(inputs.unit_of(starts, tokens), minlength=len(starts))

    first, second = share(relation.arg1), share(relation.arg2)
    neither = sizes - first - second - share(relation.connective)
    roles = np.stack([neither, first, second]).argmax(axis=0)
    anchor = inputs.unit_of(starts, relation.anchor)
    near: Indices = np.pad(roles, REACH)[anchor : anchor + 2 * REACH + 1]
    return near if 1 in near and 2 in near and near.sum() == roles.sum() else None


def _arguments(passage: Passage, labels: Labels) -> Example | None:
    starts = inputs.unit_starts(passage)
    sizes = np.diff(starts, append=len(passage))
    candidates = ((r, _unit_roles(r, starts, sizes)) for r in passage.relations if r.arg1)
    known = [(relation, roles) for relation, roles in candidates if roles is not None]
    if not known:
        return None
    given = inputs.argument_inputs(passage, starts, [relation for relation, _ in known])
    return Example(given, np.stack([roles for _, roles in known]))


def _sense(passage: Passage, labels: Labels) -> Example | None:
    relations = [
        relation
        for relation in passage.relations
        if (relation.connective or relation.arg1) and not set(relation.senses).isdisjoint(labels)
    ]
    if not relations:
        return None
    answers = np.array([[label in relation.senses for label in labels] for relation in relations])
    return Example(inputs.sense_inputs(passage, relations), answers)


def _numbered(names: Sequence[str], labels: Labels) -> Indices:
    number = {label: index for index, label in enumerate(labels)}
    return np.array([number.get(name, IGNORED) for name in names], np.int64)


def _syntax(passage: Passage, labels: Labels) -> Example | None:
    if not passage.syntax_tags:
        return None
    return Example({}, _numbered(passage.syntax_tags, labels))


def _rhetoric(passage: Passage, labels: Labels) -> Example | None:
    if not passage.edus:
        return None
    starts = np.flatnonzero(inputs.edu_edges(passage))
    label_at = {edu.start: edu.label for edu in passage.edus}
    answers = _numbered([label_at.get(start, "") for start in starts.tolist()], labels)
    return Example(inputs.segment_inputs(passage, starts), answers)


EXAMPLES: Final[Mapping[str, Callable[[Passage, Labels], Example | None]]] = {
    "sentences": _sentences,
    "boundary": _boundary,
    "links": _links,
    "connective": _connective,
    "nonexplicit": _nonexplicit,
    "arguments": _arguments,
    "sense": _sense,
    "syntax": _syntax,
    "rhetoric": _rhetoric,
}


def training_passages(documents: Sequence[Document]) -> list[Passage]:
    return [
        replace(Passage.of(document), syntax_tags=[token.deprel for token in document.tokens])
        for document in documents
        if document.tokens
    ]


def learnable_heads(passages: Sequence[Passage]) -> dict[str, list[str]]:
    """The heads for which a corpus has answers, each with the labels that it finds there."""
    relations = [relation for passage in passages for relation in passage.relations]
    edus = [edu for passage in passages for edu in passage.edus]
    found = {
        "sense": {s for r in relations if r.type not in NONEXPLICIT_TYPES[2:] for s in r.senses},
        "syntax": {tag for passage in passages for tag in passage.syntax_tags if tag},
        "rhetoric": {edu.label for edu in edus if edu.label},
    }
    present = {
        "sentences": any(passage.sentence_starts.any() for passage in passages),
        "boundary": bool(edus),
        "links": bool(edus),
        "connective": any(relation.connective for relation in relations),
        "nonexplicit": any(not relation.connective for relation in relations),
        "arguments": any(relation.arg1 and relation.arg2 for relation in relations),
    }
    return {name: [] for name, answered in present.items() if answered} | {
        name: sorted(labels) for name, labels in found.items() if labels
    }
