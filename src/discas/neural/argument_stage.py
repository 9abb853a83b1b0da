"""What the two stages that choose arguments share: decoding, the tree's evidence, calibration."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from math import log
from typing import Final, TypeVar

import numpy as np
from pydantic import Field

from discas.core.annotator import Calibrated, Pairs
from discas.core.document import Document
from discas.core.values import Relation, Token
from discas.decoding.arguments.headings import apart_from_headings, heading_numbers
from discas.decoding.arguments.span_pairs import NEVER, SpanPairs
from discas.decoding.arguments.tree_evidence import fitted_weights, tree_evidence
from discas.decoding.calibration import log_odds
from discas.decoding.probabilities import softmax
from discas.decoding.relation_predictions import confidence, scored_parts, trimmed, with_pdtb_edges
from discas.neural.encoders.quantise import Floats
from discas.neural.encoders.runtime import Ensemble
from discas.neural.encoders.windows import Indices
from discas.neural.groups import Group, GroupStage, Sheet
from discas.neural.stage import HeadParameters
from discas.neural.tasks.arguments import argument_inputs
from discas.neural.tasks.head_inputs import REACH, unit_of, unit_starts
from discas.text.layout import well_opened

Case = tuple[Sequence[float], bool]

_PAIRS_WEIGHED: Final = 8
_WEIGHTS: Final = "tree weights"


class ArgumentParameters(HeadParameters):
    trim_punctuation: bool = Field(
        False, description="Leave out punctuation at the edges of arguments, as the PDTB does."
    )
    pdtb_edges: bool = Field(
        False, description="Also leave out an argument's opening connective, if it links outward."
    )
    tree_evidence: bool = Field(
        True, description="Let the tree help choose the arguments, if an earlier stage gives one."
    )


class _Candidates:
    """The likeliest pairs of arguments for the relations of one sheet."""

    def __init__(
        self, head: Ensemble, group: Group, sheet: Sheet, relations: Sequence[Relation]
    ) -> None:
        # A document with headings or with the tree's evidence is alone in its group.
        self._document, self._sheet, self._relations = group.documents[0], sheet, relations
        starts, anchors = unit_starts(sheet.passage), [relation.anchor for relation in relations]
        self._edges = np.append(starts, len(sheet.passage))
        self.texts: list[int] = unit_of(sheet.edges, anchors).tolist()
        """For each relation, the number of its document in the group."""
        given = argument_inputs(sheet.passage, starts, relations, sheet.edges)
        self._around, barred = np.where(given["exists"] > 0, given["around"], -1), None
        if (headings := heading_numbers(self._document)) is not None:
            numbers = headings[starts + sheet.offset][given["around"]]
            barred = numbers != numbers[:, REACH, None]
        anchored = np.array([not relation.connective for relation in relations])
        self._pairs = SpanPairs(sheet.scores(head, given, anchors), anchored, barred)

    def _roles(self, pairs: Indices) -> Indices:
        return self._pairs.roles(pairs) * (self._around >= 0)[:, None]

    def likeliest(self) -> list[Relation]:
        """By the head alone."""
        best = self._pairs.totals.argmax(axis=1)[:, None]
        ends = np.take_along_axis(self._pairs.ends, best, 1)
        return self.relations(self._roles(best)[:, 0], np.exp(ends[:, 0]).tolist())

    def with_evidence(self) -> tuple[Indices, Floats]:
        """The roles and the features of each relation's likeliest pairs."""
        best = np.argsort(-self._pairs.totals, axis=1, kind="stable")[:, :_PAIRS_WEIGHED]
        totals, ends = (
            np.take_along_axis(each, best, 1) for each in (self._pairs.totals, self._pairs.ends)
        )
        roles, (passage, offset, *_) = self._roles(best), self._sheet
        sentences = np.cumsum(passage.sentence_starts)[self._edges[:-1]]
        tree = tree_evidence(self._document, self._edges + offset, sentences, self._around, roles)
        # No evidence may bring back a pair that cannot be.
        own = np.stack([totals, np.where(totals > NEVER / 4, ends - totals, 0)], axis=-1)
        return roles, np.concatenate([own, tree], axis=-1)

    def weighed(self, weights: Sequence[float]) -> list[Relation]:
        """By the head and the tree."""
        roles, features = self.with_evidence()
        shares = softmax(features @ np.array(weights, np.float32))
        among_them = np.exp(features[..., 0] + features[..., 1]).sum(axis=1).clip(0, 1)
        chosen = roles[np.arange(len(roles)), shares.argmax(axis=1)]
        return self.relations(chosen, (shares.max(axis=1) * among_them).tolist())

    def relations(self, roles: Indices, probabilities: Sequence[float]) -> list[Relation]:
        """In their documents' tokens. An argument is empty if the text leaves no room for it."""
        shifts = self._sheet.offset - self._sheet.edges[self.texts]
        parts: list[tuple[list[int], list[int]]] = [([], []) for _ in self._relations]
        chosen = numbers, _ = roles.nonzero()
        starts, stops = self._edges[self._around[chosen] + [[0], [1]]] + shifts[numbers]
        rows = np.stack([numbers, roles[chosen], starts, stops], 1).tolist()
        for number, role, start, stop in rows:
            parts[number][role - 1].extend(range(start, stop))
        found = []
        relations = map(Relation.shifted, self._relations, shifts.tolist())
        for relation, own, probability in zip(relations, parts, probabilities, strict=True):
            arg1, arg2 = (tuple(filterfalse(relation.connective.__contains__, p)) for p in own)
            sure = confidence(probability)
            found.append(relation._replace(arg1=arg1, arg2=arg2, argument_confidence=sure))
        return found


Settings = TypeVar("Settings", bound=ArgumentParameters)


class ArgumentStage(GroupStage[Settings], Calibrated):
    """A stage with the head `arguments`. If the document has a tree already, that is evidence."""

    @abstractmethod
    def anchors(self, sheet: Sheet) -> list[Relation]:
        """The relations of a sheet that are to get arguments."""

    @abstractmethod
    def cases(self, pairs: Pairs) -> dict[str, list[Case]]:
        """What each of its calibrations is fitted on; `arguments` is one of them."""

    def _candidates(self, group: Group) -> Iterator[_Candidates]:
        for sheet in group.sheets():
            if relations := self.anchors(sheet):
                yield _Candidates(self.sessions["arguments"], group, sheet, relations)

    def _has_evidence(self, document: Document) -> bool:
        return bool(self.parameters.tree_evidence and document.tree and document.links)

    def needs_alone(self, document: Document) -> bool:
        return super().needs_alone(document) or self._has_evidence(document)

    def argued(self, group: Group) -> Iterator[tuple[Document, list[Relation]]]:
        """Each document's anchors with their arguments, and the calibrated confidence in those."""
        weights = self.learned.get(_WEIGHTS) if self._has_evidence(group.documents[0]) else None
        calibrated = self.calibration("arguments with tree" if weights else "arguments")
        found: list[list[Relation]] = [[] for _ in group.documents]
        for each in self._candidates(group):
            relations = each.weighed(weights) if weights else each.likeliest()
            for text, relation in zip(each.texts, relations, strict=True):
                sure = confidence(calibrated(*_evidence(relation)))
                found[text].append(relation._replace(argument_confidence=sure))
        return zip(group.documents, found, strict=True)

    def with_edges(self, relations: Sequence[Relation], document: Document) -> list[Relation]:
        """The relations with their arguments' edges as the parameters say."""
        relations = apart_from_headings(relations, document)
        if self.heeds_layout:
            relations = [well_opened(relation, document) for relation in relations]
        if self.parameters.pdtb_edges:
            explicit = (r for r in (*document.relations, *relations) if r.type == "Explicit")
            return list(with_pdtb_edges(relations, explicit, document.tokens))
        trim = self.parameters.trim_punctuation
        return list(trimmed(relations, document.tokens)) if trim else relations

    def _choices(self, gold: Document, given: Document) -> Iterator[tuple[Floats, np.ndarray]]:
        right = {scored_parts(relation, gold.tokens) for relation in gold.relations}
        for each in self._candidates(self.alone(given)):
            roles, features = each.with_evidence()
            options = (each.relations(own, [1] * len(own)) for own in roles.swapaxes(0, 1))
            marks = [[scored_parts(r, gold.tokens) in right for r in own] for own in options]
            yield from zip(
                features, np.array(marks).T & (features[..., 0] > NEVER / 4), strict=True
            )

    def calibrate(self, pairs: Pairs) -> None:
        self.learned["calibration"] = {}
        self.learned.pop(_WEIGHTS, None)
        cases = self.cases(pairs)
        with_tree = [(gold, given) for gold, given in pairs if self._has_evidence(given)]
        if weights := fitted_weights([case for pair in with_tree for case in self._choices(*pair)]):
            self.learned[_WEIGHTS] = weights
            cases["arguments with tree"] = self.cases(with_tree)["arguments"]
        for name, own in cases.items():
            self.store_calibration(name, own)


def _evidence(relation: Relation) -> tuple[float, ...]:
    """What a calibration of the arguments takes. Long and distant ones are more often wrong."""
    tokens = relation.arg1 + relation.arg2 or (0,)
    sure, detected = relation.argument_confidence or 0, relation.detection_confidence or 1
    return sure, log_odds(detected), log(max(tokens) - min(tokens) + 1)


def argument_case(found: Relation, wanted: Sequence[Relation], tokens: Sequence[Token]) -> Case:
    """For a calibration, a relation that was rightly detected with the gold ones it stands for."""
    right = {scored_parts(relation, tokens) for relation in wanted}
    return _evidence(found), scored_parts(found, tokens) in right
