"""The RST tree over a document's segments, from the encoder."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress
from math import log
from typing import Final, NamedTuple

import numpy as np
from pydantic import Field

from discas.core.annotator import Calibrated, Pairs
from discas.core.document import Document
from discas.core.spans import edu_parts, flat_segments
from discas.core.tree_shape import SAME_UNIT, children_of
from discas.core.values import Link
from discas.decoding.calibration import log_odds
from discas.decoding.probabilities import softmax
from discas.decoding.relation_predictions import confidence
from discas.decoding.sections import Sections
from discas.decoding.tree_splitting import WIDEST, Split, Splitter, tree_of
from discas.neural.encoders.quantise import Floats
from discas.neural.encoders.spelling import Flags
from discas.neural.encoders.windows import Indices
from discas.neural.passage import Passage
from discas.neural.stage import NeuralStage
from discas.neural.tasks.annotation_styles import StyleParameters
from discas.neural.tasks.given_links import relation_chances, splits_of
from discas.neural.tasks.head_inputs import starts_within
from discas.neural.tasks.tree import Layout, TreeTask, gold_gaps, relation_class, state_inputs
from discas.trees import binarised, links_of

Judged = tuple[Split, str, tuple[float, ...]]
"""A split, its label, and what its calibration takes."""


_HEADING: Final = "SN organization-heading"


class Search(NamedTuple):
    """By default, each span's likeliest split is taken and no other is looked at."""

    temperature: float = 1
    least_share: float = 1


class TreeParameters(StyleParameters):
    search_share: float | None = Field(
        None,
        gt=0,
        le=1,
        description="Training: stored with the model. Every split with this share of the "
        "probability is followed up, and the tree with the most likely nodes is chosen.",
    )
    search_temperature: float = Field(
        1.5, gt=0, description="Training: stored likewise. It evens out the splits' probabilities."
    )


class NeuralTree(NeuralStage[TreeParameters], Calibrated):
    """Splits the document in two, and each half again, and labels every split."""

    Parameters = TreeParameters
    optional = True
    requires = frozenset({"Token", "Sentence", "EDU"})
    provides = frozenset({"Tree", "Link"})

    def __init__(self, parameters: TreeParameters) -> None:
        super().__init__(parameters)
        self._task = TreeTask()
        self._task.open_labels = self._open_labels
        self.tasks = (self._task,)

    def load(self) -> None:
        super().load()
        self.parameters.check_styles(list(self.learned.get("styles", ())))

    def prepare(self, passages: Sequence[Passage]) -> None:
        if share := self.parameters.search_share:
            self.learned["search"] = Search(self.parameters.search_temperature, share)
        for passage in filter(self._task.learns_from, passages):
            if style := self.parameters.style_of(passage.language):
                known = self.learned.setdefault("styles", {})
                known[style] = sorted({*known.get(style, ()), *self._task.labels([passage])})

    def _open_labels(self, language: str, labels: Sequence[str]) -> Flags:
        known = self.learned.get("styles")
        own = set(known[self.parameters.chosen_style(language, list(known))] if known else labels)
        return np.array([label in own for label in labels])

    def process(self, document: Document) -> None:
        if not document.edus:
            return
        judged, calibrated = self._parsed(document), self.calibration("node")
        labels = [
            (label[:2], label[3:], confidence(calibrated(*odds))) for _, label, odds in judged
        ]
        segments = flat_segments(document.edus, len(document.tokens))
        document.tree = tree_of(segments, [split for split, _, _ in judged], labels)
        document.links = links_of(document.tree, document.edus)

    def _parsed(self, document: Document) -> list[Judged]:
        segments = flat_segments(document.edus, len(document.tokens))
        if len(segments) < 2:
            return []
        starts = np.array([segment.start for segment in segments])
        passage = self.passage(document)
        layout, states = Layout(passage, starts), self._states(document, starts)
        of_style = self._open_labels(passage.language, self.labels["tree"])
        names = tuple(compress(self.labels["tree"], of_style))

        def scores(part: str, splits: Indices) -> Floats:
            first, stop = splits[:, 0].min(), splits[:, 2].max()
            given = {"splits": splits - first, "codes": layout.codes(splits)}
            return self.sessions[f"tree.{part}"].mean(states[:, first:stop], given)

        number = {start: index for index, start in enumerate(starts.tolist())}
        chains = [[number[part.start] for part in own] for own in edu_parts(document.edus) if own]
        sections = Sections.of(document, starts)
        search = Search(*self.learned.get("search", ()))
        splits = Splitter(chains, layout.levels, sections.depths if sections else None).splits(
            lambda rows: scores("splits", rows)[:, 0] / search.temperature, search.least_share
        )
        # A call costs as much as its splits lie apart, so neighbours go together.
        groups: dict[object, list[Split]] = {}
        for split in splits:
            wide = split.stop - split.start > WIDEST
            groups.setdefault(split if wide else split.start // WIDEST, []).append(split)
        labelled: dict[Split, tuple[str, float]] = {}
        for group in groups.values():
            rows = softmax(scores("labels", np.array([each[:3] for each in group]))[:, of_style])
            labelled.update(zip(group, _labels(names, group, rows), strict=True))
        above = {(0, len(segments)): 1.0}
        judged: list[Judged] = []
        for split in splits:
            (start, middle, stop, probability, shapes, share), (label, sure) = (
                split,
                labelled[split],
            )
            if sections and (start, middle) in sections.headings and "SN" in shapes:
                label = _HEADING if _HEADING in names else label
            parent = share if "search" in self.learned else above[start, stop]
            evidence = log_odds(probability), log_odds(parent), log(stop - start)
            above[start, middle] = above[middle, stop] = probability
            judged.append((split, label, (sure, *evidence)))
        return judged

    def score_links(self, document: Document, links: Sequence[Link]) -> list[dict[str, float]]:
        """For links whose ends are given, each taken as the node of a tree that it implies."""
        segments = flat_segments(document.edus, len(document.tokens))
        starts, passage = np.array([each.start for each in segments]), self.passage(document)
        layout, states = Layout(passage, starts), self._states(document, starts)
        of_style = self._open_labels(passage.language, self.labels["tree"])
        names = list(compress(self.labels["tree"], of_style))
        splits = splits_of(document, links, layout.levels)
        given = {"splits": splits, "codes": layout.codes(splits)}
        rows = self.sessions["tree.labels"].mean(states, given)[:, of_style]
        return [
            relation_chances([(n[3:], (n[0] == "N") == (link[0] < link[1])) for n in names], row)
            for link, row in zip(links, rows, strict=True)
        ]

    def _states(self, document: Document, starts: Indices) -> Floats:
        """For each head of the ensemble, a row for each segment."""
        rows = []
        for (passage, offset, own), vectors in self.blocks(document):
            local = starts_within(starts, offset, len(passage))
            given, heads = state_inputs(passage, local), self.sessions["tree.states"].members
            states = np.stack([head(vectors, given) for head in heads])
            rows.append(states[:, (local >= own.start) & (local < own.stop)])
        return np.concatenate(rows, axis=1)

    def calibrate(self, pairs: Pairs) -> None:
        cases = []
        for gold, given in pairs:
            if gold.tree and given.edus:
                tree, gaps = binarised(gold.tree), gold_gaps(gold)
                label_at = dict(zip(gaps.tokens, map(relation_class, gaps.labels), strict=True))
                cuts = (
                    (tree[i], tree[own[1]].start) for i, own in enumerate(children_of(tree)) if own
                )
                right = {(node.start, cut, node.stop, label_at[cut]) for node, cut in cuts}
                segments = flat_segments(given.edus, len(given.tokens))
                edges = [*(segment.start for segment in segments), len(given.tokens)]
                cases += [
                    (evidence, (*(edges[at] for at in split[:3]), relation_class(label)) in right)
                    for split, label, evidence in self._parsed(given)
                ]
        self.store_calibration("node", cases)


def _labels(
    labels: tuple[str, ...], splits: Sequence[Split], rows: Floats
) -> Iterator[tuple[str, float]]:
    """The likeliest class that each split may have, and its likeliest relation in that."""
    siblings = _siblings(labels)
    open_to = {shapes: _of_shapes(labels, shapes) for shapes in {split.shapes for split in splits}}
    allowed, of_class = np.array([open_to[split.shapes] for split in splits]), rows @ siblings
    best = np.where(allowed, of_class, -1).argmax(axis=1)
    chosen = np.where(allowed & (siblings[best] > 0), rows, -1).argmax(axis=1)
    found = np.where(allowed.any(axis=1), chosen, -1), of_class[np.arange(len(rows)), best]
    for split, row, label, sure in zip(splits, rows, *(own.tolist() for own in found), strict=True):
        if label >= 0:
            yield labels[label], sure
        elif split.shapes:
            # A small corpus may have no relation of that nuclearity.
            yield f"{split.shapes[0]} {labels[row.argmax()][3:]}".replace(SAME_UNIT, "rst"), 0
        else:
            yield f"NN {SAME_UNIT}", 0.9


@lru_cache(16)
def _siblings(labels: tuple[str, ...]) -> Floats:
    classes = np.array(list(map(relation_class, labels)))
    same: Floats = (classes[:, None] == classes).astype(np.float32)
    return same


@lru_cache(128)
def _of_shapes(labels: tuple[str, ...], shapes: tuple[str, ...]) -> Flags:
    return np.array([name[:2] in shapes and name[3:] != SAME_UNIT for name in labels])
