"""The RST tree over a document's segments, from the encoder."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import compress, pairwise
from math import log
from operator import itemgetter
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
from discas.neural.encoders.runtime import Ensemble
from discas.neural.encoders.spelling import Flags
from discas.neural.encoders.windows import Indices
from discas.neural.groups import Group, GroupStage
from discas.neural.passage import Passage
from discas.neural.tasks.annotation_styles import StyleParameters
from discas.neural.tasks.given_links import relation_chances, splits_of
from discas.neural.tasks.head_inputs import segment_starts, starts_within, unit_of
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


class _Heads:
    """The tree's heads over the segments of a group."""

    def __init__(self, sessions: Mapping[str, Ensemble], group: Group, starts: Indices) -> None:
        self.edges: list[int] = starts.searchsorted(group.edges).tolist()
        self.layout, self._sessions = Layout(group.passage, starts, self.edges), sessions
        rows = []
        for sheet in group.sheets():
            local = starts_within(starts, sheet.offset, len(sheet.passage))
            given, members = state_inputs(sheet.passage, local), sessions["tree.states"].members
            states = np.stack([sheet.scores(head, given, fewest_rows=2) for head in members])
            rows.append(states[:, (local >= sheet.own.start) & (local < sheet.own.stop)])
        self._states = np.concatenate(rows, axis=1)
        """For each head of the ensemble, a row for each segment."""

    def scores(self, part: str, splits: Indices) -> Floats:
        """Each text's splits follow those of the text before."""
        head, codes = self._sessions[f"tree.{part}"], self.layout.codes(splits)
        if len(self.edges) == 2:
            first, stop = splits[:, 0].min(), splits[:, 2].max()
            return head.mean(
                self._states[:, first:stop], {"splits": splits - first, "codes": codes}
            )
        cuts = np.unique(splits[:, 0].searchsorted(self.edges))
        firsts = np.minimum.reduceat(splits[:, 0], cuts[:-1])
        stops = np.maximum.reduceat(splits[:, 2], cuts[:-1])
        local, found = splits - firsts.repeat(np.diff(cuts))[:, None], []
        texts = zip(pairwise(cuts.tolist()), firsts.tolist(), stops.tolist(), strict=True)
        for (low, high), first, stop in texts:
            given = {"splits": local[low:high], "codes": codes[low:high]}
            found.append(head.mean(self._states[:, first:stop], given))
        return np.concatenate(found)


class NeuralTree(GroupStage[TreeParameters], Calibrated):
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

    def has_work(self, document: Document) -> bool:
        return bool(document.edus)

    def process_group(self, group: Group) -> None:
        calibrated = self.calibration("node")
        for document, judged in zip(group.documents, self._parsed(group), strict=True):
            labels = [
                (label[:2], label[3:], confidence(calibrated(*odds))) for _, label, odds in judged
            ]
            segments = flat_segments(document.edus, len(document.tokens))
            tree = document.tree = tree_of(segments, [split for split, _, _ in judged], labels)
            if len(document.edus) > 1:
                document.links = links_of(tree, document.edus)

    def _parsed(self, group: Group) -> list[list[Judged]]:
        """Each document's splits, parents first."""
        passage, judged = group.passage, [list[Judged]() for _ in group.documents]
        if len(starts := segment_starts(passage)) == len(judged):
            return judged
        heads = _Heads(self.sessions, group, starts)
        of_style = self._open_labels(passage.language, self.labels["tree"])
        names = tuple(compress(self.labels["tree"], of_style))
        number = {start: index for index, start in enumerate(starts.tolist())}
        chains = [[number[part.start] for part in own] for own in edu_parts(passage.edus) if own]
        sections = Sections.of(group.documents[0], starts)
        search = Search(*self.learned.get("search", ()))
        splitter = Splitter(chains, heads.layout.levels, sections.depths if sections else None)
        splits = splitter.splits(
            lambda rows: heads.scores("splits", rows)[:, 0] / search.temperature,
            search.least_share,
            heads.edges,
        )
        texts = unit_of(heads.edges, [split.start for split in splits]).tolist()
        # A call costs as much as its splits lie apart, so neighbours go together.
        batches: dict[object, list[Split]] = {}
        for text, split in sorted(zip(texts, splits, strict=True), key=itemgetter(0)):
            start, _, stop = split.counted_from(heads.edges[text])[:3]
            batches.setdefault(split if stop - start > WIDEST else start // WIDEST, []).append(
                split
            )
        labelled: dict[Split, tuple[str, float]] = {}
        for batch in batches.values():
            scores = heads.scores("labels", np.array([each[:3] for each in batch]))
            rows = softmax(scores.compress(of_style, axis=1))
            labelled.update(zip(batch, _labels(names, batch, rows), strict=True))
        above = dict.fromkeys(pairwise(heads.edges), 1.0)
        for text, split in zip(texts, splits, strict=True):
            start, middle, stop, probability, shapes, share = split
            label, sure = labelled[split]
            if sections and (start, middle) in sections.headings and "SN" in shapes:
                label = _HEADING if _HEADING in names else label
            parent = share if "search" in self.learned else above[start, stop]
            evidence = log_odds(probability), log_odds(parent), log(stop - start)
            above[start, middle] = above[middle, stop] = probability
            judged[text].append((split.counted_from(heads.edges[text]), label, (sure, *evidence)))
        return judged

    def score_links(self, document: Document, links: Sequence[Link]) -> list[dict[str, float]]:
        """For links whose ends are given, each taken as the node of a tree that it implies."""
        group = self.alone(document)
        heads = _Heads(self.sessions, group, segment_starts(group.passage))
        of_style = self._open_labels(group.passage.language, self.labels["tree"])
        names = list(compress(self.labels["tree"], of_style))
        splits = splits_of(document, links, heads.layout.levels)
        rows = heads.scores("labels", splits)[:, of_style]
        return [
            relation_chances([(n[3:], (n[0] == "N") == (link[0] < link[1])) for n in names], row)
            for link, row in zip(links, rows, strict=True)
        ]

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
                    for split, label, evidence in self._parsed(self.alone(given))[0]
                ]
        self.store_calibration("node", cases)


def _labels(
    labels: tuple[str, ...], splits: Sequence[Split], rows: Floats
) -> Iterator[tuple[str, float]]:
    """The likeliest class that each split may have, and its likeliest relation in that."""
    siblings = _siblings(labels)
    open_to = {shapes: _of_shapes(labels, shapes) for shapes in {split.shapes for split in splits}}
    allowed = np.array([open_to[split.shapes] for split in splits])
    # In single precision, a row's sums would depend on how many rows there are.
    of_class = (rows.astype(float) @ siblings).astype(np.float32)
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
