"""Clauses in a dependency tree, and where the flat segments that make up arguments start."""

from collections.abc import Iterable
from typing import Final

from discas.core.document import Document
from discas.core.values import ROOT
from discas.features.index import Index, index_of

# With Stanford's older names, which the CoNLL-2016 data has.
_CLAUSES: Final = frozenset({"advcl", "acl", "parataxis", "rcmod", "vmod", "partmod"})
_CLAUSE_PARTS: Final = frozenset({"nsubj", "nsubjpass", "cop"})
_CLOSING: Final = frozenset(",.;:!?)]}…—–") | {"--", "...", "''"}
_OPENERS: Final = frozenset({"mark", "cc", "case"})
_SHAPING: Final = {"nsubj": "s", "expl": "s", "csubj": "s", "obj": "o", "ccomp": "q", "mark": "m"}
_SHAPING.update({"xcomp": "x", "aux": "a", "cop": "b", "obl": "l", "advcl": "d"})
MOST_DEPENDENTS: Final = 20
"""How many of a word's dependents features look at. It keeps work linear in flat sentences."""


def segment_starts(document: Document) -> set[int]:
    """The edges of sentences and EDUs. In a document without EDUs, clauses stand in for them."""
    index = index_of(document)
    if document.edus:
        edges = {edge for edu in document.edus for edge in (edu.start, edu.stop)}
    else:
        edges = clause_edges(index)
    return edges.union(sentence.start for sentence in index.sentences) - {index.size}


def clause_edges(index: Index) -> set[int]:
    """Both edges of each clause, with a conjunction inside and closing marks to their left."""
    edges = set()
    for token, relation in enumerate(index.relations):
        if relation in _CLAUSES or (relation in ("conj", "ccomp") and is_clause(index, token)):
            sentence = index.sentences[index.sentence_of[token]]
            start, stop = index.subtree(token)
            if start > sentence.start and index.relations[start - 1] == "cc":
                start -= 1
            edges |= {_past_marks(index, edge, sentence.stop) for edge in (start, stop)}
    return edges


def is_clause(index: Index, token: int) -> bool:
    return index.upos[token].startswith(("V", "AUX")) or any(
        index.relations[child] in _CLAUSE_PARTS for child in index.children[token][:MOST_DEPENDENTS]
    )


def clause_shape(index: Index, head: int) -> str:
    """A letter for each kind of core dependent that a word has."""
    children, relations = index.children[head][:MOST_DEPENDENTS], index.relations
    return "".join(sorted({_SHAPING.get(relations[child], "") for child in children}))


def _past_marks(index: Index, edge: int, sentence_stop: int) -> int:
    limit = min(sentence_stop, edge + 4)
    while edge < limit and (
        index.forms[edge] in _CLOSING or (index.forms[edge] == '"' and edge + 1 == sentence_stop)
    ):
        edge += 1
    return edge


def connective_cuts(index: Index, starts: set[int], connectives: Iterable[int]) -> set[int]:
    """The conjunctions that join two parts of one segment, which must be cut to hold both."""
    cuts = set()
    for token in connectives:
        if index.relations[token] in _OPENERS and (head := index.heads[token]) != ROOT:
            governor = head if head < token else index.heads[head]
            if ROOT < governor < token and starts.isdisjoint(range(governor + 1, token + 1)):
                cuts.add(token)
    return cuts
