"""Finding both arguments of relations among a document's segments: first Arg2, then Arg1."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse
from typing import Final, Self

import numpy as np
from numpy.typing import NDArray

from discas.core.document import Document
from discas.core.spans import runs as token_runs
from discas.core.values import ROOT, Relation
from discas.decoding.arguments.candidates import Runs, arg1_runs, arg2_runs
from discas.decoding.relation_predictions import confidence
from discas.features.arguments import RunFeatures
from discas.features.index import index_of
from discas.features.segments import Segments
from discas.features.templates import Columns
from discas.learners.model import Model
from discas.learners.parameters import Classifier
from discas.learners.ranking import Ranker
from discas.learners.rows import Keys, name_keys
from discas.lexicons.matching import entry_at, spellings

_RELATIONS_AT_ONCE: Final = 256


class ArgumentFinder:
    """Two rankers. They serve relations with a connective, or else those without one.

    A relation without a connective says where its Arg2 starts, by the first token of `arg2`.
    """

    def __init__(self, models: Mapping[str, Model], families: Iterable[str]) -> None:
        self.models = {name: models[name] for name in ("arg1", "arg2")}
        self._arg1, self._arg2 = map(Ranker, self.models.values())
        self._features = RunFeatures(families)

    def find(
        self, document: Document, table: Segments, relations: Sequence[Relation]
    ) -> Iterator[Relation]:
        """The relations with their arguments. Arg1 is empty if Arg2 leaves no room for it."""
        for start in range(0, len(relations), _RELATIONS_AT_ONCE):
            batch = relations[start : start + _RELATIONS_AT_ONCE]
            cues, implicit = _cues(document, table, batch), not batch[0].connective
            runs = _with_words(table, batch, arg2_runs(table.sentence, cues["anchor"], implicit))
            keys = self._features.of_arg2(table, cues, runs)
            best, shares = self._arg2.choose(keys, runs.owner)
            arg2 = runs.take(best)
            whole = _with_opener(table, batch, arg2)
            runs = _with_words(table, batch, arg1_runs(table.sentence, whole, implicit))
            keys = self._features.of_arg1(table, cues, runs, whole)
            best, arg1_shares = self._arg1.choose(keys, runs.owner)
            shares[runs.owner[best]] *= arg1_shares
            arg1 = {owner: (first, last) for owner, first, last in _listed(runs.take(best))}
            for relation, (number, first, last) in zip(batch, _listed(arg2), strict=True):
                second = _tokens(table, first, last, relation.connective)
                taken = relation.connective + second
                yield relation._replace(
                    arg1=_tokens(table, *arg1.get(number, (0, -1)), taken),
                    arg2=second,
                    argument_confidence=confidence(shares[number] if number in arg1 else 0),
                )

    @classmethod
    def fit(
        cls,
        examples: Iterable[tuple[Document, Segments, Sequence[Relation]]],
        classifier: Classifier,
        families: Sequence[str],
        seed: int,
    ) -> Self:
        features = RunFeatures(families)
        arg1, arg2 = _Examples(), _Examples()
        for document, table, relations in examples:
            if gold := [relation for relation in relations if relation.arg1 and relation.arg2]:
                cues, implicit = _cues(document, table, gold), not gold[0].connective
                first, second = (
                    _hulls(table, [r.arg1 for r in gold]),
                    _hulls(table, [r.arg2 for r in gold]),
                )
                runs = _solvable(arg2_runs(table.sentence, cues["anchor"], implicit), second)
                arg2.add(features.of_arg2(table, cues, runs), runs, second)
                runs = _solvable(arg1_runs(table.sentence, second, implicit), first)
                arg1.add(features.of_arg1(table, cues, runs, second), runs, first)
        return cls(
            {"arg1": arg1.fit(classifier, seed), "arg2": arg2.fit(classifier, seed)}, families
        )


class _Examples:
    def __init__(self) -> None:
        self.keys: list[Keys] = []
        self.groups: list[int] = []
        self.right: list[bool] = []

    def add(self, keys: Keys, runs: Runs, gold: Runs) -> None:
        self.keys.append(keys)
        self.groups += (runs.owner + (self.groups[-1] + 1 if self.groups else 0)).tolist()
        self.right += _is_gold(runs, gold).tolist()

    def fit(self, classifier: Classifier, seed: int) -> Model:
        groups, right = np.array(self.groups, np.intp), np.array(self.right, bool)
        keys = np.concatenate(self.keys or [np.empty((0, 0), np.uint32)])
        return Ranker.fit(classifier, keys, groups, right, seed).model


def _is_gold(runs: Runs, gold: Runs) -> NDArray[np.bool_]:
    return np.asarray((runs.first == gold.first[runs.owner]) & (runs.last == gold.last[runs.owner]))


def _solvable(runs: Runs, gold: Runs) -> Runs:
    return runs.take(np.isin(runs.owner, runs.owner[_is_gold(runs, gold)]))


def _listed(runs: Runs) -> list[list[int]]:
    return list(np.array(runs).T.tolist())


def _hulls(table: Segments, arguments: Sequence[Sequence[int]]) -> Runs:
    firsts, lasts = (table.of_token[[tokens[edge] for tokens in arguments]] for edge in (0, -1))
    return Runs(np.arange(len(arguments)), firsts, lasts)


def _tokens(table: Segments, first: int, last: int, without: Sequence[int]) -> tuple[int, ...]:
    tokens = range(table.edges[first], table.edges[last + 1])
    return tuple(filterfalse(set(without).__contains__, tokens))


def _with_opener(table: Segments, relations: Sequence[Relation], arg2: Runs) -> Runs:
    """Each Arg2 with the segment before it, if that is its connective and opens the sentence.

    In `So | if it rains | we stay`, Arg1 is then looked for in the earlier sentences.
    """
    if not relations[0].connective:
        return arg2
    before = Runs(arg2.owner, arg2.first - 1, arg2.first - 1)
    own, sentence = table.sentence[arg2.first], table.sentence
    opens = (sentence[before.first] == own) & (sentence[before.first - 1] != own)
    return arg2._replace(first=arg2.first - (opens & _is_connective(table, relations, before)))


def _is_connective(table: Segments, relations: Sequence[Relation], runs: Runs) -> NDArray[np.bool_]:
    edges = np.array(table.edges)
    parts = np.array([token_runs(relation.connective)[0] for relation in relations])
    start, stop = parts[runs.owner].T
    return np.asarray((edges[runs.first] >= start) & (edges[runs.last + 1] <= stop))


def _with_words(table: Segments, relations: Sequence[Relation], runs: Runs) -> Runs:
    """Without the runs that hold nothing but the connective, unless a relation has no others."""
    if not relations[0].connective:
        return runs
    empty = _is_connective(table, relations, runs)
    others = np.bincount(runs.owner[~empty], minlength=len(relations))
    return runs.take(~empty | (others[runs.owner] == 0))


def _cues(document: Document, table: Segments, relations: Sequence[Relation]) -> Columns:
    """For each relation: the segment of its connective, and of the word that this modifies."""
    index, words = index_of(document), spellings(document)
    anchors, modified, cues, kinds = [], [], [], []
    for relation in relations:
        if connective := relation.connective:
            # Arg2 follows the `if` of if … then, but the `or` of either … or.
            parts = token_runs(connective)
            part = parts[0 if index.relations[connective[0]] == "mark" else -1]
            token, top = part.start, min(range(*part), key=index.depths.__getitem__)
            cue, kind, word = entry_at(connective, words), index.relations[top], index.heads[top]
        else:
            token = relation.arg2[0]
            cue, word = relation.type, table.heads[table.of_token[token]]
            kind = index.relations[word]
        anchors.append(token)
        modified.append(token if word == ROOT else word)
        cues.append(cue)
        kinds.append(kind)
    segments = table.of_token[anchors]
    offsets = np.array(anchors) - np.array(table.edges)[segments]
    opening = table.sentence[segments] != table.sentence[segments - 1]
    return {
        "anchor": segments,
        "word": table.of_token[modified],
        "cue": name_keys(cues),
        "kind": name_keys(kinds),
        "place": np.minimum(offsets, 2) + 3 * opening,
    }
